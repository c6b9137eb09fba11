//! The actor node.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, Node};
use godot::obj::{Base, Gd, WithBaseField};
use godot::prelude::{GodotClass, PhantomVar, godot_api};
use godot::register::info::PropertyInfo;
use modstack::{Entity, Num};
use modstack_named::{Error, Handle, Value};

use crate::convert::invalid;
use crate::methods::{Answer, apply, finish, gather, read};
use crate::result::report;
use crate::session::{Link, Session};
use crate::signals::with_entity_signals;
use crate::types::*;
use crate::world::WorldNode;
use crate::{editor, files, host};

/// Gives a node its numbers: an entity in a [ModstackWorld].
///
/// Add it as a child of a character, and choose its kind. It spawns when it first enters the tree, and despawns when it
/// is freed. It has the world's calls that concern one entity, and the signals of what happens to that entity.
#[derive(GodotClass)]
#[class(tool, init, base = Node, rename = ModstackActor)]
pub struct ActorNode {
    /// One of the content's `kinds`. Without one, the entity has every attribute. It is read when the actor spawns.
    #[export]
    kind: StringName,
    /// Bases that differ from the kind's, by attribute. They are read when it spawns.
    #[export]
    bases: Dictionary,
    /// The attributes for which it emits [signal value_changed].
    #[export]
    #[var(set = set_watched)]
    watched: PackedStringArray,
    /// Whether its entity is despawned when this node is freed, unless another actor stands for that too.
    #[export]
    #[init(val = true)]
    despawn_when_freed: bool,
    /// Its world. If none is set, it takes the nearest: an ancestor, an ancestor's child, or an autoload.
    #[export]
    world: ModstackWorld,
    /// Its entity, or 0. Set it before the actor enters the tree to stand for one that exists, and set it again after a load.
    /// On a client it never spawns, so the game sets this to the server's.
    #[var(get = get_entity, set = set_entity)]
    entity: PhantomVar<int>,
    pub link: Rc<Link>,
    base: Base<Node>,
}

#[godot_api]
impl INode for ActorNode {
    // A script that extends this node would override `enter_tree`, but cannot override this.
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE && self.link.session().is_none() && !host::is_editor() {
            self.enter_world().unwrap_or_else(|error| report("spawn", &error));
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if host::is_editor() {
            editor::offer_names(property, &self.kind.to_string(), || self.roots());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        editor::actor_warnings(self.roots(), &self.kind.to_string(), &self.bases, &self.watched)
    }
}

impl Drop for ActorNode {
    fn drop(&mut self) {
        self.link.leave(self.despawn_when_freed);
    }
}

impl ActorNode {
    fn find_world(&self) -> ModstackWorld {
        let chosen = self.world.clone().filter(Gd::is_instance_valid);
        chosen.or_else(|| WorldNode::nearest(&self.to_gd().upcast()))
    }

    fn roots(&self) -> Vec<std::string::String> {
        self.find_world().map_or_else(|| vec![files::project_content()], |world| world.bind().roots())
    }

    fn enter_world(&mut self) -> Result<(), Error> {
        self.world = self.find_world();
        let Some(session) = self.world.as_ref().map(|world| world.bind().session.clone()) else {
            let name = self.base().get_name();
            return Err(invalid(format!("the actor `{name}` finds no ModstackWorld; add one to its scene")));
        };
        let spawn = gather(&session, &[("kind", &self.kind), ("bases", &self.bases)])?;
        let (link, node) = (self.link.clone(), self.base().instance_id());
        // Spawning may run the game's natives.
        let _unbound = self.base_mut();
        link.join(session, node, spawn);
        Ok(())
    }

    /// Runs `work` on its entity with the node unbound, emits the events, and gives the outcome as a method's.
    pub fn run<T: Answer>(
        this: &Gd<ActorNode>,
        call: &str,
        work: impl FnOnce(&Session, Value) -> Result<Value, Error>,
    ) -> T {
        let link = this.bind().link.clone();
        match link.place() {
            Ok((session, entity)) => {
                finish(Some(&session), call, work(&session, Value::Handle(Handle::Entity(entity))))
            }
            Err(error) => finish(None, call, Err(error)),
        }
    }

    #[inline]
    fn number(&self, call: &str, attribute: &StringName) -> Option<Option<Num>> {
        read(call, self.link.place().and_then(|(session, entity)| session.value(entity, attribute)))
    }
}

with_entity_signals! {
    impl ActorNode {
        #[func]
        fn get_entity(&self) -> int {
            self.link.entity().map_or(0, |entity| entity.to_bits().cast_signed())
        }

        #[func]
        fn set_entity(&mut self, entity: int) {
            let (link, _unbound) = (self.link.clone(), self.base_mut());
            link.set_entity((entity != 0).then(|| Entity::from_bits(entity.cast_unsigned())));
        }

        #[func]
        fn set_watched(&mut self, watched: PackedStringArray) {
            let attributes = watched.as_slice().iter().map(String::to_string).collect();
            self.watched = watched;
            let (link, _unbound) = (self.link.clone(), self.base_mut());
            link.watch(attributes);
        }

        /// Despawns its entity, if it has one, and spawns anew with its present [member kind], [member bases] and
        /// [member world]. It is for a node from a pool.
        #[func(gd_self)]
        fn respawn(this: Gd<Self>) -> ModstackResult {
            let (mut this, link) = (this.clone(), this.bind().link.clone());
            let outcome = match link.session() {
                Some(session) if session.is_client() => Err(invalid("a client's actors never spawn")),
                _ => {
                    link.leave(true);
                    let entered = this.bind_mut().enter_world();
                    entered.and_then(|()| link.place()).map(|_| Value::None)
                }
            };
            finish(link.session().as_deref(), "respawn", outcome)
        }

        /// An attribute, with all its modifiers. On a client it is `NAN` if that may not see it.
        #[func]
        fn value(&self, attribute: StringName) -> float {
            self.number("value", &attribute).map_or(0.0, |value| value.map_or(f64::NAN, Num::to_f64))
        }

        /// The same in millionths, which is exact. On a client it is 0 if that may not see it.
        #[func]
        fn value_exact(&self, attribute: StringName) -> int {
            self.number("value_exact", &attribute).flatten().map_or(0, Num::raw)
        }

        /// Applies an effect to this actor. The result's value is the instance that it started or joined; an instant
        /// effect has none. The options are `level`, `stacks`, `args`, `tags`, `origin` and `context`.
        #[func(gd_self)]
        fn apply(
            this: Gd<Self>,
            effect: StringName,
            #[opt(default = Optional::default())] source: Optional,
            #[opt(default = Dictionary::default())] options: Dictionary,
        ) -> ModstackResult {
            Self::run(&this, "apply", |session, target| apply(session, &effect, target, &source, &options))
        }
    }
}
