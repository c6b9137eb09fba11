//! Lists of effects to apply.

use super::writer::Writer;
use crate::definitions::{ApplicationDef, Applications};
use crate::formula::Who;
use crate::index::*;

impl Writer<'_> {
    /// `show` writes one effect under a label.
    pub(super) fn applications(
        &mut self,
        label: &str,
        list: &Applications,
        show: fn(&mut Self, &str, EffectIx),
    ) {
        for (effect, table) in list.entries() {
            show(self, label, effect);
            table.into_iter().for_each(|table| self.nested(|writer| writer.table(table)));
        }
    }

    fn table(&mut self, table: &ApplicationDef) {
        if let Some(when) = &table.when {
            self.note(format!("When {}", self.source(when)));
        }
        for (label, formula) in [("Times", &table.repeat), ("Stacks", &table.stacks), ("Level", &table.level)]
        {
            formula.iter().for_each(|formula| self.note(format!("{label}: {}", self.amount(formula))));
        }
        for (arg, formula) in &table.args {
            self.note(format!("{}: {}", self.name(*arg), self.amount(formula)));
        }
        table.tags.iter().for_each(|&tag| self.note(format!("As {}", self.name(tag))));
        for (label, who) in [("To", table.to), ("From", table.from)] {
            who.into_iter().for_each(|who| self.note(format!("{label} {}", self.who(who))));
        }
    }

    pub(super) fn who(&self, who: Who) -> String {
        match who {
            Who::Source => "the source".into(),
            Who::Global => "global".into(),
            Who::Parent(relation) => format!("its {}", self.name(relation)),
            Who::HitSource => "the hit's source".into(),
            _ => "the target".into(),
        }
    }
}
