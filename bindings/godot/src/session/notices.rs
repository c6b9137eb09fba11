//! Events as signals. An event becomes a dictionary only if something listens to it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

use godot::prelude::*;
use modstack::{Entity, Event, Num, Rules};
use modstack_named::net::{logged_hit_as_value, replica_event_as_value};
use modstack_named::{Error, Handle, Value, event_as_value};

use super::{Session, Side};
use crate::convert::{Numbers, to_variant};
use crate::host;
use crate::result::report;

/// How often handlers may answer one another's events within one call.
const ROUNDS: usize = 1_000;
/// How many signals they may cause in those rounds, since each may double them.
const ANSWERS: usize = 1_000_000;

enum Notice {
    Raw(Num, Event),
    Worded(Value),
    /// For one actor alone.
    Entered(InstanceId, Value),
}

/// A sort of event, and whether the world node had listeners for it as of a `turn`.
struct Sort {
    discriminant: Discriminant<Event>,
    signal: StringName,
    listened: (u64, bool),
}

#[derive(Default)]
pub struct Notices {
    queue: RefCell<VecDeque<Notice>>,
    sorts: RefCell<Vec<Sort>>,
    /// It moves whenever a script may have run, and so connected to a signal.
    turn: Cell<u64>,
    any_event: std::cell::OnceCell<StringName>,
    is_held: Cell<bool>,
}

impl Session {
    /// Queues a signal of the add-on's own.
    pub(super) fn announce<const N: usize>(&self, event: &str, fields: [(&str, Value); N]) {
        let fields = [("event", Value::Name(event.to_owned()))].into_iter().chain(fields);
        self.notices.queue.borrow_mut().push_back(Notice::Worded(Value::record(fields)));
    }

    /// Tells an actor that has come after its entity that this is in view, unless that is about to be said.
    pub(super) fn greet(&self, entity: Entity, actor: InstanceId) {
        let now = match self.unstarted_side().as_deref() {
            Ok(Side::Client(replica)) if replica.contains(entity) => replica.now(),
            _ => return,
        };
        self.collect_events();
        let fields = [
            ("time", Value::Number(now)),
            ("event", Value::Name("entered".to_owned())),
            ("entity", Value::Handle(Handle::Entity(entity))),
        ];
        let is_said = |notice: &Notice| matches!(notice, Notice::Worded(it) if fields[1..].iter().all(|(key, value)| field(it, key) == Some(value)));
        let mut queue = self.notices.queue.borrow_mut();
        if !queue.iter().any(is_said) {
            queue.push_back(Notice::Entered(actor, Value::record(fields)));
        }
    }

    fn collect_events(&self) {
        let Ok(mut side) = self.unstarted_side() else { return };
        let mut queue = self.notices.queue.borrow_mut();
        match &mut *side {
            Side::Own(world) => {
                queue.extend(world.drain_timed_events().map(|(time, it)| Notice::Raw(time, it)))
            }
            Side::Client(replica) => {
                let (now, rules) = (replica.now(), replica.rules().clone());
                let hits =
                    Vec::from_iter(replica.drain_hits().map(|hit| logged_hit_as_value(now, &hit, &rules)));
                let events = replica.drain_events().map(|event| replica_event_as_value(now, &event, &rules));
                // One that names what a reload has just taken away has no dictionary.
                queue.extend(events.chain(hits).flatten().map(Notice::Worded));
            }
            Side::Idle => {}
        }
    }

    /// Puts the waiting events in words, before the rules or the state that they speak of are replaced.
    pub(super) fn keep_events(&self) {
        self.collect_events();
        let Some(rules) = self.running_rules() else { return };
        for notice in self.notices.queue.borrow_mut().iter_mut() {
            if let Notice::Raw(time, event) = notice
                && let Ok(worded) = event_as_value(*time, event, &rules)
            {
                *notice = Notice::Worded(worded);
            }
        }
    }

    pub(super) fn forget_events(&self) {
        self.notices.queue.take();
    }

    fn running_rules(&self) -> Option<Rules> {
        let is_running = self.unstarted_side().is_ok_and(|side| !matches!(*side, Side::Idle));
        is_running.then(|| self.rules().ok())?
    }

