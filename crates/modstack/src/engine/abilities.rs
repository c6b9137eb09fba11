//! Using an ability: its tests, paying for it, and its going through. What a cast adds is in `casts`.

use arrayvec::ArrayVec;

use super::firing::News;
use super::follow_ups::Task;
use super::prepared::NO_PREPARED;
use super::{Engine, NO_DETAILS, evaluate_once, no_room};
use crate::definitions::{AbilityDef, Applications, Occasion};
use crate::error::Result;
use crate::event::Events;
use crate::fault::Trouble;
use crate::formula::Formula;
use crate::index::*;
use crate::read::{Evaluator, Hit, Use};
use crate::state::{Capture, CaptureList, Instance, Request};
use crate::{Error, ErrorKind, Event, Num, Rules, TagId, limits};

/// How long prepared effects are kept if their ability does not say.
const LIFETIME: Num = Num::from_raw(60 * Num::ONE.raw());

/// A use as the game asks for it, and later as it goes through.
#[derive(Clone, Copy)]
pub(crate) struct Order<'a> {
    pub user: EntityIx,
    pub ability: AbilityIx,
    /// Each is `None` once it has despawned.
    pub targets: &'a [Option<EntityIx>],
    pub context: u64,
}

impl Order<'_> {
    /// `target.` is the first that is there.
    pub fn intent(&self) -> Use {
        Use { user: self.user, ability: self.ability, target: self.targets.iter().find_map(|&target| target) }
    }

    /// Who gets `target` and `pulse`.
    fn receivers(&self) -> impl Iterator<Item = EntityIx> {
        self.targets.iter().flatten().copied().chain(self.targets.is_empty().then_some(self.user))
    }
}

/// What a use has evaluated for its effects.
#[derive(Clone, Copy)]
pub(super) struct UseValues {
    pub level: Num,
    pub args: CaptureList,
}

/// Tests a use without changing the world.
pub(crate) struct Assessor<'a> {
    pub rules: &'a Rules,
    pub evaluator: Evaluator<'a>,
    pub faults: &'a mut Events,
    pub intent: Use,
}

impl<'a> Assessor<'a> {
    fn def(&self) -> &'a AbilityDef {
        &self.rules.defs().abilities[self.intent.ability]
    }

    pub fn evaluate(&mut self, formula: &Formula, level: Num) -> Num {
        let hit = self.intent.hit();
        evaluate_once(
            &mut self.evaluator,
            self.rules,
            self.faults,
            formula,
            &self.intent.context(level, &hit),
        )
    }

    pub fn level(&mut self) -> Num {
        self.def().level.as_ref().map_or(Num::ONE, |level| self.evaluate(level, Num::ONE))
    }

    /// If the use is allowed, returns its level, having told `owe` of each cost.
    pub fn assess(&mut self, owe: impl FnMut(AttributeIx, Num)) -> Result<Num> {
        let (def, rules, ability) = (self.def(), self.rules, self.intent.ability);
        if def.needs_target && self.intent.target.is_none() {
            return Err(Error::named(
                ErrorKind::MissingTarget,
                "{} needs a target, and was given none",
                rules,
                ability,
            ));
        }
        let level = self.level();
        if def.requires.as_ref().is_some_and(|requires| self.evaluate(requires, level) == Num::ZERO) {
            return Err(Error::named(
                ErrorKind::Requirement,
                "the `requires` of {} is false",
                rules,
                ability,
            ));
        }
        self.assess_price(level, owe).map(|()| level)
    }

    /// Whether the user has a charge, and can pay.
    fn assess_price(&mut self, level: Num, mut owe: impl FnMut(AttributeIx, Num)) -> Result<()> {
        let (Use { user, ability, .. }, rules) = (self.intent, self.rules);
        let (def, plan, state) = (self.def(), rules.plan(), self.evaluator.state);
        let charges = self.evaluator.charges(user, ability);
        if let Some(formula) = def.charges.as_ref().filter(|_| std::mem::take(&mut self.evaluator.fault)) {
            super::report(rules, self.faults, Trouble::Formula { site: formula.site.get() });
        }
        if charges == 0 {
            return Err(Error::named(ErrorKind::Cooldown, "{} is cooling down", rules, ability));
        }
        for &(pool, ref formula) in &def.cost {
            let cost = self.evaluate(formula, level);
            let can_pay = |(address, plan)| {
                state.cells[address].value() - cost >= state.cells.bounds(plan, address).min
            };
            if !state.address(user, pool).zip(plan.cell(pool).pool()).is_some_and(can_pay) {
                let message = "the user has too little {} to pay the ability's `cost`";
                return Err(Error::named(ErrorKind::Cost, message, rules, pool));
            }
            owe(pool, cost);
        }
        Ok(())
    }
}

