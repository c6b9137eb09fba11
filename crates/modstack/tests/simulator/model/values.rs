//! Values, bases, tags and inhibition.

use super::formulas::{Frame, Sight};
use super::local::Share;
use super::*;
use crate::content::formula::{Formula, Who};
use crate::content::names::subtree;
use crate::content::{Modifier, Op, Role};

/// A modifier that counts, with its magnitude worked out.
#[derive(Clone, Copy)]
pub struct Part {
    pub op: Op,
    pub magnitude: Fixed,
    priority: i32,
    group: Option<usize>,
}

impl Part {
    pub fn new(modifier: &Modifier, magnitude: Fixed, stacks: u32) -> Part {
        let (op, magnitude) = scaled(modifier.op, magnitude, stacks);
        Part { op, magnitude, priority: modifier.priority, group: modifier.group }
    }

    pub fn plain(op: Op, magnitude: Fixed) -> Part {
        Part { op, magnitude, priority: 0, group: None }
    }

    fn distance(&self) -> i128 {
        self.magnitude.wide() - neutral(self.op)
    }
}

fn neutral(op: Op) -> i128 {
    if matches!(op, Op::MultiplyAdditive | Op::DivideAdditive | Op::MultiplyCompound) { UNIT } else { 0 }
}

/// What that many stacks come to, with a percentage turned into its multiplier.
pub fn scaled(op: Op, magnitude: Fixed, stacks: u32) -> (Op, Fixed) {
    match op {
        Op::Percent => {
            scaled(Op::MultiplyAdditive, Fixed::ONE.plus(Fixed::ratio(magnitude.wide(), 100)), stacks)
        }
        Op::Override => (op, magnitude),
        Op::MultiplyCompound => (op, magnitude.power(stacks)),
        _ => (op, Fixed::saturated(neutral(op) + (magnitude.wide() - neutral(op)) * i128::from(stacks))),
    }
}

/// `parts` come oldest first.
pub fn combine(model: &Model, base: Fixed, mut parts: Vec<Part>) -> Fixed {
    if parts.is_empty() {
        return base;
    }
    for part in &parts {
        model.seen.saw(match part.op {
            Op::Add => Feature::Add,
            Op::MultiplyAdditive | Op::Percent => Feature::MultiplyAdditive,
            Op::DivideAdditive => Feature::DivideAdditive,
            Op::MultiplyCompound => Feature::MultiplyCompound,
            Op::AddFinal => Feature::AddFinal,
            Op::Override => Feature::Override,
        });
    }
    // Of equal keys, `max_by_key` takes the last.
    if let Some(winner) = parts.iter().filter(|part| part.op == Op::Override).max_by_key(|part| part.priority)
    {
        return winner.magnitude;
    }
    if parts.iter().any(|part| part.group.is_some()) {
        parts = weighted(model, parts);
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.magnitude));
    let of = |op| parts.iter().filter(move |part| part.op == op);
    let total = |start: Fixed, op| Fixed::saturated(start.wide() + of(op).map(Part::distance).sum::<i128>());
    let multiplied = total(base, Op::Add).times(total(Fixed::ONE, Op::MultiplyAdditive));
    let divided = multiplied.over(total(Fixed::ONE, Op::DivideAdditive)).unwrap_or(multiplied);
    let product = of(Op::MultiplyCompound).fold(Fixed::ONE, |product, part| product.times(part.magnitude));
    total(divided.times(product), Op::AddFinal)
}

fn weighted(model: &Model, mut parts: Vec<Part>) -> Vec<Part> {
    parts.sort_by_key(|part| -part.distance().abs());
    let side = |part: &Part| (part.op, part.group, part.distance().signum());
    let weigh = |(index, part): (usize, &Part)| {
        let Some(group) = part.group else { return *part };
        let rank = parts[..index].iter().filter(|stronger| side(stronger) == side(part)).count();
        model.seen.saw_if(rank > 0, Feature::GroupRanked);
        let weight = model.content.groups[group].get(rank).copied().unwrap_or(Fixed::ZERO);
        // The distance is a number too, so it stops at the end of the range before it is weighed.
        let distance = Fixed::saturated(part.distance()).times(weight);
        Part { magnitude: Fixed::saturated(neutral(part.op) + distance.wide()), ..*part }
    };
    parts.iter().enumerate().map(weigh).collect()
}

impl Model {
    pub(super) fn absent(&self, attribute: usize) -> Fixed {
        self.content.attributes[attribute].absent.unwrap_or(Fixed::ZERO)
    }

    pub fn value(&self, entity: Id, attribute: usize, hit: Option<Hit>) -> Fixed {
        let work_out = || self.value_with(entity, attribute, hit, vec![]);
        let Some(answers) = self.answers.get(entity).filter(|_| hit.is_none()) else { return work_out() };
        let value = answers[attribute].get().unwrap_or_else(work_out);
        answers[attribute].set(Some(value));
        value
    }

