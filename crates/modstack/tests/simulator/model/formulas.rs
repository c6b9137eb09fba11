//! Walks formula trees.

use super::values::{Part, combine};
use super::*;
use crate::content::formula::{Formula, What, Who};
use crate::content::{Curve, Joins};

/// Which attribute reads count hit-gated modifiers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sight {
    #[default]
    Plain,
    OwnEntity,
    Everyone,
}

/// All that a formula's words can refer to.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    pub own: Id,
    pub target: Id,
    pub heir: Id,
    pub cast: Option<&'a Cast>,
    pub stacks: u32,
    pub hit: Option<Hit>,
    pub sight: Sight,
    /// `value` in a shape, `amount` in a trigger.
    pub subject: Fixed,
    pub moved: &'a [(usize, Fixed)],
    pub locals: &'a [Fixed],
    pub scoped: &'a [(Joins, Part)],
    pub variables: Variables,
    pub parameters: &'a [Fixed],
}

impl<'a> Frame<'a> {
    pub fn on(entity: Id) -> Frame<'a> {
        Frame { own: entity, target: entity, heir: entity, ..Frame::default() }
    }

    pub fn of_cast(cast: &'a Cast, target: Id, stacks: u32) -> Frame<'a> {
        Frame { cast: Some(cast), stacks, variables: cast.variables, ..Frame::on(target) }
    }

    pub fn of(instance: &'a Instance) -> Frame<'a> {
        Frame::of_cast(&instance.cast, instance.target, instance.count())
    }

    fn cast(&self) -> &'a Cast {
        self.cast.expect("only an effect's or ability's formulas read its application")
    }

    fn joining(&self, joins: Joins) -> Vec<Part> {
        self.scoped.iter().filter(|(joined, _)| *joined == joins).map(|&(_, part)| part).collect()
    }
}

impl Model {
    /// A live formula, whose faults are not reported.
    pub(super) fn live(&self, formula: &Formula, frame: &Frame) -> Fixed {
        self.evaluate(formula, frame, &mut false)
    }

    pub(super) fn holds(&self, condition: &Formula, frame: &Frame) -> bool {
        self.live(condition, frame) != Fixed::ZERO
    }

    /// A formula that is evaluated once.
    pub(super) fn once(&mut self, formula: &Formula, frame: &Frame) -> Fixed {
        let mut faulted = false;
        let result = self.evaluate(formula, frame, &mut faulted);
        if faulted {
            self.report_fault();
        }
        result
    }

    /// An optional condition that is evaluated once.
    pub(super) fn passes(&mut self, condition: &Option<Formula>, frame: &Frame) -> bool {
        condition.as_ref().is_none_or(|condition| self.once(condition, frame) != Fixed::ZERO)
    }

