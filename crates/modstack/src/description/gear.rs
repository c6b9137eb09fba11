//! Tooltips of items, affixes, sets and titles.

use super::quantity::{Quantity, figure};
use super::scene::Scene;
use super::span::Span;
use super::writer::Writer;
use crate::definitions::{AffixCount, StatDef, StatList, StatSize, Subject};
use crate::index::*;
use crate::state::{Capture, CaptureList, Keeper};
use crate::words::{Owner, Part, Style};
use crate::{Num, Phrase, RollRange, World};

/// What tells one stat list of a tooltip from another.
#[derive(Clone, Copy)]
struct ShownStats<'a> {
    owner: Owner,
    bonus: usize,
    list: &'a StatList,
    /// Who would hold its effects on the wearer.
    keeper: Option<Keeper>,
    rolls: Option<CaptureList>,
}

impl<'a> ShownStats<'a> {
    fn of(owner: impl Into<Owner>, list: &'a StatList, keeper: Option<Keeper>) -> ShownStats<'a> {
        ShownStats { owner: owner.into(), bonus: 0, list, keeper, rolls: None }
    }
}

impl<'a> Writer<'a> {
    pub fn copy(&mut self, world: &'a World, copy: CopyIx, wearer: EntityIx) {
        let item = world.gear.item(copy);
        self.item(item.def, &Scene::of_holder(Some(wearer), item.level), Some((world, copy)));
    }

    pub fn item(&mut self, item: ItemIx, scene: &Scene<'a>, copy: Option<(&'a World, CopyIx)>) {
        let def = &self.defs.items[item];
        if let Some(slot) = def.slot {
            self.line(Phrase::new("slot").with("slot", self.name(slot)));
        }
        if scene.level.exact() != Some(Num::ONE) {
            self.line_with(Phrase::new("level"), "level", &scene.level);
        }
        self.requirements(def.requires.as_ref(), scene);
        self.own_stats(item, scene, copy);
        for &(slot, count) in &def.sockets {
            (0..count).for_each(|position| self.socket(slot, position as u16, scene, copy));
        }
        if let Some(set) = def.set {
            let most = self.defs.sets[set].bonuses.iter().map(|bonus| bonus.0).max().unwrap_or(0);
            let phrase = match self.pieces(set, scene) {
                Some(worn) => Phrase::new("worn-set")
                    .with("worn", Num::from(worn))
                    .with("pieces", Num::from(most.max(worn))),
                None => Phrase::new("set"),
            };
            self.line(phrase.with("set", self.name(set)));
            self.beneath(|it| it.set(set, scene));
        }
    }

