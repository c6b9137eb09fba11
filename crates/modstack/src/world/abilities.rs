//! Using abilities, their casts, and what a button shows of them.

use super::{Command, World};
use crate::definitions::AbilityDef;
use crate::engine::{Assessor, Order, no_room};
use crate::error::Result;
use crate::event::Events;
use crate::formula::{Expr, Formula};
use crate::index::*;
use crate::read::{Context, Hit, Use};
use crate::state::{Request, Targets};
use crate::{AbilityId, ArgId, AttributeId, EffectHandle, Entity, Error, ErrorKind, Num, limits};

/// What a button shows of an ability. Its costs are [`World::ability_costs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityStatus {
    /// Why using it would be refused: `MissingTarget`, `Requirement`, `Cooldown`, `Cost`, or `Immune` to its cast.
    /// `None` if it is ready. A cast's `chance`, and conditions of it that read args or snapshots, are not tried.
    pub refusal: Option<ErrorKind>,
    /// The time until its next charge is back, whatever the refusal. With a `clock`, it counts raisings.
    pub cooldown: Num,
    /// What `cooldown` runs down from, and never less than it. While a charge is missing from an ability that has the
    /// key `charges` or `clock`, it is as the latest use evaluated it; otherwise, as a use would now.
    pub total_cooldown: Num,
    /// How many charges it has.
    pub charges: u32,
    /// How many it has when none is missing.
    pub max_charges: u32,
    /// The level that a use would have.
    pub level: Num,
    /// Its oldest cast that is under way.
    pub cast: Option<ActiveCast>,
}

/// A cast or a channel that is under way, as a cast bar shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveCast {
    /// The ability that is being used.
    pub ability: AbilityId,
    /// The instance of its `cast` on the user.
    pub handle: EffectHandle,
    /// The time until it goes through.
    pub remaining: Num,
    /// The time that it started with.
    pub duration: Num,
    /// That of its use.
    pub context: u64,
}

impl World {
    /// Uses an ability: pays, spends a charge, fires its cues on the user, and starts its cast or else applies its
    /// effects. With no target, the user gets those of `target`.
    pub fn use_ability(&mut self, user: Entity, ability: AbilityId, target: Option<Entity>) -> Result<()> {
        self.record(|| Command::UseAbility { user, ability, target });
        let Use { user, ability, target } = self.checked_use(user, ability, target)?;
        let targets = target.map(Some);
        let order = Order { user, ability, targets: targets.as_slice(), context: 0 };
        self.try_command(|engine| engine.use_ability(&order, false))
    }

    /// The same on any number of targets, up to [`limits::TARGETS`], for one payment. `context` is a value of the
    /// game's own, which the use's events and its effects' events carry. This call also tells each target and
    /// evaluated arg, as [`AbilityTarget`](crate::Event::AbilityTarget) and [`AbilityArg`](crate::Event::AbilityArg).
    pub fn use_ability_on(
        &mut self,
        user: Entity,
        ability: AbilityId,
        targets: &[Entity],
        context: u64,
    ) -> Result<()> {
        self.record(|| Command::UseAbilityOn { user, ability, targets: targets.to_vec(), context });
        let Use { user, ability, .. } = self.checked_use(user, ability, None)?;
        if targets.len() > limits::TARGETS {
            return Err(no_room("a use takes at most `limits::TARGETS` targets"));
        }
        let mut living = Targets::new();
        for &target in targets {
            living.push(Some(self.living(target)?));
        }
        self.try_command(|engine| {
            engine.use_ability(&Order { user, ability, targets: &living, context }, true)
        })
    }

    /// Interrupts an entity's casts of `ability`, or all of them. Returns how many. What was paid stays paid.
    pub fn cancel_cast(&mut self, user: Entity, ability: Option<AbilityId>) -> Result<u32> {
        self.record(|| Command::CancelCast { user, ability });
        let (user, ability) = (self.living(user)?, self.index_or_none(ability)?);
        Ok(self.command(|engine| engine.cancel_casts(user, ability)))
    }

