//! Which node stands for which entity.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use modstack::Entity;
use modstack_named::{Error, Handle, Value};
use rustc_hash::FxHashMap;

use super::{Arguments, Session, Side};
use crate::convert::invalid;
use crate::result::report;

/// An actor's place in a session. The node and the session both reach it without binding the node.
#[derive(Default)]
pub struct Link {
    session: RefCell<Option<Rc<Session>>>,
    node: Cell<Option<InstanceId>>,
    entity: Cell<Option<Entity>>,
    /// The arguments of its spawn and the attributes to watch, until the world has started.
    pending: RefCell<Option<(Arguments, Vec<String>)>>,
}

type Actor = (Weak<Link>, Gd<Node>);

#[derive(Default)]
pub struct Actors {
    by_entity: RefCell<FxHashMap<u64, Actor>>,
    waiting: RefCell<Vec<Weak<Link>>>,
    /// The entities of actors that were freed while the world was busy.
    orphans: RefCell<Vec<Entity>>,
}

impl Link {
    pub fn entity(&self) -> Option<Entity> {
        self.entity.get()
    }

    pub fn session(&self) -> Option<Rc<Session>> {
        self.session.borrow().clone()
    }

    /// Its session and its entity, or else why it has none.
    #[inline]
    pub fn place(&self) -> Result<(Rc<Session>, Entity), Error> {
        let session =
            self.session().ok_or_else(|| invalid("this actor is in no world; add it to the tree first"))?;
        if self.entity().is_none() {
            drop(session.side()?);
        }
        Ok((session, self.entity().ok_or_else(|| invalid("this actor has no entity"))?))
    }

    /// Joins a world, and spawns there unless it has been given an entity.
    pub fn join(
        self: &Rc<Link>,
        session: Rc<Session>,
        node: InstanceId,
        spawn: Arguments,
        watched: Vec<String>,
    ) {
        self.node.set(Some(node));
        self.session.replace(Some(session.clone()));
        self.pending.replace(Some((spawn, watched)));
        self.set_entity(self.entity());
        session.actors.waiting.borrow_mut().push(Rc::downgrade(self));
        session.start_if_awaited();
    }

    pub fn set_entity(self: &Rc<Link>, entity: Option<Entity>) {
        self.detach();
        self.entity.set(entity);
        let node = self.node.get().and_then(|node| Gd::try_from_instance_id(node).ok());
        if let (Some(session), Some(entity), Some(node)) = (self.session(), entity, node) {
            session.actors.by_entity.borrow_mut().insert(entity.to_bits(), (Rc::downgrade(self), node));
            session.share(entity);
        }
    }

    /// Gives its entity, unless another actor has taken that over.
    fn detach(&self) -> Option<Entity> {
        let (entity, session) = (self.entity.take()?, self.session()?);
        let mut actors = session.actors.by_entity.borrow_mut();
        let is_own = actors.get(&entity.to_bits()).is_some_and(|(link, _)| std::ptr::eq(link.as_ptr(), self));
        is_own.then(|| actors.remove(&entity.to_bits())).map(|_| entity)
    }

    pub fn leave(&self, despawns: bool) {
        if let (Some(entity), Some(session), true) = (self.detach(), self.session(), despawns) {
            session.actors.orphans.borrow_mut().push(entity);
            session.despawn_orphans();
        }
    }
}

impl Session {
    pub fn actor_of(&self, entity: Entity) -> Option<Gd<Node>> {
        self.actors.by_entity.borrow().get(&entity.to_bits()).map(|(_, node)| node.clone())
    }

    pub(super) fn actor_hears(&self, entity: Entity, signal: &StringName) -> bool {
        self.actors
            .by_entity
            .borrow()
            .get(&entity.to_bits())
            .is_some_and(|(_, node)| node.has_connections(signal))
    }

    pub(super) fn actor_entities(&self) -> Vec<Entity> {
        self.actors.by_entity.borrow().keys().map(|&bits| Entity::from_bits(bits)).collect()
    }

    pub(super) fn start_if_awaited(&self) {
        let is_awaited = !self.actors.waiting.borrow().is_empty();
        if is_awaited && self.has_started() {
            self.spawn_waiting();
        }
    }

    pub(super) fn spawn_waiting(&self) {
        for link in self.actors.waiting.take().iter().filter_map(Weak::upgrade) {
            let Some((spawn, watched)) = link.pending.take().filter(|_| !self.is_client()) else { continue };
            if link.entity().is_none() {
                match self.call("spawn", spawn) {
                    Ok(Value::Handle(Handle::Entity(entity))) => link.set_entity(Some(entity)),
                    Ok(_) => {}
                    Err(error) => report("spawn", &error),
                }
            }
            for (entity, attribute) in link.entity().into_iter().cycle().zip(watched) {
                let arguments = [
                    ("entity", Value::Handle(Handle::Entity(entity))),
                    ("attribute", Value::Text(attribute)),
                ];
                if let Err(error) =
                    self.call("watch", arguments.map(|(key, value)| (key.to_owned(), value)).into())
                {
                    report("watch", &error);
                }
            }
        }
    }

    pub(super) fn despawn_orphans(&self) {
        let Ok(mut side) = self.unstarted_side() else { return };
        for entity in self.actors.orphans.take() {
            if let Side::Own(world) = &mut *side
                && world.contains(entity)
                && let Err(error) = world.despawn(entity)
            {
                report("despawn", &error.into());
            }
        }
    }

    /// After a load, an actor that is about to be freed must not take a loaded entity with it.
    pub(super) fn forget_lost_actors(&self) {
        self.forget_actors(|entity, node| {
            let is_doomed = std::iter::successors(Some(node.clone()), |node| node.get_parent())
                .any(|node| node.is_queued_for_deletion());
            is_doomed || self.with_world(|world| Ok(world.contains(entity))) != Ok(true)
        });
    }

    pub(super) fn forget_actors(&self, is_lost: impl Fn(Entity, &Gd<Node>) -> bool) {
        let actors = self.actors.by_entity.borrow().clone();
        for (bits, (link, node)) in actors {
            if let Some(link) = link.upgrade().filter(|_| is_lost(Entity::from_bits(bits), &node)) {
                link.detach();
            }
        }
    }
}
