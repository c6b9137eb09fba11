//! Writes to bases, and what follows from any write at once: pools and inhibition.

use super::passing::Passing;
use super::triggers::News;
use super::*;
use crate::content::{Op, Role};

/// A pool that has come down to its min.
type Emptied = (Id, usize);

impl Model {
    /// Finishes a write that is no effect's execution.
    pub(super) fn settle(&mut self) {
        let emptied = self.follow();
        self.announce(emptied, None);
    }

    /// Brings every inhibition and pool up to date.
    pub(super) fn follow(&mut self) -> Vec<Emptied> {
        self.settled = false;

        for position in 0..self.instances.len() {
            let active = self.is_active(&self.instances[position]);
            let was_inhibited = std::mem::replace(&mut self.instances[position].inhibited, !active);
            self.seen.saw_if(!active, Feature::Inhibited);
            self.instances[position].resumed |= was_inhibited && active;
            let effect = &self.instances[position].cast.effect;
            if effect.pause && effect.clock.is_none() && !was_inhibited && !active {
                self.note_due(position);
            }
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

    pub(super) fn announce(&mut self, emptied: Vec<Emptied>, hit: Option<Hit>) {
        let source = hit.and_then(|hit| hit.source);
        for (entity, attribute) in emptied {
            self.seen.saw(Feature::Depleted);
            self.happenings.push(Happening::Depleted { entity, attribute, source });
            let news =
                News { on: "depleted", attribute: Some(attribute), other: source, hit, ..News::default() };
            if !self.is_firing {
                self.tell(entity, news, |_| true);
            } else if !self.listeners(entity, &news).is_empty() {
                self.seen.saw(Feature::DepletionPutOff);
                let news = News { hit: hit.map(|hit| Hit { target: Some(entity), ..hit }), ..news };
                self.queue(Task::Tell { news, before: self.next_age }, entity);
            }
        }
    }

    /// Executes one operation on a base.
    pub(super) fn write(&mut self, entity: Id, attribute: usize, op: Op, magnitude: Fixed, hit: Option<Hit>) {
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
        match self.content.attributes[attribute].role {
            Role::Stored(_) => {
                self.bodies[entity].stored[attribute] = Some(new);
                let emptied = self.follow();
                self.announce(emptied, hit);
            }
            Role::Pool { .. } => {
                let emptied = self.store_in_pool(entity, attribute, new, self.bounds(entity, attribute));
                let emptied = emptied.into_iter().chain(self.follow()).collect();
                self.announce(emptied, hit);
            }
            Role::Meta { .. } if new > Fixed::ZERO => {
                self.pass_on(Passing::whole(entity, attribute, new, hit))
            }
            Role::Meta { .. } | Role::Derived(_) => {}
        }
    }

    pub(super) fn store_in_pool(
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
}
