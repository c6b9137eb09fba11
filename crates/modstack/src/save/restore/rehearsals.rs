//! The attempts that are made only for their [findings](super::findings).

use std::collections::BTreeMap;

use super::Restorer;
use super::findings::{Shed, Stage};
use super::roster::Entry;
use crate::error::Result;
use crate::state::Keeper;

impl<'a> Restorer<'a, '_> {
    /// Adds what is hardest to do without first: kinds' effects, then links, then all else from oldest to newest.
    pub(super) fn seek_cycles(&mut self) -> Result<()> {
        let already_shed = self.findings.shed.len();
        self.findings.left_out.clear();
        let (innate, mut others): (Vec<_>, Vec<_>) =
            self.roster()?.into_iter().partition(|entry| entry.keeper == Some(Keeper::Kind));
        others.sort_by_key(|entry| entry.record.map_or(u64::MAX, |record| record.age));
        innate.iter().try_for_each(|entry| self.try_instance(entry))?;
        // Without one of its kind's effects an entity has no kind, which changes all that follows.
        if self.findings.shed.len() == already_shed {
            self.restore_parents()?;
            others.iter().try_for_each(|entry| self.try_instance(entry))?;
        }
        // What is shed takes its other effects along, which may make room for some that were left out.
        if self.findings.shed.len() == already_shed {
            (self.findings.stage, self.findings.has_sought_cycles) = (Stage::Real, true);
        }
        Ok(())
    }

    fn try_instance(&mut self, entry: &Entry<'a>) -> Result<()> {
        let Some(cycle) = self.restore_instance(entry)? else { return Ok(()) };
        let (defs, gear) = (&self.plan.defs, &*self.outfitter.gear);
        let copy = match entry.keeper {
            Some(Keeper::Bonus(generated)) => {
                let set = Some(defs.bonus_of(generated).0);
                gear.counted(entry.target)
                    .filter(|(_, it)| defs.items[it.def].set == set)
                    .last()
                    .map(|it| it.0)
            }
            keeper => keeper.and_then(|keeper| gear.copy_of(keeper)),
        };
        let item =
            entry.holder.items.iter().find(|it| copy.is_some() && self.items.get(&it.index) == copy.as_ref());
        let shed = match (entry.keeper, item, entry.record) {
            (_, Some(item), _) => Shed::Item(item.index),
            (Some(Keeper::Title(_)), ..) => Shed::Title,
            (None, _, Some(record)) => {
                self.findings.left_out.insert(record.index, cycle.to_string());
                return Ok(());
            }
            _ => Shed::Kind,
        };
        self.findings.shed.entry((entry.holder.index, shed)).or_insert_with(|| cycle.to_string());
        Ok(())
    }

    /// An effect that lacks a snapshot takes it once all that lack none are in force. Those that give modifiers or
    /// tags go first, from oldest to newest, and as in play none sees itself.
    pub(super) fn take_new_snapshots(&mut self) -> Result<()> {
        self.findings.snapshots = Some(BTreeMap::new());
        self.restore_parents()?;
        let (mut givers, mut readers) = (Vec::new(), Vec::new());
        for entry in self.roster()? {
            let def = &self.plan.defs.effects[entry.effect];
            if !self.lacks_snapshots(&entry) {
                self.restore_instance(&entry)?;
            } else if def.lasting.is_empty() && def.grants.is_empty() {
                readers.push(entry);
            } else {
                givers.push(entry);
            }
        }
        self.link_arrival()?;
        for mut entries in [givers, readers] {
            // A pool may have been cut to a max that lacked the givers' modifiers.
            self.living().into_iter().try_for_each(|(entity, record)| self.restore_bases(entity, record))?;
            self.outfitter.engine.settle();
            self.start_new_pools();
            entries.sort_by_key(|entry| entry.record.map_or(u64::MAX, |record| record.age));
            for entry in entries {
                self.restore_instance(&entry)?;
                self.outfitter.engine.settle();
            }
        }
        self.image.prepared.iter().try_for_each(|record| self.restore_prepared(record))?;
        self.findings.stage = Stage::Real;
        Ok(())
    }
}
