//! Taking in the server's updates.
//!
//! An owned entity is rebuilt from the server's facts and its open requests are played again. Only the difference
//! between the view before and after reaches the game, which is why a confirmation shows nothing.

use std::collections::{BTreeMap, BTreeSet};

use modstack::Entity;
use modstack::replica::{Fact, Mirror, id_at};

use super::{Known, Open, Owned, Replica, ReplicaEvent, facts_of, log, predict};
use crate::wire::{Cue, Message, Update};
use crate::{NetError, delta};

impl Replica {
    pub(super) fn take_updates(&mut self) -> Result<(), NetError> {
        while let Some(message) = self.connection.next_message()? {
            match message {
                Message::Patch(patch) => self.hear_patch(patch),
                Message::Update(_) if self.needed.is_some() => return Err(NetError::Malformed),
                Message::Update(update) => match self.coming.take() {
                    Some(rules) => self.switch_to(rules, update)?,
                    None => self.take_update(update, false)?,
                },
            }
        }
        Ok(())
    }

    pub(super) fn take_update(
        &mut self,
        Update { now, offset, answers, entities, cues, log }: Update,
        has_new_rules: bool,
    ) -> Result<(), NetError> {
        let fits = entities.iter().flat_map(|(_, changes)| changes).all(|fact| fact.fits(&self.rules));
        if !fits || answers.len() > self.open.len() {
            return Err(NetError::Malformed);
        }
        let hits = log.iter().map(|entry| self.read_entry(entry)).collect::<Option<_>>();
        log::append(&mut self.log, hits.ok_or(NetError::Malformed)?);
        let shown_time = self.clock.predicted;
        let has_gone_back = self.clock.hear(now, offset);
        let mut answered: Vec<Open> = self.open.drain(..answers.len()).collect();
        // A killing blow's cue comes before its target leaves, and a newcomer's after it has entered.
        let (early, late): (Vec<_>, Vec<_>) = cues.into_iter().partition(|cue| self.contains(cue.target));
        early.iter().for_each(|cue| self.fire(cue, &mut answered));

        let mut outdated: BTreeSet<Entity> =
            answered.iter().map(|open| open.timed.order.request().entity()).collect();
        if has_gone_back
            || self.clock.predicted > shown_time
            || has_new_rules
            || entities.first().is_some_and(|&(index, _)| index == Entity::GLOBAL.index())
        {
            outdated.extend(self.owned.keys());
        }
        let (mut index, mut views) = (0u32, BTreeMap::new());
        for (step, changes) in entities {
            index = index.checked_add(step).ok_or(NetError::Malformed)?;
            self.change(index, changes, &mut outdated, &mut views)?;
        }
        // Under new rules, the facts that the update has left as they were must fit too.
        if has_new_rules && !self.known.values().flat_map(|it| &it.facts).all(|it| it.fits(&self.rules)) {
            return Err(NetError::Malformed);
        }
        for entity in outdated {
            self.rebuild(entity, &mut views)?;
        }
        for (&entity, old) in &views {
            let new = view_of(&self.known, &self.owned, entity).unwrap_or_default();
            match old {
                Some(old) => self.events.changed(&self.rules, entity, old, new),
                None => self.events.entered(&self.rules, entity, new),
            }
        }
        late.iter().for_each(|cue| self.fire(cue, &mut answered));

        for (open, refusal) in answered.iter().zip(answers) {
            let entity = open.timed.order.request().entity();
            let old = views.get(&entity).and_then(Option::as_deref).unwrap_or_default();
            let new = view_of(&self.known, &self.owned, entity).unwrap_or_default();
            let differs = open.touched.iter().any(|&key| delta::find(old, key) != delta::find(new, key));
            self.mispredictions += u64::from(open.is_predicted && (refusal.is_some() || differs));
            self.events.push(match refusal {
                None => ReplicaEvent::Confirmed { request: open.id },
                Some(refusal) => ReplicaEvent::Refused { request: open.id, refusal },
            });
        }
        Ok(())
    }

