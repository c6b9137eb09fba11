//! The rules of the language in their plainest form: no dependency tracking, no timer queue, and no answer kept
//! past an action. Every read during one works from the stored state, and every write is followed by a look at
//! everything.

mod abilities;
mod applying;
mod casts;
mod census;
mod charges;
mod clocks;
mod commands;
mod cycles;
mod executing;
mod formulas;
mod gear;
mod local;
mod loot;
mod passing;
mod scripts;
mod steps;
mod tables;
mod triggers;
mod values;
mod writes;

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use crate::action::{Age, GLOBAL, Happening, Id, Origin, Request};
use crate::content::formula::Read;
use crate::content::names::{ATTRIBUTES, RELATIONS, TAGS, Tags, VARIABLES, inherits, within};
use crate::content::{Args, Content, Effect};
use crate::coverage::{Coverage, Feature};
use crate::dice::{mix, uniform};
use crate::fixed::{Fixed, UNIT};

pub use abilities::Status;
use abilities::{Shot, Usage};
pub use census::MaskBits;
use clocks::Timer;
pub use loot::Affixed;
use steps::{Chain, Link, Task};

/// The most entities that a model ever has, despawned ones included: a set of them is a `u64`.
pub const MOST_ENTITIES: usize = 64;

type PerAttribute<T> = [T; ATTRIBUTES.len()];
type Variables = [Fixed; VARIABLES.len()];

#[derive(Clone)]
pub struct Model {
    pub content: Rc<Content>,
    seen: Rc<Coverage>,
    pub now: Fixed,
    seed: u64,
    pub bodies: Vec<Body>,
    pub living: Vec<Id>,
    /// Oldest first. A bare modifier or a stat list is an instance of an effect with no name.
    pub instances: Vec<Instance>,
    /// Those that have ended during this step.
    ended: Vec<Instance>,
    next_age: Age,
    pub prepared: Vec<Option<(Request, Cast)>>,
    shots: Vec<Shot>,
    /// The highest that an accepted use has had.
    pub latest_context: u64,
    pub copies: Vec<Option<ItemCopy>>,
    /// The engine's handle for the next entity, on which its random draws depend.
    pub next_entity_bits: u64,
    /// What the latest action caused.
    pub happenings: Vec<Happening>,
    /// Whether the latest application to be refused may have spent a draw or set something off.
    pub refusal_leaves_traces: bool,
    /// Whether the last action ran into a limit on follow-ups.
    pub has_cut_chain: bool,
    /// Set when the world has grown past what the model can follow in reasonable time.
    pub gave_up: bool,
    /// Set by a read that meets a local total past the range of numbers.
    is_out_of_range: Cell<bool>,
    /// The steps taken so far, counting timers and follow-ups.
    pub work: usize,
    pub work_limit: usize,
    /// False between a write and the update of the pools and inhibitions that follow from it.
    settled: bool,
    /// The values worked out since the latest action, by entity and attribute. Empty during an action.
    answers: Vec<PerAttribute<Cell<Option<Fixed>>>>,
    chain: Chain,
    is_firing: bool,
}

#[derive(Clone, Default)]
pub struct Body {
    bits: u64,
    draws: Cell<u64>,
    pub kind: Option<usize>,
    pub has: PerAttribute<bool>,
    /// `None` for a pool that has yet to take its starting amount.
    stored: PerAttribute<Option<Fixed>>,
    /// The max to which each pool was last fitted.
    fitted_max: PerAttribute<Option<Fixed>>,
    kind_tags: Vec<usize>,
    pub loose_tags: [u32; TAGS.len()],
    pub parents: [Option<Id>; RELATIONS.len()],
    pub unlocked: Vec<usize>,
    pub title: Option<usize>,
    title_chosen: Option<Fixed>,
    /// By ability, for those that lack a charge.
    missing: BTreeMap<usize, charges::Missing>,
    /// Set once it is despawned.
    remains: Option<Rc<Remains>>,
}

