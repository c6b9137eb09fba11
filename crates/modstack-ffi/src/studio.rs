//! The studio's page on a running game.

use crate::*;

/// The studio, attached to a game.
#[derive(Debug)]
pub struct Studio {
    #[cfg(feature = "studio")]
    attached: modstack_tools::Studio,
}

#[cfg(feature = "studio")]
impl Studio {
    fn attach(port: u16, allows_commands: bool) -> Result<(Studio, u16)> {
        let attached = modstack_tools::Studio::attach(port)
            .map_err(|error| Failure::Text(Status::Invalid, error.to_string()))?;
        let port = attached.address().port();
        Ok((Studio { attached: attached.allow_commands(allows_commands) }, port))
    }

    fn answer(&mut self, world: &mut modstack::World) {
        self.attached.answer(world);
    }
}

#[cfg(not(feature = "studio"))]
impl Studio {
    fn attach(_: u16, _: bool) -> Result<(Studio, u16)> {
        Err(Failure::Text(Status::Version, "this library was built without the feature `studio`".to_owned()))
    }

    /// No studio can have been made.
    fn answer(&mut self, _: &mut modstack::World) {}
}

/// Serves the studio's page on this port of 127.0.0.1, or with 0 on any that is free. `chosen_port` may be null.
/// Returns `VERSION` if the library was built without the feature `studio`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_studio_attach(
    port: u16,
    allows_commands: bool,
    studio: *mut *mut Studio,
    chosen_port: *mut u16,
) -> Status {
    guard(|| {
        let studio = required(studio, "studio")?;
        let (attached, port) = Studio::attach(port, allows_commands)?;
        optional(chosen_port).set(port)?;
        studio.set(boxed(attached))
    })
}

/// Answers the page. Call it once in each frame; it never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_studio_answer(studio: *mut Studio, world: *mut World) -> Status {
    writing(world, |world| {
        studio.as_mut().ok_or(Failure::null("studio"))?.answer(world);
        Ok(())
    })
}

/// Frees a studio. Null is no error. Its port and its threads stay for the next one, so the library must stay loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_studio_free(studio: *mut Studio) -> Status {
    free(studio)
}
