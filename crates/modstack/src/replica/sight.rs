//! Which formulas a client may see the result of, and which it can evaluate itself.

use crate::definitions::{ModifierDef, Role, StatDef, Subject};
use crate::dense::Dense;
use crate::formula::{Expr, Formula, Measure, Read, Statement, What, Who};
use crate::index::*;
use crate::{Replicate, Rules, Table};

/// Which of the entities that a formula concerns is the one that the client owns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewer {
    pub is_holder: bool,
    pub is_source: bool,
}

impl Viewer {
    pub const STRANGER: Viewer = Viewer { is_holder: false, is_source: false };
    pub const BOTH: Viewer = Viewer { is_holder: true, is_source: true };
}

/// What clients may see under some rules.
#[derive(Debug)]
pub struct Sight {
    pub(super) rules: Rules,
    /// An arg is as secret as the most secret formula that sets it. Its owner is the effect's source.
    args: Dense<ArgIx, Replicate>,
    /// The cues of the effects that no mirror holds.
    cues_of_hidden: Vec<TagIx>,
}

impl Sight {
    /// Works it out for `rules`.
    pub fn new(rules: &Rules) -> Sight {
        let (defs, count) = (rules.defs(), rules.defs().names.table(Table::Args).count());
        let hidden = defs.effects.iter().filter(|def| def.replicate == Replicate::None);
        let cues_of_hidden = hidden.flat_map(|def| def.cues.iter().copied()).collect();
        let cautious =
            Sight { rules: rules.clone(), args: Dense::filled(Replicate::None, count), cues_of_hidden };
        let mut args = Dense::filled(Replicate::All, count);
        let triggers = defs.effects.iter().flat_map(|def| &def.triggers).map(|trigger| &trigger.args);
        // A trigger's `source.` is not the source of what it applies.
        let setters =
            defs.abilities.iter().map(|def| (&def.args, true)).chain(triggers.map(|it| (it, false)));
        for (setters, is_source) in setters {
            for (arg, formula) in setters {
                if !cautious.knows(formula, is_source) {
                    args[*arg] = Replicate::None;
                } else if args[*arg] == Replicate::All && cautious.hides(&formula.expr, Viewer::STRANGER) {
                    args[*arg] = Replicate::Owner;
                }
            }
        }
        for execution in defs.executions.iter() {
            execution.statements(|statement| {
                if let Statement::Apply { args: given, .. } = statement {
                    let computed = given.iter().filter(|(_, expr)| !matches!(expr, Expr::Const(_)));
                    computed.for_each(|(arg, _)| args[*arg] = Replicate::None);
                }
            });
        }
        let of_abilities = defs.abilities.iter().flat_map(|def| def.lists());
        for table in
            defs.effects.iter().flat_map(|def| def.lists()).chain(of_abilities).flat_map(|list| list.tables())
        {
            table
                .args
                .iter()
                .filter(|(_, formula)| formula.constant().is_none())
                .for_each(|(arg, _)| args[*arg] = Replicate::None);
        }
        Sight { args, ..cautious }
    }

