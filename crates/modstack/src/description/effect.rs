//! Tooltips of effects.

use super::conditions::with_chance;
use super::quantity::Quantity;
use super::scene::{Scene, Viewpoint};
use super::stats::form;
use super::writer::Writer;
use crate::definitions::{EffectDef, GrantCount, Joins, Periodic, StackDuration};
use crate::formula::{Read, What};
use crate::index::*;
use crate::read::{ScopedTerm, Term};
use crate::words::{Owner, Part};
use crate::{Num, Phrase, PhraseValue, World, limits};

impl<'a> Writer<'a> {
    pub fn active_effect(&mut self, world: &'a World, index: InstanceIx) -> EffectIx {
        let instance = &world.state.instances[index];
        self.effect(instance.effect, &Scene::of_instance(world, instance), Some(Num::ONE));
        instance.effect
    }

    /// `said` is the number of stacks that goes without saying.
    pub fn effect(&mut self, effect: EffectIx, scene: &Scene<'a>, said: Option<Num>) {
        let def = &self.defs.effects[effect];
        if !self.afford(1) {
            return;
        }
        self.open.push(effect);
        if self.designers_words(effect, scene) {
            if scene.instance.is_none() {
                self.admission(def, &scene.arriving());
            }
            let is_active = self.gate(def, scene);
            self.provided(is_active, |it| it.workings(effect, scene));
            self.endings(def, scene);
        }
        self.lifetime(def, scene, said);
        self.open.pop();
    }

    fn admission(&mut self, def: &EffectDef, scene: &Scene) {
        self.requirements(def.requires.as_ref(), scene);
        if let Some(chance) =
            def.chance.as_ref().filter(|chance| self.now(chance, scene).exact() < Some(Num::ONE))
        {
            let chance = self.chance(&chance.expr, true, scene);
            self.line(with_chance("chance", chance));
        }
    }

    /// Returns false if its `while` is.
    fn gate(&mut self, def: &EffectDef, scene: &Scene) -> bool {
        let Some(gate) = &def.active_while else { return true };
        let is_active =
            scene.instance.map_or(self.now(gate, scene).truth() != Some(false), |it| !it.is_inhibited());
        if self.settled(&gate.expr, scene) != Some(true) {
            let condition = self.condition(&gate.expr, scene);
            let line = self.line(Phrase::new("only-while").with("condition", condition));
            line.active &= is_active;
            line.remarks.extend((!is_active).then(|| Phrase::new("inactive")));
        }
        is_active
    }

    /// How many stacks multiply its magnitudes.
    pub fn scale(&self, def: &EffectDef, scene: &Scene) -> Quantity {
        if def.ignores_stacks { Num::ONE.into() } else { scene.stacks.clone() }
    }

    fn workings(&mut self, effect: EffectIx, scene: &Scene<'a>) {
        let def = &self.defs.effects[effect];
        if !def.lasting.is_empty() || def.absorbs.is_some() {
            let scene = &scene.awaiting_hit();
            self.lasting_modifiers(effect, scene);
            self.absorb(effect, scene);
        }
        for grant in &def.grants {
            if let GrantCount::Fixed(count) = grant.count {
                self.grant(grant.tag, &Num::from(count).into());
            }
        }
        if let Some(periodic) = &def.periodic {
            self.period(def, periodic, scene);
            self.under_heading(|it| it.execution(effect, scene));
        } else {
            self.execution(effect, scene);
        }
        let tags = [("dispel", &def.removes), ("immune", &def.immune_to)];
        for (key, tags) in tags.into_iter().filter(|(key, _)| *key == "immune" || scene.instance.is_none()) {
            for &tag in tags {
                if !self.is_hidden(tag) {
                    self.line(Phrase::new(key).with("tag", self.name(tag)));
                }
            }
        }
        self.triggers(effect, scene);
        if scene.instance.is_none() {
            self.applications(&def.on_apply, scene, scene.target, &scene.args, &[]);
        }
    }

    pub fn period(&mut self, def: &EffectDef, periodic: &Periodic, scene: &Scene) {
        let period = self.now(&periodic.period, scene).at_least(limits::SHORTEST_PERIOD);
        let key =
            if periodic.execute_on_apply && scene.instance.is_none() { "now-and-every" } else { "every" };
        self.timed_line(Phrase::new(key), &period, self.clock(def));
    }

