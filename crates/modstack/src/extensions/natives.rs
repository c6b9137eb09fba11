//! What a native calculation or execution sees and can do.

use crate::definitions::Role;
use crate::index::*;
use crate::random::Dice;
use crate::rules::Plan;
use crate::state::{Capture, CaptureList, Captures};
use crate::{ArgId, AttributeId, EffectId, Num, Op, Side, TagId, limits};

/// All that a native calculation or execution may look at.
#[derive(Clone, Copy)]
pub struct NativeInputs<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) store: &'a Captures,
    pub(crate) reads: &'a [Num],
    pub(crate) effect: Option<EffectIx>,
    pub(crate) captures: CaptureList,
    pub(crate) level: Num,
    pub(crate) stacks: u32,
}

impl NativeInputs<'_> {
    /// The values of its `reads`, in the order declared. A condition is 1 or 0.
    pub fn reads(&self) -> &[Num] {
        self.reads
    }

    /// The number that the caller set for `arg`, if any.
    pub fn arg(&self, arg: ArgId) -> Option<Num> {
        self.store.get(self.captures, Capture::Arg(self.plan.index_of(arg)?))
    }

    /// The effect's level.
    pub fn level(&self) -> Num {
        self.level
    }

    /// The effect's stacks.
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    /// Whether one of the effect's tags, or of those that the caller added, is at or beneath `tag`.
    pub fn has_tag(&self, tag: TagId) -> bool {
        let defs = &self.plan.defs;
        let own = self.effect.map_or(&[][..], |effect| &defs.effects[effect].tags);
        let mut all = own.iter().copied().chain(self.store.tags(self.captures));
        self.plan.index_of(tag).is_some_and(|tag| all.any(|carried| defs.tag_is_within(carried, tag)))
    }
}

impl std::fmt::Debug for NativeInputs<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NativeInputs")
            .field("reads", &self.reads)
            .field("level", &self.level)
            .finish_non_exhaustive()
    }
}

/// One thing that an execution asks for. They are carried out in order once it has ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Output {
    Write {
        side: Side,
        attribute: AttributeIx,
        op: Op,
        magnitude: Num,
    },
    Cue {
        tag: TagIx,
        amount: Num,
    },
    /// The `Arg`s that follow belong to it.
    Apply {
        effect: EffectIx,
        side: Side,
    },
    Arg {
        arg: ArgIx,
        value: Num,
    },
    /// A script's nth act.
    Act {
        act: u32,
        size: Num,
    },
}

/// What a native execution can do. Its writes, cues and applications happen in order after it returns.
///
/// An output with an id from other rules, a write to a derived attribute, or one past
/// [`limits::NATIVE_OUTPUTS`] is dropped and reported as a [`Fault`](crate::Fault).
pub struct NativeOutputs<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) list: &'a mut Vec<Output>,
    pub(crate) dice: Dice,
    pub(crate) faulted: bool,
}

impl NativeOutputs<'_> {
    /// Executes `op` on an attribute of the target or the source.
    pub fn write(&mut self, side: Side, attribute: AttributeId, op: Op, magnitude: impl Into<Num>) {
        let is_writable =
            |&attribute: &AttributeIx| !matches!(self.plan.defs.attributes[attribute].role, Role::Derived(_));
        let attribute = self.plan.index_of(attribute).filter(is_writable);
        self.push(attribute.map(|attribute| Output::Write {
            side,
            attribute,
            op,
            magnitude: magnitude.into(),
        }));
    }

    /// Fires a cue on the target.
    pub fn cue(&mut self, cue: TagId, amount: impl Into<Num>) {
        self.push(self.plan.index_of(cue).map(|tag| Output::Cue { tag, amount: amount.into() }));
    }

    /// Queues a follow-up, with `args` added to this effect's own. Each arg counts as an output.
    pub fn apply(&mut self, effect: EffectId, side: Side, args: &[(ArgId, Num)]) {
        let is_sound = self.list.len() + args.len() < limits::NATIVE_OUTPUTS
            && args.iter().all(|&(arg, _)| self.plan.index_of(arg).is_some());
        let effect = self.plan.index_of(effect).filter(|_| is_sound);
        self.push(effect.map(|effect| Output::Apply { effect, side }));
        if effect.is_some() {
            self.list
                .extend(args.iter().map(|&(arg, value)| Output::Arg { arg: ArgIx::new(arg.index), value }));
        }
    }

    /// The target's next draw: at least 0 and less than 1.
    pub fn random(&mut self) -> Num {
        self.dice.random()
    }

    /// True with this probability. One of 0 or less, or 1 or more, draws nothing.
    pub fn chance(&mut self, probability: Num) -> bool {
        self.dice.chance(probability)
    }

    fn push(&mut self, output: Option<Output>) {
        match output.filter(|_| self.list.len() < limits::NATIVE_OUTPUTS) {
            Some(output) => self.list.push(output),
            None => self.faulted = true,
        }
    }
}

impl std::fmt::Debug for NativeOutputs<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.list.iter()).finish()
    }
}
