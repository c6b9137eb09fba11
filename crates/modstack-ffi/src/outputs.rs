//! What a native execution asks for, held back until it is known not to have failed.

use std::ffi::c_void;

use arrayvec::ArrayVec;
use modstack::Side;
use modstack::limits::NATIVE_OUTPUTS;

use crate::*;

/// More than the engine takes, because an output that it drops does not count toward its limit.
const ROOM: usize = 2 * NATIVE_OUTPUTS;

#[derive(Debug)]
enum Output {
    Write(Side, AttributeId, modstack::Op, Num),
    Cue(TagId, Num),
    /// With so many of the args.
    Apply(EffectId, Side, usize),
}

/// What a native execution can do. It lasts until the callback returns, and then its outputs happen in order.
/// An output that the rules do not allow is dropped, and raises a `FAULT` event.
#[derive(Debug)]
pub struct NativeOutputs {
    engine: *mut c_void,
    list: ArrayVec<Output, ROOM>,
    args: ArrayVec<(modstack::ArgId, modstack::Num), ROOM>,
    has_overflowed: bool,
}

impl NativeOutputs {
    pub(crate) fn new(engine: &mut modstack::NativeOutputs<'_>) -> Self {
        let engine = std::ptr::from_mut(engine).cast();
        Self { engine, list: ArrayVec::new(), args: ArrayVec::new(), has_overflowed: false }
    }

    unsafe fn engine<'a>(&self) -> &'a mut modstack::NativeOutputs<'a> {
        &mut *self.engine.cast()
    }

    fn push(&mut self, output: Output) -> Result<()> {
        self.has_overflowed |= self.list.try_push(output).is_err();
        Ok(())
    }

    pub(crate) unsafe fn pass_on(&self) {
        let (engine, mut args) = (self.engine(), &self.args[..]);
        for output in &self.list {
            match *output {
                Output::Write(side, attribute, op, magnitude) => {
                    engine.write(side, attribute.get(), op, magnitude)
                }
                Output::Cue(cue, amount) => engine.cue(cue.get(), amount),
                Output::Apply(effect, side, count) => {
                    engine.apply(effect.get(), side, args.split_off(..count).unwrap_or_default());
                }
            }
        }
        if self.has_overflowed {
            // No tag has this id, so the engine raises the fault that it has for too many outputs.
            engine.cue(TagId::default().get(), modstack::Num::ZERO);
        }
    }
}

unsafe fn giving(outputs: *mut NativeOutputs, call: impl FnOnce(&mut NativeOutputs) -> Result<()>) -> Status {
    guard(|| call(outputs.as_mut().ok_or(Failure::null("outputs"))?))
}

/// Executes a `ModstackOp` on an attribute of a `ModstackEffectSide`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_write(
    outputs: *mut NativeOutputs,
    side: u32,
    attribute: AttributeId,
    op: u32,
    magnitude: Num,
) -> Status {
    giving(outputs, |outputs| {
        outputs.push(Output::Write(EffectSide::read(side)?, attribute, Op::read(op)?, magnitude))
    })
}

/// Fires a cue on the target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_cue(
    outputs: *mut NativeOutputs,
    cue: TagId,
    amount: Num,
) -> Status {
    giving(outputs, |outputs| outputs.push(Output::Cue(cue, amount)))
}

/// Queues a follow-up on a `ModstackEffectSide`, with `args` added to this effect's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_apply(
    outputs: *mut NativeOutputs,
    effect: EffectId,
    side: u32,
    args: *const ArgValue,
    arg_count: usize,
) -> Status {
    giving(outputs, |outputs| {
        let (args, side) = (array(args, arg_count, "args")?, EffectSide::read(side)?);
        if args.len() > outputs.args.remaining_capacity() {
            outputs.has_overflowed = true;
            return Ok(());
        }
        outputs.args.extend(args.iter().map(|it| (it.arg.get(), it.value.into())));
        outputs.push(Output::Apply(effect, side, args.len()))
    })
}

/// The target's next draw: at least 0 and less than 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_random(outputs: *mut NativeOutputs, draw: *mut Num) -> Status {
    giving(outputs, |outputs| required(draw, "draw")?.set(outputs.engine().random()))
}

/// True with this probability. One of 0 or less, or 1 or more, draws nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_chance(
    outputs: *mut NativeOutputs,
    probability: Num,
    is_hit: *mut bool,
) -> Status {
    giving(outputs, |outputs| required(is_hit, "is_hit")?.set(outputs.engine().chance(probability.into())))
}
