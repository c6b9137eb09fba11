//! The rules as a client plays them. Every name and id stays; what only the server may do is taken out.

use super::sight::{Sight, Viewer};
use crate::definitions::{
    AbilityDef, AbsorbDef, ApplicationDef, AttributeDef, Duration, EffectDef, ModifierDef, Role, TagDef,
};
use crate::dense::Dense;
use crate::formula::{Expr, Formula, Read, What, Who};
use crate::index::*;
use crate::rules::graph::Graph;
use crate::{Num, Replicate, Rules};

/// A formula of an instance whose result the server supplies. Mirrors keep it as a roll that no item has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Supplied {
    While,
    Magnitude(u32),
    When(u32),
}

impl Supplied {
    pub fn number(self) -> u32 {
        match self {
            Supplied::While => 0,
            Supplied::Magnitude(position) => 1 + 2 * position,
            Supplied::When(position) => 2 + 2 * position,
        }
    }

    pub fn roll(number: u32) -> u32 {
        u32::MAX - number
    }
}

/// The rules that mirrors run on.
#[derive(Debug)]
pub struct PredictionRules {
    pub(super) sight: Sight,
    pub(super) rules: Rules,
    /// For each ability that is predicted, the cues that another entity can be expected to show when it is hit.
    pub(super) contact_cues: Dense<AbilityIx, Option<Vec<TagIx>>>,
}

/// The charges of an ability whose number a client cannot work out, so that it leaves refusing to the server.
pub(super) const UNKNOWN_CHARGES: u32 = u32::MAX;

const NO: Expr = Expr::Const(Num::ZERO);

fn never() -> Formula {
    Formula::new(NO, SiteIx::new(0))
}

fn rewrite(formula: &mut Formula, change: impl FnOnce(Expr) -> Expr) {
    *formula = std::mem::replace(formula, never()).map(change);
}

fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::new([condition, then, otherwise]))
}

/// A mirror holds no other entity, so an instance there has a source only if that is its holder.
fn if_own(then: Expr, otherwise: Expr) -> Expr {
    choose(Expr::Read(Read { who: Who::Source, what: What::Exists }), then, otherwise)
}

impl PredictionRules {
    /// Works them out from the real ones.
    pub fn new(rules: &Rules) -> PredictionRules {
        let (sight, mut defs) = (Sight::new(rules), rules.defs().clone());
        for (attribute, def) in defs.attributes.indexed_mut() {
            let pinned = defs.tags.add(TagDef { parent: None, last: TagIx::new(defs.tags.count()) });
            sight.reduce_attribute(attribute, def, pinned);
        }
        for kind in defs.kinds.iter_mut() {
            (kind.tags, kind.effects) = (Vec::new(), Vec::new());
        }
        defs.effects.iter_mut().for_each(|def| sight.reduce_effect(def));
        for item in defs.items.iter_mut() {
            item.requires.take_if(|requires| !sight.knows(requires, true));
        }
        let contact_cues = defs.abilities.iter_mut().map(|def| sight.reduce_ability(def)).collect();
        (defs.executions, defs.natives) = Default::default();
        let graph = Graph::new(&defs);
        PredictionRules { sight, rules: Rules::compile(defs, graph), contact_cues }
    }

    /// The tag, known to mirrors alone, that says an attribute's value is the server's and is shaped already.
    pub(super) fn pinned_tag(&self, attribute: AttributeIx) -> TagIx {
        TagIx::new(self.sight.rules.defs().tags.count() + attribute.get())
    }
}

impl Sight {
    fn reduce_attribute(&self, attribute: AttributeIx, def: &mut AttributeDef, pinned: TagIx) {
        let is_hidden = !self.shows(attribute);
        match &mut def.role {
            Role::Pool { start, .. } => *start = None,
            Role::Derived(_) if is_hidden || self.tells_base(attribute) => def.role = Role::Stored(Num::ZERO),
            _ => {}
        }
        let is_unknown = |formula: &mut Formula| is_hidden || !self.knows(formula, false);
        def.shape.take_if(is_unknown);
        // An unknown `min` wins over the `max`, so the server's value may lie above it.
        let lacks_min = def.min.as_mut().is_some_and(is_unknown);
        def.max.take_if(|max| lacks_min || is_unknown(max));
        if let Some(min) = def.min.as_mut().filter(|_| lacks_min) {
            rewrite(min, |_| Expr::Const(Num::MIN));
        }
        if let Some(shape) = &mut def.shape {
            let is_pinned = Expr::Read(Read { who: Who::Target, what: What::Has(pinned) });
            rewrite(shape, |shaped| choose(is_pinned, Expr::Unshaped, shaped));
        }
    }

    /// Whether a client knows what comes of executing a modifier on this attribute.
    fn can_write(&self, attribute: AttributeIx) -> bool {
        match &self.rules.defs().attributes[attribute].role {
            Role::Meta(_) if self.rules.plan().cell(attribute).is_intercepted => false,
            Role::Meta(meta) => meta.pools.iter().all(|&pool| self.can_write(pool)),
            Role::Pool { .. } => self.shows(attribute) && self.knows_limits(attribute),
            Role::Stored(_) | Role::Derived(_) => self.shows(attribute),
        }
    }

