//! Abilities: requirements, costs and cooldowns in front of follow-ups.

use super::{Gear, Outfitter};
use crate::dense::NONE;
use crate::engine::{NO_DETAILS, evaluate_once, no_room};
use crate::error::Result;
use crate::event::Events;
use crate::read::{Hit, Reader, Scope};
use crate::state::{Key, Request};
use crate::{Error, ErrorKind, Event, Num, Rules, Table};

/// The parser turns `target.` in an ability's formula into the hit's target, and leaves all else to the user.
fn hit_on(user: u32, target: u32) -> Hit<'static> {
    Hit { effect: NONE, notes: NONE, source: user, target, tags: &[] }
}

fn scope_at<'a>(level: Num, hit: &'a Hit<'a>) -> Scope<'a> {
    Scope::applying(&Request { level, ..Request::of(NONE, hit.source) }, hit.source).seeing(Some(hit))
}

/// Whether `user` can use an ability now. If so, returns its level, having told `owe` of each cost.
pub(crate) fn assess(
    (rules, mut reader, gear): (&Rules, Reader<'_>, &Gear),
    (user, ability, target): (u32, u32, u32),
    faults: &mut Events,
    mut owe: impl FnMut(u32, Num),
) -> Result<Num> {
    let (def, state, hit) = (&rules.defs().abilities[ability], reader.state, hit_on(user, target));
    let refusal = |kind, message| Err(Error::named(kind, message, rules, Table::Abilities, ability));
    let level = (def.level.as_ref()).map_or(Num::ONE, |level| {
        evaluate_once(&mut reader, rules, faults, level, &scope_at(Num::ONE, &hit))
    });
    let scope = scope_at(level, &hit);
    if def
        .requires
        .as_ref()
        .is_some_and(|it| evaluate_once(&mut reader, rules, faults, it, &scope) == Num::ZERO)
    {
        return refusal(ErrorKind::Requirement, "the `requires` of {} is false");
    }
    if gear.cooldowns.get(user, ability).is_some_and(|end| state.clock.now < end) {
        return refusal(ErrorKind::Cooldown, "{} is cooling down");
    }
    for (pool, formula) in &def.cost {
        let cost = evaluate_once(&mut reader, rules, faults, formula, &scope);
        let can_pay = |address| state.cells[address].base - cost >= reader.settled_bounds(*pool, address).min;
        if !state.address(reader.plan, user, *pool).is_some_and(can_pay) {
            let message = "the user has too little {} to pay the ability's `cost`";
            return Err(Error::named(ErrorKind::Cost, message, rules, Table::Attributes, *pool));
        }
        owe(*pool, cost);
    }
    Ok(level)
}

impl Outfitter<'_> {
    pub fn set_cooldown(&mut self, user: u32, ability: u32, time: Num) -> Result<()> {
        if time < Num::ZERO {
            return Err(Error::new(ErrorKind::Invalid, "a cooldown cannot be negative"));
        }
        if self.gear.cooldowns.get(user, ability).is_none() && !self.gear.claim_detail() {
            return Err(no_room(NO_DETAILS));
        }
        self.gear.cooldowns.set(user, ability, self.engine.state.clock.now + time);
        self.engine.touch(user);
        Ok(())
    }

    pub fn use_ability(&mut self, user: u32, ability: u32, target: u32) -> Result<()> {
        let engine = &mut self.engine;
        let def = &engine.plan.defs.abilities[ability];
        let (costs, reader) = (&mut engine.work.costs, Reader::new(engine.plan, engine.state, engine.aids));
        costs.clear();
        let owe = |pool, cost| costs.push((pool, cost));
        let level =
            assess((engine.rules, reader, self.gear), (user, ability, target), &mut engine.work.events, owe)?;
        let needs_entry = def.cooldown.is_some() && self.gear.cooldowns.get(user, ability).is_none();
        if !engine.state.notes.has_room(def.args.len() as u32) || (needs_entry && !self.gear.claim_detail()) {
            return Err(no_room(NO_DETAILS));
        }

        let hit = hit_on(user, target);
        let (scope, mut request) = (scope_at(level, &hit), Request { level, ..Request::of(NONE, user) });
        if let Some(cooldown) = &def.cooldown {
            let end = engine.state.clock.now + engine.once(cooldown, &scope).max(Num::ZERO);
            self.gear.cooldowns.set(user, ability, end);
        }
        for (arg, formula) in &def.args {
            let value = engine.once(formula, &scope);
            engine.state.notes.push(&mut request.notes, Key::Arg(*arg), value);
        }
        let (entity, on) = (engine.state.entities.handle(user), engine.state.entities.handle(target));
        engine.emit(Event::AbilityUsed { entity, ability: engine.plan.id(ability), target: on, level });
        engine.touch(user);
        for position in 0..engine.work.costs.len() {
            let (pool, cost) = engine.work.costs[position];
            engine.pay(user, pool, cost);
        }
        def.cues.iter().for_each(|&cue| engine.fire_cue(cue, user, user, Num::ZERO, 0));
        engine.follow(&def.on_self, &request, user);
        engine.follow(&def.on_target, &request, target);
        engine.state.notes.free(request.notes);
        Ok(())
    }
}
