//! What a world does on each physics tick.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use godot::classes::{Engine, Os};
use godot::prelude::*;
use modstack::Num;
use modstack_named::{Error, Value, take};
use modstack_tools::Studio;

use super::{Arguments, Session, Side};
use crate::convert::invalid;
use crate::host;
use crate::result::message;

/// The most timers that one step fires, so that content which runs away cannot freeze the game.
pub const TIMER_LIMIT: u64 = 1_000_000;
const LOOK_FOR_CHANGES_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Clock {
    /// A tick such as 1/60 s is no whole number of millionths. Carrying the rest keeps the two clocks together.
    carried: Cell<i64>,
    was_cut_short: Cell<bool>,
    last_look: Cell<Option<Instant>>,
    studio: RefCell<Option<Studio>>,
}

impl Session {
    /// It comes while the game is paused too, so that packets, the studio and reloading go on.
    pub fn tick(&self) {
        let Some(node) = self.node() else { return };
        let (reloads, speed) = (node.bind().reloads(), node.bind().speed());
        let own_pace =
            speed.filter(|_| node.can_process()).map(|speed| speed * Engine::singleton().get_time_scale());
        let pace = self.servers_pace().unwrap_or(Num::from_f64(own_pace.unwrap_or(0.0)).max(Num::ZERO));
        let has_started = self.start_or_complain();
        if reloads && self.clock.last_look.get().is_none_or(|last| last.elapsed() >= LOOK_FOR_CHANGES_EVERY) {
            self.reload_if_changed();
            self.clock.last_look.set(Some(Instant::now()));
        }
        if has_started {
            self.despawn_orphans();
            self.spawn_waiting();
            self.meet_peers();
            let outcome = self.pass(self.step(pace), TIMER_LIMIT);
            // Content that runs away does so on every tick, which would flood the log.
            if let (false, Err(error)) = (self.clock.was_cut_short.replace(outcome.is_err()), &outcome) {
                host::report(&format!("modstack: time cannot advance by a whole tick: {}", message(error)));
            }
        }
        self.deliver();
        if has_started {
            self.send_to_clients(pace);
            self.send_to_server();
            self.answer_studio();
        }
    }

    fn step(&self, pace: Num) -> Num {
        let ticks = i64::from(Engine::singleton().get_physics_ticks_per_second()).max(1);
        let due = pace.raw().saturating_add(self.clock.carried.get());
        self.clock.carried.set(due % ticks);
        Num::from_raw(due / ticks)
    }

    fn pass(&self, time: Num, timer_limit: u64) -> Result<(), Error> {
        if self.is_server() {
            // Requests are served even while the clock stands still.
            return self.serve(time);
        }
        match &mut *self.side()? {
            Side::Own(world) => world.advance_until(world.now() + time, timer_limit)?,
            Side::Client(replica) => replica.advance(time),
            Side::Idle => {}
        }
        Ok(())
    }

    /// `advance` and `advance_until`, which a server must do through its authority.
    pub(super) fn advance_by_call(&self, call: &str, mut arguments: Arguments) -> Result<Value, Error> {
        let (rules, now) = self.with_world(|world| Ok((world.rules().clone(), world.now())))?;
        let mut time: Num = take(&mut arguments, "time", &rules)?;
        let limit: Option<u64> = take(&mut arguments, "timer_limit", &rules)?;
        if call == "advance_until" {
            time -= now;
        }
        if time < Num::ZERO {
            return Err(invalid("time cannot go back"));
        }
        self.pass(time, limit.unwrap_or(TIMER_LIMIT)).map(|()| Value::None)
    }

    pub fn attach_studio(&self, port: i64, allows_commands: bool) -> Result<Value, Error> {
        if !Os::singleton().is_debug_build() {
            return Err(invalid("the studio attaches only to a debug build"));
        }
        let port = port.try_into().map_err(|_| invalid(format!("{port} is no port")))?;
        self.clock.studio.take();
        let studio = Studio::attach(port).map_err(|error| invalid(error.to_string()))?;
        let address = format!("http://{}", studio.address());
        self.clock.studio.replace(Some(studio.allow_commands(allows_commands)));
        Ok(Value::Text(address))
    }

    fn answer_studio(&self) {
        let (Ok(mut studio), Ok(mut side)) = (self.clock.studio.try_borrow_mut(), self.unstarted_side())
        else {
            return;
        };
        if let (Some(studio), Side::Own(world)) = (&mut *studio, &mut *side) {
            studio.answer_with_names(world, |entity| self.actors_of(entity).first().map(name_of));
        }
    }
}

/// An actor is mostly a part of the node that the player sees, which has the telling name.
fn name_of(actor: &Gd<Node>) -> String {
    let own = actor.get_name().to_string();
    let parent = actor.get_parent().filter(|_| own.ends_with("Actor") || own.starts_with('@'));
    parent.map_or(own, |parent| parent.get_name().to_string())
}