    fn lasting_modifiers(&mut self, effect: EffectIx, scene: &Scene) {
        let def = &self.defs.effects[effect];
        for (position, modifier) in def.lasting.iter().enumerate() {
            let size = self.now(&modifier.magnitude, scene).stacked(modifier.op, &self.scale(def, scene));
            let subject = modifier.attribute.into();
            self.conditional("when", modifier.when.as_ref(), scene, |it| {
                if !it.replaced(
                    effect.into(),
                    Part::Lasting(position),
                    scene,
                    Some(it.size(subject, modifier.op, &size)),
                ) && !it.is_idle(modifier.op, &size, Some(&modifier.magnitude), scene)
                {
                    it.lasting_stat(subject, modifier.op, &size, modifier.group.is_some());
                }
            });
        }
    }

    pub fn grant(&mut self, tag: TagIx, count: &Quantity) {
        match count.exact() {
            _ if self.is_hidden(tag) => {}
            Some(Num::ONE) => drop(self.line(Phrase::new("grants").with("tag", self.name(tag)))),
            _ => self.stat(tag.into(), crate::Op::Add, count),
        }
    }

    fn absorb(&mut self, effect: EffectIx, scene: &Scene) {
        let Some(absorb) = &self.defs.effects[effect].absorbs else { return };
        let left = self.world.zip(scene.instance).map(|(world, it)| world.state.instances.details(it).absorb);
        let amount = left.map_or_else(|| self.now(&absorb.amount, scene), Quantity::from).at_least(Num::ZERO);
        self.conditional("if", absorb.when.as_ref(), scene, |it| {
            if !it.replaced(effect.into(), Part::Absorb, scene, Some(amount.plain())) {
                let phrase = Phrase::new("absorb").with("attribute", it.name(absorb.attribute));
                it.line_with(phrase.with("form", form(&amount)), "amount", &amount);
            }
        });
    }

    pub fn execution(&mut self, effect: EffectIx, scene: &Scene<'a>) {
        let def = &self.defs.effects[effect];
        if def.executed.is_empty() && def.executions.is_empty() {
            return;
        }
        let (mut scene, scale) =
            (Scene { viewpoint: Viewpoint::InHit, ..scene.clone() }, self.scale(def, scene));
        for (position, modifier) in def.executed.iter().enumerate() {
            let size = self.in_hit(&modifier.magnitude.expr, &scene).stacked(modifier.op, &scale);
            let size = self.intercepted(scene.target, modifier.attribute, size, &scene);
            self.conditional("if", modifier.when.as_ref(), &scene, |it| {
                let amount = it.size(modifier.attribute.into(), modifier.op, &size);
                if !it.replaced(effect.into(), Part::Executed(position), &scene, Some(amount)) {
                    it.write(scene.target, modifier.attribute, modifier.op, &size, &scene);
                }
            });
            // The engine makes one write after another, and the first may use up a trigger.
            scene.is_repeated = true;
        }
        self.scoped(effect, &mut scene);
        for &script in &def.executions {
            self.script(script, &mut scene, &scale);
        }
    }

    /// Lets the scene's reads count the scoped modifiers. One that cannot be counted gets a line instead.
    fn scoped(&mut self, effect: EffectIx, scene: &mut Scene) {
        let (mut terms, mut unsure) = (Vec::new(), Vec::new());
        for (position, def) in (0_u16..).zip(&self.defs.effects[effect].scoped) {
            let holds = def.when.as_ref().map_or(Some(true), |when| self.now(when, scene).truth());
            let size = self.in_hit(&def.magnitude.expr, scene);
            let read = match def.joins {
                Joins::Read(Read { who, what: What::Value(it) })
                | Joins::Snapshot(Read { who, what: What::Value(it) }) => {
                    Some((self.party(who, scene), Owner::from(it)))
                }
                _ => None,
            };
            let is_readable = self.world.is_some() && read.is_none_or(|(party, _)| party.is_known);
            let counted = size.exact().filter(|_| holds == Some(true) && is_readable);
            if let Some(magnitude) = counted {
                let term = Term {
                    op: def.op,
                    magnitude,
                    group: def.group,
                    precedence: (def.priority, u64::MAX, position),
                };
                terms.push(ScopedTerm { joins: def.joins, term });
            } else if holds != Some(false) {
                unsure.push(def.joins);
            }
            self.conditional("if", def.when.as_ref(), scene, |it| {
                let (start, subject) = (it.lines.len(), read.map_or(effect.into(), |read| read.1));
                if !it.replaced(
                    effect.into(),
                    Part::Scoped(position.into()),
                    scene,
                    Some(it.size(subject, def.op, &size)),
                ) && let Some((party, _)) = read.filter(|_| counted.is_none())
                {
                    it.stat(subject, def.op, &size);
                    it.remark_from(start, Phrase::new("for-this-hit"));
                    it.remark_from(start, it.about("on", party));
                }
            });
        }
        (scene.scoped, scene.unsure_reads) = (terms, unsure);
    }