impl Engine<'_> {
    /// Runs a test that lists the costs for [`pay_for`](Self::pay_for).
    fn assess<T>(
        &mut self,
        intent: Use,
        test: impl FnOnce(&mut Assessor<'_>, &mut dyn FnMut(AttributeIx, Num)) -> T,
    ) -> T {
        let (costs, evaluator) =
            (&mut self.work.lists.costs, Evaluator::new(self.plan, self.state, self.services));
        costs.clear();
        let mut assessor = Assessor { rules: self.rules, evaluator, faults: &mut self.work.events, intent };
        test(&mut assessor, &mut |pool, cost| costs.push((pool, cost)))
    }

    /// Evaluates one of an ability's own formulas.
    pub fn once_for(&mut self, intent: Use, formula: &Formula, level: Num) -> Num {
        self.once(formula, &intent.context(level, &intent.hit()))
    }

    fn cooldown_for(&mut self, intent: Use, level: Num) -> Option<Num> {
        let formula = self.plan.defs.abilities[intent.ability].cooldown.as_ref()?;
        Some(self.once_for(intent, formula, level).max(Num::ZERO))
    }

    /// With `in_detail`, its targets and args get events of their own.
    pub fn use_ability(&mut self, order: &Order<'_>, in_detail: bool) -> Result<()> {
        let (def, intent) = (&self.plan.defs.abilities[order.ability], order.intent());
        let level = self.assess(intent, |assessor, owe| assessor.assess(owe))?;
        self.check_room_for_use(def, intent)?;
        let cooldown = if def.pays_at_end { None } else { self.cooldown_for(intent, level) };
        let mut args = CaptureList::EMPTY;
        for (arg, formula) in &def.args {
            let value = self.once_for(intent, formula, level);
            self.state.captures.push(&mut args, Capture::Arg(*arg), value);
        }
        let values = UseValues { level, args };
        let cast = def.cast.map_or(Ok(None), |effect| self.admit_cast(effect, order, values));
        let cast = cast.inspect_err(|_| self.state.captures.free(args))?;

        self.announce_use(order, values, in_detail);
        if !def.pays_at_end {
            self.pay_for(order, cooldown);
        } else if cast.is_none() {
            let cooldown = self.cooldown_for(intent, level);
            self.pay_for(order, cooldown);
        }
        def.cues
            .iter()
            .for_each(|&cue| self.fire_cue(cue, order.user, Some(order.user), Num::ZERO, order.context));
        if let Some(cast) = cast {
            let own = self.start_cast(cast, order, values);
            self.tell_of_use(Occasion::Using, intent, |index, _| Some(index) != own);
        } else {
            self.tell_of_use(Occasion::Using, intent, |_, _| true);
            self.go_through(order, values);
            self.state.captures.free(args);
        }
        Ok(())
    }

    fn check_room_for_use(&self, def: &AbilityDef, intent: Use) -> Result<()> {
        if !self.state.captures.has_room(def.args.len() as u32) {
            return Err(no_room(NO_DETAILS));
        }
        if def.cast.is_none() && !self.state.prepared.has_room(def.prepare.len() as u32) {
            return Err(no_room(NO_PREPARED));
        }
        if def.cooldown.is_some() {
            self.check_room_for_cooldown(intent.user, intent.ability)
        } else {
            Ok(())
        }
    }

    fn announce_use(&mut self, order: &Order<'_>, UseValues { level, args }: UseValues, in_detail: bool) {
        let (entity, ability) = (self.state.entities.handle(order.user), self.plan.id(order.ability));
        let (target, context) = (self.state.entities.handle(order.intent().aim()), order.context);
        self.emit(Event::AbilityUsed { entity, ability, target, level, context });
        self.touch(order.user);
        if in_detail {
            for target in order.receivers() {
                let target = self.state.entities.handle(target);
                self.emit(Event::AbilityTarget { entity, ability, target, context });
            }
            for &(arg, _) in &self.plan.defs.abilities[order.ability].args {
                let value = self.state.captures.get(args, Capture::Arg(arg)).unwrap_or_default();
                self.emit(Event::AbilityArg { entity, ability, arg: self.plan.id(arg), value, context });
            }
        }
    }

    /// Spends a charge, and pays the costs that the latest test has listed.
    fn pay_for(&mut self, order: &Order<'_>, cooldown: Option<Num>) {
        self.spend_charge(order.user, order.ability, cooldown);
        for position in 0..self.work.lists.costs.len() {
            let (pool, cost) = self.work.lists.costs[position];
            self.pay(order.user, pool, cost, order.context);
        }
    }

    /// Tests and pays for a cast that pays at its end.
    pub(super) fn pay_late(&mut self, order: &Order<'_>, level: Num) -> Result<()> {
        let intent = order.intent();
        self.assess(intent, |assessor, owe| assessor.assess_price(level, owe))?;
        if self.plan.defs.abilities[order.ability].cooldown.is_some() {
            self.check_room_for_cooldown(order.user, order.ability)?;
        }
        let cooldown = self.cooldown_for(intent, level);
        self.pay_for(order, cooldown);
        Ok(())
    }

    /// Fires the user's `using` or `used` triggers.
    pub(super) fn tell_of_use(
        &mut self,
        occasion: Occasion,
        intent: Use,
        hears: impl Fn(InstanceIx, &Instance) -> bool,
    ) {
        if self.state.entities[intent.user].may_listen_for(self.plan.occasion_bit(occasion)) {
            let tags = self.plan.defs.abilities[intent.ability].tags.iter().map(|&tag| self.plan.id(tag));
            let tags: ArrayVec<TagId, { limits::APPLICATION_EXTRAS }> = tags.collect();
            let hit = Hit { target: intent.target, tags: &tags, ..intent.hit() };
            self.tell(intent.user, &News::of(occasion, intent.target, Some(&hit)), hears);
        }
    }

    /// Prepares `prepare`, queues `self` and `target`, and queues `used` behind them.
    pub(super) fn go_through(&mut self, order: &Order<'_>, values: UseValues) {
        let (def, last_age) = (&self.plan.defs.abilities[order.ability], self.state.clock.age);
        if !def.prepare.is_empty() {
            self.prepare_for(def, order, values);
        }
        self.follow_for(&def.on_self, &[], order.intent(), order.user, values, order.context);
        self.follow_on_targets(&def.on_target, order, values);
        // A follow-up is counted under an effect, and with nobody to hear it none is needed.
        if let Some(effect) = self.first_to_listen(order.user, Occasion::Used) {
            let request = Request::of(effect, order.targets.first().copied().flatten());
            self.queue_task(Task::Used { ability: order.ability, last_age }, &request, order.user);
        }
    }

    /// Queues the whole of `target` or `pulse` for each target in turn.
    pub(super) fn follow_on_targets(&mut self, list: &Applications, order: &Order<'_>, values: UseValues) {
        let tags = &self.plan.defs.abilities[order.ability].tags;
        for target in order.receivers() {
            let intent = Use { user: order.user, ability: order.ability, target: Some(target) };
            self.follow_for(list, tags, intent, target, values, order.context);
        }
    }

    fn follow_for(
        &mut self,
        list: &Applications,
        tags: &[TagIx],
        intent: Use,
        receiver: EntityIx,
        values: UseValues,
        context: u64,
    ) {
        let Some(&first) = list.first() else { return };
        let (request, hit) = (values.request(first, intent.user, context), intent.hit());
        let mut seen = intent.context(values.level, &hit);
        seen.captures = values.args;
        self.follow_within(list, tags, &request, receiver, &seen);
    }

    #[inline(never)]
    fn prepare_for(&mut self, def: &AbilityDef, order: &Order<'_>, values: UseValues) {
        let intent = order.intent();
        let lifetime = def.lifetime.as_ref().map_or(LIFETIME, |it| self.once_for(intent, it, values.level));
        for &effect in &def.prepare {
            let copy = self.state.captures.copy(values.args, def.tags.len() as u32, |_| true);
            let handle = copy.and_then(|mut captures| {
                def.tags
                    .iter()
                    .for_each(|&tag| self.state.captures.set(&mut captures, Capture::Tag(tag), Num::ZERO));
                self.prepare(Request { captures, ..values.request(effect, order.user, order.context) }).ok()
            });
            let Some(handle) = handle else {
                self.fault(Trouble::Capacity { effect: effect.get() });
                continue;
            };
            self.limit_lifetime(PreparedIx::new(handle.index), lifetime.max(Num::from_raw(1)));
            self.emit(Event::EffectPrepared {
                entity: self.state.entities.handle(order.user),
                ability: self.plan.id(order.ability),
                effect: self.plan.id(effect),
                handle,
                target: self.state.entities.optional_handle(intent.target),
                context: order.context,
            });
        }
    }
}

impl UseValues {
    /// It borrows the args.
    pub fn request(self, effect: EffectIx, user: EntityIx, context: u64) -> Request {
        Request { level: self.level, captures: self.args, context, ..Request::of(effect, Some(user)) }
    }
}
