//! A use of an ability: its tests, its payment, and its going through.

use super::formulas::Frame;
use super::triggers::News;
use super::*;
use crate::action::{OfAbility, Refusal};
use crate::content::formula::Formula;
use crate::content::{Entry, Op, Word};

const USUAL_LIFETIME: i64 = 60;

/// What a use has settled at its start.
#[derive(Clone)]
pub struct Usage {
    pub ability: usize,
    pub user: Id,
    pub targets: Vec<Id>,
    pub context: u64,
    /// Its level and args, as its formulas read them.
    values: Cast,
}

/// An effect that a use has prepared.
#[derive(Clone, Copy)]
pub struct Shot {
    pub prepared: usize,
    user: Id,
    pub(super) released_at: Fixed,
    /// The context of its use, if it is the first. Only that one has a name in a scenario.
    pub first_of: Option<u64>,
}

pub(super) struct Price {
    costs: Vec<(usize, Fixed)>,
    cooldown: Fixed,
}

/// What a button shows.
#[derive(Debug, PartialEq)]
pub struct Status {
    pub refusal: Option<Refusal>,
    pub level: Fixed,
    pub costs: Vec<(usize, Fixed)>,
    pub cooldown: Fixed,
    pub total_cooldown: Fixed,
    pub charges: u32,
    pub most_charges: u32,
    /// The time that its oldest cast has left, and that use's context.
    pub cast: Option<(Fixed, u64)>,
}

impl Model {
    fn new_usage(&self, user: Id, ability: usize, targets: &[Id], context: u64) -> Usage {
        Usage {
            ability,
            user,
            targets: targets.to_vec(),
            context,
            values: Cast::plain(Rc::default(), Some(user)),
        }
    }

    /// Those that are still there, or the user if the use names none.
    pub(super) fn targets_of(&self, usage: &Usage) -> Vec<Id> {
        match usage.targets[..] {
            [] => vec![usage.user],
            _ => usage.targets.iter().copied().filter(|&target| self.is_alive(target)).collect(),
        }
    }

