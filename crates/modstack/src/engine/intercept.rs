//! An amount's way past `dealing` and `taking` triggers and absorbs, before it reaches the pools.

use std::cmp::Reverse;

use super::Engine;
use super::acts::Intercepted;
use super::firing::News;
use super::follow_ups::Task;
use super::write::Cause;
use crate::Num;
use crate::definitions::{MetaDef, Occasion};
use crate::index::*;
use crate::read::{Extra, Hit, Passing, Share};

/// In the order in which they go, on a tie of priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Dealing,
    Taking,
    Absorb,
}

/// One trigger or absorb that an amount will meet. They sort in the order in which it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    priority: Reverse<i32>,
    stage: Stage,
    age: u64,
    position: u32,
    index: InstanceIx,
}

impl Engine<'_> {
    /// Whether an amount has to wait for a firing to end, or may meet a `dealing` or `taking` trigger.
    #[inline(always)]
    pub(super) fn may_be_held_up(&self, entity: EntityIx, attribute: AttributeIx, cause: &Cause<'_>) -> bool {
        let plan = self.plan.cell(attribute);
        let listens =
            |holder: EntityIx, occasion| self.state.entities[holder].may_listen_for(plan.bit_of(occasion));
        self.work.mid_step.firing.is_some()
            || plan.is_intercepted
                && (listens(entity, Occasion::Taking(attribute))
                    || cause.source().is_some_and(|source| listens(source, Occasion::Dealing(attribute))))
    }

    /// [`pass_on`](Self::pass_on) for such an amount.
    #[inline(never)]
    pub(super) fn pass_in_turns(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        meta: &MetaDef,
        amount: Num,
        cause: &Cause<'_>,
    ) -> Num {
        // Only a hook's write comes here during a firing.
        if let Some(firing) = self.work.mid_step.firing {
            self.queue_task(
                Task::Share { attribute, amount, share: Share::WHOLE },
                &cause.request(firing.effect),
                entity,
            );
            return Num::ZERO;
        }
        self.intercept(Passing { entity, attribute, amount, share: Share::WHOLE }, meta, cause)
    }

    /// Returns what went on to the pools.
    pub(super) fn intercept(&mut self, passing: Passing, meta: &MetaDef, cause: &Cause<'_>) -> Num {
        let Passing { entity, attribute, amount, .. } = passing;
        let hit = cause.hit.filter(|_| self.plan.cell(attribute).is_intercepted);
        let Some((hit, effect)) = hit.and_then(|hit| Some((hit, hit.effect?))) else {
            return self.pass_on(entity, attribute, meta, amount, cause);
        };
        let mut left = Intercepted { request: cause.request(effect), amount, absorbed: Num::ZERO };
        let mut turns = std::mem::take(&mut self.work.mid_step.turns);
        self.list_turns(passing, hit.source, &mut turns);
        for Turn { stage, position, index, .. } in turns.drain(..) {
            if left.amount == Num::ZERO {
                break;
            }
            let seen = Hit { captures: left.request.captures, target: Some(entity), ..*hit };
            let (occasion, other) = match stage {
                Stage::Dealing => (Occasion::Dealing(attribute), Some(entity)),
                Stage::Taking => (Occasion::Taking(attribute), hit.source),
                Stage::Absorb => {
                    let taken = self.absorb_in_turn(index, left.amount, &Hit { target: hit.target, ..seen });
                    (left.amount, left.absorbed) = (left.amount - taken, left.absorbed + taken);
                    continue;
                }
            };
            let extra = &Extra::Passing(Passing { amount: left.amount, ..passing });
            self.fire(index, position, &News { occasion, other, hit: Some(&seen), extra }, Some(&mut left));
        }
        self.work.mid_step.turns = turns;

        let (total, tagged) = (left.amount + left.absorbed, Hit { captures: left.request.captures, ..*hit });
        if total > Num::ZERO {
            let cause = &Cause { hit: Some(&tagged), ..*cause };
            self.deliver(entity, attribute, meta, [total, left.amount], cause);
            self.follow_changes(cause);
            self.announce_depletions(cause);
        }
        self.state.captures.free_front(tagged.captures, hit.captures);
        left.amount
    }

    fn list_turns(
        &mut self,
        Passing { entity, attribute, share, .. }: Passing,
        source: Option<EntityIx>,
        turns: &mut Vec<Turn>,
    ) {
        let dealer = source.filter(|_| share.meets_dealing);
        let sides = [
            (dealer, Occasion::Dealing(attribute), Stage::Dealing),
            (Some(entity), Occasion::Taking(attribute), Stage::Taking),
        ];
        for (holder, occasion, stage) in sides {
            let bit = self.plan.occasion_bit(occasion);
            let Some(holder) = holder.filter(|&holder| self.state.entities[holder].may_listen_for(bit))
            else {
                continue;
            };
            self.for_each_listener(holder, |engine, index| {
                let instance = &engine.state.instances[index];
                let (def, age) = (&engine.plan.defs.effects[instance.effect], instance.age);
                for (position, trigger) in
                    (0..).zip(&def.triggers).filter(|(_, trigger)| trigger.on == occasion)
                {
                    turns.push(Turn { priority: Reverse(trigger.priority), stage, age, position, index });
                }
                if let Some(absorb) =
                    def.absorbs.as_ref().filter(|it| stage == Stage::Taking && it.attribute == attribute)
                {
                    turns.push(Turn {
                        priority: Reverse(absorb.priority),
                        stage: Stage::Absorb,
                        age,
                        position: 0,
                        index,
                    });
                }
            });
        }
        self.work.budget.spend(turns.len() as u32);
        turns.sort_unstable();
    }

    /// Returns what it takes.
    fn absorb_in_turn(&mut self, index: InstanceIx, amount: Num, hit: &Hit<'_>) -> Num {
        let instance = &self.state.instances[index];
        let can_take =
            self.hearer(index).is_some() && self.state.instances.details(instance).absorb > Num::ZERO;
        let absorb = self.plan.defs.effects[instance.effect].absorbs.as_ref().filter(|_| can_take);
        absorb.map_or(Num::ZERO, |absorb| self.absorb_some(index, absorb, amount, Some(hit)))
    }
}