    /// An entity's casts and channels that are under way, oldest first.
    pub fn casts(&self, user: Entity) -> Result<impl Iterator<Item = ActiveCast> + '_> {
        let (user, casts) = (self.living(user)?, &self.state.abilities.casts);
        let all = self
            .state
            .applied_on(user)
            .filter_map(move |(index, _)| Some(self.describe_cast(index, casts.get(user, index)?.ability)));
        Ok(all.take(casts.count_on(user) as usize))
    }

    pub(crate) fn describe_cast(&self, index: InstanceIx, ability: AbilityIx) -> ActiveCast {
        let (instances, instance) = (&self.state.instances, &self.state.instances[index]);
        ActiveCast {
            ability: self.rules.id_at(ability),
            handle: instances.handle(index),
            remaining: self.evaluator().time_left(instance).unwrap_or_default(),
            duration: instances.duration(&self.rules.plan().effects[instance.effect], instance),
            context: instances.details(instance).context,
        }
    }

    /// Whether [`use_ability`](Self::use_ability) would be refused and why, with its charges, cooldown and cast.
    pub fn ability_status(
        &self,
        user: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Result<AbilityStatus> {
        let (intent, mut faults) = (self.checked_use(user, ability, target)?, Events::default());
        let (def, mut assessor) =
            (&self.rules.defs().abilities[intent.ability], self.assessor(intent, &mut faults));
        let (level, missing) =
            (assessor.level(), self.state.missing_charges(self.rules.plan(), intent.user, intent.ability));
        let total = match &def.cooldown {
            Some(cooldown) if missing.count == 0 || !def.counts_charges() => {
                assessor.evaluate(cooldown, level)
            }
            _ => missing.each,
        };
        let refusal = assessor.assess(|_, _| {}).err().map(|error| error.kind());
        let max_charges = assessor.evaluator.max_charges(intent.user, intent.ability);
        Ok(AbilityStatus {
            refusal: refusal.or_else(|| self.refusal_of_cast(def, intent.user, level)),
            cooldown: missing.left,
            total_cooldown: total.max(missing.left),
            charges: max_charges.saturating_sub(missing.count),
            max_charges,
            level,
            cast: self.casts(user)?.find(|cast| cast.ability == ability),
        })
    }

    /// As far as that can be told without capturing anything.
    fn refusal_of_cast(&self, ability: &AbilityDef, user: EntityIx, level: Num) -> Option<ErrorKind> {
        let (plan, request) =
            (self.rules.plan(), Request { level, ..Request::of(ability.cast?, Some(user)) });
        if self.state.is_immune(plan, &request, user) {
            return Some(ErrorKind::Immune);
        }
        let (def, hit) = (&plan.defs.effects[request.effect], Hit::of(&request, Some(user)));
        let context = Context::applying(&request, Some(user)).seeing(Some(&hit));
        let is_captured =
            |expr: &Expr| matches!(expr, Expr::Arg { .. } | Expr::Snapshot(_) | Expr::Variable(_));
        let holds = |condition: &Option<Formula>| {
            let known = condition.as_ref().filter(|condition| !condition.expr.any(&is_captured));
            known.map(|condition| self.evaluator().holds(&condition.code, &context))
        };
        (holds(&def.requires) == Some(false) || holds(&def.until) == Some(true))
            .then_some(ErrorKind::Requirement)
    }

    /// What a use would take from each pool now, whether or not the user has it.
    pub fn ability_costs(
        &self,
        user: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Result<impl ExactSizeIterator<Item = (AttributeId, Num)> + '_> {
        let intent = self.checked_use(user, ability, target)?;
        Ok(self.evaluate_each(intent, &self.rules.defs().abilities[intent.ability].cost))
    }

    /// The args that a use would give its effects now.
    pub fn ability_args(
        &self,
        user: Entity,
        ability: AbilityId,
        target: Option<Entity>,
    ) -> Result<impl ExactSizeIterator<Item = (ArgId, Num)> + '_> {
        let intent = self.checked_use(user, ability, target)?;
        Ok(self.evaluate_each(intent, &self.rules.defs().abilities[intent.ability].args))
    }

    fn evaluate_each<'a, I: Named>(
        &'a self,
        intent: Use,
        entries: &'a [(I, Formula)],
    ) -> impl ExactSizeIterator<Item = (I::Id, Num)> + 'a {
        let mut faults = Events::default();
        let level = self.assessor(intent, &mut faults).level();
        entries.iter().map(move |(index, formula)| {
            (self.rules.id_at(*index), self.assessor(intent, &mut faults).evaluate(formula, level))
        })
    }

    fn assessor<'a>(&'a self, intent: Use, faults: &'a mut Events) -> Assessor<'a> {
        Assessor { rules: &self.rules, evaluator: self.evaluator(), faults, intent }
    }

    /// Sets the time until an ability's next charge is back. With 0 that one is back at once. If none is missing, a
    /// time above 0 spends one.
    pub fn set_cooldown(&mut self, user: Entity, ability: AbilityId, time: impl Into<Num>) -> Result<()> {
        let time = time.into();
        self.record(|| Command::SetCooldown { user, ability, time });
        let (user, ability) = (self.living(user)?, self.index(ability)?);
        if time < Num::ZERO {
            return Err(Error::new(ErrorKind::Invalid, "a cooldown cannot be negative"));
        }
        self.try_command(|engine| engine.set_cooldown(user, ability, time))
    }

    fn checked_use(&self, user: Entity, ability: AbilityId, target: Option<Entity>) -> Result<Use> {
        Ok(Use {
            user: self.living(user)?,
            ability: self.index(ability)?,
            target: self.living_or_none(target)?,
        })
    }
}
