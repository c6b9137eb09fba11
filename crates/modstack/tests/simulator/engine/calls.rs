//! Actions as the engine's commands.

use modstack::{Application, Command, Error, Modifier, Op, Origin, Outcome, Spawn};

use super::{Handles, Ids, Subject, num};
use crate::action::{self, Action, BareModifier, Request};
use crate::content;
use crate::fixed::Fixed;

impl Ids {
    fn origin(&self, (tag, number): action::Origin) -> Origin {
        Origin::new(self.tags[tag], number)
    }

    fn spawn(&self, kind: Option<usize>, base: Option<(usize, Fixed)>) -> Spawn {
        let spawn = kind.map_or(Spawn::any(), |kind| Spawn::of(self.kinds[kind]));
        base.into_iter()
            .fold(spawn, |spawn, (attribute, base)| spawn.base(self.attributes[attribute], num(base)))
    }

    pub fn modifier(&self, bare: BareModifier) -> Modifier {
        let (attribute, magnitude) = (self.attributes[bare.attribute], num(bare.magnitude));
        let mut modifier = match Op::ALL.iter().find(|op| op.as_str() == bare.op.key()) {
            Some(&op) => Modifier::new(attribute, op, magnitude),
            None if bare.op == content::Op::Percent => Modifier::percent(attribute, magnitude),
            None => panic!("the engine has no operation {:?}", bare.op),
        };
        if let Some(group) = bare.group {
            modifier = modifier.group(self.groups[group]);
        }
        if let Some(duration) = bare.duration {
            modifier = modifier.duration(num(duration));
        }
        if let Some(origin) = bare.origin {
            modifier = modifier.origin(self.origin(origin));
        }
        modifier.priority(bare.priority).inherit(bare.inherit)
    }

    fn application(&self, request: Request, handles: &Handles) -> Application {
        let mut application = Application::of(self.effects[request.effect]);
        if let Some(source) = request.source {
            application = application.source(handles.entities[source]);
        }
        if let Some(origin) = request.origin {
            application = application.origin(self.origin(origin));
        }
        for tag in request.tags.iter() {
            application = application.tag(self.tags[tag]);
        }
        for (&arg, value) in self.args.iter().zip(request.args) {
            if let Some(value) = value {
                application = application.arg(arg, num(value));
            }
        }
        application.level(num(request.level)).stacks(request.stacks)
    }

