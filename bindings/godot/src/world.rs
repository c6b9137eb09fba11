//! The world node: its settings, and the calls that are not in the table of `methods`.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, Node, Os};
use godot::obj::{Base, Gd, Singleton, WithBaseField};
use godot::prelude::{GodotClass, godot_api};
use modstack::{Entity, Misfits, Rules, World, WorldBuilder};
use modstack_named::{Error, Value, argument};

use crate::convert::{Numbers, to_variant};
use crate::methods::{Given, apply, finish, read};
use crate::natives::Sort;
use crate::session::Session;
use crate::signals::with_entity_signals;
use crate::types::*;
use crate::wire::Wire;
use crate::{editor, files, host};

thread_local! {
    /// Those outside the tree too: an actor enters it before a world that is further down in its scene.
    static SESSIONS: RefCell<Vec<Weak<Session>>> = const { RefCell::new(Vec::new()) };
}

/// All the numbers of a game: its entities, their effects and their gear, under the rules in its content.
///
/// It loads its content when it is first used, and advances with the physics tick. Add a [ModstackActor] to each node
/// that has numbers, or call [method spawn] for entities that need no node.
///
/// Entities, items and effects in play are `int` handles. Wherever an entity is a `Variant`, its actor will do. Each
/// signal carries a dictionary with the `event`'s name, its `time`, the `entity` and the keys that it lists, and is
/// emitted before the call that caused it returns. Call the world only from the main thread.
#[derive(GodotClass)]
#[class(tool, base = Node, rename = ModstackWorld)]
pub struct WorldNode {
    /// A folder of content, one file or a pack. If it is empty, the project setting `modstack/content/path` is used.
    #[export(dir)]
    content_path: String,
    /// DLC and mods, in order: folders or packs under `res://` or `user://`. After a change, call [method reload].
    #[export]
    layer_paths: PackedStringArray,
    /// The seed with which it starts. The same seed and calls give the same rolls on every machine.
    #[export]
    start_seed: int,
    /// Whether time follows the physics tick, pause and `Engine.time_scale`. A turn-based game turns it off, and calls
    /// [method advance] or [method raise_event].
    #[export]
    follow_physics: bool,
    /// How many of the content's units of time pass in a second.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    units_per_second: float,
    /// Whether a game that is run from the editor takes changes to its content files as they are saved.
    #[export]
    hot_reload: bool,
    /// Whether it also emits [signal effect_executed] and [signal base_written]. It is read when the world starts.
    #[export]
    trace: bool,
    /// Whether a server shows every actor's entity to every client. If not, use [method set_relevant].
    #[export]
    pub share_actors: bool,
    /// The most targets that a client may name in one use of an ability. It is read by [method host].
    #[export(range = (1.0, 32.0))]
    pub target_limit: int,
    /// Judges what players ask for, as `func(peer: int, order: Dictionary) -> Variant`. It gives `true` to allow the
    /// order, and `false` or a number to veto it. It may call the world, and set `order.targets`.
    #[var]
    pub order_handler: Callable,
    pub session: Rc<Session>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WorldNode {
    fn init(base: Base<Node>) -> WorldNode {
        let session = Rc::<Session>::default();
        session.belong_to(base.to_init_gd());
        SESSIONS.with_borrow_mut(|sessions| {
            sessions.retain(|known| known.strong_count() > 0);
            sessions.push(Rc::downgrade(&session));
        });
        WorldNode {
            content_path: String::new(),
            layer_paths: PackedStringArray::new(),
            start_seed: 0,
            follow_physics: true,
            units_per_second: 1.0,
            hot_reload: true,
            trace: false,
            share_actors: true,
            target_limit: 1,
            order_handler: Callable::invalid(),
            session,
            base,
        }
    }

    // A script that extends this node would override `enter_tree`, but cannot override this.
    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE) && !host::is_editor() {
            let (mut tree, tick) = (self.base().get_tree(), self.base().callable("_tick"));
            if what == NodeNotification::ENTER_TREE {
                tree.connect("physics_frame", &tick);
                Wire::configure(&mut self.to_gd().upcast());
            } else {
                tree.disconnect("physics_frame", &tick);
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        editor::content_warnings(self.roots())
    }
}

impl Drop for WorldNode {
    fn drop(&mut self) {
        self.session.close();
    }
}

impl WorldNode {
    /// The world that is `node`'s nearest ancestor, or is a child of one. An autoload is a child of the root.
    pub fn nearest(node: &Gd<Node>) -> ModstackWorld {
        let worlds: Vec<_> =
            SESSIONS.with_borrow(|sessions| sessions.iter().filter_map(|it| it.upgrade()?.node()).collect());
        let ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
        ancestors.into_iter().find_map(|ancestor| {
            let itself = worlds.iter().find(|world| world.instance_id() == ancestor.instance_id());
            itself
                .or_else(|| worlds.iter().find(|world| world.get_parent().as_ref() == Some(&ancestor)))
                .cloned()
        })
    }

