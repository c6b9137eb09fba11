//! The containers that all state lives in. Each can be bounded, copied without allocating, and rolled back.

mod arena;
mod column;
mod list;
mod map;
mod sparse;

pub(crate) use arena::Arena;
pub(crate) use column::Column;
pub(crate) use list::{Linked, Links, List, linked};
pub(crate) use map::{FastMap, Map, fast_map};
pub(crate) use sparse::Sparse;

/// The most that a table holds, or `None` if it grows.
pub(crate) type Limit = Option<u32>;

/// State that can be copied for a snapshot, and changed on trial.
pub(crate) trait Rewind {
    fn copy_from(&mut self, other: &Self);
    /// Starts to note each change, so that `roll_back` costs what the trial touched.
    fn begin_trial(&mut self);
    fn roll_back(&mut self);
}

/// Implements [`Rewind`] field by field. Naming every field makes a forgotten one a compile error.
macro_rules! rewind_fields {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::store::Rewind for $type {
            fn copy_from(&mut self, other: &Self) {
                let Self { $($field),* } = self;
                $($field.copy_from(&other.$field);)*
            }
            fn begin_trial(&mut self) {
                $(self.$field.begin_trial();)*
            }
            fn roll_back(&mut self) {
                $(self.$field.roll_back();)*
            }
        }
    };
}
pub(crate) use rewind_fields;

/// A small value among the containers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plain<T> {
    value: T,
    before_trial: T,
}

impl<T: Copy> Plain<T> {
    pub fn new(value: T) -> Self {
        Self { value, before_trial: value }
    }
}

impl<T> std::ops::Deref for Plain<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> std::ops::DerefMut for Plain<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Copy> Rewind for Plain<T> {
    fn copy_from(&mut self, other: &Self) {
        self.value = other.value;
    }
    fn begin_trial(&mut self) {
        self.before_trial = self.value;
    }
    fn roll_back(&mut self) {
        self.value = self.before_trial;
    }
}

/// Something among the containers that belongs to the rules, and so never changes.
#[derive(Debug)]
pub(crate) struct Shared<T: ?Sized>(pub std::sync::Arc<T>);

impl<T: ?Sized> Rewind for Shared<T> {
    fn copy_from(&mut self, _: &Self) {}
    fn begin_trial(&mut self) {}
    fn roll_back(&mut self) {}
}
