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
            def.tags.iter().for_each(|&tag| writer.note(format!("Counts as {}", writer.name(tag))));
            if def.needs_target {
                writer.note("Needs a target".to_owned());
            }
            writer.requires(def.requires.as_ref());
            for (pool, cost) in &def.cost {
                let amount = writer.amount(cost);
                let text = format!("Costs {amount} {}", writer.name(*pool));
                writer.line(text, TooltipFact::Cost { pool: self.id_at(*pool), amount });
            }
            if let Some(cooldown) = def.cooldown.as_ref().map(|cooldown| writer.amount(cooldown)) {
                writer.line(format!("Cooldown: {cooldown}"), TooltipFact::Cooldown(cooldown));
            }
            if let Some(clock) = def.clock {
                writer.note(format!("Cools down by {}", writer.name(clock)));
            }
            if let Some(charges) = def.charges.as_ref().map(|charges| writer.amount(charges)) {
                writer.line(format!("Charges: {charges}"), TooltipFact::Charges(charges));
            }
            if def.pays_at_end {
                writer.note("Paid for as it goes through".to_owned());
            }
            if let Some(level) = &def.level {
                writer.note(format!("Level: {}", writer.amount(level)));
            }
            for (arg, value) in &def.args {
                writer.note(format!("{}: {}", writer.name(*arg), writer.amount(value)));
            }
            let label = if def.pulse.is_empty() { "Cast" } else { "Channel" };
            def.cast.into_iter().for_each(|cast| writer.effect_in_full(label, cast));
            for (label, effects) in [
                ("At each pulse", &def.pulse),
                ("On the user", &def.on_self),
                ("On the target", &def.on_target),
            ] {
                writer.applications(label, effects, Writer::effect_in_full);
            }
            def.prepare.iter().for_each(|&effect| writer.effect_in_full("Launches", effect));
            if let Some(lifetime) = &def.lifetime {
                writer.note(format!("Lifetime: {}", writer.amount(lifetime)));
            }
        }))
    }
}
