//! Calculations and executions written in the game's own language.

use std::ffi::{c_char, c_void};

use modstack::WorldBuilder;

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

/// The code for a calculation or an execution that is declared `native`. Set just one of the two callbacks.
///
/// A callback must depend on its inputs and draws alone, and must return: no exception or `longjmp` may leave it.
/// One that cannot do its work calls `modstack_callback_fail`.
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

fn calling_back(
    culprit: &str,
    inputs: &modstack::NativeInputs<'_>,
    callback: impl FnOnce(&NativeInputs),
) -> Option<()> {
    let shown = NativeInputs {
        level: inputs.level().into(),
        reads: inputs.reads().as_ptr().cast(),
        read_count: inputs.reads().len(),
        engine: std::ptr::from_ref(inputs).cast(),
        stacks: inputs.stacks(),
    };
    call_back_from_engine(culprit, || callback(&shown))
}

impl Native {
    pub(crate) unsafe fn register(&self, builder: WorldBuilder) -> Result<WorldBuilder> {
        let name = text(self.name, "name")?;
        if self.reserved != [0; 2] {
            return Err(Failure::newer("natives"));
        }
        let (user_data, culprit) = (shareable(self.user_data), format!("the native `{name}`"));
        match (self.calculation, self.execution) {
            (Some(calculate), None) => Ok(builder.calculation(name, move |inputs| {
                let mut result = Num::default();
                calling_back(&culprit, inputs, |inputs| calculate(user_data(), inputs, &mut result))
                    .map_or(modstack::Num::ZERO, |()| result.into())
            })),
            (None, Some(execute)) => Ok(builder.execution(name, move |inputs, engine| {
                let mut outputs = NativeOutputs::new(engine);
                if calling_back(&culprit, inputs, |inputs| execute(user_data(), inputs, &mut outputs))
                    .is_some()
                {
                    outputs.pass_on();
                }
            })),
            _ => Err(Failure::Text(Status::Invalid, format!("{culprit} needs exactly one callback"))),
        }
    }
}

unsafe fn engine_inputs<'a>(inputs: *const NativeInputs) -> Result<&'a modstack::NativeInputs<'a>> {
    object(object(inputs, "inputs")?.engine.cast(), "inputs")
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
