//! Writes to bases, and what follows from any write at once: pools, inhibition, absorbs and triggers.

use super::formulas::Frame;
use super::*;
use crate::content::{Op, Role};

/// A pool that has come down to its min.
type Emptied = (Id, usize);

/// What a trigger may learn of the write that fires it.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    other: Option<Id>,
    hit: Option<Hit>,
    amount: Fixed,
    moved: &'a [(usize, Fixed)],
}

impl Model {
    /// Finishes a write.
    pub(super) fn settle(&mut self) {
        let emptied = self.follow();
        self.announce(emptied);
    }

    /// Brings every inhibition and pool up to date.
    fn follow(&mut self) -> Vec<Emptied> {
        self.settled = false;

        for position in 0..self.instances.len() {
            let active = self.is_active(&self.instances[position]);
            let was_inhibited = std::mem::replace(&mut self.instances[position].inhibited, !active);
            self.seen.saw_if(!active, Feature::Inhibited);
            self.instances[position].resumed |= was_inhibited && active;
        }
        // An unsettled pool reads the same before and after it is stored, so any order will do.
        let (content, mut emptied) = (self.content.clone(), vec![]);
        for index in 0..self.living.len() {
            let entity = self.living[index];
            for pool in content.with_role(Role::is_pool) {
                if self.bodies[entity].has[pool] && self.refit(entity, pool) {
                    emptied.push((entity, pool));
                }
            }
        }
        self.settled = true;

        // The order is the engine's to choose: by the entity's index, then the pool's name.
        emptied.sort_by_key(|&(entity, pool)| (self.bodies[entity].bits as u32, ATTRIBUTES[pool]));
        emptied
    }

    /// Says whether that depleted the pool.
    fn refit(&mut self, entity: Id, pool: usize) -> bool {
        let (min, max) = self.bounds(entity, pool);
        let amount = self.fitted(entity, pool, (min, max));
        let body = &mut self.bodies[entity];
        let old_max = std::mem::replace(&mut body.fitted_max[pool], max);
        let (Some(old), Some(_)) = (body.stored[pool].replace(amount), old_max) else { return false };
        if let Role::Pool { policy, .. } = self.content.attributes[pool].role {
            self.seen.saw_if(old != amount && policy == "keep_ratio", Feature::KeepRatio);
            self.seen.saw_if(old != amount && policy == "keep_missing", Feature::KeepMissing);
            self.seen.saw_if(old != amount && policy == "clamp", Feature::PoolClamped);
        }
        let depleted = amount < old && amount == min;
        self.seen.saw_if(depleted, Feature::DepletedByMax);
        depleted
    }

    fn announce(&mut self, emptied: Vec<Emptied>) {
        let source = self.executing.and_then(|hit| hit.source);
        for (entity, attribute) in emptied {
            self.seen.saw(Feature::Depleted);
            self.happenings.push(Happening::Depleted { entity, attribute, source });
            let occasion = Occasion { other: source, hit: self.executing, ..Occasion::default() };
            self.fire_all(entity, "depleted", attribute, occasion);
        }
    }

    /// Executes one operation on a base.
    pub(super) fn write(&mut self, entity: Id, attribute: usize, op: Op, magnitude: Fixed) {
        if !self.is_alive(entity) || !self.bodies[entity].has[attribute] {
            return;
        }
        let old = self.base(entity, attribute, None);
        let new = match op {
            Op::Add | Op::AddFinal => old.plus(magnitude),
            Op::MultiplyAdditive | Op::MultiplyCompound => old.times(magnitude),
            Op::DivideAdditive => old.over(magnitude).unwrap_or(old),
            Op::Override => magnitude,
            Op::Percent => unreachable!("percentages are turned into multipliers first"),
        };
        let content = self.content.clone();
        match &content.attributes[attribute].role {
            Role::Stored(_) => {
                self.bodies[entity].stored[attribute] = Some(new);
                self.settle();
            }
            Role::Pool { .. } => {
                let emptied = self.store_in_pool(entity, attribute, new, self.bounds(entity, attribute));
                let emptied = emptied.into_iter().chain(self.follow()).collect();
                self.announce(emptied);
            }
            Role::Meta { fills, pools, cue } if new > Fixed::ZERO => {
                self.pass_on(entity, attribute, new, *fills, pools, *cue);
            }
            Role::Meta { .. } | Role::Derived(_) => {}
        }
    }

    fn store_in_pool(
        &mut self,
        entity: Id,
        pool: usize,
        wanted: Fixed,
        (min, max): (Fixed, Option<Fixed>),
    ) -> Option<Emptied> {
        let amount = wanted.min(max.unwrap_or(Fixed::LARGEST)).max(min);
        let old = self.bodies[entity].stored[pool].replace(amount)?;
        (amount < old && amount == min).then_some((entity, pool))
    }