    /// Whether a client knows if its own application is accepted, and how long it lasts.
    fn can_admit(&self, def: &EffectDef) -> bool {
        let (duration, absorb) = (def.duration.formula(), def.absorbs.iter().flat_map(AbsorbDef::formulas));
        let conditions = [&def.requires, &def.until, &def.active_while].into_iter().flatten();
        // Joining an instance would wipe what the server has told of its modifiers.
        let is_known = |it: &ModifierDef| !self.shows(it.attribute) || self.knows_modifier(it, true);
        def.chance.is_none()
            && def.replicate != Replicate::None
            && def.variables.is_empty()
            && def.stacking.iter().all(|stacking| stacking.limit_formula.is_none())
            && conditions.chain(duration).chain(absorb).all(|formula| self.knows(formula, true))
            && (def.stacking.is_none() || def.lasting.iter().all(is_known))
    }

    fn reduce_effect(&self, def: &mut EffectDef) {
        let can_admit = self.can_admit(def);
        if def.replicate == Replicate::None {
            // Gear may still hold it in a mirror, where it must do nothing.
            (def.lasting, def.grants, def.cues) = Default::default();
        }
        #[rustfmt::skip]
        let EffectDef {
            duration, periodic, executed, lasting, requires, active_while, until, chance, executions, scoped, triggers,
            absorbs, on_apply, on_expire, on_remove, stacking, variables, has_acts,
            // A client plays these as the server does.
            generated_for: _, tags: _, grants: _, immune_to: _, removes: _, cues: _, ignores_stacks: _, args: _,
            clock: _, pauses: _, stays_behind: _, replicate: _,
        } = def;
        if !can_admit {
            *requires = Some(never());
            if let Duration::Timed(duration) = duration {
                *duration = never();
            }
            if let Some(absorb) = absorbs {
                (absorb.amount, absorb.when) = (never(), Some(never()));
            }
        }
        let is_periodic = periodic.take().is_some();
        executed.retain(|it| !is_periodic && self.can_write(it.attribute) && self.knows_modifier(it, true));
        (*executions, *scoped, *triggers, *chance, *variables, *has_acts) = Default::default();
        let overflow = stacking.as_mut().map(|stacking| {
            stacking.limit_formula = None;
            &mut stacking.overflow
        });
        [on_apply, on_expire, on_remove]
            .into_iter()
            .chain(overflow)
            .for_each(|list| list.retain_tables(ApplicationDef::is_bare));

        let supplied = |supplied: Supplied| Expr::Roll(Supplied::roll(supplied.number()));
        let reduce = |formula: &mut Formula, [if_foreign, if_it_is_own]: [bool; 2], fallback| {
            if !if_foreign {
                rewrite(formula, |own| if if_it_is_own { if_own(own, fallback) } else { fallback });
            }
        };
        for (formula, fallback) in [(until, NO), (active_while, supplied(Supplied::While))] {
            if let Some(formula) = formula {
                reduce(formula, [false, true].map(|is_source| self.knows(formula, is_source)), fallback);
            }
        }
        // Each modifier keeps its place, by which the server refers to it.
        for (position, modifier) in (0..).zip(lasting) {
            let is_known =
                [false, true].map(|own| self.shows(modifier.attribute) && self.knows_modifier(modifier, own));
            if is_known[0] {
                continue;
            }
            let when = match modifier.is_hit_gated() {
                true => choose(Expr::Read(Read { who: Who::HitSource, what: What::Exists }), NO, NO),
                false => supplied(Supplied::When(position)),
            };
            let always = Formula::new(Expr::Const(Num::ONE), modifier.magnitude.site);
            reduce(modifier.when.get_or_insert(always), is_known, when);
            reduce(&mut modifier.magnitude, is_known, supplied(Supplied::Magnitude(position)));
        }
    }

    /// Returns its contact cues, or `None` if it is left with nothing but the tests of its target and its charges.
    fn reduce_ability(&self, def: &mut AbilityDef) -> Option<Vec<TagIx>> {
        def.args.retain(|(_, formula)| self.knows(formula, true));
        [&mut def.on_self, &mut def.on_target]
            .into_iter()
            .for_each(|list| list.retain_tables(ApplicationDef::is_bare));
        (def.pulse, def.prepare, def.lifetime) = Default::default();
        if def.cast.is_some() {
            (def.on_self, def.on_target) = Default::default();
        }
        let knows_charges = def.charge_formulas().all(|it| self.knows(it, true));
        let can_cast = def.cast.is_none_or(|cast| self.can_admit(&self.rules.defs().effects[cast]));
        if !can_cast
            || !def.formulas().all(|it| self.knows(it, true))
            || !def.cost.iter().all(|it| self.shows(it.0))
        {
            let level = def.level_for_charges().filter(|_| knows_charges).cloned();
            let unknown = |charges: Formula| charges.map(|_| Expr::Const(UNKNOWN_CHARGES.into()));
            let charges =
                def.charges.take().map(|charges| if knows_charges { charges } else { unknown(charges) });
            *def = AbilityDef {
                charges,
                level,
                clock: def.clock,
                needs_target: def.needs_target,
                ..AbilityDef::default()
            };
            return None;
        }
        let is_foreseen = |effect: &&EffectDef| {
            let attacker = Viewer { is_holder: false, ..Viewer::BOTH };
            effect.is_instant() && effect.requires.iter().all(|it| !self.hides(&it.expr, attacker))
        };
        let effects = def.on_target.iter().map(|&effect| &self.rules.defs().effects[effect]);
        Some(effects.filter(is_foreseen).flat_map(|effect| effect.cues.iter().copied()).collect())
    }
}