    pub(super) fn evaluate(&self, formula: &Formula, frame: &Frame, faulted: &mut bool) -> Fixed {
        match *formula {
            Formula::Number(number) => number,
            Formula::Truth(truth) => Fixed::truth(truth),
            Formula::Read(read) => {
                // A fault of the formula for `charges` is one of the formula that reads it.
                if let What::Charges(ability) = read.1
                    && let Some(user) = self.somebody(read.0, frame)
                {
                    self.most_charges(user, ability, faulted);
                }
                self.read(read, frame)
            }
            Formula::From(Read(who, what), from) => {
                let entity = self.somebody(who, frame);
                let found =
                    entity.map_or(Fixed::ZERO, |entity| self.measure(entity, what, Some(from), frame));
                self.seen.saw_if(found > Fixed::ZERO, Feature::ReadBySource);
                found
            }
            Formula::Same(one, other) => {
                let one = self.somebody(one, frame);
                let is_same = one.is_some() && one == self.somebody(other, frame);
                self.seen.saw_if(is_same, Feature::SameEntity);
                Fixed::truth(is_same)
            }
            Formula::Variable(variable) => {
                self.seen.saw(Feature::VariableRead);
                frame.variables[variable]
            }
            Formula::Parameter(parameter) => frame.parameters[parameter],
            Formula::Function(ref given, ref inner) => {
                self.seen.saw(Feature::FunctionRead);
                let parameters = &given.each_ref().map(|given| self.evaluate(given, frame, faulted));
                self.evaluate(inner, &Frame { parameters, ..*frame }, faulted)
            }
            Formula::Snapshot(read) => {
                self.seen.saw(Feature::SnapshotRead);
                let frozen = frame.cast().frozen.iter().find(|(taken, _)| *taken == read);
                let scoped = frame.joining(Joins::Snapshot(read));
                self.seen.saw_if(!scoped.is_empty(), Feature::ScopedSnapshot);
                combine(self, frozen.expect("snapshots are taken first").1, scoped)
            }
            Formula::Transient => {
                let scoped = frame.joining(Joins::Transient);
                self.seen.saw_if(!scoped.is_empty(), Feature::ScopedTransient);
                combine(self, Fixed::ZERO, scoped)
            }
            Formula::SourceExists => {
                Fixed::truth(frame.cast().source.is_some_and(|source| self.is_alive(source)))
            }
            Formula::Linked(relation) => Fixed::truth(self.bodies[frame.own].parents[relation].is_some()),
            Formula::Level => frame.cast().level,
            Formula::Stacks => Fixed::whole(frame.stacks),
            Formula::Arg(arg, default) => {
                frame.cast().args[arg].or(default).expect("missing args are refused")
            }
            Formula::Unshaped | Formula::Amount => frame.subject,
            Formula::HitHas(tag) => Fixed::truth(frame.hit.is_some_and(|hit| {
                let own = hit.effect.iter().flat_map(|&effect| &self.content.effects[effect].tags);
                matches_any(own.copied().chain(hit.tags.iter()), &[tag])
            })),
            Formula::Moved(pool) => {
                frame.moved.iter().find(|moved| moved.0 == pool).map_or(Fixed::ZERO, |moved| moved.1)
            }
            Formula::Local(local) => frame.locals[local],
            Formula::Calc(_, ref inner) => {
                self.seen.saw(Feature::CalcRead);
                self.evaluate(inner, frame, faulted)
            }
            Formula::Curve(curve, ref x) => {
                self.seen.saw(Feature::CurveRead);
                curve_at(&self.content.curves[curve], self.evaluate(x, frame, faulted))
            }
            Formula::Call(function, ref operands) => self.call(function, operands, frame, faulted),
        }
    }

    fn call(&self, function: &str, operands: &[Formula], frame: &Frame, faulted: &mut bool) -> Fixed {
        let mut operand = |index: usize| self.evaluate(&operands[index], frame, faulted);
        let result = match function {
            "and" => Some(Fixed::truth(operand(0) != Fixed::ZERO && operand(1) != Fixed::ZERO)),
            "or" => Some(Fixed::truth(operand(0) != Fixed::ZERO || operand(1) != Fixed::ZERO)),
            "if" => Some(if operand(0) != Fixed::ZERO { operand(1) } else { operand(2) }),
            "min" => (0..operands.len()).map(operand).min(),
            "max" => (0..operands.len()).map(operand).max(),
            "clamp" => {
                // The order, which decides where draws fall, is the engine's to choose.
                Some(operand(0).min(operand(2)).max(operand(1)))
            }
            "random" => {
                self.seen.saw(Feature::ScriptDraw);
                Some(self.random(frame.own))
            }
            "roll" => {
                let (count, sides) = (operand(0).count(), operand(1).count());
                let dice = (0..count).filter(|_| sides > 0).inspect(|_| self.seen.saw(Feature::DiceRolled));
                Some(Fixed::whole(dice.map(|_| 1 + self.draw(frame.own, sides.into())).sum::<u64>()))
            }
            "chance" => Some(Fixed::truth(self.roll_chance(frame.own, operand(0)))),
            _ if operands.len() == 1 => unary(function, operand(0)),
            _ => binary(function, operand(0), operand(1)),
        };
        *faulted |= result.is_none();
        result.unwrap_or(Fixed::ZERO)
    }

    pub(super) fn whose(&self, who: Who, frame: &Frame) -> Option<Id> {
        match who {
            Who::Own => Some(frame.own),
            Who::Target => Some(frame.target),
            Who::Source => frame.cast().source,
            Who::Global => Some(GLOBAL),
            Who::Parent(relation) => self.bodies[frame.own].parents[relation],
            Who::Heir => Some(frame.heir),
            Who::HitSource => frame.hit?.source,
            Who::HitTarget => frame.hit?.target,
        }
    }