    /// The rules that it is for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) fn audience(&self, attribute: AttributeIx) -> Replicate {
        self.rules.defs().attributes[attribute].replicate
    }

    pub(super) fn shows(&self, attribute: AttributeIx) -> bool {
        self.audience(attribute) != Replicate::None
    }

    /// Whether not even its target's owner is told of it.
    pub(super) fn hides_effect(&self, effect: EffectIx) -> bool {
        self.rules.defs().effects[effect].replicate == Replicate::None
    }

    pub(super) fn shows_bounds(&self, pool: AttributeIx, viewer: Viewer) -> bool {
        let def = &self.rules.defs().attributes[pool];
        !is_beyond(def.replicate, viewer.is_holder)
            && def.min.iter().chain(&def.max).all(|bound| !self.hides(&bound.expr, viewer))
    }

    pub(super) fn hides_arg(&self, arg: ArgIx, is_source: bool) -> bool {
        is_beyond(self.args[arg], is_source)
    }

    fn hides_read(&self, read: Read, viewer: Viewer) -> bool {
        let is_own = match read.who {
            Who::Target => viewer.is_holder,
            Who::Source => viewer.is_source,
            who => who == Who::Heir,
        };
        match read.what {
            What::Value(it) | What::Base(it) | What::Bonus(it) => is_beyond(self.audience(it), is_own),
            What::Sum(_, attribute) => is_beyond(self.audience(attribute), false),
            What::Stacks(it) | What::AbsorbLeft(it) | What::Remaining(it) => !is_own || self.hides_effect(it),
            What::WearsItem(_) => !is_own,
            What::Cooldown(_) => !is_own,
            What::Charges(ability) => {
                let mut formulas = self.rules.defs().abilities[ability].charge_formulas();
                !is_own || formulas.any(|formula| self.hides(&formula.expr, Viewer::BOTH))
            }
            What::Has(_) | What::Count(_) | What::Showing(_) | What::WearsTitle(_) => false,
            What::Exists | What::Linked(_) | What::Children(_) => false,
        }
    }

    /// Whether it reads what the viewer may not see.
    pub(super) fn hides(&self, expr: &Expr, viewer: Viewer) -> bool {
        expr.any(&|expr| match *expr {
            Expr::Read(read) | Expr::Snapshot(read) => self.hides_read(read, viewer),
            Expr::Arg { arg, .. } => self.hides_arg(arg, viewer.is_source),
            // A script can put anything in a variable.
            Expr::Variable(_) | Expr::Among(Measure::Variable(_), _) => true,
            _ => false,
        })
    }

    pub(super) fn hides_modifier(&self, modifier: &ModifierDef, viewer: Viewer) -> bool {
        modifier.formulas().any(|formula| self.hides(&formula.expr, viewer))
    }

    /// A mirror has its own entity whole, and of `global` and a request's target the public values and tags.
    pub(super) fn knows_read(&self, read: Read, is_source: bool) -> bool {
        let is_mirrored = match read.who {
            Who::Source if !is_source => false,
            Who::Target | Who::Source | Who::Heir => match read.what {
                What::Linked(_) | What::Sum(..) | What::Children(_) => false,
                What::Showing(tag) => {
                    !self.cues_of_hidden.iter().any(|&cue| self.rules.defs().tag_is_within(cue, tag))
                }
                What::Charges(it) => {
                    self.rules.defs().abilities[it].charge_formulas().all(|it| self.knows(it, true))
                }
                _ => true,
            },
            Who::Global | Who::HitSource | Who::HitTarget => {
                matches!(read.what, What::Value(_) | What::Has(_) | What::Count(_))
            }
            Who::Parent(_) | Who::Named(_) | Who::NamedParent(..) => false,
        };
        is_mirrored && !self.hides_read(read, Viewer { is_holder: true, is_source })
    }

    /// Whether the holder's mirror can evaluate it.
    pub(super) fn knows(&self, formula: &Formula, is_source: bool) -> bool {
        !formula.expr.any(&|expr| match *expr {
            Expr::Read(read) | Expr::Snapshot(read) => !self.knows_read(read, is_source),
            Expr::Arg { arg, .. } => self.hides_arg(arg, is_source),
            Expr::Native(_) | Expr::Random | Expr::Chance(_) | Expr::Dice(_) => true,
            Expr::Variable(_) | Expr::Among(..) => true,
            _ => false,
        })
    }

    pub(super) fn knows_modifier(&self, modifier: &ModifierDef, is_source: bool) -> bool {
        modifier.formulas().all(|formula| self.knows(formula, is_source))
    }

    /// Whether a mirror can evaluate an attribute's `shape`, `min` and `max`.
    pub(super) fn knows_limits(&self, attribute: AttributeIx) -> bool {
        let def = &self.rules.defs().attributes[attribute];
        [&def.shape, &def.min, &def.max].into_iter().flatten().all(|formula| self.knows(formula, false))
    }

    /// Whether a mirror keeps an attribute's base as a number, rather than working it out.
    pub(super) fn tells_base(&self, attribute: AttributeIx) -> bool {
        match &self.rules.defs().attributes[attribute].role {
            Role::Stored(_) => true,
            Role::Derived(formula) => !self.knows(formula, false),
            Role::Pool { .. } | Role::Meta(_) => false,
        }
    }

    /// Whether a stat goes only to hidden attributes.
    pub(super) fn hides_stat(&self, stat: &StatDef) -> bool {
        let defs = self.rules.defs();
        match stat.subject {
            Subject::Attribute(attribute) => !self.shows(attribute),
            Subject::Trait(it) => {
                defs.traits[it].classes.iter().all(|&(_, attribute)| !self.shows(attribute))
            }
            Subject::Tag(_) => false,
        }
    }
}

pub(super) fn is_beyond(audience: Replicate, is_own: bool) -> bool {
    audience == Replicate::None || (audience == Replicate::Owner && !is_own)
}
