//! What the simulator asks of a world, in the model's own numbering, and its text as a scenario command.

use std::fmt::{self, Display, Formatter};

use crate::content::Op;
use crate::content::formula::joined;
use crate::content::names::{self, ARGS, ATTRIBUTES, RELATIONS, TAGS};
use crate::fixed::Fixed;

/// An entity's place in the order of spawning.
pub type Id = usize;
pub const GLOBAL: Id = 0;
/// An instance's or bare modifier's place in the order of their making.
pub type Age = usize;
/// A tag and a number.
pub type Origin = (usize, u64);
pub type Args = [Option<Fixed>; ARGS.len()];

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub effect: usize,
    pub source: Option<Id>,
    pub level: Fixed,
    pub stacks: u32,
    pub origin: Option<Origin>,
    pub tag: Option<usize>,
    pub args: Args,
}

#[derive(Clone, Copy, Debug)]
pub struct BareModifier {
    pub attribute: usize,
    pub op: Op,
    pub magnitude: Fixed,
    pub group: Option<usize>,
    pub priority: i32,
    pub duration: Option<Fixed>,
    pub origin: Option<Origin>,
    pub inherit: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    SetSeed(u64),
    Spawn { kind: Option<usize>, base: Option<(usize, Fixed)> },
    Despawn(Id),
    Link { child: Id, relation: usize, parent: Id },
    Unlink { child: Id, relation: usize },
    SetBase { entity: Id, attribute: usize, base: Fixed },
    AddBase { entity: Id, attribute: usize, amount: Fixed },
    AddTag { entity: Id, tag: usize, count: u32 },
    RemoveTag { entity: Id, tag: usize, count: u32 },
    AddModifier(Id, BareModifier),
    RemoveModifier(Age),
    Apply(Request, Id),
    Prepare(Request),
    Launch { prepared: usize, target: Id },
    Release(usize),
    RemoveEffect(Age),
    RemoveStacks(Age, u32),
    SetLevel(Age, Fixed),
    Dispel { entity: Id, effect: usize },
    RemoveOrigin(Origin, Option<Id>),
    Advance(Fixed),
    Give { item: usize, owner: Id, rolls: Option<Vec<Fixed>> },
    Equip { copy: usize, position: Option<u32> },
    Unequip(usize),
    Hand { copy: usize, to: Id },
    Discard(usize),
    Unlock { entity: Id, title: usize },
    ChooseTitle { entity: Id, title: Option<usize> },
    Use { user: Id, ability: usize, target: Option<Id> },
    SetCooldown { user: Id, ability: usize, time: Fixed },
}

/// What an action that was not refused hands back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Made {
    Nothing,
    Entity(Id),
    Instance(Age),
    Modifier(Age),
    Prepared(usize),
    Copy(usize),
    Replaced(usize),
    Count(u32),
}

/// The reason, as a scenario's `refused` spells it.
pub type Refusal = &'static str;

/// The events that the model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happening {
    Applied { target: Id, effect: usize },
    Ended { target: Id, effect: usize, reason: Ending },
    Cue { tag: usize, target: Id, source: Option<Id>, amount: Fixed },
    Passed { entity: Id, attribute: usize, amount: Fixed, absorbed: Fixed },
    Depleted { entity: Id, attribute: usize, source: Option<Id> },
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Expired,
    Removed,
    Dispelled,
    Until,
    Absorbed,
    Overflow,
    Origin,
    Unequipped,
    Despawned,
}

pub fn entity_name(entity: Id) -> String {
    if entity == GLOBAL { "global".into() } else { format!("e{entity}") }
}

fn option(lead: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(" {lead}{value}")).unwrap_or_default()
}

fn origin(origin: Option<Origin>) -> String {
    option("origin=", origin.map(|(tag, number)| format!("{}:{number}", TAGS[tag])))
}

/// All but the effect's name.
impl Display for Request {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = [
            option("from ", self.source.map(entity_name)),
            option("level=", Some(self.level).filter(|&level| level != Fixed::ONE)),
            option("stacks=", Some(self.stacks).filter(|&stacks| stacks != 1)),
            origin(self.origin),
            option("tag=", self.tag.map(|tag| TAGS[tag])),
            joined(ARGS.iter().zip(self.args).map(|(arg, value)| option(&format!("arg.{arg}="), value)), ""),
        ];
        f.write_str(&parts.concat())
    }
}

