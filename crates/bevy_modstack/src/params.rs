//! System parameters that wait for the content.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::Modstack;

/// Reads [`Modstack`]. Systems that take it run in parallel, and are skipped until content has loaded.
#[derive(SystemParam, Debug)]
pub struct Stats<'w> {
    resource: If<Res<'w, Modstack>>,
}

/// Reads and changes [`Modstack`]. Systems that take it are skipped until content has loaded.
#[derive(SystemParam, Debug)]
pub struct StatsMut<'w> {
    resource: If<ResMut<'w, Modstack>>,
}

impl Deref for Stats<'_> {
    type Target = Modstack;

    fn deref(&self) -> &Modstack {
        &self.resource
    }
}

impl Deref for StatsMut<'_> {
    type Target = Modstack;

    fn deref(&self) -> &Modstack {
        &self.resource
    }
}

impl DerefMut for StatsMut<'_> {
    fn deref_mut(&mut self) -> &mut Modstack {
        &mut self.resource
    }
}
