//! Restores what an application brought or took: its args, tags and snapshots.

use super::Restorer;
use super::findings::{Stage, Taker};
use super::roster::Entry;
use crate::engine::{NO_DETAILS, no_room};
use crate::error::Result;
use crate::formula::Read;
use crate::index::*;
use crate::save::format::{ApplicationRecord, Name};
use crate::state::{Capture, CaptureList, Request};
use crate::{Num, Table};

impl Restorer<'_, '_> {
    /// An arg that no formula reads any more cannot be missed. It takes over `captures`.
    pub(super) fn request(
        &mut self,
        effect: EffectIx,
        record: &ApplicationRecord,
        mut captures: CaptureList,
    ) -> Result<Request> {
        let store = &mut self.outfitter.engine.state.captures;
        if !store.has_room((record.args.len() + record.tags.len()) as u32) {
            return Err(no_room(NO_DETAILS));
        }
        for &(name, value) in &record.args {
            self.names
                .find::<ArgIx>(name)?
                .into_iter()
                .for_each(|arg| store.set(&mut captures, Capture::Arg(arg), value));
        }
        for &name in &record.tags {
            self.names
                .require::<TagIx>(name)?
                .into_iter()
                .for_each(|tag| store.set(&mut captures, Capture::Tag(tag), Num::ZERO));
        }
        let source = record.source.map(|source| self.entities[&source]);
        Ok(Request { level: record.level, context: record.context, captures, ..Request::of(effect, source) })
    }

    pub(super) fn lacks_snapshots(&mut self, entry: &Entry<'_>) -> bool {
        let (needs, record) =
            (&self.plan.effects[entry.effect].needs, entry.record.map(|it| &it.application));
        let mut reads = needs.source_snapshots.iter().chain(&needs.other_snapshots);
        reads.any(|&read| self.stored_snapshot(read, record).is_none()) || self.lacks_variables(entry)
    }

    fn stored_snapshot(&mut self, read: Read, record: Option<&ApplicationRecord>) -> Option<Num> {
        let spelling = read.spelling();
        let mut is_same = |(now, stored): (Option<(Table, u32)>, Option<Name>)| match (now, stored) {
            (Some((table, index)), Some(name)) => self.names.find_in(table, name).ok() == Some(Some(index)),
            (now, stored) => now.is_none() && stored.is_none(),
        };
        let mut stored = record?.snapshots.iter().filter(|it| it.form == spelling.form);
        stored.find(|it| spelling.names.into_iter().zip(it.names).all(&mut is_same)).map(|it| it.value)
    }

    /// Gives a request the snapshots of its source, and with a target its others too.
    pub(super) fn restore_snapshots(
        &mut self,
        taker: Taker,
        request: &mut Request,
        target: Option<EntityIx>,
        record: Option<&ApplicationRecord>,
    ) -> Result<()> {
        let needs = &self.plan.effects[request.effect].needs;
        let others = needs.other_snapshots.iter().filter(|_| target.is_some()).map(|&read| (read, target));
        for (read, target) in needs.source_snapshots.iter().map(|&read| (read, None)).chain(others) {
            let stored = self.stored_snapshot(read, record);
            let (engine, capture) = (&mut self.outfitter.engine, Capture::Snapshot(read));
            match (stored, self.findings.stage) {
                (Some(value), _) => engine.capture(request, capture, value)?,
                (None, Stage::TakingSnapshots) => {
                    engine.take_snapshots(request, target, &[read])?;
                    let taken =
                        engine.state.captures.get(request.captures, capture).map(|it| ((taker, capture), it));
                    self.findings.snapshots.get_or_insert_default().extend(taken);
                }
                (None, _) => self.capture_found(taker, request, capture)?,
            }
        }
        Ok(())
    }

    /// Gives a request what the rehearsal found, or notes that one is needed.
    pub(super) fn capture_found(
        &mut self,
        taker: Taker,
        request: &mut Request,
        capture: Capture,
    ) -> Result<()> {
        let value = self.findings.snapshots.as_ref().and_then(|found| found.get(&(taker, capture)).copied());
        self.is_short_of_snapshots |= value.is_none();
        self.outfitter.engine.capture(request, capture, value.unwrap_or_default())
    }
}
