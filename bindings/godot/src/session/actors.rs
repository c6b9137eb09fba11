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
    /// The arguments of its spawn, until the world has started.
    spawn: RefCell<Option<Arguments>>,
    watched: RefCell<Vec<String>>,
}

type Actor = (Weak<Link>, Gd<Node>);

#[derive(Default)]
pub struct Actors {
    /// No list is empty. A portrait may stand for the same entity as its character.
    by_entity: RefCell<FxHashMap<u64, Vec<Actor>>>,
    /// Those that have yet to spawn, or to watch.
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

    pub fn is_in_another_world_than(&self, session: &Session) -> bool {
        self.session.borrow().as_deref().is_some_and(|own| !std::ptr::eq(own, session))
    }

    /// Its session and its entity, or else why it has none.
    #[inline]
    pub fn place(&self) -> Result<(Rc<Session>, Entity), Error> {
        let session =
            self.session().ok_or_else(|| invalid("this actor is in no world; add it to the tree first"))?;
        if self.entity().is_none() {
            drop(session.side()?);
        }
        let lost = || invalid("this actor has no entity; after a load and on a client, set its `entity`");
        Ok((session, self.entity().ok_or_else(lost)?))
    }

    /// Joins a world, and spawns there unless it has been given an entity.
    pub fn join(self: &Rc<Link>, session: Rc<Session>, node: InstanceId, spawn: Arguments) {
        self.node.set(Some(node));
        self.session.replace(Some(session));
        self.spawn.replace(self.entity().is_none().then_some(spawn));
        self.set_entity(self.entity());
    }

    pub fn watch(self: &Rc<Link>, attributes: Vec<String>) {
        self.watched.replace(attributes);
        self.wait_for_the_world();
    }

    pub fn set_entity(self: &Rc<Link>, entity: Option<Entity>) {
        self.attach(entity);
        self.wait_for_the_world();
    }

    fn wait_for_the_world(self: &Rc<Link>) {
        if let Some(session) = self.session() {
            session.actors.waiting.borrow_mut().push(Rc::downgrade(self));
            session.start_if_awaited();
        }
    }

    fn attach(self: &Rc<Link>, entity: Option<Entity>) {
        self.detach();
        self.entity.set(entity);
        let node = self.node.get().and_then(|node| Gd::<Node>::try_from_instance_id(node).ok());
        if let (Some(session), Some(entity), Some(node)) = (self.session(), entity, node) {
            session.greet(entity, node.instance_id());
            let actor = (Rc::downgrade(self), node);
            session.actors.by_entity.borrow_mut().entry(entity.to_bits()).or_default().push(actor);
            session.share(entity);
        }
    }

    /// Gives its entity, if no other actor stands for that.
    fn detach(&self) -> Option<Entity> {
        let (entity, session) = (self.entity.take()?, self.session()?);
        let mut by_entity = session.actors.by_entity.borrow_mut();
        let actors = by_entity.get_mut(&entity.to_bits())?;
        actors.retain(|(link, _)| !std::ptr::eq(link.as_ptr(), self));
        actors.is_empty().then(|| by_entity.remove(&entity.to_bits())).map(|_| entity)
    }

    pub fn leave(&self, despawns: bool) {
        if let (Some(entity), Some(session), true) = (self.detach(), self.session.take(), despawns) {
            session.actors.orphans.borrow_mut().push(entity);
            session.despawn_orphans();
        }
    }
}

impl Session {
    /// The first comes first.
    pub fn actors_of(&self, entity: Entity) -> Vec<Gd<Node>> {
        let by_entity = self.actors.by_entity.borrow();
        by_entity.get(&entity.to_bits()).into_iter().flatten().map(|(_, node)| node.clone()).collect()
    }

    pub(super) fn actor_hears(&self, entity: Entity, signal: &StringName) -> bool {
        let by_entity = self.actors.by_entity.borrow();
        by_entity.get(&entity.to_bits()).into_iter().flatten().any(|(_, node)| node.has_connections(signal))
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
            let spawn = link.spawn.take().filter(|_| link.entity().is_none() && !self.is_client());
            match spawn.map(|spawn| self.call("spawn", spawn)) {
                Some(Ok(Value::Handle(Handle::Entity(entity)))) => link.attach(Some(entity)),
                Some(Err(error)) => report("spawn", &error),
                _ => {}
            }
            let Some(entity) = link.entity() else { continue };
            let watched = link.watched.borrow().clone();
            for attribute in watched {
                let arguments = vec![
                    ("entity".to_owned(), Value::Handle(Handle::Entity(entity))),
                    ("attribute".to_owned(), Value::Text(attribute)),
                ];
                if let Err(error) = self.call("watch", arguments) {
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

    /// In a state that has been replaced, their handles could name other entities.
    pub(super) fn forget_actors(&self) {
        self.actors.orphans.take();
        for (link, _) in self.actors.by_entity.take().into_values().flatten() {
            link.upgrade().inspect(|link| link.entity.set(None));
        }
    }
}
