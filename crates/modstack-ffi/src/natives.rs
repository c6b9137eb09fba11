//! Calculations and executions written in the game's own language.

use std::cell::Cell;
use std::ffi::{c_char, c_void};

use modstack::WorldBuilder;
use modstack::limits::NATIVE_OUTPUTS;

use crate::*;

/// All that a native may look at. It lasts until the callback returns, and later versions may add fields.
#[repr(C)]
#[derive(Debug)]
pub struct NativeInputs {
    /// The effect's level.
    pub level: Num,
    /// The values of the native's `reads`, in the order declared. A condition is 1 or 0.
    pub reads: *const Num,
    /// How many reads there are.
    pub read_count: usize,
    /// The library's own.
    pub engine: *const c_void,
    /// The effect's stacks.
    pub stacks: u32,
}

/// What a native execution can do. It lasts until the callback returns, and then its outputs happen in order.
/// An output that the rules do not allow is dropped, and raises a `FAULT` event.
#[derive(Debug)]
pub struct NativeOutputs(());

/// The code for a calculation or an execution that is declared `native`. Set just one of the two callbacks.
///
/// A callback must depend on its inputs and draws alone, and must return: no exception or `longjmp` may leave it.
/// A calculation may run on any thread that reads the world.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Native {
    /// Its name in content.
    pub name: *const c_char,
    /// Writes a calculation's value to `result`, which starts at 0.
    pub calculation:
        Option<unsafe extern "C" fn(user_data: *mut c_void, inputs: *const NativeInputs, result: *mut Num)>,
    /// Runs an execution.
    pub execution: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            inputs: *const NativeInputs,
            outputs: *mut NativeOutputs,
        ),
    >,
    /// Passed to the callback. It must outlive the world.
    pub user_data: *mut c_void,
    /// Room for later versions. Must be 0.
    pub reserved: [u64; 2],
}

thread_local! {
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// The world is in the middle of a call while a native runs, so letting the native in would corrupt it.
#[inline]
pub(crate) fn refuse_in_callback() -> Result<()> {
    match IS_IN_CALLBACK.get() {
        true => {
            Err(Failure::Text(Status::InCallback, "a native cannot use a world or free an object".to_owned()))
        }
        false => Ok(()),
    }
}

fn calling_back(inputs: &modstack::NativeInputs<'_>, callback: impl FnOnce(&NativeInputs)) {
    let shown = NativeInputs {
        level: inputs.level().into(),
        reads: inputs.reads().as_ptr().cast(),
        read_count: inputs.reads().len(),
        engine: std::ptr::from_ref(inputs).cast(),
        stacks: inputs.stacks(),
    };
    IS_IN_CALLBACK.set(true);
    callback(&shown);
    IS_IN_CALLBACK.set(false);
}

impl Native {
    pub(crate) unsafe fn register(&self, builder: WorldBuilder) -> Result<WorldBuilder> {
        let name = text(self.name, "name")?;
        if self.reserved != [0; 2] {
            return Err(Failure::newer("natives"));
        }
        // An address is `Send`, as the caller promises that its data is.
        let address = self.user_data.expose_provenance();
        let user_data = move || std::ptr::with_exposed_provenance_mut(address);
        match (self.calculation, self.execution) {
            (Some(calculate), None) => Ok(builder.calculation(name, move |inputs| {
                let mut result = Num::default();
                calling_back(inputs, |inputs| calculate(user_data(), inputs, &mut result));
                result.into()
            })),
            (None, Some(execute)) => Ok(builder.execution(name, move |inputs, outputs| {
                calling_back(inputs, |inputs| {
                    execute(user_data(), inputs, std::ptr::from_mut(outputs).cast())
                });
            })),
            _ => {
                Err(Failure::Text(Status::Invalid, format!("the native `{name}` needs exactly one callback")))
            }
        }
    }
}

unsafe fn engine_inputs<'a>(inputs: *const NativeInputs) -> Result<&'a modstack::NativeInputs<'a>> {
    object(object(inputs, "inputs")?.engine.cast(), "inputs")
}

unsafe fn giving(
    outputs: *mut NativeOutputs,
    call: impl FnOnce(&mut modstack::NativeOutputs<'_>) -> Result<()>,
) -> Status {
    guard(|| call(outputs.cast::<modstack::NativeOutputs<'_>>().as_mut().ok_or(Failure::null("outputs"))?))
}

/// The number that the caller set for `arg`. Returns `MISSING_ARG` if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_inputs_arg(
    inputs: *const NativeInputs,
    arg: ArgId,
    value: *mut Num,
) -> Status {
    guard(|| {
        let missing = Failure::Argument(Status::MissingArg, "arg", "was not set for this application");
        required(value, "value")?.set(engine_inputs(inputs)?.arg(arg.get()).ok_or(missing)?)
    })
}

/// Whether one of the effect's tags, or of those that the caller added, is at or beneath `tag`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_inputs_has_tag(
    inputs: *const NativeInputs,
    tag: TagId,
    has_tag: *mut bool,
) -> Status {
    guard(|| required(has_tag, "has_tag")?.set(engine_inputs(inputs)?.has_tag(tag.get())))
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
        outputs.write(EffectSide::read(side)?, attribute.get(), Op::read(op)?, magnitude);
        Ok(())
    })
}

/// Fires a cue on the target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_cue(
    outputs: *mut NativeOutputs,
    cue: TagId,
    amount: Num,
) -> Status {
    giving(outputs, |outputs| {
        outputs.cue(cue.get(), amount);
        Ok(())
    })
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
        // This many is already too many, so the engine raises its fault however many more there are.
        let mut pairs = [(ArgId::default().get(), modstack::Num::ZERO); NATIVE_OUTPUTS];
        for (pair, arg) in pairs.iter_mut().zip(array(args, arg_count, "args")?) {
            *pair = (arg.arg.get(), arg.value.into());
        }
        outputs.apply(effect.get(), EffectSide::read(side)?, &pairs[..arg_count.min(NATIVE_OUTPUTS)]);
        Ok(())
    })
}

/// The target's next draw: at least 0 and less than 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_random(outputs: *mut NativeOutputs, draw: *mut Num) -> Status {
    giving(outputs, |outputs| required(draw, "draw")?.set(outputs.random()))
}

/// True with this probability. One of 0 or less, or 1 or more, draws nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_outputs_chance(
    outputs: *mut NativeOutputs,
    probability: Num,
    is_hit: *mut bool,
) -> Status {
    giving(outputs, |outputs| required(is_hit, "is_hit")?.set(outputs.chance(probability.into())))
}
