//! Following the caller's pointers, and handing memory over and back.

use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::slice;

use crate::{Failure, Result, Status, guard, refuse_in_callback, take_callback_failure};

/// A place for a result. Taking it before the work is done keeps a null pointer from leaving work half done.
pub(crate) struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    #[inline]
    pub fn set(self, value: impl Into<T>) -> Result<()> {
        if let Some(place) = self.0 {
            place.write(value.into());
        }
        Ok(())
    }

    /// For what the caller must free, which it will not do after a call that reports a callback's failure.
    pub fn give(self, make: impl FnOnce() -> T) -> Result<()> {
        take_callback_failure()?;
        self.set(make())
    }
}

#[inline]
pub(crate) unsafe fn optional<'a, T>(place: *mut T) -> Out<'a, T> {
    Out(place.cast::<MaybeUninit<T>>().as_mut())
}

#[inline]
pub(crate) unsafe fn required<'a, T>(place: *mut T, name: &'static str) -> Result<Out<'a, T>> {
    if place.is_null() { Err(Failure::null(name)) } else { Ok(optional(place)) }
}

#[inline]
pub(crate) unsafe fn object<'a, T>(object: *const T, name: &'static str) -> Result<&'a T> {
    object.as_ref().ok_or_else(|| Failure::null(name))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &'static str) -> Result<&'a str> {
    object(text, name)?;
    CStr::from_ptr(text).to_str().map_err(|_| Failure::Argument(Status::BadUtf8, name, "is not UTF-8"))
}

/// An array may be null if it is empty.
#[inline]
fn start_of<T>(first: *mut T, count: usize, name: &'static str) -> Result<*mut T> {
    match count {
        0 => Ok(std::ptr::dangling_mut()),
        _ if first.is_null() => Err(Failure::null(name)),
        // Most likely a negative number.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure::Argument(Status::Invalid, name, "has a count that no array can have"))
        }
        _ => Ok(first),
    }
}

#[inline]
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &'static str) -> Result<&'a [T]> {
    Ok(slice::from_raw_parts(start_of(first.cast_mut(), count, name)?, count))
}

pub(crate) unsafe fn array_to_fill<'a, T>(
    first: *mut T,
    count: usize,
    name: &'static str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    Ok(slice::from_raw_parts_mut(start_of(first, count, name)?.cast(), count))
}

/// Writes as many of `items` as fit, and counts them all.
pub(crate) unsafe fn fill<T>(
    first: *mut T,
    capacity: usize,
    count: *mut usize,
    items: impl IntoIterator<Item: Into<T>>,
) -> Result<()> {
    let (places, count) = (array_to_fill(first, capacity, "list")?, required(count, "count")?);
    let mut items = items.into_iter();
    let written = places.iter_mut().zip(&mut items).map(|(place, item)| place.write(item.into())).count();
    count.set(written + items.count())
}

/// Reads a struct that starts with its size, as the caller's header declared it. A newer caller's is longer,
/// which is fine while the fields that this version does not know are 0.
///
/// No released struct has grown yet. When one does, its earlier sizes must be accepted here and padded with zeros.
#[inline]
pub(crate) unsafe fn growable<T: Copy>(given: *const T, name: &'static str) -> Result<T> {
    const LARGEST: usize = 4_096;
    let size = *object(given.cast::<u32>(), name)? as usize;
    if !(size_of::<T>()..=LARGEST).contains(&size) {
        return Err(Failure::Argument(Status::Version, name, "has a `size` that is not its struct's"));
    }
    let unknown = slice::from_raw_parts(given.add(1).cast::<u8>(), size - size_of::<T>());
    if unknown.iter().any(|&byte| byte != 0) { Err(Failure::newer(name)) } else { Ok(*given) }
}

pub(crate) fn boxed<T>(object: T) -> *mut T {
    Box::into_raw(Box::new(object))
}

pub(crate) unsafe fn free<T>(object: *mut T) -> Status {
    guard(|| {
        refuse_in_callback()?;
        if !object.is_null() {
            drop(Box::from_raw(object));
        }
        Ok(())
    })
}

/// A display name may hold U+0000, which would cut a C string short.
pub(crate) fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) fn owned_string(text: impl Display) -> *mut c_char {
    c_string(text).into_raw()
}

/// Frees a string that the library handed over, which must not have been changed. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_string_free(text: *mut c_char) {
    if !text.is_null() {
        drop(CString::from_raw(text));
    }
}

/// Frees bytes that the library handed over, given the length that came with them. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_bytes_free(bytes: *mut u8, length: usize) {
    if !bytes.is_null() {
        drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes, length)));
    }
}