struct Remains {
    values: Vec<Fixed>,
    bases: Vec<Fixed>,
    tags: Vec<u32>,
}

/// What an application brings, and a later one that joins it replaces.
#[derive(Clone)]
pub struct Cast {
    pub effect: Rc<Effect>,
    pub source: Option<Id>,
    pub level: Fixed,
    args: Args,
    tags: Tags,
    frozen: Vec<(Read, Fixed)>,
    pub variables: Variables,
    /// The use whose cast or channel it is.
    usage: Option<Rc<Usage>>,
}

#[derive(Clone)]
pub struct Instance {
    pub age: Age,
    pub target: Id,
    pub cast: Cast,
    pub held_by: Option<Holder>,
    /// In the order in which they would be dropped.
    pub stacks: Vec<Stack>,
    /// That of the latest application.
    duration: Option<Fixed>,
    next_tick: Option<Fixed>,
    pub inhibited: bool,
    resumed: bool,
    pub absorb: Option<Fixed>,
    triggers: Vec<TriggerState>,
    /// The steps that made its execution and its expiry fall due, while those wait for the queue to be empty.
    due: [Option<Link>; 2],
}

/// Unless they are independent, all of an instance's stacks show the same end.
#[derive(Clone, Copy)]
pub struct Stack {
    origin: Option<Origin>,
    ends: Option<Fixed>,
}

#[derive(Clone, Copy, Default)]
struct TriggerState {
    rests_until: Fixed,
    risen: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Kind,
    Item(usize),
    Affix { copy: usize, affix: usize },
    Bonus { set: usize, bonus: usize },
    Title(usize),
}