    /// A despawned source is nobody.
    pub(super) fn somebody(&self, who: Who, frame: &Frame) -> Option<Id> {
        self.whose(who, frame).filter(|&entity| self.is_alive(entity))
    }

    /// An entity's instances of an effect, or only those `from` one entity.
    pub(super) fn instances_of(
        &self,
        entity: Id,
        effect: usize,
        from: Option<Who>,
        frame: &Frame,
    ) -> Vec<Age> {
        let from = from.map(|who| self.somebody(who, frame));
        let counts = |one: &&Instance| {
            one.cast.effect.name == Some(effect)
                && from.is_none_or(|from| from.is_some() && from == one.cast.source)
        };
        self.instances_on(entity).filter(counts).map(|one| one.age).collect()
    }

    fn measure(&self, entity: Id, what: What, from: Option<Who>, frame: &Frame) -> Fixed {
        let of = |effect| {
            self.instances_of(entity, effect, from, frame).into_iter().map(|age| self.as_it_last_was(age))
        };
        let total = |effect, part: &dyn Fn(&Instance) -> Fixed| {
            Fixed::saturated(of(effect).map(|one| part(one).wide()).sum())
        };
        match what {
            What::Stacks(effect) => total(effect, &|one| Fixed::whole(one.count())),
            What::AbsorbLeft(effect) => total(effect, &|one| one.absorb.unwrap_or_default().max(Fixed::ZERO)),
            What::Variable(effect, variable) => total(effect, &|one| one.cast.variables[variable]),
            What::Remaining(effect) => {
                let left = of(effect).map(|one| one.ends().map_or(Fixed::LARGEST, |end| end.minus(self.now)));
                left.inspect(|_| self.seen.saw(Feature::RemainingRead)).fold(Fixed::ZERO, Fixed::max)
            }
            _ => unreachable!("{what:?} is no read of instances"),
        }
    }

    pub(super) fn read(&self, read: Read, frame: &Frame) -> Fixed {
        let Read(who, what) = read;
        let Some(entity) = self.whose(who, frame) else {
            return match what {
                What::Value(attribute) | What::Base(attribute) => self.absent(attribute),
                _ => Fixed::ZERO,
            };
        };
        self.seen.saw_if(matches!(who, Who::Parent(_)), Feature::ParentRead);
        self.seen.saw_if(who == Who::Heir && entity != frame.own, Feature::HeirRead);
        self.seen.saw_if(!self.is_alive(entity), Feature::RememberedRead);
        let sees_hit = frame.sight == Sight::Everyone || frame.sight == Sight::OwnEntity && who == Who::Own;
        let hit = frame.hit.filter(|_| sees_hit);
        match what {
            What::Value(attribute) => {
                let scoped = frame.joining(Joins::Read(read));
                if scoped.is_empty() {
                    return self.value(entity, attribute, hit);
                }
                self.seen.saw(Feature::ScopedRead);
                self.value_with(entity, attribute, hit, scoped)
            }
            What::Base(attribute) => self.base(entity, attribute, hit),
            What::Bonus(of) => self.value(entity, of, hit).minus(self.base(entity, of, hit)),
            What::Has(tag) => Fixed::truth(self.tag_count(entity, tag) > 0),
            What::Count(tag) => Fixed::whole(self.tag_count(entity, tag)),
            What::Stacks(_) | What::Remaining(_) | What::AbsorbLeft(_) | What::Variable(..) => {
                self.measure(entity, what, None, frame)
            }
            What::Cooldown(ability) => {
                self.seen.saw_if(self.missing(entity, ability).count > 0, Feature::CooldownRead);
                self.cooldown(entity, ability)
            }
            What::Charges(_) if !self.is_alive(entity) => Fixed::ZERO,
            What::Charges(ability) => Fixed::whole(self.charges(entity, ability)),
            What::WearsItem(item) => Fixed::truth(self.worn(entity).any(|(_, copy)| copy.item == item)),
            What::WearsTitle(title) => Fixed::truth(self.bodies[entity].title == Some(title)),
            What::Children(relation) => Fixed::whole(self.children(entity, relation).count() as u32),
            What::Sum(relation, attribute) => {
                let values =
                    self.children(entity, relation).map(|child| self.value(child, attribute, None).wide());
                Fixed::saturated(values.inspect(|_| self.seen.saw(Feature::SumRead)).sum())
            }
        }
    }
}

