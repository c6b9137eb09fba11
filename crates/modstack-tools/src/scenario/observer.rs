//! What a playing scenario tells of itself.

use std::ops::ControlFlow;

use modstack::{Description, Event, Explanation, HitTrace, Num, Query};

use super::failure::Failure;
use super::script::Step;
use super::stage::{Refusal, Stage};

pub enum Note<'a> {
    /// A command is about to run.
    Command(&'a Step),
    Event(&'a Event),
    /// The command was refused, as its line announced.
    Refused(&'a Refusal),
    /// An `expect` was true.
    Held(&'a Step),
    /// An `expect` was false or faults were not accounted for, and the settings say to play on.
    Mismatch(&'a Failure),
    Printed {
        step: usize,
        /// The comment on its line.
        label: &'a str,
        query: &'a Query,
        value: Num,
    },
    Explained(&'a Explanation),
    Described(&'a Description),
    /// A hit, and those that it set off.
    ExplainedHit(&'a [&'a HitTrace]),
    /// A command, or the timers of one instant, and all that follows from it are done.
    Settled,
}

pub trait Observer {
    /// Breaking ends the scenario where it stands, without failing it.
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()>;
}

/// For a run of which only the end matters.
impl Observer for () {
    fn note(&mut self, _: &Stage, _: Note) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
