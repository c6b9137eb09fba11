//! Why a scenario failed, with the numbers needed to see the cause.

use std::collections::HashSet;
use std::fmt;

use modstack::{Entity, Num};

use super::formula::Formula;
use super::script::{Place, Step};
use super::stage::Stage;

#[derive(Debug)]
pub struct Failure {
    pub place: Place,
    pub command: String,
    pub time: Num,
    pub message: String,
    /// The values and explanations involved. Each may run over several lines.
    pub details: Vec<String>,
}

impl Failure {
    pub(super) fn new(stage: &Stage, step: &Step, message: String) -> Box<Failure> {
        let (place, command) = (step.place.clone(), step.text.clone());
        Box::new(Failure { place, command, time: stage.world.now(), message, details: Vec::new() })
    }

    /// Adds both sides of each comparison in `formula`, and the explanation of each attribute that it reads.
    pub(super) fn with_terms(mut self: Box<Self>, stage: &Stage, formula: &Formula) -> Box<Failure> {
        let mut explanations = Vec::new();
        let (mut shown, mut explained) = (HashSet::new(), HashSet::new());
        for term in formula.query.terms() {
            if shown.insert(term.text().to_owned()) {
                match stage.evaluate(formula, term.query()) {
                    Ok(value) if value.to_string() == term.text() => {}
                    Ok(value) => self.details.push(format!("{} is {value}", term.text())),
                    Err(refusal) => {
                        self.details.push(format!("{} has no value: {}", term.text(), refusal.message))
                    }
                }
            }
            let Some((name, attribute)) = term.attribute() else { continue };
            let entity = name.map_or(Ok(Entity::GLOBAL), |index| stage.entity(formula.entities[index]));
            if let Ok(entity) = entity
                && explained.insert((entity, attribute))
                && let Ok(explanation) = stage.world.explain(entity, attribute)
            {
                explanations.push(stage.explanation_table(&explanation));
            }
        }
        self.details.append(&mut explanations);
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  at time {}, {}", self.place, self.command, self.time, self.message)?;
        for detail in &self.details {
            if detail.contains('\n') {
                f.write_str("\n")?;
            }
            detail.lines().try_for_each(|line| write!(f, "\n    {line}"))?;
        }
        Ok(())
    }
}