impl Display for BareModifier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let options = [
            option("group=", self.group.map(names::group)),
            option("priority=", Some(self.priority).filter(|&priority| priority != 0)),
            option("duration=", self.duration),
            origin(self.origin),
            option("inherit=", (!self.inherit).then_some(false)),
        ];
        write!(f, "{} {}={}{}", ATTRIBUTES[self.attribute], self.op.key(), self.magnitude, options.concat())
    }
}

impl Action {
    /// The command, given how it went.
    pub fn line(&self, result: Result<Made, Refusal>) -> String {
        match (result, self.command()) {
            (Err(reason), command) => format!("refused {reason}: {command}"),
            (Ok(Made::Entity(entity)), command) => command.replace("nobody", &entity_name(entity)),
            (Ok(Made::Instance(age) | Made::Modifier(age)), command) => format!("{command} as h{age}"),
            (Ok(Made::Prepared(prepared)), command) => format!("{command} as p{prepared}"),
            (Ok(Made::Copy(copy)), command) => format!("{command} as i{copy}"),
            (Ok(_), command) => command,
        }
    }

    fn command(&self) -> String {
        let name = entity_name;
        match *self {
            Action::SetSeed(seed) => format!("seed {seed}"),
            Action::Spawn { kind, base } => {
                let base = base.map(|(attribute, base)| format!("{}={base}", ATTRIBUTES[attribute]));
                format!("spawn nobody{}{}", option("", kind.map(names::kind)), option("", base))
            }
            Action::Despawn(entity) => format!("despawn {}", name(entity)),
            Action::Link { child, relation, parent } => {
                format!("link {} {} {}", name(child), RELATIONS[relation], name(parent))
            }
            Action::Unlink { child, relation } => format!("unlink {} {}", name(child), RELATIONS[relation]),
            Action::SetBase { entity, attribute, base } => {
                format!("set {}.{} {base}", name(entity), ATTRIBUTES[attribute])
            }
            // Scenarios have no words for these two.
            Action::AddBase { entity, attribute, amount } => {
                format!("# add_base {}.{} {amount}", name(entity), ATTRIBUTES[attribute])
            }
            Action::SetCooldown { user, ability, time } => {
                format!("# set_cooldown {} {} {time}", name(user), names::ability(ability))
            }
            Action::AddTag { entity, tag, count } => format!("tag {} {} {count}", name(entity), TAGS[tag]),
            Action::RemoveTag { entity, tag, count } => {
                format!("untag {} {} {count}", name(entity), TAGS[tag])
            }
            Action::AddModifier(entity, modifier) => format!("modify {}.{modifier}", name(entity)),
            Action::RemoveModifier(age) | Action::RemoveEffect(age) => format!("remove h{age}"),
            Action::Apply(request, target) => {
                format!("apply {} to {}{request}", names::effect(request.effect), name(target))
            }
            Action::Prepare(request) => format!("prepare {}{request}", names::effect(request.effect)),
            Action::Launch { prepared, target } => format!("launch p{prepared} at {}", name(target)),
            Action::Release(prepared) => format!("# release p{prepared}"),
            Action::RemoveStacks(age, stacks) => format!("remove h{age} stacks={stacks}"),
            Action::SetLevel(age, level) => format!("level h{age} {level}"),
            Action::Dispel { entity, effect } => {
                format!("dispel {} from {}", names::effect(effect), name(entity))
            }
            Action::RemoveOrigin(of, from) => {
                format!("dispel{}{}", origin(Some(of)), option("from ", from.map(name)))
            }
            Action::Advance(time) => format!("wait {time}"),
            Action::Give { item, owner, ref rolls } => {
                let rolls = rolls.as_ref().filter(|rolls| !rolls.is_empty()).map(|rolls| joined(rolls, ","));
                format!("give {} to {}{}", names::item(item), name(owner), option("rolls=", rolls))
            }
            Action::Equip { copy, position } => {
                format!("equip i{copy}{}", option("at ", position.map(|at| at + 1)))
            }
            Action::Unequip(copy) => format!("unequip i{copy}"),
            Action::Hand { copy, to } => format!("hand i{copy} to {}", name(to)),
            Action::Discard(copy) => format!("discard i{copy}"),
            Action::Unlock { entity, title } => {
                format!("unlock {} for {}", names::title(title), name(entity))
            }
            Action::ChooseTitle { entity, title } => {
                format!("title {} {}", name(entity), title.map_or("none".into(), names::title))
            }
            Action::Use { user, ability, target } => {
                format!("use {} {}{}", name(user), names::ability(ability), option("on ", target.map(name)))
            }
        }
    }
}
