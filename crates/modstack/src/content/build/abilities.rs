//! Abilities, and what their keys ask of one another.

use super::Builder;
use crate::content::document::Node;
use crate::definitions::{AbilityDef, Applications};
use crate::formula::{Expr, Formula, Host, Place, Storage, What, Who};
use crate::index::*;
use crate::{Num, limits};

impl Builder<'_> {
    pub(super) fn abilities(&mut self) {
        self.defs.abilities =
            self.document.section("abilities").iter().map(|node| self.ability(node)).collect();
    }

    fn ability(&mut self, node: &Node) -> AbilityDef {
        let tags = self.limited(node, "tags", limits::APPLICATION_EXTRAS);
        let prepare = self.limited(node, "prepare", limits::PREPARED_BY_ABILITY);
        // Faults number the places of formulas, so these keep their order.
        let def = AbilityDef {
            cost: node.each("cost").iter().filter_map(|entry| self.cost(entry)).collect(),
            requires: self.condition_at(node, "requires", Place::Ability),
            level: self.formula_at(node, "level", Place::AbilityLevel),
            cooldown: self.formula_at(node, "cooldown", Place::Ability),
            args: self.args(node, Place::Ability),
            on_self: self.applications(node, "self", Host::Ability),
            on_target: self.applications(node, "target", Host::Ability),
            pulse: self.applications(node, "pulse", Host::Ability),
            charges: self.formula_at(node, "charges", Place::Ability),
            lifetime: self.formula_at(node, "lifetime", Place::Ability),
            cues: self.ids_at(node, "cues"),
            tags: tags.iter().filter_map(|tag| self.id(tag)).collect(),
            prepare: prepare.iter().filter_map(|effect| self.id(effect)).collect(),
            needs_target: node.flag("needs_target") == Some(true),
            clock: self.id_at(node, "clock"),
            cast: self.id_at(node, "cast"),
            pays_at_end: node.word("pay") == Some("end"),
        };
        self.check_table_args(node, &def);
        self.check_charges(node, &def);
        self.check_cast(node, &def);
        if let Some(lifetime) =
            node.get("lifetime").filter(|it| it.number().is_some_and(|it| it <= Num::ZERO))
        {
            self.report.at_value(lifetime, "a `lifetime` must be above 0, or nothing could be launched");
        }
        if node.is_sound() && !node.has("prepare") {
            self.forbid(node, &["lifetime"], format_args!("`{}`, which has no `prepare`", node.key()));
        }
        def
    }

    fn cost(&mut self, entry: &Node) -> Option<(AttributeIx, Formula)> {
        let amount = self.formula(entry, Place::Ability);
        let pool = self.id_of_key::<AttributeIx>(entry)?;
        if self.storage[pool]? != Storage::Pool {
            self.report
                .at_key(entry, format!("`{}` is not a pool, and only pools can pay a `cost`", entry.key()));
        }
        Some((pool, amount))
    }

    /// Nothing but the ability itself can give the args that its tables read.
    fn check_table_args(&mut self, node: &Node, def: &AbilityDef) {
        let mut missing = None;
        for formula in def.lists().into_iter().flat_map(Applications::formulas) {
            formula.expr.walk(&mut |expr| match *expr {
                Expr::Arg { arg, default: None } if def.args.iter().all(|given| given.0 != arg) => {
                    missing = Some(arg)
                }
                _ => {}
            });
        }
        if let Some(arg) = missing.map(|arg| self.names.of(arg)) {
            self.report.at_key(
                node,
                format!("`{}` reads `arg({arg})` in a table; give `{arg}` in its `args`", node.key()),
            );
        }
    }

    fn check_charges(&mut self, node: &Node, def: &AbilityDef) {
        let Some((charges, formula)) = node.get("charges").zip(def.charges.as_ref()) else { return };
        let (mut reads_charges, mut reads_target) = (false, false);
        for formula in def.charge_formulas() {
            formula.expr.live_reads(|read| reads_charges |= matches!(read.what, What::Charges(_)));
        }
        formula.expr.live_reads(|read| reads_target |= read.who == Who::HitTarget);
        if reads_charges {
            let message =
                "`charges` may not rest on `charges(…)`, not even through `level`; read an attribute instead";
            self.report.at_value(charges, message);
        } else if reads_target {
            self.report
                .at_value(charges, "`charges` is about the user, whatever the target; drop the `target.`");
        }
    }

    fn check_cast(&mut self, node: &Node, def: &AbilityDef) {
        let (name, pay) = (node.key(), node.get("pay").filter(|_| def.pays_at_end));
        let pulse = node.get("pulse").filter(|_| !def.pulse.is_empty());
        let Some(cast) = node.get("cast") else {
            for key in [pulse, pay].into_iter().flatten().filter(|_| node.is_sound()) {
                self.report.at_key(key, format!("`{}` needs a `cast`, and `{name}` has none", key.key()));
            }
            return;
        };
        if let Some(pay) = pay.filter(|_| pulse.is_some()) {
            let message = format!(
                "`{name}` has a `pulse`, so it cannot have `pay = \"end\"`: a channel pays at its start"
            );
            self.report.at_value(pay, message);
        }
        let effects = self.document.section("effects");
        let Some(effect) = def.cast.map(|it| &effects[it.as_usize()]).filter(|it| it.is_sound()) else {
            return;
        };
        let is_timed = effect.has("duration") && effect.word("duration").map(str::trim) != Some("infinite");
        let (place, problem) = match pulse {
            _ if !is_timed => {
                (cast, "cannot be a `cast`, because it never expires; give it a time as its `duration`")
            }
            _ if effect.has("stacking") => (
                cast,
                "cannot be a `cast`, because it has `stacking`; keep casts apart with `grants` and `requires`",
            ),
            Some(pulse) if !effect.has("period") => {
                (pulse, "has no `period`, so the `pulse` would never come; give it one")
            }
            _ => return,
        };
        self.report.at_value(place, format!("`{}` {problem}", effect.key()));
        self.report.also(effect.key_place, "the effect");
    }
}
