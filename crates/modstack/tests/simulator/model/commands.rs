//! The model's answer to each action.

use super::*;
use crate::action::{Action, BareModifier, Ending, Made, Refusal};
use crate::content::formula::Formula;
use crate::content::{Modifier, Op, Role};

impl Model {
    pub fn perform(&mut self, action: &Action) -> Result<Made, Refusal> {
        self.happenings.clear();
        self.answers.clear();
        (self.refusal_leaves_traces, self.has_cut_chain) = (false, false);
        let result = self.attempt(action);
        let leaves_traces = self.refusal_leaves_traces;
        self.run_chain();
        self.refusal_leaves_traces = leaves_traces;
        self.answers.resize(self.bodies.len(), Default::default());
        self.gave_up |= self.has_total_out_of_range();
        self.seen.saw_outcome(action, result);
        result
    }

    fn alive(&self, entity: Id) -> Result<Id, Refusal> {
        if self.is_alive(entity) { Ok(entity) } else { Err("stale") }
    }

    fn check(&self, request: &Request) -> Result<(), Refusal> {
        request.source.map_or(Ok(()), |source| self.alive(source).map(drop))
    }

    /// The position of an instance that a command may change.
    fn changeable(&self, age: Age) -> Result<usize, Refusal> {
        let position = self.position(age).ok_or("stale")?;
        if self.instances[position].held_by.is_some() { Err("invalid") } else { Ok(position) }
    }

    fn attempt(&mut self, action: &Action) -> Result<Made, Refusal> {
        match *action {
            Action::SetSeed(seed) => self.seed = seed,
            Action::Spawn { kind, base } => return self.spawn(kind, base),
            Action::Despawn(GLOBAL) => return Err("invalid"),
            Action::Despawn(entity) => self.despawn(self.alive(entity)?),
            Action::Link { child, relation, parent } => {
                self.link(self.alive(child)?, relation, Some(self.alive(parent)?))?;
            }
            Action::Unlink { child, relation } => self.link(self.alive(child)?, relation, None)?,
            Action::SetBase { entity, attribute, base } => {
                self.check_settable(self.alive(entity)?, attribute)?;
                self.write(entity, attribute, Op::Override, base, None);
            }
            Action::AddBase { entity, attribute, amount } => {
                self.check_settable(self.alive(entity)?, attribute)?;
                self.write(entity, attribute, Op::Add, amount, None);
            }
            Action::AddTag { entity, tag, count } => self.retag(self.alive(entity)?, tag, count as i32),
            Action::RemoveTag { entity, tag, count } => self.retag(self.alive(entity)?, tag, -(count as i32)),
            Action::AddModifier(entity, modifier) => return self.add_modifier(self.alive(entity)?, modifier),
            Action::RemoveModifier(age) | Action::RemoveEffect(age) => {
                self.end(self.changeable(age)?, Ending::Removed)
            }
            Action::Apply(request, target) => {
                self.check(&request)?;
                return self.launch(&request, self.prepare(&request), self.alive(target)?);
            }
            Action::Prepare(request) => {
                self.check(&request)?;
                self.prepared.push(Some((request, self.prepare(&request))));
                return Ok(Made::Prepared(self.prepared.len() - 1));
            }
            Action::Launch { prepared, target } => {
                let (request, cast) = self.prepared[prepared].clone().ok_or("stale")?;
                self.seen.saw_if(self.shot(prepared).is_some(), Feature::ShotLaunched);
                return self.launch(&request, cast, self.alive(target)?);
            }
            Action::Release(prepared) => drop(self.prepared[prepared].take().ok_or("stale")?),
            Action::RemoveStacks(age, count) => {
                self.drop_stacks(self.changeable(age)?, count as usize, Ending::Removed)
            }
            Action::SetLevel(age, level) => {
                let position = self.changeable(age)?;
                self.instances[position].cast.level = level;
                self.settle();
            }
            Action::SetRemaining(age, left) => {
                let position = self.changeable(age)?;
                if left < Fixed::ZERO || self.instances[position].ends().is_none() {
                    return Err("invalid");
                }
                self.retime(position, |_| left);
            }
            Action::Raise { entity, tag, source } => {
                self.raise(self.alive(entity)?, tag, source.map(|source| self.alive(source)).transpose()?);
            }
            Action::Dispel { entity, effect } => {
                self.alive(entity)?;
                let matches = |one: &Instance| one.target == entity && one.cast.effect.name == Some(effect);
                return Ok(Made::Count(self.end_all(Ending::Dispelled, matches)));
            }
            Action::RemoveOrigin(origin, from) => {
                let from = from.map(|entity| self.alive(entity)).transpose()?;
                return Ok(Made::Count(self.remove_origin(origin, from)));
            }
            Action::Advance(time) if time < Fixed::ZERO => return Err("invalid"),
            Action::Advance(time) => self.advance_until(self.now.plus(time), u64::MAX)?,
            Action::AdvanceUntil { time, .. } if time < self.now => return Err("invalid"),
            Action::AdvanceUntil { time, timers } => self.advance_until(time, timers)?,
            Action::Give { item, owner, ref order } => return self.give(item, self.alive(owner)?, order),
            Action::Craft(copy, ref craft) => return self.craft(copy, craft),
            Action::Socket { copy, host, position } => return self.socket(copy, host, position),
            Action::Equip { copy, position } => return self.equip(copy, position),
            Action::Unequip(copy) => self.take_off(copy)?.then_some(()).ok_or("not_equipped")?,
            Action::Hand { copy, to } => {
                self.alive(to)?;
                for moved in self.loosen(copy)? {
                    self.copies[moved].iter_mut().for_each(|copy| copy.owner = to);
                }
            }
            Action::Discard(copy) => self.loosen(copy)?.into_iter().for_each(|gone| self.copies[gone] = None),
            Action::Unlock { entity, title } => {
                self.alive(entity)?;
                self.bodies[entity].unlocked.push(title);
            }
            Action::ChooseTitle { entity, title } => self.choose_title(self.alive(entity)?, title)?,
            Action::Use { user, ability, ref targets, context } => {
                targets.iter().try_for_each(|&target| self.alive(target).map(drop))?;
                self.use_ability(self.alive(user)?, ability, targets, context)?;
            }
            Action::Cancel { user, ability } => {
                return Ok(Made::Count(self.cancel_casts(self.alive(user)?, ability)));
            }
            Action::SetCooldown { user, ability, time } => {
                self.alive(user)?;
                if time < Fixed::ZERO {
                    return Err("invalid");
                }
                self.set_cooldown(user, ability, time);
            }
        }
        Ok(Made::Nothing)
    }

