//! Tooltips of abilities.

use super::scene::{Party, Scene};
use super::stats::form;
use super::writer::Writer;
use crate::definitions::AbilityDef;
use crate::formula::Unary;
use crate::index::*;
use crate::{Num, Phrase};

impl<'a> Writer<'a> {
    pub fn ability(
        &mut self,
        ability: AbilityIx,
        user: Option<EntityIx>,
        target: Option<EntityIx>,
        level: Option<Num>,
    ) {
        let (def, you) = (&self.defs.abilities[ability], Party::of(user, "you"));
        let mut scene = Scene::of_holder(user, level.unwrap_or(Num::ONE));
        (scene.target, scene.source, scene.giver, scene.usual) = (you, you, you, "you");
        (scene.hit_source, scene.hit_target) = (you, Party::of(target, "target"));
        if let Some(formula) = def.level.as_ref().filter(|_| level.is_none() && user.is_some()) {
            scene.level = self.now(formula, &scene);
        }
        scene.args = def.args.iter().map(|(arg, value)| (*arg, self.now(value, &scene))).collect();
        if def.level.is_some() || level.is_some_and(|level| level != Num::ONE) {
            self.line_with(Phrase::new("level"), "level", &scene.level);
        }
        self.price(def, &scene);
        self.requirements(def.requires.as_ref(), &scene);
        let is_detailed = self.designers_words(ability, &scene);
        self.cast(def, &scene, is_detailed);
        if is_detailed {
            self.applications(&def.on_self, &scene, you, &scene.args, &[]);
            scene.usual = "target";
            self.applications(&def.on_target, &scene, scene.hit_target, &scene.args, &def.tags);
            for &effect in &def.prepare {
                let mut next = self.handing_on(&scene, scene.hit_target, &scene.args);
                next.tags.extend(def.tags.iter().map(|&tag| self.rules.id_at(tag)));
                self.application(effect, next, Num::ONE.into());
            }
        }
    }

    fn price(&mut self, def: &AbilityDef, scene: &Scene) {
        for (pool, cost) in &def.cost {
            let cost = self.now(cost, scene);
            if cost.exact() != Some(Num::ZERO) && !self.is_hidden(*pool) {
                let is_gain = cost.is_negative() && !cost.lacks_direction();
                let (key, cost) =
                    if is_gain { ("restore", cost.unary(Unary::Negate)) } else { ("cost", cost) };
                let phrase =
                    Phrase::new(key).with("amount", cost.shown(self.style(*pool))).with("form", form(&cost));
                self.line(phrase.with("attribute", self.name(*pool))).remarks.extend(cost.remark());
            }
        }
        if let Some(cooldown) = &def.cooldown {
            let cooldown = self.now(cooldown, scene).at_least(Num::ZERO);
            self.waiting_line(Phrase::new("cooldown"), &cooldown, def.clock.map(|tag| self.name(tag).into()));
        }
        if let Some(charges) = &def.charges {
            let charges = self.now(charges, scene).counted().at_least(Num::ONE);
            self.line_with(Phrase::new("charges"), "count", &charges);
        }
    }

    /// A cast's time. What the cast does to its user is told by the tooltip of that effect.
    fn cast(&mut self, def: &AbilityDef, scene: &Scene<'a>, is_detailed: bool) {
        let Some(effect) = def.cast else { return };
        let cast = &self.defs.effects[effect];
        let casting =
            self.applying(effect, self.handing_on(scene, scene.target, &scene.args), Num::ONE.into());
        if cast.duration.formula().is_some() {
            let duration = self.duration(&casting);
            match cast.periodic {
                Some(_) => self.timed_line(Phrase::new("channel"), &duration, self.clock(cast)),
                None => self.waiting_line(Phrase::new("cast"), &duration, self.clock(cast)),
            }
        }
        if let Some(periodic) = cast.periodic.as_ref().filter(|_| is_detailed) {
            self.period(cast, periodic, &casting);
            self.under_heading(|it| {
                it.execution(effect, &Scene { usual: "target", ..casting });
                let aiming = Scene { usual: "target", is_repeated: true, ..scene.clone() };
                it.applications(&def.pulse, &aiming, scene.hit_target, &scene.args, &def.tags);
            });
        }
    }
}