    fn frame_of<'a>(&self, usage: &'a Usage) -> Frame<'a> {
        let target = self.targets_of(usage).first().copied().unwrap_or(usage.user);
        Frame { target, ..Frame::of_cast(&usage.values, usage.user, 1) }
    }

    /// Evaluates one of the ability's own formulas, and counts it if it faults.
    fn figure(&self, formula: &Formula, usage: &Usage, faults: &mut usize) -> Fixed {
        let mut faulted = false;
        let result = self.evaluate(formula, &self.frame_of(usage), &mut faulted);
        *faults += usize::from(faulted);
        result
    }

    /// Gives the use its level, and returns its costs unless it is refused.
    fn test_use(&self, usage: &mut Usage, faults: &mut usize) -> Result<Vec<(usize, Fixed)>, Refusal> {
        let ability = &self.content.abilities[usage.ability];
        if ability.needs_target && usage.targets.is_empty() {
            return Err("missing_target");
        }
        if let Some(level) = &ability.level {
            usage.values.level = self.figure(level, usage, faults);
        }
        if ability.requires.as_ref().is_some_and(|test| self.figure(test, usage, faults) == Fixed::ZERO) {
            return Err("requirement");
        }
        self.test_payment(usage, faults)
    }

    fn test_payment(&self, usage: &Usage, faults: &mut usize) -> Result<Vec<(usize, Fixed)>, Refusal> {
        let (user, mut faulted) = (usage.user, false);
        let most = self.most_charges(user, usage.ability, &mut faulted);
        *faults += usize::from(faulted);
        if most <= self.missing(user, usage.ability).count {
            return Err("cooldown");
        }
        let affordable = |&(pool, ref cost): &(usize, Formula)| {
            let cost = self.figure(cost, usage, faults);
            let can_pay = self.bodies[user].has[pool]
                && self.base(user, pool, None).minus(cost) >= self.bounds(user, pool).0;
            can_pay.then_some((pool, cost)).ok_or("cost")
        };
        self.content.abilities[usage.ability].cost.iter().map(affordable).collect()
    }

    fn report_faults(&mut self, count: usize) {
        (0..count).for_each(|_| self.report_fault());
    }

    fn with_cooldown(&mut self, costs: Vec<(usize, Fixed)>, usage: &Usage) -> Price {
        let (content, frame) = (self.content.clone(), self.frame_of(usage));
        let cooldown = content.abilities[usage.ability].cooldown.as_ref();
        Price { costs, cooldown: cooldown.map_or(Fixed::ZERO, |cooldown| self.once(cooldown, &frame)) }
    }

    /// What a cast that pays at its end would pay now, if it can.
    pub(super) fn late_price(&mut self, usage: &Usage) -> Option<Price> {
        let mut faults = 0;
        let costs = self.test_payment(usage, &mut faults);
        self.report_faults(faults);
        Some(self.with_cooldown(costs.ok()?, usage))
    }

    pub(super) fn pay(&mut self, price: Price, usage: &Usage) {
        self.spend_charge(usage.user, usage.ability, price.cooldown);
        for (pool, cost) in price.costs {
            self.write(usage.user, pool, Op::Add, Fixed::ZERO.minus(cost), None);
        }
    }

    pub(super) fn use_ability(
        &mut self,
        user: Id,
        index: usize,
        targets: &[Id],
        context: u64,
    ) -> Result<(), Refusal> {
        let (content, mut usage, mut faults) =
            (self.content.clone(), self.new_usage(user, index, targets, context), 0);
        let ability = &content.abilities[index];
        let costs = self.test_use(&mut usage, &mut faults);
        self.report_faults(faults);
        let costs = costs?;
        let pays_late = ability.pay == Some("end");
        let price = (!pays_late).then(|| self.with_cooldown(costs.clone(), &usage));
        usage.values.args = self.with_args(Args::default(), &ability.args, &self.frame_of(&usage));
        let usage = Rc::new(usage);
        let cast = self.admit_cast(&usage)?;
        if cast.is_none() || !pays_late {
            let price = price.unwrap_or_else(|| self.with_cooldown(costs, &usage));
            self.pay(price, &usage);
        }
        self.latest_context = self.latest_context.max(context);
        self.seen.saw_if(targets.len() > 1, Feature::SeveralTargets);
        for &tag in &ability.cues {
            self.happenings.push(Happening::Cue {
                tag,
                target: user,
                source: Some(user),
                amount: Fixed::ZERO,
            });
        }
        let own = cast.map(|cast| self.start_cast(cast, &usage));
        self.tell(user, self.news_of_use("using", &usage), |age| Some(age) != own);
        if own.is_none() {
            self.go_through(&usage);
        }
        Ok(())
    }

    fn news_of_use(&self, on: Word, usage: &Usage) -> News<'static> {
        let target = usage.targets.first().copied().filter(|&target| self.is_alive(target));
        let hit = Hit { effect: None, tags: self.tags_of(usage), source: Some(usage.user), target };
        News { on, other: target, hit: Some(hit), ..News::default() }
    }

    fn tags_of(&self, usage: &Usage) -> Tags {
        self.content.abilities[usage.ability].tags.iter().copied().collect()
    }

    /// An application from the user with the use's level and args.
    pub(super) fn request_of(&self, usage: &Usage, effect: usize) -> Request {
        Request { effect, ..usage.values.follow_up(None) }
    }

    pub(super) fn go_through(&mut self, usage: &Usage) {
        let content = self.content.clone();
        let ability = &content.abilities[usage.ability];
        self.prepare_shots(usage);
        self.queue_list(&ability.on_self, usage.values.follow_up(None), usage.user, &self.frame_of(usage));
        self.queue_for_targets(&ability.on_target, usage);
        let news = self.news_of_use("used", usage);
        if !self.listeners(usage.user, &news).is_empty() {
            self.queue(Task::Tell { news, before: self.next_age }, usage.user);
        }
    }

    pub(super) fn queue_for_targets(&mut self, list: &[Entry], usage: &Usage) {
        let usual = Request { tags: self.tags_of(usage), ..usage.values.follow_up(None) };
        for target in self.targets_of(usage) {
            self.queue_list(list, usual, target, &Frame { target, ..self.frame_of(usage) });
        }
    }

    fn prepare_shots(&mut self, usage: &Usage) {
        let (content, &Usage { user, context, .. }) = (self.content.clone(), usage);
        let (ability, frame) = (&content.abilities[usage.ability], self.frame_of(usage));
        let lifetime =
            ability.lifetime.as_ref().map_or(Fixed::whole(USUAL_LIFETIME), |it| self.once(it, &frame));
        for (place, &effect) in ability.prepare.iter().enumerate() {
            self.seen.saw(Feature::PreparedByAbility);
            let request = Request { tags: self.tags_of(usage), ..self.request_of(usage, effect) };
            self.shots.push(Shot {
                prepared: self.prepared.len(),
                user,
                released_at: self.now.plus(lifetime),
                first_of: (place == 0 && context > 0).then_some(context),
            });
            self.prepared.push(Some((request, self.prepare(&request))));
            self.happenings.push(Happening::Ability(user, OfAbility::Prepared { effect, context }));
        }
    }

    /// `None` if the game prepared it.
    pub fn shot(&self, prepared: usize) -> Option<Shot> {
        self.shots.iter().copied().find(|shot| shot.prepared == prepared)
    }

    pub(super) fn lifetime_timers(&self) -> impl Iterator<Item = (Fixed, Timer)> + Clone {
        let kept = self.shots.iter().filter(|shot| self.prepared[shot.prepared].is_some());
        kept.map(|shot| (shot.released_at, Timer::Lifetime(shot.prepared)))
    }

    pub(super) fn end_lifetime(&mut self, prepared: usize) {
        if let Some((shot, (request, _))) = self.shot(prepared).zip(self.prepared[prepared].take()) {
            self.seen.saw(Feature::LifetimeEnded);
            self.happenings
                .push(Happening::Ability(shot.user, OfAbility::Released { effect: request.effect }));
        }
    }

    pub fn status(&self, user: Id, index: usize, target: Option<Id>) -> Status {
        let (ability, mut usage) =
            (&self.content.abilities[index], self.new_usage(user, index, target.as_slice(), 0));
        let refusal = self.test_use(&mut usage.clone(), &mut 0).err();
        usage.values.level = ability.level.as_ref().map_or(Fixed::ONE, |it| self.figure(it, &usage, &mut 0));
        let figure = |formula| self.figure(formula, &usage, &mut 0);
        let (missing, cooldown) = (self.missing(user, index), self.cooldown(user, index));
        let total = match &ability.cooldown {
            Some(formula) if missing.count == 0 || !ability.announces_charges() => figure(formula),
            None if !ability.announces_charges() => Fixed::ZERO,
            _ => missing.each,
        };
        let cast = self.casts_of(user).find(|(_, usage)| usage.ability == index);
        Status {
            refusal: refusal.or_else(|| self.foreseen_refusal_of_cast(&usage)),
            level: usage.values.level,
            costs: ability.cost.iter().map(|(pool, cost)| (*pool, figure(cost))).collect(),
            cooldown,
            total_cooldown: total.max(cooldown),
            charges: self.charges(user, index),
            most_charges: self.most_charges(user, index, &mut false),
            cast: cast.and_then(|(cast, usage)| Some((cast.ends()?.minus(self.now), usage.context))),
        }
    }
}
