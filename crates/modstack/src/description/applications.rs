//! The effects that an ability, a trigger or another effect applies.

use super::quantity::Quantity;
use super::scene::{Party, Scene, Viewpoint};
use super::stats::form;
use super::writer::Writer;
use crate::definitions::{ApplicationDef, Applications};
use crate::formula::Binary;
use crate::index::*;
use crate::state::{Capture, Instance, Tally};
use crate::{Num, Phrase, limits};

/// An effect that lies deeper than this is only named.
const DEEPEST: usize = 4;

impl<'a> Writer<'a> {
    /// The start of a scene for what `scene` applies to `target`.
    pub fn handing_on(&self, scene: &Scene<'a>, target: Party, args: &[(ArgIx, Quantity)]) -> Scene<'a> {
        let Scene { giver: source, usual, is_repeated, .. } = *scene;
        let (level, args) = (scene.level.clone(), args.to_vec());
        Scene { target, source, usual, is_repeated, level, args, ..Scene::of_holder(None, Num::ONE) }
    }

    pub fn applications(
        &mut self,
        list: &Applications,
        scene: &Scene<'a>,
        target: Party,
        args: &[(ArgIx, Quantity)],
        tags: &[TagIx],
    ) {
        for (position, (effect, table)) in list.entries().enumerate() {
            if !self.afford(1) {
                return;
            }
            let mut next = self.handing_on(scene, target, args);
            next.tags.extend(tags.iter().map(|&tag| self.rules.id_at(tag)));
            next.is_repeated |= position > 0;
            match table {
                Some(table) => self.table(table, scene, next),
                None => self.application(effect, next, Num::ONE.into()),
            }
        }
    }

    fn table(&mut self, table: &ApplicationDef, scene: &Scene<'a>, mut next: Scene<'a>) {
        next.target = table.to.map_or(next.target, |who| self.party(who, scene));
        next.source = table.from.map_or(next.source, |who| self.party(who, scene));
        next.level = table.level.as_ref().map_or(next.level, |level| self.now(level, scene));
        table.args.iter().for_each(|(arg, value)| next.give(*arg, self.now(value, scene)));
        next.tags.extend(table.tags.iter().map(|&tag| self.rules.id_at(tag)));
        let [stacks, repeats] = [&table.stacks, &table.repeat]
            .map(|count| count.as_ref().map_or(Num::ONE.into(), |count| self.now(count, scene).counted()));
        let repeats = match repeats.number() {
            Some(_) => repeats.binary(Binary::Min, &Num::from(limits::REPEATS).into()),
            None => repeats,
        };
        let is_once = repeats.exact() == Some(Num::ONE);
        next.is_repeated |= !is_once;
        let happens = [&stacks, &repeats].iter().all(|count| count.exact() != Some(Num::ZERO));
        let apply = |it: &mut Self| it.application(table.effect, next, stacks);
        let repeat = |it: &mut Self| match is_once {
            true => apply(it),
            false => {
                let [heading, remark] =
                    ["times", "repeated"].map(|key| Phrase::new(key).with("count", repeats.plain()));
                it.qualified(heading, remark, apply);
            }
        };
        self.provided(happens, |it| {
            match table.when.as_ref().map(|when| (when, it.settled(&when.expr, scene))) {
                None | Some((_, Some(true))) => repeat(it),
                Some((_, Some(false))) => {}
                Some((when, None)) => {
                    let (start, is_active) = (it.lines.len(), it.now(when, scene).truth() != Some(false));
                    it.provided(is_active, |it| it.in_case(&when.expr, scene, repeat));
                    if !is_active && let Some(line) = it.lines.get_mut(start) {
                        let is_heading = line.remarks.last().is_some_and(|remark| remark.key() == "heading");
                        line.remarks
                            .insert(line.remarks.len() - usize::from(is_heading), Phrase::new("inactive"));
                    }
                }
            }
        });
    }

    /// An instant effect's own lines stand for it. Those of a lasting one go beneath its name.
    pub fn application(&mut self, effect: EffectIx, mut scene: Scene<'a>, stacks: Quantity) {
        if self.is_hidden(effect) {
            return;
        }
        let is_open = self.open.contains(&effect) || self.open.len() >= DEEPEST;
        let (target, usual, is_accepted) = (scene.target, scene.usual, !self.is_immune(effect, &scene));
        if self.defs.effects[effect].is_instant() && !is_open {
            let scene = self.applying(effect, scene, stacks);
            return self.provided(is_accepted, |it| it.effect(effect, &scene, None));
        }
        let is_gained = matches!(target.role, "own" | "you") && target == scene.source;
        let key = match form(&stacks) {
            "words" => "apply-worded",
            _ if is_gained => "gain",
            _ => "apply",
        };
        let to = (target.role != usual && key != "gain").then(|| self.about("to", target));
        self.provided(is_accepted, |it| {
            it.line_with(Phrase::new(key).with("effect", it.name(effect)), "stacks", &stacks)
                .remarks
                .extend(to);
            if !is_open {
                let source = if scene.source.role == "you" { "you" } else { "source" };
                (scene.target, scene.source, scene.usual) =
                    (target.called("own"), scene.source.called(source), "own");
                let (said, scene) = (stacks.exact(), it.applying(effect, scene, stacks));
                it.beneath(|it| it.effect(effect, &scene, said));
            }
        });
    }

    fn is_immune(&self, effect: EffectIx, scene: &Scene) -> bool {
        let Some((world, target)) = self.world.zip(scene.target.entity) else { return false };
        let added = scene.tags.iter().map(|tag| TagIx::new(tag.index));
        let tags = self.defs.effects[effect].tags.iter().copied().chain(added);
        (tags.flat_map(|tag| self.defs.tag_and_parents(tag)))
            .any(|tag| world.state.counters.tally(target, Tally::ImmuneTo(tag)) > 0)
    }

    /// Completes the scene of an effect as it will be once it has been applied with `stacks`.
    pub fn applying(&mut self, effect: EffectIx, scene: Scene<'a>, stacks: Quantity) -> Scene<'a> {
        let def = &self.defs.effects[effect];
        let mut scene = Scene { stacks, ..scene.of_effect(effect) };
        for &(arg, value) in &def.args {
            if scene.args.iter().all(|given| given.0 != arg) {
                scene.args.push((arg, value.into()));
            }
        }
        let joined = self.joined_instance(effect, &scene);
        let present = Quantity::from(Num::from(joined.map_or(0, Instance::stacks)));
        let limit = self.stack_limit(def, &scene);
        scene.brought = Some(scene.stacks.clone());
        scene.stacks = scene.stacks.binary(Binary::Add, &present);
        if let Some(limit) = limit.filter(|_| scene.stacks.exact() != Some(Num::ONE)) {
            scene.stacks = scene.stacks.binary(Binary::Min, &limit.binary(Binary::Max, &present));
        }
        let old = |variable| self.world?.state.captures.get(joined?.captures, Capture::Variable(variable));
        scene.variables =
            def.variables.iter().map(|&(it, _)| (it, old(it).unwrap_or_default().into())).collect();
        let new = def
            .variables
            .iter()
            .map(|(it, formula)| (*it, self.estimate(&formula.expr, &scene, Viewpoint::Now)));
        scene.variables = new.collect();
        scene
    }

    fn joined_instance(&self, effect: EffectIx, scene: &Scene) -> Option<&'a Instance> {
        let key =
            self.rules.plan().effects[effect].stack_key(effect, scene.target.entity?, scene.source.entity)?;
        let instances = &self.world?.state.instances;
        Some(&instances[instances.joinable(key)?])
    }
}
