//! Restores cooldowns, charges and casts.

use super::Restorer;
use crate::Num;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::index::*;
use crate::read::Use;
use crate::save::format::{EntityRecord, InstanceRecord};
use crate::state::{Capture, CaptureList, Cast, Recharge};

impl Restorer<'_, '_> {
    pub(super) fn restore_cooldowns(&mut self, user: EntityIx, record: &EntityRecord) -> Result<()> {
        for &(name, end) in &record.cooldowns {
            let (left, counted) =
                (end - self.image.now, self.image.sections.charges.get(&(record.index, name)));
            let found = if left > Num::ZERO { self.names.require(name)? } else { self.names.find(name)? };
            let Some(ability): Option<AbilityIx> = found else { continue };
            let (def, (missing, each)) =
                (&self.plan.defs.abilities[ability], counted.copied().unwrap_or((1, left)));
            let (moment, state) = (self.time(end), &mut *self.outfitter.engine.state);
            let stored = Recharge {
                end: if def.clock.is_some() { left } else { moment },
                missing,
                each: each.max(Num::ZERO),
            };
            // A timer of the present moment that had yet to fire is still to come.
            let is_pending = counted.is_some() && def.clock.is_none() && left == Num::ZERO;
            let recharge = if !def.counts_charges() || is_pending {
                Some(stored)
            } else {
                stored.at(state.now_for_ability(def))
            };
            if recharge.is_some() && !state.abilities.has_room_for(user, ability) {
                return Err(no_room(NO_DETAILS));
            }
            state.set_recharge(self.plan, user, ability, recharge);
        }
        Ok(())
    }

    /// If its ability no longer has this cast, the instance stays as an ordinary one.
    pub(super) fn restore_cast(&mut self, index: InstanceIx, record: &InstanceRecord) -> Result<()> {
        let Some(stored) = self.image.sections.casts.get(&record.index) else { return Ok(()) };
        let Some(ability) = self.names.require::<AbilityIx>(stored.ability)? else { return Ok(()) };
        let (def, state) = (&self.plan.defs.abilities[ability], &mut *self.outfitter.engine.state);
        let instance = state.instances[index];
        if def.cast != Some(instance.effect) || instance.keeper.is_some() {
            self.names.misfit(
                ability,
                "no longer has the `cast` that was under way, so that use will not go through",
            );
            return Ok(());
        }
        let mut args = Vec::new();
        for &(name, value) in &stored.args {
            args.extend(self.names.find::<ArgIx>(name)?.map(|arg| (arg, value)));
        }
        if !state.captures.has_room((args.len() + stored.targets.len()) as u32) {
            return Err(no_room(NO_DETAILS));
        }
        let targets: Vec<_> =
            stored.targets.iter().map(|target| target.map(|it| self.entities[&it])).collect();
        let (level, is_unpaid, targets) = (stored.level, stored.is_unpaid, state.list_targets(&targets));
        let mut cast = Cast { ability, level, args: CaptureList::EMPTY, targets, is_unpaid };
        args.into_iter()
            .for_each(|(arg, value)| state.captures.set(&mut cast.args, Capture::Arg(arg), value));
        state.abilities.casts.set(instance.target, index, cast);
        Ok(())
    }

    /// Gives a cast the args that its ability did not have when it began.
    pub(super) fn evaluate_new_args(&mut self, index: InstanceIx) {
        let engine = &mut self.outfitter.engine;
        let user = engine.state.instances[index].target;
        let Some(mut cast) = engine.state.abilities.casts.get(user, index) else { return };
        let intent =
            Use { user, ability: cast.ability, target: engine.state.targets(&cast).flatten().next() };
        for (arg, formula) in &self.plan.defs.abilities[cast.ability].args {
            if engine.state.captures.get(cast.args, Capture::Arg(*arg)).is_none()
                && engine.state.captures.has_room(1)
            {
                let value = engine.once_for(intent, formula, cast.level);
                engine.state.captures.push(&mut cast.args, Capture::Arg(*arg), value);
            }
        }
        engine.state.abilities.casts.set(user, index, cast);
    }
}