    /// Fires a cue, unless the request behind it did so already.
    fn fire(&mut self, &Cue { tag, target, source, amount, context, answer }: &Cue, answered: &mut [Open]) {
        let Some(cue) = id_at(&self.rules, tag).filter(|_| self.contains(target)) else { return };
        if let Some(open) = answer.and_then(|answer| answered.get_mut(answer as usize))
            && let Some(place) = open.cues.iter().position(|&fired| fired == (cue, target))
        {
            open.cues.swap_remove(place);
        } else {
            self.events.push(ReplicaEvent::CueFired { cue, entity: target, source, amount, context });
        }
    }

    /// Changes one entity's facts. `views` gets what was shown of it before, or `None` if it is new.
    fn change(
        &mut self,
        index: u32,
        changes: Vec<Fact>,
        outdated: &mut BTreeSet<Entity>,
        views: &mut BTreeMap<Entity, Option<Vec<Fact>>>,
    ) -> Result<(), NetError> {
        let mut former = self.known.remove(&index).map(|Known { entity, facts }| (entity, facts));
        let mut facts = former.as_ref().map(|(_, facts)| facts.clone()).unwrap_or_default();
        delta::apply(&mut facts, changes);
        let current = match facts.first() {
            None => None,
            Some(&Fact::Is { serial, is_owned, .. }) => {
                Some((Entity::from_bits(u64::from(serial) << 32 | u64::from(index)), is_owned))
            }
            Some(_) => return Err(NetError::Malformed),
        };
        if let Some((entity, view)) = &mut former
            && let Some(owned) = self.owned.remove(entity)
        {
            *view = owned.view;
        }
        if let Some((entity, view)) = former.take_if(|former| Some(former.0) != current.map(|it| it.0)) {
            self.events.left(&self.rules, entity, &view);
        }
        if let Some((entity, is_owned)) = current {
            views.insert(entity, former.map(|(_, view)| view));
            outdated.extend(is_owned.then_some(entity));
            self.known.insert(index, Known { entity, facts });
        }
        Ok(())
    }

    fn rebuild(
        &mut self,
        entity: Entity,
        views: &mut BTreeMap<Entity, Option<Vec<Fact>>>,
    ) -> Result<(), NetError> {
        let Some(facts @ [Fact::Is { is_owned: true, .. }, ..]) = facts_of(&self.known, entity) else {
            return Ok(());
        };
        let mirror = self.mirror_of(entity, facts)?;
        if mirror.is_behind(self.clock.predicted) {
            self.events.push(ReplicaEvent::TimerLimitReached { entity });
        }
        if let Some(former) = self.owned.insert(entity, Owned { view: mirror.view(), mirror }) {
            views.insert(entity, Some(former.view));
        }
        Ok(())
    }

    /// An owned entity as of now, with its open requests played.
    pub(super) fn mirror_of(&self, entity: Entity, facts: &[Fact]) -> Result<Mirror, NetError> {
        let global = facts_of(&self.known, Entity::GLOBAL).unwrap_or_default();
        let mut mirror = Mirror::new(&self.prediction_rules, self.clock.confirmed, entity, facts, global)
            .map_err(|_| NetError::Malformed)?;
        let mut timers = self.timer_limit;
        for open in self.open.iter().filter(|open| open.timed.order.request().entity() == entity) {
            mirror.advance_to(open.timed.at, &mut timers);
            // If it no longer succeeds here, the server's answer will say why.
            _ = predict(&mut mirror, &self.known, &open.timed.order, |_, _, _| {});
        }
        mirror.advance_to(self.clock.predicted, &mut timers);
        Ok(mirror)
    }
}

pub(super) fn view_of<'a>(
    known: &'a BTreeMap<u32, Known>,
    owned: &'a BTreeMap<Entity, Owned>,
    entity: Entity,
) -> Option<&'a [Fact]> {
    owned.get(&entity).map(|owned| &owned.view[..]).or_else(|| facts_of(known, entity))
}
