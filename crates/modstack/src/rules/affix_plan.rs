//! The weights of each pool's affixes, as one list of steps in which what they have in common is worked out once.
//!
//! A thousand affixes test a few dozen levels and tags between them, so this is several times less than their code.

use crate::Num;
use crate::definitions::Definitions;
use crate::dense::Dense;
use crate::formula::{Binary, Expr, Read, Unary, What, truth};
use crate::index::*;
use crate::store::{FastMap, fast_map};

/// An operand is the place of an earlier step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Constant(Num),
    Level,
    /// How many of the item's tags are this one or beneath it.
    Count(TagIx),
    Has(TagIx),
    Unary(Unary, u32),
    Binary(Binary, u32, u32),
    If(u32, u32, u32),
    Curve(CurveIx, u32),
}

/// What a step came to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weighed {
    pub value: Num,
    /// Whether an operation on the way to it left its domain.
    pub fault: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AffixPoolPlan {
    /// In the order of their names.
    pub affixes: Vec<AffixIx>,
    /// The step that is the weight of each.
    pub weights: Vec<u32>,
    steps: Vec<Step>,
}

pub(super) fn plan_affix_pools(defs: &Definitions) -> Dense<AffixPoolIx, AffixPoolPlan> {
    let mut pools: Dense<AffixPoolIx, _> =
        Dense::filled(AffixPoolPlan::default(), defs.names.table(AffixPoolIx::TABLE).count());
    for (affix, def) in defs.affixes.indexed() {
        def.pool.into_iter().for_each(|pool| pools[pool].affixes.push(affix));
    }
    for AffixPoolPlan { affixes, weights, steps } in pools.iter_mut() {
        let mut sharer = Sharer { steps, places: fast_map(None) };
        weights.extend(affixes.iter().map(|&affix| match &defs.affixes[affix].weight {
            Some(weight) => sharer.add(&weight.expr, &[]),
            None => sharer.place(Step::Constant(Num::ONE)),
        }));
    }
    pools
}

struct Sharer<'a> {
    steps: &'a mut Vec<Step>,
    places: FastMap<Step, u32>,
}

impl Sharer<'_> {
    fn place(&mut self, step: Step) -> u32 {
        *self.places.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() as u32 - 1
        })
    }

    /// `parameters` are the steps of the numbers given to the calculation that `expr` is in.
    fn add(&mut self, expr: &Expr, parameters: &[u32]) -> u32 {
        let mut add = |expr| self.add(expr, parameters);
        let step = match expr {
            Expr::Const(number) => Step::Constant(*number),
            Expr::Level => Step::Level,
            Expr::Read(Read { what: What::Has(tag), .. }) => Step::Has(*tag),
            Expr::Read(Read { what: What::Count(tag), .. }) => Step::Count(*tag),
            Expr::Unary(operator, operand) => Step::Unary(*operator, add(operand)),
            Expr::Binary(operator, operands) => Step::Binary(*operator, add(&operands[0]), add(&operands[1])),
            Expr::If(parts) => Step::If(add(&parts[0]), add(&parts[1]), add(&parts[2])),
            Expr::Curve(curve, x) => Step::Curve(*curve, add(x)),
            Expr::Parameter(nth) => return parameters[*nth as usize],
            Expr::Call(parts) => {
                let given: Vec<_> = parts[..parts.len() - 1].iter().map(add).collect();
                return self.add(&parts[given.len()], &given);
            }
            _ => unreachable!("a weight that reads anything else is an error in the content"),
        };
        self.place(step)
    }
}

impl AffixPoolPlan {
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Fills `results` with what each step comes to for a copy of `item`.
    pub fn weigh(&self, defs: &Definitions, item: ItemIx, level: Num, results: &mut Vec<Weighed>) {
        let tags = &defs.items[item].tags;
        let count = |tag| tags.iter().filter(|&&own| defs.tag_is_within(own, tag)).count() as u32;
        let sound = |value| Weighed { value, fault: false };
        let checked = |value: Option<Num>, fault: bool| Weighed {
            value: value.unwrap_or_default(),
            fault: fault || value.is_none(),
        };
        results.clear();
        for &step in &self.steps {
            let at = |place: u32| results[place as usize];
            let result = match step {
                Step::If(condition, then, otherwise) => {
                    let chosen = at(if at(condition).value == Num::ZERO { otherwise } else { then });
                    Weighed { fault: chosen.fault | at(condition).fault, ..chosen }
                }
                Step::Constant(number) => sound(number),
                Step::Level => sound(level),
                Step::Count(tag) => sound(count(tag).into()),
                Step::Has(tag) => sound(truth(count(tag) > 0)),
                Step::Unary(operator, x) => checked(operator.apply(at(x).value), at(x).fault),
                Step::Binary(operator, a, b) => {
                    checked(operator.apply(at(a).value, at(b).value), at(a).fault | at(b).fault)
                }
                Step::Curve(curve, x) => Weighed { value: defs.curves[curve].at(at(x).value), ..at(x) },
            };
            results.push(result);
        }
    }
}