    /// An item's description, stats, effects and affixes.
    fn own_stats(&mut self, item: ItemIx, scene: &Scene<'a>, copy: Option<(&'a World, CopyIx)>) {
        let def = &self.defs.items[item];
        if self.designers_words(item, scene) {
            let shown = ShownStats::of(item, &def.gives, copy.map(|(_, copy)| Keeper::Item(copy)));
            self.stat_list(
                ShownStats { rolls: copy.map(|(world, copy)| world.gear.item(copy).rolls), ..shown },
                scene,
            );
        }
        let Some((world, copy)) = copy else {
            for &AffixCount { pool, roll: (fewest, most), .. } in
                def.affixes.iter().filter(|it| it.roll.1 > 0)
            {
                let count = Span { min: fewest.into(), max: most.into() }.into();
                self.line_with(Phrase::new("affixes").with("pool", self.name(pool)), "count", &count);
            }
            return;
        };
        for (index, affixed) in world.gear.affixes(copy) {
            self.line(Phrase::new("affix").with("affix", self.name(affixed.def)));
            self.beneath(|it| it.affix(affixed.def, scene, Some((index, affixed.rolls))));
        }
    }

    pub fn affix(&mut self, affix: AffixIx, scene: &Scene<'a>, rolled: Option<(AffixedIx, CaptureList)>) {
        if self.designers_words(affix, scene) {
            let shown =
                ShownStats::of(affix, &self.defs.affixes[affix].gives, rolled.map(|it| Keeper::Affix(it.0)));
            self.stat_list(ShownStats { rolls: rolled.map(|it| it.1), ..shown }, scene);
        }
    }

    fn socket(&mut self, slot: SlotIx, position: u16, scene: &Scene<'a>, host: Option<(&'a World, CopyIx)>) {
        let inner = host.and_then(|(world, host)| {
            Some((world, world.gear.in_socket(self.defs, host, Some(slot), position)?))
        });
        let Some((world, copy)) = inner else {
            self.line(Phrase::new("empty-socket").with("slot", self.name(slot)));
            return;
        };
        let item = world.gear.item(copy);
        self.line(Phrase::new("socket").with("slot", self.name(slot)).with("item", self.name(item.def)));
        self.beneath(|it| it.own_stats(item.def, &Scene::of_holder(scene.target.entity, item.level), inner));
    }

    fn pieces(&self, set: SetIx, scene: &Scene) -> Option<u32> {
        Some(self.world?.gear.pieces(self.defs, scene.target.entity?, set))
    }

    pub fn set(&mut self, set: SetIx, scene: &Scene<'a>) {
        let (scene, worn) = (&Scene::of_holder(scene.target.entity, Num::ONE), self.pieces(set, scene));
        if !self.designers_words(set, scene) {
            return;
        }
        let mut bonuses: Vec<_> = self.defs.sets[set].bonuses.iter().enumerate().collect();
        bonuses.sort_by_key(|(_, (pieces, _))| *pieces);
        for (bonus, &(pieces, ref list)) in bonuses {
            let is_active = worn.is_none_or(|worn| worn >= pieces);
            self.provided(is_active, |it| {
                let line = it.line(Phrase::new("pieces").with("count", Num::from(pieces)));
                line.remarks.extend((!is_active).then(|| Phrase::new("inactive")));
                let shown =
                    ShownStats { bonus, ..ShownStats::of(set, list, Some(Keeper::Bonus(list.generated))) };
                it.under_heading(|it| it.stat_list(shown, scene));
            });
        }
    }

    pub fn title(&mut self, title: TitleIx, scene: &Scene<'a>) {
        let (def, scene) = (&self.defs.titles[title], &Scene::of_holder(scene.target.entity, Num::ONE));
        self.line(Phrase::new(if def.is_knowledge { "knowledge" } else { "title" }));
        if self.designers_words(title, scene) {
            self.stat_list(ShownStats::of(title, &def.gives, Some(Keeper::Title(title))), scene);
        }
    }

    /// The scene of an effect as the wearer holds it, or else would.
    fn holding(&mut self, effect: EffectIx, keeper: Option<Keeper>, scene: &Scene<'a>) -> Scene<'a> {
        let held =
            self.world.zip(scene.target.entity).filter(|_| keeper.is_some()).and_then(|(world, wearer)| {
                let (_, instance) =
                    world.state.held_on(wearer).find(|(_, it)| (it.keeper, it.effect) == (keeper, effect))?;
                Some(Scene { source: scene.source, ..Scene::of_instance(world, instance) })
            });
        held.unwrap_or_else(|| self.applying(effect, scene.clone(), Num::ONE.into()))
    }

    fn stat_list(&mut self, shown: ShownStats<'a>, scene: &Scene<'a>) {
        if !self.afford(shown.list.stats.len()) {
            return;
        }
        let stats = &self.holding(shown.list.generated, shown.keeper, scene).awaiting_hit();
        for (position, stat) in shown.list.stats.iter().enumerate() {
            self.conditional("when", stat.when.as_ref(), stats, |it| {
                it.listed_stat(shown, position, stat, stats)
            });
        }
        for &effect in &shown.list.effects {
            if !self.is_hidden(effect) {
                let scene = self.holding(effect, shown.keeper, scene);
                self.effect(effect, &scene, None);
            }
        }
    }

    fn listed_stat(&mut self, shown: ShownStats, position: usize, stat: &StatDef, scene: &Scene) {
        let (start, mut roll) = (self.lines.len(), None);
        let size: Quantity = match stat.size {
            StatSize::Fixed(number) => number.into(),
            StatSize::Formula(ref formula) => self.now(formula, scene),
            StatSize::Rolled(nth) => {
                let range = &shown.list.rolls[nth as usize];
                let span = Span { min: range.magnitude(range.min), max: range.magnitude(range.max) };
                let rolled = self
                    .world
                    .zip(shown.rolls)
                    .and_then(|(world, rolls)| world.state.captures.get(rolls, Capture::Roll(nth)));
                roll = rolled.map(|rolled| (span, RollRange::from_def(range).quality(rolled)));
                rolled.map_or(span.into(), |rolled| range.magnitude(rolled).into())
            }
        };
        let subjects = self.subjects(stat.subject, scene);
        let part = Part::Stat { bonus: shown.bonus, position };
        if self.replaced(shown.owner, part, scene, Some(self.size(subjects[0], stat.op, &size))) {
            return;
        }
        let formula = if let StatSize::Formula(formula) = &stat.size { Some(formula) } else { None };
        if roll.is_none() && self.is_idle(stat.op, &size, formula, scene) {
            return;
        }
        match stat.subject {
            Subject::Tag(tag) => self.grant(tag, &size),
            _ => subjects
                .iter()
                .for_each(|&subject| self.lasting_stat(subject, stat.op, &size, stat.group.is_some())),
        }
        if stat.is_local {
            self.remark_from(start, Phrase::new("local"));
        }
        if let Some((span, quality)) = roll.filter(|(span, _)| span.exact().is_none()) {
            let remark = Phrase::new("rolled").with("range", self.range(subjects[0], stat.op, span));
            self.remark_from(start, remark.with("quality", figure(quality.into(), Style::SHARE)));
        }
    }

    /// A trait stands for the attributes of the wearer's classes, if it has any.
    fn subjects(&self, subject: Subject, scene: &Scene) -> Vec<Owner> {
        let index = match subject {
            Subject::Attribute(attribute) => return vec![attribute.into()],
            Subject::Tag(tag) => return vec![tag.into()],
            Subject::Trait(index) => index,
        };
        let has = |class| {
            self.world
                .zip(scene.target.entity)
                .is_some_and(|(world, it)| world.evaluator().has_tag(it, class))
        };
        let classes = self.defs.traits[index].classes.iter().filter(|(class, _)| has(*class));
        let attributes: std::collections::BTreeSet<_> =
            classes.map(|&(_, attribute)| Owner::from(attribute)).collect();
        if attributes.is_empty() { vec![Owner::Trait(index)] } else { attributes.into_iter().collect() }
    }
}