    fn pass_on(
        &mut self,
        entity: Id,
        meta: usize,
        amount: Fixed,
        fills: bool,
        pools: &[usize],
        cue: Option<usize>,
    ) {
        let hit = self.executing;
        let mut left = self.after_absorbs(entity, meta, amount);
        self.happenings.push(Happening::Passed {
            entity,
            attribute: meta,
            amount,
            absorbed: amount.minus(left),
        });
        let (mut moved, mut emptied) = (vec![], vec![]);
        // All the pools change in one write, so each keeps to the bounds that it had before.
        let bounds: Vec<_> = pools.iter().map(|&pool| self.bounds(entity, pool)).collect();
        for (&pool, bounds) in pools.iter().zip(bounds) {
            let old = self.base(entity, pool, None);
            emptied.extend(self.store_in_pool(
                entity,
                pool,
                if fills { old.plus(left) } else { old.minus(left) },
                bounds,
            ));
            let change = Fixed::saturated((self.base(entity, pool, None).wide() - old.wide()).abs());
            self.seen.saw_if(change > Fixed::ZERO, if fills { Feature::Filled } else { Feature::Drained });
            left = left.minus(change);
            moved.push((pool, change));
        }
        emptied.extend(self.follow());
        let source = hit.and_then(|hit| hit.source);
        self.happenings.extend(cue.map(|tag| Happening::Cue { tag, target: entity, source, amount }));
        if hit.is_some() {
            let occasion = Occasion { other: source, hit, amount, moved: &moved };
            self.fire_all(entity, "taken", meta, occasion);
            if let Some(source) = source {
                self.fire_all(source, "dealt", meta, Occasion { other: Some(entity), ..occasion });
            }
        }
        self.announce(emptied);
    }

    fn after_absorbs(&mut self, entity: Id, meta: usize, mut left: Fixed) -> Fixed {
        let mut wards = vec![];
        for (position, instance) in self.instances.iter().enumerate() {
            let absorb = instance.cast.effect.absorbs.as_ref().filter(|absorb| absorb.attribute == meta);
            if instance.target == entity && !instance.inhibited {
                wards.extend(absorb.map(|absorb| (-absorb.priority, position, absorb.when.clone())));
            }
        }
        wards.sort_by_key(|&(rank, position, _)| (rank, position));
        for (_, position, when) in wards {
            let instance = self.instances[position].clone();
            let room = instance.absorb.unwrap_or(Fixed::ZERO);
            let frame = Frame { hit: self.executing, ..Frame::of(&instance) };
            if room.min(left) > Fixed::ZERO && self.passes(&when, &frame) {
                self.seen.saw(Feature::Absorb);
                self.instances[position].absorb = Some(room.minus(room.min(left)));
                left = left.minus(room.min(left));
            }
        }
        left
    }

    fn fire_all(&mut self, holder: Id, on: &str, attribute: usize, occasion: Occasion) {
        for position in 0..self.instances.len() {
            let instance = &self.instances[position];
            if instance.target == holder && !instance.inhibited {
                for (index, trigger) in instance.cast.effect.clone().triggers.iter().enumerate() {
                    if trigger.on == on && trigger.attribute == Some(attribute) {
                        self.fire(position, index, occasion);
                    }
                }
            }
        }
    }

    pub(super) fn fire(&mut self, position: usize, index: usize, occasion: Occasion) {
        let instance = self.instances[position].clone();
        let (holder, trigger) = (instance.target, &instance.cast.effect.triggers[index]);
        let recipient = if trigger.to_other { occasion.other } else { Some(holder) };
        let Some(recipient) = recipient.filter(|&recipient| self.is_alive(recipient)) else { return };
        if self.now < instance.triggers[index].rests_until {
            return self.seen.saw(Feature::TriggerRested);
        }
        let frame = Frame {
            hit: occasion.hit,
            subject: occasion.amount,
            moved: occasion.moved,
            ..Frame::of(&instance)
        };
        if trigger.on != "rise" && !self.passes(&trigger.when, &frame) {
            return;
        }
        let chance = trigger.chance.as_ref().map_or(Fixed::ONE, |chance| self.once(chance, &frame));
        if !self.roll_chance(holder, chance) {
            return;
        }
        self.seen.saw(match trigger.on {
            "taken" => Feature::TakenTrigger,
            "dealt" => Feature::DealtTrigger,
            "depleted" => Feature::DepletedTrigger,
            _ => Feature::RiseTrigger,
        });
        let mut args = Args::default();
        for (arg, value) in &trigger.args {
            args[*arg] = Some(self.once(value, &frame));
        }
        self.queue(
            Request { source: Some(holder), args, ..instance.cast.follow_up(trigger.apply, None) },
            recipient,
        );
        if let Some(cooldown) = &trigger.cooldown {
            let cooldown = self.once(cooldown, &frame);
            self.instances[position].triggers[index].rests_until = self.now.plus(cooldown);
        }
    }
}