impl Holder {
    /// The copy that it is, or is an affix of.
    fn copy(self) -> Option<usize> {
        if let Holder::Item(copy) | Holder::Affix { copy, .. } = self { Some(copy) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemCopy {
    pub item: usize,
    pub owner: Id,
    pub level: Fixed,
    pub rolls: Vec<Fixed>,
    pub affixes: Vec<Affixed>,
    pub position: Option<u32>,
    /// Its host, and its position there.
    pub socket: Option<(usize, u32)>,
}

/// The effect being resolved.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub effect: Option<usize>,
    pub tags: Tags,
    pub source: Option<Id>,
    pub target: Option<Id>,
}

impl Model {
    /// A copy whose doings do not count towards coverage.
    pub fn scout(&self) -> Model {
        Model { seen: Rc::new(Coverage::new()), ..self.clone() }
    }

    pub fn new(content: Rc<Content>, seen: Rc<Coverage>, global_bits: u64) -> Model {
        let mut model = Model {
            content,
            seen,
            now: Fixed::ZERO,
            seed: 0,
            bodies: vec![],
            living: vec![],
            instances: vec![],
            ended: vec![],
            next_age: 0,
            prepared: vec![],
            shots: vec![],
            latest_context: 0,
            copies: vec![],
            next_entity_bits: global_bits,
            happenings: vec![],
            refusal_leaves_traces: false,
            has_cut_chain: false,
            gave_up: false,
            is_out_of_range: Cell::new(false),
            work: 0,
            work_limit: usize::MAX,
            settled: true,
            answers: vec![],
            chain: Chain::default(),
            is_firing: false,
        };
        model.add_body(None, None);
        model.settle();
        model
    }

    pub fn is_alive(&self, entity: Id) -> bool {
        self.bodies[entity].remains.is_none()
    }

    pub fn instances_on(&self, entity: Id) -> impl Iterator<Item = &Instance> + Clone {
        self.instances.iter().filter(move |instance| instance.target == entity)
    }

    fn position(&self, age: Age) -> Option<usize> {
        self.instances.iter().position(|instance| instance.age == age)
    }

    fn as_it_last_was(&self, age: Age) -> &Instance {
        self.instances
            .iter()
            .chain(&self.ended)
            .find(|one| one.age == age)
            .expect("it was there in this step")
    }

    /// Visits those of the instances that are not held, less any that end before their turn.
    fn each_applied(&mut self, ages: Vec<Age>, mut visit: impl FnMut(&mut Model, usize)) {
        for age in ages {
            if let Some(position) =
                self.position(age).filter(|&position| self.instances[position].held_by.is_none())
            {
                visit(self, position);
            }
        }
    }

    pub fn children(&self, parent: Id, relation: usize) -> impl Iterator<Item = Id> {
        self.living.iter().copied().filter(move |&child| self.bodies[child].parents[relation] == Some(parent))
    }

    /// Whether they are two of one kind with the same parents, and have some.
    pub fn are_alike(&self, one: Id, other: Id) -> bool {
        let family = |entity: Id| (self.bodies[entity].kind, self.bodies[entity].parents);
        one != other && family(one) == family(other) && self.inheriting_parents(one).next().is_some()
    }

    fn inheriting_parents(&self, entity: Id) -> impl Iterator<Item = Id> {
        let parents = self.bodies[entity].parents.into_iter().enumerate();
        parents.filter_map(|(relation, parent)| parent.filter(|_| inherits(relation)))
    }

    /// The entity, its ancestors and `global`, a bit each.
    fn scopes(&self, entity: Id) -> u64 {
        let mut scopes = 1 << entity | 1 << GLOBAL;
        for parent in self.inheriting_parents(entity) {
            scopes |= self.scopes(parent);
        }
        scopes
    }

    fn draw(&self, entity: Id, below: u64) -> u64 {
        let body = &self.bodies[entity];
        let number = body.draws.replace(body.draws.get() + 1);
        uniform(mix(mix(self.seed ^ mix(body.bits)).wrapping_add(number)), below)
    }

    fn random(&self, entity: Id) -> Fixed {
        Fixed(self.draw(entity, UNIT as u64) as i64)
    }

    /// What `random()` would give, without spending the draw.
    pub fn next_random(&self, entity: Id) -> Fixed {
        let random = self.random(entity);
        self.bodies[entity].draws.update(|draws| draws - 1);
        random
    }

    fn roll_chance(&self, entity: Id, chance: Fixed) -> bool {
        chance >= Fixed::ONE || chance > Fixed::ZERO && self.random(entity) < chance
    }

    fn report_fault(&mut self) {
        self.seen.saw(Feature::Fault);
        self.happenings.push(Happening::Fault);
    }
}

impl Cast {
    fn hit(&self, target: Option<Id>) -> Hit {
        Hit { effect: self.effect.name, tags: self.tags, source: self.source, target }
    }

    fn is_tagged(&self, patterns: &[usize]) -> bool {
        matches_any(self.effect.tags.iter().copied().chain(self.tags.iter()), patterns)
    }

    /// A follow-up with the same source, level and args, whose effect has yet to be set.
    fn follow_up(&self, origin: Option<Origin>) -> Request {
        Request {
            effect: 0,
            source: self.source,
            level: self.level,
            stacks: 1,
            origin,
            tags: Tags::default(),
            args: self.args,
        }
    }

    /// The number by which magnitudes and writes are scaled.
    fn scale(&self, stacks: u32) -> u32 {
        if self.effect.scale_with_stacks == Some(false) { 1 } else { stacks }
    }
}

impl Instance {
    pub fn count(&self) -> u32 {
        self.stacks.len() as u32
    }

    /// `None` if it is infinite.
    pub fn ends(&self) -> Option<Fixed> {
        self.stacks.last()?.ends
    }

    /// Whether it has or grants one of the tags.
    fn answers_to(&self, patterns: &[usize]) -> bool {
        self.cast.is_tagged(patterns) || matches_any(self.cast.effect.grants.iter().copied(), patterns)
    }

    fn origin(&self) -> Option<Origin> {
        self.stacks.last()?.origin
    }
}

fn matches_any(mut tags: impl Iterator<Item = usize>, patterns: &[usize]) -> bool {
    tags.any(|tag| patterns.iter().any(|&pattern| within(tag, pattern)))
}
