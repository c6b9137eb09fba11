//! Restores items and titles.

use super::Restorer;
use super::findings::Shed;
use crate::error::Result;
use crate::gear::Choice;
use crate::index::*;
use crate::save::format::EntityRecord;

impl Restorer<'_, '_> {
    pub(super) fn restore_gear(&mut self, entity: EntityIx, record: &EntityRecord) -> Result<()> {
        self.restore_items(entity, record)?;
        for &name in &record.titles {
            if let Some(title) = self.names.require::<TitleIx>(name)? {
                self.outfitter.unlock_title(entity, title)?;
            }
        }
        if let Some((name, chosen_at)) = record.choice {
            // A worn title is also an owned one, so a missing one has been counted.
            let mut title = name.map(|name| self.names.find(name)).transpose()?.flatten();
            if let Some(cycle) = self.findings.shed.get(&(record.index, Shed::Title))
                && let Some(title) = title.take()
            {
                self.names.misfit(title, &format!("is taken off: {cycle}"));
            }
            let choice = Choice { title, at: self.time(chosen_at) };
            self.outfitter.gear.set_choice(entity, choice);
        }
        Ok(())
    }
}
