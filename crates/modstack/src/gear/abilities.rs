//! Abilities: requirements, costs and cooldowns in front of follow-ups.

use super::{Gear, Outfitter};
use crate::definitions::AbilityDef;
use crate::engine::{NO_DETAILS, evaluate_once, no_room};
use crate::error::Result;
use crate::event::Events;
use crate::index::*;
use crate::read::{Context, Evaluator, Hit};
use crate::state::{Capture, CaptureList, Request};
use crate::{Error, ErrorKind, Event, Num, Rules};

/// A use of an ability, with its ids checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub user: EntityIx,
    pub ability: AbilityIx,
    pub target: EntityIx,
}

impl Use {
    /// The parser turns `target.` in an ability's formula into the hit's target, and leaves all else to the user.
    fn hit(self) -> Hit<'static> {
        Hit {
            effect: None,
            captures: CaptureList::EMPTY,
            source: Some(self.user),
            target: Some(self.target),
            tags: &[],
        }
    }

    fn context<'a>(self, level: Num, hit: &'a Hit<'a>) -> Context<'a> {
        let mut context = Context::of(self.user).seeing(Some(hit));
        (context.source, context.level) = (Some(self.user), level);
        context
    }
}

/// Whether an ability can be used now. If so, returns its level, having told `owe` of each cost.
pub(crate) fn assess(
    (rules, mut evaluator, gear): (&Rules, Evaluator<'_>, &Gear),
    intent @ Use { user, ability, .. }: Use,
    faults: &mut Events,
    mut owe: impl FnMut(AttributeIx, Num),
) -> Result<Num> {
    let (def, plan, state, hit) =
        (&rules.defs().abilities[ability], rules.plan(), evaluator.state, intent.hit());
    let mut once =
        |formula, level| evaluate_once(&mut evaluator, rules, faults, formula, &intent.context(level, &hit));
    let level = def.level.as_ref().map_or(Num::ONE, |level| once(level, Num::ONE));
    if def.requires.as_ref().is_some_and(|requires| once(requires, level) == Num::ZERO) {
        return Err(Error::named(ErrorKind::Requirement, "the `requires` of {} is false", rules, ability));
    }
    if gear.cooldown(user, ability).is_some_and(|end| state.clock.now < end) {
        return Err(Error::named(ErrorKind::Cooldown, "{} is cooling down", rules, ability));
    }
    for &(pool, ref formula) in &def.cost {
        let cost = once(formula, level);
        let can_pay =
            |(address, plan)| state.cells[address].value() - cost >= state.cells.bounds(plan, address).min;
        if !state.address(user, pool).zip(plan.cell(pool).pool()).is_some_and(can_pay) {
            let message = "the user has too little {} to pay the ability's `cost`";
            return Err(Error::named(ErrorKind::Cost, message, rules, pool));
        }
        owe(pool, cost);
    }
    Ok(level)
}

impl Outfitter<'_> {
    pub fn set_cooldown(&mut self, user: EntityIx, ability: AbilityIx, time: Num) -> Result<()> {
        if time < Num::ZERO {
            return Err(Error::new(ErrorKind::Invalid, "a cooldown cannot be negative"));
        }
        if !self.gear.set_cooldown(user, ability, self.engine.state.clock.now + time) {
            return Err(no_room(NO_DETAILS));
        }
        self.engine.touch(user);
        Ok(())
    }

    pub fn use_ability(&mut self, intent @ Use { user, ability, target }: Use) -> Result<()> {
        let engine = &mut self.engine;
        let AbilityDef { cooldown, args, on_self, on_target, cues, requires: _, level: _, cost: _ } =
            &engine.plan.defs.abilities[ability];
        let (costs, evaluator) =
            (&mut engine.work.lists.costs, Evaluator::new(engine.plan, engine.state, engine.services));
        costs.clear();
        let owe = |pool, cost| costs.push((pool, cost));
        let level = assess((engine.rules, evaluator, self.gear), intent, &mut engine.work.events, owe)?;
        let can_cool_down = cooldown.is_none() || self.gear.has_room_for_cooldown(user, ability);
        if !engine.state.captures.has_room(args.len() as u32) || !can_cool_down {
            return Err(no_room(NO_DETAILS));
        }

        let (hit, mut captures) = (intent.hit(), CaptureList::EMPTY);
        let context = intent.context(level, &hit);
        if let Some(cooldown) = cooldown {
            let end = engine.state.clock.now + engine.once(cooldown, &context).max(Num::ZERO);
            self.gear.set_cooldown(user, ability, end);
        }
        for (arg, formula) in args {
            let value = engine.once(formula, &context);
            engine.state.captures.push(&mut captures, Capture::Arg(*arg), value);
        }
        let (entity, on) = (engine.state.entities.handle(user), engine.state.entities.handle(target));
        engine.emit(Event::AbilityUsed { entity, ability: engine.plan.id(ability), target: on, level });
        engine.touch(user);
        for position in 0..engine.work.lists.costs.len() {
            let (pool, cost) = engine.work.lists.costs[position];
            engine.pay(user, pool, cost);
        }
        cues.iter().for_each(|&cue| engine.fire_cue(cue, user, Some(user), Num::ZERO, 0));
        let (request, mut context) =
            (|effect| Request { level, captures, ..Request::of(effect, Some(user)) }, context);
        context.captures = captures;
        for (list, receiver) in [(on_self, user), (on_target, target)] {
            if let Some(&first) = list.first() {
                engine.follow_within(list, &request(first), receiver, &context);
            }
        }
        engine.state.captures.free(captures);
        Ok(())
    }
}
