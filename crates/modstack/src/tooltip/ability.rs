//! Tooltips of abilities.

use super::writer::Writer;
use super::{Tooltip, TooltipFact};
use crate::error::Result;
use crate::{AbilityId, Rules};

impl Rules {
    /// What `ability` requires and costs, and what its effects do.
    pub fn ability_tooltip(&self, ability: AbilityId) -> Result<Tooltip> {
        let index = self.index_of(ability)?;
        let def = &self.defs().abilities[index];
        Ok(Writer::tooltip(self, index, |writer| {
            writer.requires(def.requires.as_ref());
            for (pool, cost) in &def.cost {
                let amount = writer.amount(cost);
                let text = format!("Costs {amount} {}", writer.name(*pool));
                writer.line(text, TooltipFact::Cost { pool: self.id_at(*pool), amount });
            }
            if let Some(cooldown) = def.cooldown.as_ref().map(|cooldown| writer.amount(cooldown)) {
                writer.line(format!("Cooldown: {cooldown}"), TooltipFact::Cooldown(cooldown));
            }
            if let Some(level) = &def.level {
                writer.note(format!("Level: {}", writer.amount(level)));
            }
            for (arg, value) in &def.args {
                writer.note(format!("{}: {}", writer.name(*arg), writer.amount(value)));
            }
            for (label, effects) in [("On the user", &def.on_self), ("On the target", &def.on_target)] {
                writer.applications(label, effects, Writer::effect_in_full);
            }
        }))
    }
}