    pub(super) fn value_with(
        &self,
        entity: Id,
        attribute: usize,
        hit: Option<Hit>,
        scoped: Vec<Part>,
    ) -> Fixed {
        let (body, definition) = (&self.bodies[entity], &self.content.attributes[attribute]);
        if let Some(remains) = &body.remains {
            return combine(
                self,
                remains.values[attribute],
                if body.has[attribute] { scoped } else { vec![] },
            );
        }
        let base = self.base(entity, attribute, hit);
        if !body.has[attribute] || !definition.role.takes_modifiers() {
            return base;
        }
        let (mut parts, mut shares) = (vec![], vec![]);
        self.each_reaching(entity, attribute, |instance, modifier| {
            let part = self.part(instance, modifier, entity, hit);
            match self.host_of(instance, modifier) {
                Some(host) => shares.extend(part.map(|part| Share { host, is_local: modifier.local, part })),
                None => parts.extend(part),
            }
        });
        self.add_totals(shares, &mut parts);
        parts.extend(scoped);
        let mut value = combine(self, base, parts);
        let frame = Frame { hit, sight: Sight::OwnEntity, subject: value, ..Frame::on(entity) };
        if let Some(shape) = &definition.shape {
            self.seen.saw(Feature::Shaped);
            value = self.live(shape, &frame);
        }
        let capped = definition.max.as_ref().map_or(value, |max| value.min(self.live(max, &frame)));
        let bounded = definition.min.as_ref().map_or(capped, |min| capped.max(self.live(min, &frame)));
        self.seen.saw_if(bounded != value, Feature::Bounded);
        bounded
    }

    pub fn base(&self, entity: Id, attribute: usize, hit: Option<Hit>) -> Fixed {
        let body = &self.bodies[entity];
        if let Some(remains) = &body.remains {
            return remains.bases[attribute];
        }
        if !body.has[attribute] {
            return self.absent(attribute);
        }
        match &self.content.attributes[attribute].role {
            Role::Derived(base) => {
                self.live(base, &Frame { hit, sight: Sight::OwnEntity, ..Frame::on(entity) })
            }
            Role::Pool { .. } if !self.settled => {
                self.fitted(entity, attribute, self.bounds(entity, attribute))
            }
            _ => body.stored[attribute].unwrap_or(Fixed::ZERO),
        }
    }

    /// Visits the lasting modifiers that land on this attribute, oldest first, whether they count now or not.
    pub(super) fn each_reaching(
        &self,
        entity: Id,
        attribute: usize,
        mut visit: impl FnMut(&Instance, &Modifier),
    ) {
        let scopes = self.scopes(entity);
        for instance in self.instances.iter().filter(|instance| scopes >> instance.target & 1 == 1) {
            for modifier in &instance.cast.effect.lasting {
                if modifier.attribute == attribute && (modifier.inherit || instance.target == entity) {
                    visit(instance, modifier);
                }
            }
        }
    }

    fn part(&self, instance: &Instance, modifier: &Modifier, heir: Id, hit: Option<Hit>) -> Option<Part> {
        let gated = modifier.is_hit_gated();
        if gated {
            let when = modifier.when.as_ref()?;
            if hit?.target.is_none() && when.mentions(Who::HitTarget) {
                return None;
            }
        }
        let frame = Frame { heir, hit, ..Frame::of(instance) };
        if !self.is_active(instance) || modifier.when.as_ref().is_some_and(|when| !self.holds(when, &frame)) {
            return None;
        }
        self.seen.saw_if(gated, Feature::HitGated);
        if instance.target != heir {
            let holder = if instance.target == GLOBAL {
                Feature::HitGatedFromGlobal
            } else {
                Feature::HitGatedFromAncestor
            };
            self.seen.saw_if(gated, holder);
            self.seen.saw(if instance.target == GLOBAL {
                Feature::InheritedFromGlobal
            } else {
                Feature::Inherited
            });
        }
        Some(Part::new(
            modifier,
            self.live(&modifier.magnitude, &frame),
            instance.cast.scale(instance.count()),
        ))
    }

    pub(super) fn is_active(&self, instance: &Instance) -> bool {
        match &instance.cast.effect.active_while {
            Some(condition) if !self.settled => self.holds(condition, &Frame::of(instance)),
            _ => !instance.inhibited,
        }
    }

    pub fn tag_count(&self, entity: Id, tag: usize) -> u32 {
        let body = &self.bodies[entity];
        if let Some(remains) = &body.remains {
            return remains.tags[tag];
        }
        let beneath = |tags: &[usize]| tags.iter().filter(|&&held| within(held, tag)).count() as u32;
        let loose = body.loose_tags[subtree(tag)].iter();
        let granted = self.instances_on(entity).map(|instance| match beneath(&instance.cast.effect.grants) {
            count if count > 0 && self.is_active(instance) => count,
            _ => 0,
        });
        beneath(&body.kind_tags) + loose.sum::<u32>() + granted.sum::<u32>()
    }

    /// A pool's min and max.
    pub(super) fn bounds(&self, entity: Id, pool: usize) -> (Fixed, Option<Fixed>) {
        let definition = &self.content.attributes[pool];
        let bound =
            |bound: &Option<Formula>| bound.as_ref().map(|bound| self.live(bound, &Frame::on(entity)));
        (bound(&definition.min).unwrap_or(Fixed::ZERO), bound(&definition.max))
    }

    /// What a pool holds once it has followed its bounds as they are now.
    pub(super) fn fitted(&self, entity: Id, pool: usize, (min, max): (Fixed, Option<Fixed>)) -> Fixed {
        let Role::Pool { policy, start } = &self.content.attributes[pool].role else {
            unreachable!("not a pool")
        };
        let body = &self.bodies[entity];
        let start = || start.as_ref().map(|start| self.live(start, &Frame::on(entity)));
        let amount = body.stored[pool].or_else(start).or(max).unwrap_or(Fixed::ZERO);
        let followed = match (body.fitted_max[pool].zip(max).filter(|(old, new)| old != new), *policy) {
            (Some((Fixed::ZERO, new)), "keep_ratio") => new,
            (Some((old, new)), "keep_ratio") => Fixed::ratio(amount.wide() * new.wide(), old.wide()),
            (Some((old, new)), "keep_missing") => Fixed::saturated(amount.wide() + new.wide() - old.wide()),
            _ => amount,
        };
        followed.min(max.unwrap_or(Fixed::LARGEST)).max(min)
    }
}
