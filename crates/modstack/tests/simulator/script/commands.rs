//! Actions as scenario commands.

use std::fmt::{self, Display, Formatter};

use crate::action::{Action, BareModifier, Craft, Made, Origin, Refusal, Request, entity_name};
use crate::content::formula::joined;
use crate::content::names::{self, ARGS, ATTRIBUTES, RELATIONS, TAGS};
use crate::fixed::Fixed;
use crate::model::Model;

fn option(lead: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(" {lead}{value}")).unwrap_or_default()
}

fn origin(origin: Option<Origin>) -> String {
    option("origin=", origin.map(|(tag, number)| format!("{}:{number}", TAGS[tag])))
}

fn rolls(rolls: &Option<Vec<Fixed>>) -> String {
    option("rolls=", rolls.as_ref().filter(|rolls| !rolls.is_empty()).map(|rolls| joined(rolls, ",")))
}

fn counts(counts: &[(usize, u32)]) -> String {
    joined(counts.iter().map(|&(pool, count)| format!(" affixes.{}={count}", names::POOLS[pool])), "")
}

impl Craft {
    fn command(&self, copy: usize) -> String {
        match self {
            Craft::Upgrade(level) => format!("upgrade i{copy} {level}"),
            Craft::Add { affix, rolls: given } => {
                format!("affix i{copy} {}{}", names::affix(*affix), rolls(given))
            }
            Craft::Draw { pool } => format!("affix i{copy} from {}", names::POOLS[*pool]),
            Craft::Remove { affix } => format!("unaffix i{copy} {}", names::affix(*affix)),
            Craft::Reroll { counts: given } => format!("reroll i{copy}{}", counts(given)),
            Craft::RerollStats => format!("reroll i{copy} stats"),
        }
    }
}

/// All but the effect's name.
impl Display for Request {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = [
            option("from ", self.source.map(entity_name)),
            option("level=", Some(self.level).filter(|&level| level != Fixed::ONE)),
            option("stacks=", Some(self.stacks).filter(|&stacks| stacks != 1)),
            origin(self.origin),
            joined(self.tags.iter().map(|tag| option("tag=", Some(TAGS[tag]))), ""),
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
    /// The command, given when it began, how it went, and the model after it.
    pub fn line(&self, now: Fixed, result: Result<Made, Refusal>, model: &Model) -> String {
        let command = self.command(now, model);
        match (self, result) {
            (Action::AdvanceUntil { timers, .. }, Err("capacity")) => format!("repeat {timers}\nfire\nend"),
            (Action::Prepare(_) | Action::Give { .. }, Err(reason)) => {
                format!("refused {reason}: {command} as nothing")
            }
            (_, Err(reason)) => format!("refused {reason}: {command}"),
            (_, Ok(Made::Entity(entity))) => command.replace("nobody", &entity_name(entity)),
            (_, Ok(Made::Instance(age) | Made::Modifier(age))) => format!("{command} as h{age}"),
            (_, Ok(Made::Prepared(prepared))) => format!("{command} as p{prepared}"),
            (_, Ok(Made::Copy(copy))) => format!("{command} as i{copy}"),
            (_, Ok(_)) => command,
        }
    }

    fn command(&self, now: Fixed, model: &Model) -> String {
        let name = entity_name;
        let prepared_name = |prepared| match model.shot(prepared).and_then(|shot| shot.first_of) {
            Some(context) => format!("shot{context}"),
            None => format!("p{prepared}"),
        };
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
            Action::AddBase { entity, attribute, amount } => {
                format!("add {}.{} {amount}", name(entity), ATTRIBUTES[attribute])
            }
            Action::SetCooldown { user, ability, time } => {
                format!("cooldown {} {} {time}", name(user), names::ability(ability))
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
            Action::Launch { prepared, target } => {
                format!("launch {} at {}", prepared_name(prepared), name(target))
            }
            Action::Release(prepared) => format!("release {}", prepared_name(prepared)),
            Action::RemoveStacks(age, stacks) => format!("remove h{age} stacks={stacks}"),
            Action::SetLevel(age, level) => format!("level h{age} {level}"),
            Action::SetRemaining(age, remaining) => format!("remaining h{age} {remaining}"),
            Action::Raise { entity, tag, source } => {
                format!("raise {} {}{}", name(entity), TAGS[tag], option("from ", source.map(name)))
            }
            Action::Dispel { entity, effect } => {
                format!("dispel {} from {}", names::effect(effect), name(entity))
            }
            Action::RemoveOrigin(of, from) => {
                format!("dispel{}{}", origin(Some(of)), option("from ", from.map(name)))
            }
            Action::Advance(time) => format!("wait {time}"),
            Action::AdvanceUntil { time, .. } => format!("wait {}", time.minus(now)),
            Action::Give { item, owner, ref order } => {
                let level = option("level=", Some(order.level).filter(|&level| level != Fixed::ONE));
                let options = [level, rolls(&order.rolls), counts(&order.counts)].concat();
                format!("give {} to {}{options}", names::item(item), name(owner))
            }
            Action::Craft(copy, ref craft) => craft.command(copy),
            Action::Socket { copy, host, position } => {
                format!("equip i{copy} in i{host}{}", option("at ", position.map(|at| at + 1)))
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
            Action::Use { user, ability, ref targets, context } => {
                let targets = (!targets.is_empty()).then(|| joined(targets.iter().copied().map(name), " "));
                let shot = option("as shot", (context > 0).then_some(context));
                format!("use {} {}{}{shot}", name(user), names::ability(ability), option("on ", targets))
            }
            Action::Cancel { user, ability } => {
                format!("cancel {}{}", name(user), option("", ability.map(names::ability)))
            }
        }
    }
}
