//! The state behind a world node, which its actors share.
//!
//! No cell here is borrowed while a signal's handler runs. While a native runs the world is, and a call is an error.

mod actors;
mod client;
mod content;
mod ids;
mod notices;
mod orders;
mod server;
mod time;

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::sync::LazyLock;

use godot::prelude::*;
use modstack::{Application, Entity, Num, Rules, World};
use modstack_named::{Call, Context, Error, Handle, Value};
use modstack_net::Replica;

pub use self::actors::Link;
use crate::convert::invalid;
use crate::natives::Natives;
use crate::result::Outcome;
use crate::world::WorldNode;

pub type Arguments = Vec<(String, Value)>;

#[derive(Default)]
enum Side {
    /// It has not started, or could not.
    #[default]
    Idle,
    /// Its own world, which it may also serve.
    Own(Box<World>),
    Client(Box<Replica>),
}

#[derive(Default)]
pub struct Session {
    /// The world node, until it is freed. Each copy or cast of a `Gd` is checked, so signals use this one in place.
    node: RefCell<Option<Gd<Node>>>,
    side: RefCell<Side>,
    content: RefCell<content::State>,
    natives: RefCell<Natives>,
    attributes: RefCell<ids::Ids<modstack::AttributeId>>,
    effects: RefCell<ids::Ids<modstack::EffectId>>,
    actors: actors::Actors,
    notices: notices::Notices,
    server: server::State,
    client: client::State,
    clock: time::Clock,
    /// Most calls succeed and give nothing, and share this result.
    success: std::cell::OnceCell<Gd<Outcome>>,
}

fn by_name<W>(calls: impl Iterator<Item = &'static Call<W>>) -> HashMap<&'static str, &'static Call<W>> {
    calls.map(|call| (call.name, call)).collect()
}

static CALLS: LazyLock<HashMap<&str, &Call>> = LazyLock::new(|| by_name(modstack_named::calls()));
static REPLICA_CALLS: LazyLock<HashMap<&str, &Call<Replica>>> =
    LazyLock::new(|| by_name(modstack_named::replica_calls()));

impl Session {
    pub fn belong_to(&self, node: Gd<Node>) {
        self.node.replace(Some(node));
    }

    pub fn node(&self) -> Option<Gd<WorldNode>> {
        self.node.borrow().clone()?.try_cast().ok()
    }

    fn living_node(&self) -> Result<Gd<WorldNode>, Error> {
        self.node().ok_or_else(|| invalid("the world has been freed"))
    }

    /// Lets go of the world and the game's code, though actors may outlive the node.
    pub fn close(&self) {
        self.node.take();
        self.forget_events();
        if let Ok(mut side) = self.side.try_borrow_mut() {
            *side = Side::Idle;
        }
    }

    fn unstarted_side(&self) -> Result<RefMut<'_, Side>, Error> {
        self.side.try_borrow_mut().map_err(|_| invalid("a native or a hook cannot call the world"))
    }

    /// The side, which is not idle.
    #[inline]
    fn side(&self) -> Result<RefMut<'_, Side>, Error> {
        let side = self.unstarted_side()?;
        if !matches!(*side, Side::Idle) {
            return Ok(side);
        }
        drop(side);
        self.start()?;
        self.unstarted_side()
    }

    fn with_world<T>(&self, work: impl FnOnce(&mut World) -> Result<T, Error>) -> Result<T, Error> {
        match &mut *self.side()? {
            Side::Own(world) => work(world),
            _ => Err(only_on_the_server()),
        }
    }

    pub fn rules(&self) -> Result<Rules, Error> {
        match &*self.side()? {
            Side::Own(world) => Ok(world.rules().clone()),
            Side::Client(replica) => Ok(replica.rules().clone()),
            Side::Idle => Err(invalid("the world has not started")),
        }
    }

    pub fn success(&self) -> Gd<Outcome> {
        self.success.get_or_init(|| Outcome::success(Value::None)).clone()
    }

    /// Makes one of the named calls. Its events wait for [`deliver`](Self::deliver).
    pub fn call(&self, name: &str, arguments: Arguments) -> Result<Value, Error> {
        match name {
            "advance" | "advance_until" => return self.advance_by_call(name, arguments),
            "drain_events" => return Err(invalid("events come as signals")),
            // They replace the state, and its events with it.
            "load" | "replay" => self.keep_events(),
            _ => {}
        }
        let should_stop = &mut || false;
        let call = CALLS.get(name).ok_or_else(|| invalid(format!("there is no call `{name}`")))?;
        let outcome = match &mut *self.side()? {
            Side::Own(world) => call.make(Context { world, should_stop }, arguments),
            Side::Client(world) => match REPLICA_CALLS.get(name) {
                Some(call) => call.make(Context { world: &mut **world, should_stop }, arguments),
                None => Err(only_on_the_server()),
            },
            Side::Idle => Err(invalid("the world has not started")),
        };
        if matches!(name, "load" | "replay") && outcome.is_ok() {
            self.forget_actors();
        }
        outcome
    }

    /// The commonest read, without the making of arguments. A client gets nothing for what it may not see.
    #[inline]
    pub fn value(&self, entity: Entity, attribute: &StringName) -> Result<Option<Num>, Error> {
        let id = |rules| self.attributes.borrow_mut().get(attribute, rules);
        match &*self.side()? {
            Side::Own(world) => Ok(Some(world.value(entity, id(world.rules())?)?)),
            Side::Client(replica) => Ok(replica.value(entity, id(replica.rules())?)),
            Side::Idle => Ok(None),
        }
    }

    /// The commonest change, likewise.
    pub fn apply(&self, effect: &StringName, target: Entity, source: Option<Entity>) -> Result<Value, Error> {
        self.with_world(|world| {
            let application = Application::of(self.effects.borrow_mut().get(effect, world.rules())?);
            let handle = world.apply(source.into_iter().fold(application, Application::source), target)?;
            Ok(handle.map_or(Value::None, |handle| Value::Handle(Handle::EffectHandle(handle))))
        })
    }
}

fn only_on_the_server() -> Error {
    invalid("this world is a client's, and only the server can do that")
}