    fn check_settable(&self, entity: Id, attribute: usize) -> Result<(), Refusal> {
        match self.content.attributes[attribute].role {
            _ if !self.bodies[entity].has[attribute] => Err("invalid"),
            Role::Derived(_) => Err("derived"),
            _ => Ok(()),
        }
    }

    /// Adds an entity with no effects, and leaves the model unsettled.
    pub(super) fn add_body(&mut self, kind: Option<usize>, base: Option<(usize, Fixed)>) -> Id {
        let mut body = Body {
            kind,
            bits: self.next_entity_bits,
            has: self.content.attributes_of(kind),
            ..Body::default()
        };
        for (attribute, definition) in self.content.attributes.iter().enumerate() {
            if let Role::Stored(base) = definition.role {
                body.stored[attribute] = Some(base);
            }
        }
        let lineage = self.content.lineage(kind);
        for &(attribute, base) in lineage.iter().flat_map(|kind| &kind.bases).chain(&base) {
            body.stored[attribute] = Some(base);
        }
        body.kind_tags = lineage.iter().flat_map(|kind| kind.tags.clone()).collect();
        self.settled = false;
        self.living.push(self.bodies.len());
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    fn spawn(&mut self, kind: Option<usize>, base: Option<(usize, Fixed)>) -> Result<Made, Refusal> {
        let before = self.clone();
        let entity = self.add_body(kind, base);
        let effects = before.content.lineage(kind).into_iter().flat_map(|kind| &kind.effects);
        let cast = |&effect: &usize| {
            (Holder::Kind, self.held_cast(before.content.effects[effect].clone(), entity, Fixed::ONE))
        };
        let casts: Vec<_> = effects.map(cast).collect();
        self.seen.saw_if(!casts.is_empty(), Feature::KindEffect);
        let settable = base.map_or(Ok(()), |(attribute, _)| self.check_settable(entity, attribute));
        settable.and_then(|()| self.hold(entity, casts, vec![])).inspect_err(|_| *self = before)?;
        Ok(Made::Entity(entity))
    }

    fn despawn(&mut self, entity: Id) {
        let attributes = 0..self.content.attributes.len();
        let remains = Remains {
            values: attributes.clone().map(|attribute| self.value(entity, attribute, None)).collect(),
            bases: attributes.map(|attribute| self.base(entity, attribute, None)).collect(),
            tags: (0..TAGS.len()).map(|tag| self.tag_count(entity, tag)).collect(),
        };
        self.bodies[entity] =
            Body { has: self.bodies[entity].has, remains: Some(Rc::new(remains)), ..Body::default() };
        self.living.retain(|&other| other != entity);
        for parent in self.bodies.iter_mut().flat_map(|body| &mut body.parents) {
            parent.take_if(|parent| *parent == entity);
        }
        for copy in &mut self.copies {
            copy.take_if(|copy| copy.owner == entity);
        }
        let ended: Vec<_> = self.instances.extract_if(.., |instance| instance.target == entity).collect();
        self.after_ends(ended, Ending::Despawned);
    }

    fn link(&mut self, child: Id, relation: usize, parent: Option<Id>) -> Result<(), Refusal> {
        if child == GLOBAL && parent.is_some() {
            return Err("cycle");
        }
        if inherits(relation) && parent.is_some_and(|parent| self.scopes(parent) >> child & 1 == 1) {
            return Err("cycle");
        }
        let old = std::mem::replace(&mut self.bodies[child].parents[relation], parent);
        if self.has_cycle() {
            self.bodies[child].parents[relation] = old;
            return Err("cycle");
        }
        self.settle();
        Ok(())
    }

    fn retag(&mut self, entity: Id, tag: usize, change: i32) {
        let count = &mut self.bodies[entity].loose_tags[tag];
        *count = count.saturating_add_signed(change);
        self.settle();
    }

    fn add_modifier(&mut self, entity: Id, bare: BareModifier) -> Result<Made, Refusal> {
        let BareModifier { attribute, op, magnitude, group, priority, duration, origin, inherit } = bare;
        if !self.content.attributes[attribute].role.takes_modifiers() {
            return Err("invalid");
        }
        if duration.is_some_and(|duration| duration <= Fixed::ZERO) {
            return Err("no_duration");
        }
        let magnitude = Formula::Number(magnitude);
        let lasting =
            vec![Modifier { attribute, op, magnitude, when: None, priority, group, inherit, local: false }];
        let cast = Cast::plain(Rc::new(Effect { lasting, ..Effect::default() }), None);
        let stack = Stack { origin, ends: duration.map(|duration| self.now.plus(duration)) };
        let age = self.add_instance(cast, entity, None, vec![stack]);
        self.settle();
        Ok(Made::Modifier(age))
    }

    /// Counts the instances and modifiers that lost something.
    fn remove_origin(&mut self, origin: Origin, from: Option<Id>) -> u32 {
        let carries = |stack: &Stack| stack.origin == Some(origin);
        let matches =
            |one: &Instance| from.is_none_or(|from| one.target == from) && one.stacks.iter().any(carries);
        let carriers: Vec<Age> =
            self.instances.iter().filter(|one| matches(one)).map(|one| one.age).collect();
        self.each_applied(carriers.clone(), |model, position| {
            if model.instances[position].stacks.iter().all(carries) {
                model.end(position, Ending::Origin);
            } else {
                model.instances[position].stacks.retain(|stack| !carries(stack));
                model.settle();
            }
        });
        carriers.len() as u32
    }
}
