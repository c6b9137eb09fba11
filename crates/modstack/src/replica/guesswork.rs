//! The rules as a client plays them. Every name and id stays; what only the server may do is taken out.

use super::sight::{Sight, Viewer};
use crate::definitions::{AbilityDef, AttributeDef, Duration, EffectDef, ModifierDef, Role, TagDef};
use crate::dense::Dense;
use crate::formula::{Expr, Formula, Read, What, Who};
use crate::rules::graph::Graph;
use crate::{Num, Rules};

/// A formula of an instance whose result the server supplies. Mirrors keep it as a roll that no item has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Told {
    While,
    Magnitude(u32),
    When(u32),
}

impl Told {
    pub fn number(self) -> u32 {
        match self {
            Told::While => 0,
            Told::Magnitude(position) => 1 + 2 * position,
            Told::When(position) => 2 + 2 * position,
        }
    }

    pub fn roll(number: u32) -> u32 {
        u32::MAX - number
    }
}

/// The rules that mirrors run on.
#[derive(Debug)]
pub struct Guesswork {
    pub(super) sight: Sight,
    pub(super) rules: Rules,
    /// For each ability that is predicted, the cues that another entity can be expected to show when it is hit.
    pub(super) contact_cues: Dense<Option<Vec<u32>>>,
}

const NO: Expr = Expr::Const(Num::ZERO);

fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::new([condition, then, otherwise]))
}

/// A mirror holds no other entity, so an instance there has a source only if that is its holder.
fn if_own(then: Expr, otherwise: Expr) -> Expr {
    choose(Expr::Read(Read { who: Who::Source, what: What::Exists }), then, otherwise)
}

impl Guesswork {
    /// Works them out from the real ones.
    pub fn new(rules: &Rules) -> Guesswork {
        let (sight, mut defs) = (Sight::new(rules), rules.defs().clone());
        for (attribute, def) in (0..).zip(defs.attributes.iter_mut()) {
            let end = defs.tags.count() + 1;
            let pinned = defs.tags.add(TagDef { parent: None, end });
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
        Guesswork { sight, rules: Rules::compile(defs, graph), contact_cues }
    }

    /// The tag, known to mirrors alone, that says an attribute's value is the server's and is shaped already.
    pub(super) fn pinned_tag(&self, attribute: u32) -> u32 {
        self.sight.rules.defs().tags.count() + attribute
    }
}

impl Sight {
    fn reduce_attribute(&self, attribute: u32, def: &mut AttributeDef, pinned: u32) {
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
            min.expr = Expr::Const(Num::MIN);
        }
        if let Some(shape) = &mut def.shape {
            let is_pinned = Expr::Read(Read { who: Who::Target, what: What::Has(pinned) });
            shape.expr = choose(is_pinned, Expr::Unshaped, shape.expr.clone());
        }
    }

    /// Whether a client knows what comes of executing a modifier on this attribute.
    fn can_write(&self, attribute: u32) -> bool {
        match &self.rules.defs().attributes[attribute].role {
            Role::Meta(meta) => meta.pools.iter().all(|&pool| self.can_write(pool)),
            Role::Pool { .. } => self.shows(attribute) && self.knows_limits(attribute),
            Role::Stored(_) | Role::Derived(_) => self.shows(attribute),
        }
    }

    /// Whether a client knows if its own application is accepted, and how long it lasts.
    fn can_admit(&self, def: &EffectDef) -> bool {
        let duration = match &def.duration {
            Duration::Timed(formula) => Some(formula),
            _ => None,
        };
        let absorb = def.absorbs.iter().flat_map(|it| std::iter::once(&it.amount).chain(&it.when));
        let conditions = [&def.requires, &def.until, &def.active_while].into_iter().flatten();
        // Joining an instance would wipe what the server has told of its modifiers.
        let is_known = |it: &ModifierDef| !self.shows(it.attribute) || self.knows_modifier(it, true);
        def.chance.is_none()
            && conditions.chain(duration).chain(absorb).all(|formula| self.knows(formula, true))
            && (def.stacking.is_none() || def.lasting.iter().all(is_known))
    }

    fn reduce_effect(&self, def: &mut EffectDef) {
        if !self.can_admit(def) {
            def.requires = Some(Formula { expr: NO, site: 0 });
            if let Duration::Timed(duration) = &mut def.duration {
                duration.expr = NO;
            }
            if let Some(absorb) = &mut def.absorbs {
                (absorb.amount.expr, absorb.when) = (NO, Some(Formula { expr: NO, site: 0 }));
            }
        }
        let is_periodic = def.periodic.take().is_some();
        def.executed
            .retain(|it| !is_periodic && self.can_write(it.attribute) && self.knows_modifier(it, true));
        (def.executions, def.scoped, def.triggers, def.chance) = Default::default();

        let told = |told: Told| Expr::Roll(Told::roll(told.number()));
        let reduce = |formula: &mut Formula, [if_foreign, if_it_is_own]: [bool; 2], fallback| {
            if !if_foreign {
                formula.expr = if if_it_is_own { if_own(formula.expr.clone(), fallback) } else { fallback };
            }
        };
        for (formula, fallback) in [(&mut def.until, NO), (&mut def.active_while, told(Told::While))] {
            if let Some(formula) = formula {
                reduce(formula, [false, true].map(|is_source| self.knows(formula, is_source)), fallback);
            }
        }
        // Each modifier keeps its place, by which the server refers to it.
        for (position, modifier) in (0..).zip(&mut def.lasting) {
            let is_known =
                [false, true].map(|own| self.shows(modifier.attribute) && self.knows_modifier(modifier, own));
            if is_known[0] {
                continue;
            }
            let when = match modifier.is_hit_gated() {
                true => choose(Expr::Read(Read { who: Who::HitSource, what: What::Exists }), NO, NO),
                false => told(Told::When(position)),
            };
            let always = Formula { expr: Expr::Const(Num::ONE), site: modifier.magnitude.site };
            reduce(modifier.when.get_or_insert(always), is_known, when);
            reduce(&mut modifier.magnitude, is_known, told(Told::Magnitude(position)));
        }
    }

    /// Returns its contact cues, or `None` if it is left with nothing but the test of a running cooldown.
    fn reduce_ability(&self, def: &mut AbilityDef) -> Option<Vec<u32>> {
        def.args.retain(|(_, formula)| self.knows(formula, true));
        if !def.formulas().all(|it| self.knows(it, true)) || !def.cost.iter().all(|it| self.shows(it.0)) {
            (def.requires, def.level, def.cooldown, def.cost, def.args) = Default::default();
            (def.on_self, def.on_target, def.cues) = Default::default();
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
