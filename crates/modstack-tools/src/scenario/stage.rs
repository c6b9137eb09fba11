//! A world, and what a scenario's names stand for in it.

use std::collections::{BTreeMap, HashMap};

use modstack::*;

use super::formula::Formula;
use super::names::{Names, Slot};

/// Why a command did nothing.
pub struct Refusal {
    pub kind: ErrorKind,
    pub message: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal { kind: error.kind(), message: error.to_string() }
    }
}

/// The state at the start of a `preview`.
pub struct Mark {
    world: World,
    cues: BTreeMap<TagId, u64>,
    rebound: usize,
    awaited: BTreeMap<u64, Slot>,
}

pub struct Stage<'a> {
    pub world: World,
    pub names: &'a Names,
    pub recorder: Option<Recorder>,
    /// What each name stands for. `Done` is nothing.
    things: Vec<Outcome>,
    /// What each name stood for before it was bound inside a `preview`.
    rebound: Vec<(Slot, Outcome)>,
    previews: usize,
    entity_names: HashMap<Entity, Slot>,
    /// Kept after an item is discarded, because its last events are read later.
    items: HashMap<ItemHandle, ItemId>,
    /// The names that wait for a use to prepare an effect, by the context that the use was given.
    awaited: BTreeMap<u64, Slot>,
    named_uses: u64,
    cues: BTreeMap<TagId, u64>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(world: World, names: &'a Names) -> Stage<'a> {
        let mut stage = Stage {
            world,
            names,
            recorder: None,
            things: vec![Outcome::Done; names.count()],
            rebound: Vec::new(),
            previews: 0,
            entity_names: HashMap::new(),
            items: HashMap::new(),
            awaited: BTreeMap::new(),
            named_uses: 0,
            cues: BTreeMap::new(),
        };
        stage.bind(Slot::GLOBAL, Outcome::Entity(Entity::GLOBAL));
        stage
    }

    pub fn entity_name(&self, entity: Entity) -> &'a str {
        self.entity_names.get(&entity).map_or("?", |&slot| self.names.text(slot))
    }

    /// The name that a definition has in content.
    pub fn name(&self, id: impl Id) -> &str {
        self.world.rules().name(id).unwrap_or("?")
    }

    pub fn item_name(&self, handle: ItemHandle) -> &str {
        let item = self.items.get(&handle).copied().or_else(|| Some(self.world.item(handle).ok()?.item));
        item.map_or("an item", |item| self.name(item))
    }

    pub fn explanation_table(&self, explanation: &Explanation) -> String {
        let table = explanation.named(|entity| self.entity_name(entity).to_owned());
        format!("{}: {}", self.entity_name(explanation.entity), table.to_string().trim_end())
    }

    pub(super) fn execute(&mut self, command: &Command) -> Result<Outcome, Error> {
        match &mut self.recorder {
            Some(recorder) if self.previews == 0 => recorder.execute(&mut self.world, command),
            _ => self.world.execute(command),
        }
    }

    pub(super) fn bind(&mut self, slot: Slot, thing: Outcome) {
        match thing {
            Outcome::Entity(entity) => {
                self.entity_names.insert(entity, slot);
            }
            Outcome::Prepared(_) => self.awaited.retain(|_, awaited| *awaited != slot),
            Outcome::Item(handle) => {
                self.items.extend(self.world.item(handle).map(|copy| (handle, copy.item)))
            }
            _ => {}
        }
        let before = std::mem::replace(&mut self.things[slot.0], thing);
        if self.previews > 0 {
            self.rebound.push((slot, before));
        }
    }

    /// The context for the next `use … as`.
    pub(super) fn next_use(&self) -> u64 {
        self.named_uses + 1
    }

    /// Leaves a name stale until the use that has just been made prepares an effect.
    pub(super) fn await_prepared(&mut self, name: Slot) {
        self.named_uses = self.next_use();
        self.awaited.retain(|_, earlier| *earlier != name);
        self.bind(name, Outcome::Done);
        self.awaited.insert(self.named_uses, name);
    }

    pub(super) fn note_prepared(&mut self, handle: PreparedHandle, context: u64) {
        if let Some(name) = self.awaited.remove(&context) {
            self.bind(name, Outcome::Prepared(handle));
        }
    }

    pub(super) fn thing(&self, slot: Slot) -> Outcome {
        self.things[slot.0]
    }

    pub(super) fn stale(&self, slot: Slot) -> Refusal {
        let message = format!("`{}` has ended, or never began", self.names.text(slot));
        Refusal { kind: ErrorKind::Stale, message }
    }

    pub fn entity(&self, slot: Slot) -> Result<Entity, Refusal> {
        match self.thing(slot) {
            Outcome::Entity(entity) if self.world.contains(entity) => Ok(entity),
            _ => Err(Refusal {
                kind: ErrorKind::Stale,
                message: format!("`{}` is no longer in the world", self.names.text(slot)),
            }),
        }
    }

    pub(super) fn count_cue(&mut self, cue: TagId) {
        *self.cues.entry(cue).or_default() += 1;
    }

    /// The value of `query`, which is the formula's own or one of its terms.
    pub(super) fn evaluate(&self, formula: &Formula, query: &Query) -> Result<Num, Refusal> {
        self.evaluate_in(&self.world, formula, query)
    }

    /// The same in a copy of its world.
    pub fn evaluate_in(&self, world: &World, formula: &Formula, query: &Query) -> Result<Num, Refusal> {
        // An entity that is gone matters only if the formula gets as far as reading it.
        let nobody = Entity::from_bits(0);
        let entities: Vec<_> =
            formula.entities.iter().map(|&slot| self.entity(slot).unwrap_or(nobody)).collect();
        let cues = |ancestor| {
            let within = |cue| self.world.rules().tag_is_within(cue, ancestor).unwrap_or(false);
            self.cues.iter().filter(|&(&cue, _)| within(cue)).map(|(_, count)| count).sum()
        };
        world.evaluate(query, &entities, &cues).map_err(|error| {
            let gone = formula.entities.iter().find_map(|&slot| self.entity(slot).err());
            gone.filter(|_| error.kind() == ErrorKind::Stale).unwrap_or_else(|| error.into())
        })
    }

    pub(super) fn mark(&mut self) -> Mark {
        self.previews += 1;
        Mark {
            world: self.world.clone(),
            cues: self.cues.clone(),
            rebound: self.rebound.len(),
            awaited: self.awaited.clone(),
        }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        self.previews -= 1;
        self.world = mark.world;
        self.cues = mark.cues;
        self.awaited = mark.awaited;
        for (slot, thing) in self.rebound.drain(mark.rebound..).rev() {
            self.things[slot.0] = thing;
        }
    }
}