    pub fn roots(&self) -> Vec<std::string::String> {
        let own = (!self.content_path.is_empty()).then(|| self.content_path.to_string());
        let layers =
            self.layer_paths.as_slice().iter().filter(|path| !path.is_empty()).map(String::to_string);
        std::iter::once(own.unwrap_or_else(files::project_content)).chain(layers).collect()
    }

    pub fn builder(&self, rules: &Rules) -> WorldBuilder {
        World::builder(rules).seed(self.start_seed.cast_unsigned()).trace(self.trace)
    }

    pub fn reloads(&self) -> bool {
        self.hot_reload && Os::singleton().has_feature("editor")
    }

    /// The units of time in a second, unless time is the game's own.
    pub fn speed(&self) -> Option<f64> {
        self.follow_physics.then_some(self.units_per_second)
    }

    /// Runs `work` with the node unbound, emits its events, and gives its outcome as a method's.
    pub fn run<T: crate::methods::Answer>(
        this: &Gd<WorldNode>,
        call: &str,
        work: impl FnOnce(&Session) -> Result<Value, Error>,
    ) -> T {
        let session = this.bind().session.clone();
        finish(Some(&session), call, work(&session))
    }
}

fn entity_of(session: &Session, name: &str, given: &Variant) -> Result<Entity, Error> {
    argument(name, given.to_value(session)?, &session.rules()?)
}

with_entity_signals! {
    impl WorldNode {
        /// The entity that always exists, has every attribute, and passes its modifiers to all others.
        #[constant]
        const GLOBAL: int = 4294967296;

        /// Every event, after its own signal.
        #[signal]
        fn event_raised(event: Dictionary);
        /// Content divided by zero or ran away: `message`. It is also pushed as an error.
        #[signal]
        fn fault(event: Dictionary);
        /// More events were raised at once than can wait: `count` of them were lost.
        #[signal]
        fn dropped(event: Dictionary);
        /// New rules are in force.
        #[signal]
        fn rules_reloaded(event: Dictionary);
        /// The content has errors, which are its `diagnostics`. Any earlier rules stay in force.
        #[signal]
        fn content_failed(event: Dictionary);
        /// On a client: the server carried out a `request`.
        #[signal]
        fn confirmed(event: Dictionary);
        /// On a client: the server refused a `request`, for a `reason`. If that is `vetoed`, `veto` is the number.
        #[signal]
        fn refused(event: Dictionary);
        /// On a client: the server has reloaded its content, and waits for this client's files to match.
        #[signal]
        fn rules_needed(event: Dictionary);
        /// On a client: the server has other content or another version. The `message` says how they differ.
        #[signal]
        fn join_failed(event: Dictionary);

        /// An attribute of an entity, with all its modifiers. On a client it is `NAN` if that may not see it.
        // A `Variant` here would make each read three times as slow.
        #[func]
        fn value(&self, entity: int, attribute: StringName) -> float {
            let value = self.session.value(Entity::from_bits(entity.cast_unsigned()), &attribute);
            read("value", value).map_or(0.0, |value| value.map_or(f64::NAN, modstack::Num::to_f64))
        }

        /// The same in millionths, which is exact. On a client it is 0 if that may not see it.
        #[func]
        fn value_exact(&self, entity: int, attribute: StringName) -> int {
            let value = self.session.value(Entity::from_bits(entity.cast_unsigned()), &attribute);
            read("value_exact", value).flatten().map_or(0, modstack::Num::raw)
        }

        /// Applies an effect. The result's value is the instance that it started or joined; an instant effect has none.
        /// The options are `level`, `stacks`, `args`, `tags`, `origin` and `context`.
        #[func(gd_self)]
        fn apply(
            this: Gd<Self>,
            effect: StringName,
            target: Variant,
            #[opt(default = Optional::default())] source: Optional,
            #[opt(default = Dictionary::default())] options: Dictionary,
        ) -> ModstackResult {
            Self::run(&this, "apply", |session| apply(session, &effect, target.to_value(session)?, &source, &options))
        }

        /// Makes any call by its name, with its arguments by theirs, and gives each number in millionths. A number that
        /// goes in may be a string of decimal digits. After an error it gives null.
        #[func(gd_self)]
        fn call_exact(this: Gd<Self>, call: StringName, arguments: Dictionary) -> Variant {
            let (session, call) = (this.bind().session.clone(), call.to_string());
            let arguments = crate::methods::gather(&session, &[("options", &arguments)]);
            let outcome = read(&call, arguments.and_then(|arguments| session.call(&call, arguments)));
            session.deliver();
            to_variant(outcome.unwrap_or(Value::None), Numbers::Millionths)
        }

        /// The first actor of an entity, or null. It takes null too, such as the `source` of an event that has none.
        #[func]
        fn actor_of(&self, entity: Variant) -> ModstackActor {
            let Ok(Value::Bits(bits)) = entity.to_value(&self.session) else { return None };
            self.session.actors_of(Entity::from_bits(bits.cast_unsigned())).into_iter().next()?.try_cast().ok()
        }

        /// Every name in a table of the content, such as `effects`, `items` or `abilities`.
        #[func(gd_self)]
        fn names(this: Gd<Self>, table: StringName) -> Array {
            Self::run(&this, "names", |session| modstack_named::names(&session.rules()?, &table.to_string()))
        }

        /// A hash of what the content says. Peers need the same one.
        #[func(gd_self)]
        fn fingerprint(this: Gd<Self>) -> int {
            Self::run(&this, "fingerprint", |session| Ok(Value::Int(session.rules()?.fingerprint().into())))
        }

        /// The errors and warnings of the latest load, each with `severity`, `file`, `line`, `column`, `message` and `text`.
        #[func(gd_self)]
        fn diagnostics(this: Gd<Self>) -> Array {
            Self::run(&this, "diagnostics", |session| Ok(session.loaded_diagnostics()))
        }

        /// Reads the content again, and keeps the state. State that no longer fits refuses the reload. With the option
        /// `drop_misfits` it is left out, and is the result's value.
        #[func(gd_self)]
        fn reload(this: Gd<Self>, #[opt(default = Dictionary::default())] options: Dictionary) -> ModstackResult {
            Self::run(&this, "reload", |session| match &crate::methods::gather(session, &[("options", &options)])?[..] {
                [] => session.reload(Misfits::Refuse),
                [(key, Value::Bool(drops))] if key == "drop_misfits" => {
                    session.reload(if *drops { Misfits::Drop } else { Misfits::Refuse })
                }
                _ => Err(Error::Type("its one option is `drop_misfits`, which is true or false".to_owned())),
            })
        }

        /// Gives a native calculation its code, as `func(native: ModstackNative) -> float`.
        #[func(gd_self)]
        fn set_calculation(this: Gd<Self>, native: StringName, code: Callable) -> ModstackResult {
            Self::run(&this, "set_calculation", |it| it.set_code(Sort::Calculation, native.to_string(), code))
        }

        /// Gives a native execution its code, as `func(native: ModstackNative) -> void`.
        #[func(gd_self)]
        fn set_execution(this: Gd<Self>, native: StringName, code: Callable) -> ModstackResult {
            Self::run(&this, "set_execution", |it| it.set_code(Sort::Execution, native.to_string(), code))
        }

        /// Has `func(write: Dictionary) -> Variant` see each write that an effect executes on an attribute. It gives
        /// `true` to allow it, `false` to veto it, or another magnitude.
        #[func(gd_self)]
        fn set_before_write(this: Gd<Self>, attribute: StringName, code: Callable) -> ModstackResult {
            Self::run(&this, "set_before_write", |it| it.set_code(Sort::BeforeWrite, attribute.to_string(), code))
        }

        /// Has `func(write: Dictionary, native: ModstackNative) -> void` follow each such write.
        #[func(gd_self)]
        fn set_after_write(this: Gd<Self>, attribute: StringName, code: Callable) -> ModstackResult {
            Self::run(&this, "set_after_write", |it| it.set_code(Sort::AfterWrite, attribute.to_string(), code))
        }

        /// In a debug build, serves the designers' studio for this game on 127.0.0.1. The result's value is its address.
        #[func(gd_self)]
        fn attach_studio(
            this: Gd<Self>,
            #[opt(default = 4870)] port: int,
            #[opt(default = false)] allow_commands: bool,
        ) -> ModstackResult {
            Self::run(&this, "attach_studio", |session| session.attach_studio(port, allow_commands))
        }

        /// Serves this world to the peers of this node's `multiplayer`, whose server it must be.
        #[func(gd_self)]
        fn host(this: Gd<Self>) -> ModstackResult {
            Self::run(&this, "host", Session::host)
        }

        /// Makes this a client of the world at the same path on the server. Its own state goes, and its actors lose
        /// their entities. Set the client's peer first, and call it again for each new connection.
        #[func(gd_self)]
        fn join(this: Gd<Self>) -> ModstackResult {
            Self::run(&this, "join", Session::join)
        }

        /// Ends [method host], and keeps the state; or ends [method join], and starts an empty world.
        #[func(gd_self)]
        fn leave(this: Gd<Self>) -> ModstackResult {
            Self::run(&this, "leave", Session::leave)
        }

        /// Whether it has joined a server.
        #[func]
        fn is_client(&self) -> bool {
            self.session.is_client()
        }

        /// On a server: says whether a peer sees an entity's public values, and may target it.
        #[func(gd_self)]
        fn set_relevant(this: Gd<Self>, peer: int, entity: Variant, #[opt(default = true)] enabled: bool) -> ModstackResult {
            Self::run(&this, "set_relevant", |it| it.grant(peer, entity_of(it, "entity", &entity)?, false, enabled))
        }

        /// On a server: says whether a peer owns an entity, and so sees its private values and gives it orders.
        #[func(gd_self)]
        fn set_controlled(this: Gd<Self>, peer: int, entity: Variant, #[opt(default = true)] enabled: bool) -> ModstackResult {
            Self::run(&this, "set_controlled", |it| it.grant(peer, entity_of(it, "entity", &entity)?, true, enabled))
        }

        #[func(gd_self)]
        fn _tick(this: Gd<Self>) {
            let session = this.bind().session.clone();
            session.tick();
        }

        #[func]
        fn _receive(&self, message: Variant) {
            self.session.receive(&message);
        }

        #[func]
        fn _tell(&self, message: Variant) {
            self.session.receive(&message);
        }
    }
}

const _: () = assert!(WorldNode::GLOBAL.cast_unsigned() == Entity::GLOBAL.to_bits());
