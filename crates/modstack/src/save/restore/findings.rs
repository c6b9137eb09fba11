//! What one attempt at restoring learns for the next.
//!
//! Restoring is one write, so it can neither take back an effect that turns out to close a cycle, nor read a value
//! for a snapshot that the image lacks. Where either is needed, a rehearsal that is thrown away finds the answers.

use std::collections::BTreeMap;

use crate::Num;
use crate::save::format::Name;
use crate::state::Capture;

#[derive(Default)]
pub(in crate::save) struct Findings {
    pub(super) stage: Stage,
    pub(super) has_sought_cycles: bool,
    /// What each entity, by its stored index, has to do without, and the cycle that it would close.
    pub(super) shed: BTreeMap<(u32, Shed), String>,
    /// Likewise the applied effects, by their stored indices.
    pub(super) left_out: BTreeMap<u32, String>,
    /// The snapshots and variables that the image lacks, once they have been taken.
    pub(super) snapshots: Option<BTreeMap<(Taker, Capture), Num>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Real,
    SeekingCycles,
    TakingSnapshots,
}

/// A held effect cannot go without what holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shed {
    Kind,
    Parent(Name),
    /// By its stored index. It is still carried.
    Item(u32),
    Title,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Taker {
    /// By its place in the roster.
    Instance(usize),
    /// By its stored index.
    Prepared(u32),
}