    /// Runs `work` with signals held back.
    pub(super) fn quietly<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_held = self.notices.is_held.replace(true);
        let outcome = work();
        self.notices.is_held.set(was_held);
        outcome
    }

    /// Emits what has happened, in order. Within a handler it does nothing, and the outer call goes on to those events.
    pub fn deliver(&self) {
        if self.notices.is_held.get() || self.side.try_borrow_mut().is_err() {
            return;
        }
        self.quietly(|| {
            let mut answers = 0;
            for round in 0..ROUNDS {
                self.collect_events();
                let count = self.notices.queue.borrow().len();
                answers += if round == 0 { 0 } else { count };
                if count == 0 {
                    return;
                } else if answers > ANSWERS {
                    break;
                }
                self.emit_next(count);
            }
            self.collect_events();
            self.forget_events();
            host::report("modstack: the handlers of signals keep causing events, so the rest are dropped");
        });
    }

    fn emit_next(&self, count: usize) {
        let any_event = self.notices.any_event.get_or_init(|| "event_raised".into());
        let mut hears_all = None;
        for _ in 0..count {
            let Some(notice) = self.notices.queue.borrow_mut().pop_front() else { return };
            let hears_everything = *hears_all.get_or_insert_with(|| {
                self.notices.turn.update(|turn| turn + 1);
                self.world_hears(any_event)
            });
            let worded = match notice {
                Notice::Worded(worded) => Ok(worded),
                Notice::Entered(actor, worded) => {
                    if let Ok(mut actor) = Gd::<Node>::try_from_instance_id(actor) {
                        actor.emit_signal("entered", &[to_variant(worded, Numbers::Floats)]);
                    }
                    hears_all = None;
                    continue;
                }
                Notice::Raw(_, event) if !hears_everything && self.is_unheard(&event) => continue,
                Notice::Raw(time, event) => self.word(time, &event),
            };
            match worded {
                Ok(worded) => self.emit(worded, any_event),
                Err(error) => report("a signal", &error),
            }
            hears_all = None;
        }
    }

    fn world_hears(&self, signal: &StringName) -> bool {
        self.node.borrow().as_ref().is_some_and(|node| node.has_connections(signal))
    }

    fn is_unheard(&self, event: &Event) -> bool {
        let (mut sorts, turn) = (self.notices.sorts.borrow_mut(), self.notices.turn.get());
        let Some(sort) = sorts.iter_mut().find(|sort| sort.discriminant == discriminant(event)) else {
            return false;
        };
        if sort.listened.0 != turn {
            sort.listened = (turn, self.world_hears(&sort.signal));
        }
        !sort.listened.1 && !event.entity().is_some_and(|entity| self.actor_hears(entity, &sort.signal))
    }

    fn word(&self, time: Num, event: &Event) -> Result<Value, Error> {
        let worded = event_as_value(time, event, &self.rules()?)?;
        let mut sorts = self.notices.sorts.borrow_mut();
        // A fault is pushed as an error whoever listens, so it is never passed over.
        if let Some(Value::Name(name)) = field(&worded, "event").filter(|_| !matches!(event, Event::Fault(_)))
            && sorts.iter().all(|sort| sort.discriminant != discriminant(event))
        {
            sorts.push(Sort { discriminant: discriminant(event), signal: name.into(), listened: (0, false) });
        }
        Ok(worded)
    }

    fn emit(&self, worded: Value, any_event: &StringName) {
        let Some(Value::Name(name)) = field(&worded, "event") else { return };
        if let ("fault", Some(Value::Text(message))) = (name.as_str(), field(&worded, "message")) {
            host::report(&format!("modstack: {message}"));
        }
        let signal = StringName::from(name);
        let entity: Option<Entity> = match field(&worded, "entity") {
            Some(&Value::Handle(Handle::Entity(entity))) => Some(entity),
            _ => None,
        };
        let event = [to_variant(worded, Numbers::Floats)];
        for mut actor in entity.into_iter().flat_map(|entity| self.actors_of(entity)) {
            if actor.is_instance_valid() {
                actor.emit_signal(&signal, &event);
            }
        }
        for signal in [&signal, any_event] {
            let node = self.node.borrow().clone();
            if let Some(mut node) = node {
                node.emit_signal(signal, &event);
            }
        }
    }
}

pub(super) fn field<'v>(record: &'v Value, key: &str) -> Option<&'v Value> {
    let Value::Map(entries) = record else { return None };
    entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}