    pub fn command(&self, action: &Action, handles: &Handles) -> Command {
        let of = |id: usize| handles.entities[id];
        match *action {
            Action::SetSeed(seed) => Command::SetSeed { seed },
            Action::Spawn { kind, base } => Command::Spawn { spawn: self.spawn(kind, base).into() },
            Action::Despawn(entity) => Command::Despawn { entity: of(entity) },
            Action::Link { child, relation, parent } => {
                Command::Link { child: of(child), relation: self.relations[relation], parent: of(parent) }
            }
            Action::Unlink { child, relation } => {
                Command::Unlink { child: of(child), relation: self.relations[relation] }
            }
            Action::SetBase { entity, attribute, base } => Command::SetBase {
                entity: of(entity),
                attribute: self.attributes[attribute],
                base: num(base),
            },
            Action::AddBase { entity, attribute, amount } => Command::AddBase {
                entity: of(entity),
                attribute: self.attributes[attribute],
                amount: num(amount),
            },
            Action::AddTag { entity, tag, count } => {
                Command::AddTag { entity: of(entity), tag: self.tags[tag], count }
            }
            Action::RemoveTag { entity, tag, count } => {
                Command::RemoveTag { entity: of(entity), tag: self.tags[tag], count }
            }
            Action::AddModifier(entity, bare) => {
                Command::AddModifier { entity: of(entity), modifier: self.modifier(bare) }
            }
            Action::RemoveModifier(age) => Command::RemoveModifier { modifier: handles.modifiers[&age] },
            Action::Apply(request, target) => {
                Command::Apply { application: self.application(request, handles), target: of(target) }
            }
            Action::Prepare(request) => Command::Prepare { application: self.application(request, handles) },
            Action::Launch { prepared, target } => {
                Command::Launch { prepared: handles.prepared[prepared], target: of(target) }
            }
            Action::Release(prepared) => Command::Release { prepared: handles.prepared[prepared] },
            Action::RemoveEffect(age) => Command::RemoveEffect { effect: handles.instances[&age] },
            Action::RemoveStacks(age, stacks) => {
                Command::RemoveStacks { effect: handles.instances[&age], stacks }
            }
            Action::SetLevel(age, level) => {
                Command::SetLevel { effect: handles.instances[&age], level: num(level) }
            }
            Action::SetRemaining(age, remaining) => {
                Command::SetRemaining { effect: handles.instances[&age], remaining: num(remaining) }
            }
            Action::Raise { entity, tag, source } => {
                Command::Raise { entity: of(entity), tag: self.tags[tag], source: source.map(of) }
            }
            Action::Dispel { entity, effect } => {
                Command::Dispel { entity: of(entity), effect: self.effects[effect] }
            }
            Action::RemoveOrigin(origin, None) => Command::RemoveOrigin { origin: self.origin(origin) },
            Action::RemoveOrigin(origin, Some(entity)) => {
                Command::RemoveOriginFrom { entity: of(entity), origin: self.origin(origin) }
            }
            Action::Advance(time) => Command::Advance { time: num(time) },
            Action::AdvanceUntil { time, timers } => {
                Command::AdvanceUntil { time: num(time), timer_limit: timers }
            }
            Action::Give { item, owner, ref order } => self.giving(item, of(owner), order),
            Action::Craft(copy, ref craft) => self.crafting(handles.copies[copy], craft),
            Action::Socket { copy, host, position } => {
                let (item, host) = (handles.copies[copy], handles.copies[host]);
                position.map_or(Command::Socket { item, host }, |position| Command::SocketAt {
                    item,
                    host,
                    position,
                })
            }
            Action::Equip { copy, position: None } => Command::Equip { item: handles.copies[copy] },
            Action::Equip { copy, position: Some(position) } => {
                Command::EquipAt { item: handles.copies[copy], position }
            }
            Action::Unequip(copy) => Command::Unequip { item: handles.copies[copy] },
            Action::Hand { copy, to } => Command::HandItem { item: handles.copies[copy], to: of(to) },
            Action::Discard(copy) => Command::DiscardItem { item: handles.copies[copy] },
            Action::Unlock { entity, title } => {
                Command::UnlockTitle { entity: of(entity), title: self.titles[title] }
            }
            Action::ChooseTitle { entity, title } => {
                Command::ChooseTitle { entity: of(entity), title: title.map(|title| self.titles[title]) }
            }
            Action::Use { user, ability, ref targets, context } => {
                let (user, ability, mut targets) =
                    (of(user), self.abilities[ability], targets.iter().copied().map(of));
                match (targets.len(), context) {
                    (0 | 1, 0) => Command::UseAbility { user, ability, target: targets.next() },
                    _ => Command::UseAbilityOn { user, ability, targets: targets.collect(), context },
                }
            }
            Action::Cancel { user, ability } => Command::CancelCast {
                user: of(user),
                ability: ability.map(|ability| self.abilities[ability]),
            },
            Action::SetCooldown { user, ability, time } => {
                Command::SetCooldown { user: of(user), ability: self.abilities[ability], time: num(time) }
            }
        }
    }
}

impl Subject {
    pub fn call(&mut self, action: &Action, handles: &Handles) -> Result<Outcome, Error> {
        Ok(match self.world.execute(&self.ids.command(action, handles))? {
            Outcome::Affix(affix) => Outcome::Count(super::place_of(&self.ids.affixes, affix) as u32),
            outcome => outcome,
        })
    }
}