    fn endings(&mut self, def: &'a EffectDef, scene: &Scene<'a>) {
        let overflow = def.stacking.iter().map(|stacking| ("on-overflow", &stacking.overflow));
        let lists = overflow.chain([("on-expire", &def.on_expire), ("on-remove", &def.on_remove)]);
        for (key, list) in lists.filter(|(_, list)| !list.is_empty()) {
            let later = Scene { viewpoint: Viewpoint::Later, ..scene.clone() };
            self.line(Phrase::new(key));
            self.under_heading(|it| it.applications(list, &later, scene.target, &scene.args, &[]));
        }
        if let Some(until) = def.until.as_ref().filter(|until| self.settled(&until.expr, scene).is_none()) {
            let condition = self.condition(&until.expr, scene);
            self.line(Phrase::new("until").with("condition", condition));
        }
    }

    /// The event that its times count.
    pub fn clock(&self, def: &EffectDef) -> Option<PhraseValue> {
        let (clock, event) = def.clock.map(|clock| (clock, self.name(clock.tag)))?;
        Some(if clock.is_of_source {
            Phrase::new("of-source").with("event", event).into()
        } else {
            event.into()
        })
    }

    pub fn duration(&mut self, scene: &Scene) -> Quantity {
        if let Some((world, instance)) = self.world.zip(scene.instance) {
            return world
                .state
                .instances
                .duration(&self.rules.plan().effects[instance.effect], instance)
                .into();
        }
        let formula = scene.effect.and_then(|effect| self.defs.effects[effect].duration.formula());
        formula.map_or(Num::ZERO.into(), |it| {
            self.estimate(&it.expr, &scene.arriving(), Viewpoint::Now).at_least(Num::ZERO)
        })
    }

    pub fn remaining(&self, scene: &Scene) -> Option<Quantity> {
        self.world?.evaluator().time_left(scene.instance?).map(Quantity::from)
    }

    pub fn stack_limit(&mut self, def: &EffectDef, scene: &Scene) -> Option<Quantity> {
        let stacking = def.stacking.as_ref()?;
        let formula = stacking
            .limit_formula
            .as_ref()
            .map(|limit| self.now(limit, &scene.arriving()).counted().at_least(Num::ONE));
        formula.or_else(|| Some(Num::from(stacking.limit?).into()))
    }

    fn lifetime(&mut self, def: &EffectDef, scene: &Scene, said: Option<Num>) {
        if !def.is_instant() && said.is_some() && scene.stacks.exact() != said {
            self.line_with(Phrase::new("stacks"), "count", &scene.stacks);
        }
        let limit = self.stack_limit(def, scene);
        let can_stack =
            def.stacking.as_ref().filter(|_| limit.as_ref().and_then(Quantity::exact) != Some(Num::ONE));
        if let Some(limit) = limit.filter(|_| can_stack.is_some()) {
            self.line_with(Phrase::new("stack-limit"), "count", &limit);
        }
        if def.duration.formula().is_none() {
            return;
        }
        let how = match can_stack {
            Some(stacking) if stacking.duration == StackDuration::Independent => "each",
            Some(stacking) if stacking.expires_singly => "singly",
            _ => "all",
        };
        let (clock, remaining) = (self.clock(def), self.remaining(scene));
        let time = remaining.clone().filter(|_| how != "singly").unwrap_or_else(|| self.duration(scene));
        match clock {
            Some(event) if how != "singly" && time.exact().is_some_and(|count| count == count.floor()) => {
                self.line_with(Phrase::new("lasts-until").with("event", event), "count", &time);
            }
            _ if remaining.is_some() && how != "singly" => {
                self.timed_line(Phrase::new("remaining"), &time, clock)
            }
            _ => self.timed_line(Phrase::new("lasts").with("how", how), &time, clock),
        }
    }
}
