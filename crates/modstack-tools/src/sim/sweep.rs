//! The combinations of one or two `--vary`, and the game at each.

use modstack::tooling::compile_with;
use modstack::{AttributeId, Content, Num, Rules};

use super::vary::{Target, Vary};
use crate::output::{BadInput, Outcome};
use crate::project::Project;
use crate::scenario::{Script, Slot};

const COMBINATIONS: usize = 2_500;

pub struct Sweep {
    content: Content,
    axes: Vec<Vary>,
}

/// A value for each axis.
pub type Point = Vec<Num>;

impl Sweep {
    /// `None` if there is nothing to vary.
    pub fn parse(texts: &[String], project: &Project, script: &Script) -> Outcome<Option<Sweep>> {
        if texts.is_empty() {
            return Ok(None);
        } else if texts.len() > 2 {
            return Err(BadInput::new(format!("two numbers can be varied at once, not {}", texts.len())));
        }
        let axes =
            texts.iter().map(|text| Vary::parse(text, project, script)).collect::<Outcome<Vec<_>>>()?;
        if let [first, second] = &axes[..] {
            let (rows, columns) = (first.values.len(), second.values.len());
            if first.target == second.target {
                return Err(BadInput::new(format!(
                    "`{}` and `{}` are the same number",
                    first.name, second.name
                )));
            } else if rows * columns > COMBINATIONS {
                return Err(BadInput::new(format!(
                    "{rows} values by {columns} are {} combinations, and the limit is {COMBINATIONS}; take a larger STEP",
                    rows * columns
                )));
            }
        }
        let sweep = Sweep { content: project.content()?.clone(), axes };
        // A value that the content refuses is nearly always at an end, so it is found before any run.
        for corner in
            sweep.combinations(|values| values.iter().step_by((values.len() - 1).max(1)).copied().collect())
        {
            sweep.game_at(&corner, script)?;
        }
        Ok(Some(sweep))
    }

    pub fn name(&self, axis: usize) -> Option<String> {
        self.axes.get(axis).map(|axis| axis.name.clone())
    }

    /// The last axis changes fastest.
    pub fn points(&self) -> Vec<Point> {
        self.combinations(<[Num]>::to_vec)
    }

    fn combinations(&self, choose: impl Fn(&[Num]) -> Vec<Num>) -> Vec<Point> {
        self.axes.iter().fold(vec![Point::new()], |points, axis| {
            let values = choose(&axis.values);
            points
                .iter()
                .flat_map(|point| values.iter().map(move |&value| [point, &[value][..]].concat()))
                .collect()
        })
    }

    /// `A=1 and B=2`.
    pub fn describe(&self, point: &[Num]) -> String {
        let settings = self.axes.iter().zip(point).map(|(axis, value)| format!("{}={value}", axis.name));
        settings.collect::<Vec<_>>().join(" and ")
    }

    pub fn bases_at(&self, point: &[Num]) -> Vec<(Slot, AttributeId, Num)> {
        let base = |(axis, &value): (&Vary, &Num)| match axis.target {
            Target::Base(entity, attribute) => Some((entity, attribute, value)),
            Target::Content(_) => None,
        };
        self.axes.iter().zip(point).filter_map(base).collect()
    }

    /// The rules there, and `script` for them. `None` if no number of the content is varied.
    pub fn game_at(&self, point: &[Num], script: &Script) -> Outcome<Option<(Rules, Script)>> {
        let numbers = self.axes.iter().zip(point).filter_map(|(axis, &value)| match &axis.target {
            Target::Content(path) => Some((path, value)),
            Target::Base(..) => None,
        });
        let numbers: Vec<_> = numbers.collect();
        if numbers.is_empty() {
            return Ok(None);
        }
        let compile = || {
            let rules = compile_with(&self.content, &numbers)?;
            let script = script.for_rules(&rules)?;
            Ok(Some((rules, script)))
        };
        compile().map_err(|BadInput(errors)| {
            BadInput::new(format!("the content does not load with {}\n\n{errors}", self.describe(point)))
        })
    }
}