/// `None` is a fault.
fn unary(function: &str, x: Fixed) -> Option<Fixed> {
    Some(match function {
        "not" => Fixed::truth(x == Fixed::ZERO),
        "negate" => Fixed::saturated(-x.wide()),
        "abs" => Fixed::saturated(x.wide().abs()),
        "floor" => Fixed::whole(x.wide().div_euclid(UNIT)),
        "ceil" => Fixed::whole(-(-x.wide()).div_euclid(UNIT)),
        "round" => Fixed::whole(Fixed::ratio(x.wide(), UNIT).0),
        "sqrt" => x.root()?,
        _ => unreachable!("no function `{function}`"),
    })
}

/// `None` is a fault.
pub(super) fn binary(operator: &str, left: Fixed, right: Fixed) -> Option<Fixed> {
    Some(match operator {
        "+" => left.plus(right),
        "-" => left.minus(right),
        "*" => left.times(right),
        "/" => left.over(right)?,
        // Generated only with a whole exponent.
        "pow" => left.power((right.wide() / UNIT) as u32),
        "mod" => {
            let rest = left.wide().checked_rem_euclid(right.wide())?;
            Fixed::saturated(if right < Fixed::ZERO && rest > 0 { rest + right.wide() } else { rest })
        }
        "round" => {
            let step = 10i128.pow(6 - right.count().min(6));
            Fixed::saturated(Fixed::ratio(left.wide(), step).wide() * step)
        }
        "==" => Fixed::truth(left == right),
        "!=" => Fixed::truth(left != right),
        "<" => Fixed::truth(left < right),
        "<=" => Fixed::truth(left <= right),
        ">" => Fixed::truth(left > right),
        ">=" => Fixed::truth(left >= right),
        "~=" => Fixed::truth((left.wide() - right.wide()).abs() <= UNIT / 1000),
        _ => unreachable!("no operator `{operator}`"),
    })
}

fn curve_at(curve: &Curve, x: Fixed) -> Fixed {
    let points = &curve.points;
    let Some(left) = points.iter().rposition(|point| point.0 * UNIT <= x.wide()) else {
        return Fixed::whole(points[0].1);
    };
    if left + 1 == points.len() || curve.interpolation == "step" {
        return Fixed::whole(points[left].1);
    }
    let ((x0, y0), (x1, y1)) = (points[left], points[left + 1]);
    let (run, u, width) = (x1 - x0, x.wide() - x0 * UNIT, (x1 - x0) * UNIT);
    if curve.interpolation == "linear" {
        return Fixed::ratio(y0 * (width - u) + y1 * u, run);
    }
    // Hermite's four polynomials of u / width, over one common denominator.
    let ((p0, q0), (p1, q1)) = (tangent(points, left), tangent(points, left + 1));
    let toward_end = u * u * (3 * width - 2 * u);
    let heights = y0 * (width.pow(3) - toward_end) + y1 * toward_end;
    let slopes = p0 * q1 * u * (width - u).pow(2) - p1 * q0 * u * u * (width - u);
    Fixed::ratio(q0 * q1 * heights + run * slopes, q0 * q1 * width * width * run)
}

/// As a numerator and a denominator.
fn tangent(points: &[(i128, i128)], at: usize) -> (i128, i128) {
    let slope = |from: usize| (points[from + 1].1 - points[from].1, points[from + 1].0 - points[from].0);
    if at == 0 || at + 1 == points.len() {
        return slope(at.saturating_sub(1));
    }
    let ((rise0, run0), (rise1, run1)) = (slope(at - 1), slope(at));
    if rise0 * rise1 <= 0 { (0, 1) } else { (2 * rise0 * rise1, rise0 * run1 + rise1 * run0) }
}
