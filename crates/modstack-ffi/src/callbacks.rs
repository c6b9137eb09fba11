//! Calling the game's code, which must stay out of the world and may fail.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::fmt::Display;
use std::mem::ManuallyDrop;

use crate::*;

#[derive(Default)]
enum Running {
    #[default]
    Nothing,
    Callback,
    FailedCallback(String),
}

// Each is empty between calls. Having no destructor, they still serve a C++ destructor that runs as its thread ends.
thread_local! {
    static IS_ENGINE_BUSY: Cell<bool> = const { Cell::new(false) };
    static RUNNING: ManuallyDrop<Cell<Running>> = const { ManuallyDrop::new(Cell::new(Running::Nothing)) };
    /// The first failure among the callbacks of the call under way.
    static FAILURE: ManuallyDrop<Cell<Option<String>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

/// The world is in the middle of a call while a native or a hook runs, so letting that in would corrupt it.
#[inline]
pub(crate) fn refuse_in_callback() -> Result<()> {
    match IS_ENGINE_BUSY.get() {
        true => Err(Failure::Text(
            Status::InCallback,
            "a native or a hook cannot use a world or free an object".to_owned(),
        )),
        false => Ok(()),
    }
}

/// Fails, once, if a callback has failed during the call under way.
#[inline]
pub(crate) fn take_callback_failure() -> Result<()> {
    FAILURE.with(|it| it.take()).map_or(Ok(()), |message| Err(Failure::Text(Status::CallbackFailed, message)))
}

pub(crate) fn note_failure(culprit: impl Display, message: impl Display) {
    FAILURE.with(|it| it.set(it.take().or_else(|| Some(format!("{culprit} failed: {message}")))));
}

/// Runs a callback, and gives its result unless it fails.
pub(crate) fn call_back<T>(culprit: impl Display, callback: impl FnOnce() -> T) -> Option<T> {
    // The calls that the callback makes have failures of their own.
    let earlier = FAILURE.with(|it| it.take());
    let outer = RUNNING.with(|it| it.replace(Running::Callback));
    let result = callback();
    FAILURE.with(|it| it.set(earlier));
    let Running::FailedCallback(message) = RUNNING.with(|it| it.replace(outer)) else { return Some(result) };
    note_failure(culprit, message);
    None
}

/// The same from the middle of the engine's work.
pub(crate) fn call_back_from_engine<T>(culprit: impl Display, callback: impl FnOnce() -> T) -> Option<T> {
    IS_ENGINE_BUSY.set(true);
    let result = call_back(culprit, callback);
    IS_ENGINE_BUSY.set(false);
    result
}

/// User data in a form that is `Send`, as the caller promises that the data is.
pub(crate) fn shareable(user_data: *mut c_void) -> impl Fn() -> *mut c_void + Copy + Send + Sync {
    let address = user_data.expose_provenance();
    move || std::ptr::with_exposed_provenance_mut(address)
}

/// In a native, a hook or `decide`, says that it has failed. It should then return. `message` may be null.
///
/// A calculation that fails counts as 0, an execution's outputs and an `after` hook's writes are dropped, a `before` hook
/// vetoes its write, and `decide` vetoes with `UINT32_MAX`. The call that ran it carries on, and then returns
/// `CALLBACK_FAILED` with the first such message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_callback_fail(message: *const c_char) -> Status {
    guard(|| {
        // A message that is missing or badly encoded must not hide the failure.
        let message = if message.is_null() { c"it gave no reason" } else { CStr::from_ptr(message) };
        RUNNING.with(|running| {
            running.set(match running.take() {
                Running::Nothing => {
                    return Err(Failure::Text(Status::Invalid, "no callback is running".to_owned()));
                }
                Running::Callback => Running::FailedCallback(message.to_string_lossy().into_owned()),
                failed => failed,
            });
            Ok(())
        })
    })
}
