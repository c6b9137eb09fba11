//! Held effects, items, sets and titles.

use super::formulas::Frame;
use super::*;
use crate::action::{Ending, Made, Refusal};
use crate::content::formula::{Formula, What, Who, call};
use crate::content::{Duration, Gift, Modifier, Range, Stat};

/// What starts afresh in a change of gear, even though it stays.
#[derive(Clone, Copy)]
pub(super) enum Renewal {
    Nothing,
    Title(usize),
    /// Those of a copy's and its affixes' lists of stats that have rolls.
    Rolls(usize),
    RollsAndAffixes(usize),
}

impl Content {
    /// A gift's stats as an effect, followed by its own effects.
    pub fn effects_of(&self, gift: &Gift, rolls: &[Fixed], set: Option<usize>) -> Vec<Rc<Effect>> {
        let mut stats = Effect { duration: Duration::Infinite, ..Effect::default() };
        let mut rolls = rolls.iter().copied();
        let mut roll = |range: &Option<Range>| range.and_then(|_| rolls.next());
        let rolled = |modifier: &Modifier, roll: Option<Fixed>| Modifier {
            magnitude: roll.map_or(modifier.magnitude.clone(), Formula::Number),
            ..modifier.clone()
        };
        for stat in &gift.stats {
            match stat {
                Stat::Attribute(modifier, range) => stats.lasting.push(rolled(modifier, roll(range))),
                Stat::Trait(modifier, range) => {
                    stats.lasting.extend(self.by_class(&rolled(modifier, roll(range))))
                }
                Stat::Tag(tag, count, range) => {
                    let count = roll(range).map_or(*count, |count| (count.wide() / UNIT) as u32);
                    stats.grants.extend((0..count).map(|_| tag));
                }
            }
        }
        stats.grants.extend(set.and_then(|set| self.sets[set].tag));
        [Rc::new(stats)]
            .into_iter()
            .chain(gift.effects.iter().map(|&effect| self.effects[effect].clone()))
            .collect()
    }

    /// A trait stat, as a modifier for each attribute that it can mean.
    fn by_class(&self, modifier: &Modifier) -> Vec<Modifier> {
        let for_attribute = |attribute| {
            let classes = self.classes.iter().filter(|class| class.1 == attribute);
            let has = classes.map(|class| Formula::Read(Read(Who::Own, What::Has(class.0))));
            let of_class = has.reduce(|either, other| call("or", [either, other]))?;
            let when =
                modifier.when.iter().fold(of_class, |of_class, own| call("and", [of_class, own.clone()]));
            Some(Modifier { attribute, when: Some(when), ..modifier.clone() })
        };
        (0..self.attributes.len()).filter_map(for_attribute).collect()
    }
}

impl Model {
    pub fn counts_as_worn(&self, copy: &ItemCopy) -> bool {
        let host = copy.socket.and_then(|socket| self.copies[socket.0].as_ref());
        host.unwrap_or(copy).position.is_some()
    }

    /// With those in their sockets.
    pub fn worn(&self, entity: Id) -> impl Iterator<Item = (usize, &ItemCopy)> {
        let copies = self.copies.iter().enumerate().filter_map(|(index, copy)| Some((index, copy.as_ref()?)));
        copies.filter(move |(_, copy)| copy.owner == entity && self.counts_as_worn(copy))
    }

    pub fn pieces_worn(&self, entity: Id, set: usize) -> usize {
        self.worn(entity).filter(|(_, copy)| self.content.items[copy.item].set == Some(set)).count()
    }

    /// All that gives the entity effects because of what it wears, in the order in which they start.
    fn holders(&self, entity: Id) -> Vec<Holder> {
        let mut holders = vec![];
        for (host, _) in self.worn(entity).filter(|(_, copy)| copy.socket.is_none()) {
            for copy in [host].into_iter().chain(self.socketed(host)) {
                holders.push(Holder::Item(copy));
                let affixes = self.copies[copy].iter().flat_map(|it| &it.affixes);
                holders.extend(affixes.map(|held| Holder::Affix { copy, affix: held.affix }));
            }
        }
        for (set, definition) in self.content.sets.iter().enumerate() {
            let bonuses = definition.bonuses.iter().enumerate();
            let reached = bonuses.filter(|(_, bonus)| bonus.0 <= self.pieces_worn(entity, set));
            holders.extend(reached.map(|(bonus, _)| Holder::Bonus { set, bonus }));
        }
        holders.extend(self.bodies[entity].title.map(Holder::Title));
        holders
    }

    /// What it gives, with its rolls and the set that it is a piece of.
    fn gift_of(&self, holder: Holder) -> (&Gift, &[Fixed], Option<usize>) {
        let (content, copy) = (&self.content, holder.copy().and_then(|copy| self.copies[copy].as_ref()));
        match (holder, copy) {
            (Holder::Item(_), Some(copy)) => {
                (&content.items[copy.item].gift, &copy.rolls, content.items[copy.item].set)
            }
            (Holder::Affix { affix, .. }, Some(copy)) => {
                let held = copy.affixes.iter().find(|held| held.affix == affix).expect("the copy has it");
                (&content.affixes[affix].gift, &held.rolls, None)
            }
            (Holder::Bonus { set, bonus }, _) => (&content.sets[set].bonuses[bonus].1, &[], None),
            (Holder::Title(title), _) => (&content.titles[title], &[], None),
            _ => unreachable!("it is not worn"),
        }
    }

    /// Each with its level.
    fn effects_from(&self, holder: Holder) -> (Vec<Rc<Effect>>, Fixed) {
        let (gift, rolls, set) = self.gift_of(holder);
        let copy = holder.copy().and_then(|copy| self.copies[copy].as_ref());
        self.seen.saw_if(matches!(holder, Holder::Bonus { .. }), Feature::SetBonus);
        self.seen.saw_if(copy.is_some_and(|copy| copy.socket.is_some()), Feature::WornThroughHost);
        self.seen.saw_if(gift.stats.iter().any(|stat| matches!(stat, Stat::Trait(..))), Feature::TraitStat);
        self.seen.saw_if(gift.stats.iter().any(|stat| matches!(stat, Stat::Tag(..))), Feature::TagStat);
        (self.content.effects_of(gift, rolls, set), copy.map_or(Fixed::ONE, |copy| copy.level))
    }

    /// Changes what an entity wears, as one write.
    fn redress(&mut self, entity: Id, renewal: Renewal, change: impl Fn(&mut Model)) -> Result<(), Refusal> {
        let (before, mut after) = (self.clone(), self.clone());
        change(&mut after);
        let (old, new) = (before.holders(entity), after.holders(entity));
        // `is_list` tells a holder's list of stats from its effects.
        let stays = |holder: Holder, is_list: bool| match (renewal, holder) {
            _ if !old.contains(&holder) || !new.contains(&holder) => false,
            (Renewal::Title(title), _) => holder != Holder::Title(title),
            (Renewal::RollsAndAffixes(index), Holder::Affix { copy, .. }) => copy != index,
            (Renewal::Rolls(index) | Renewal::RollsAndAffixes(index), _) => {
                holder.copy() != Some(index) || !is_list || after.gift_of(holder).1.is_empty()
            }
            (Renewal::Nothing, _) => true,
        };
        let mut casts = vec![];
        for &holder in new.iter().filter(|&&holder| !stays(holder, true)) {
            let (effects, level) = after.effects_from(holder);
            let gained = effects.into_iter().filter(|effect| !stays(holder, effect.name.is_none()));
            casts.extend(gained.map(|effect| (holder, self.held_cast(effect, entity, level))));
        }
        change(self);
        let leaves = |one: &mut Instance| {
            let holder = one.held_by.filter(|holder| one.target == entity && old.contains(holder));
            holder.is_some_and(|holder| !stays(holder, one.cast.effect.name.is_none()))
        };
        let ended = self.instances.extract_if(.., leaves).collect();
        self.hold(entity, casts, ended).inspect_err(|_| *self = before)
    }

    /// A change to what is not worn is no write.
    pub(super) fn redress_if(
        &mut self,
        is_worn: bool,
        entity: Id,
        renewal: Renewal,
        change: impl Fn(&mut Model),
    ) -> Result<(), Refusal> {
        if is_worn {
            return self.redress(entity, renewal, change);
        }
        change(self);
        Ok(())
    }

    pub(super) fn held_cast(&mut self, effect: Rc<Effect>, wearer: Id, level: Fixed) -> Cast {
        let cast = Cast { level, ..Cast::plain(effect, Some(wearer)) };
        let cast = self.with_snapshots(self.with_snapshots(cast, None), Some(wearer));
        self.with_variables(cast, wearer, 1)
    }

    /// Adds held effects in the same write that took the `ended` ones off. The caller undoes a refusal.
    pub(super) fn hold(
        &mut self,
        entity: Id,
        casts: Vec<(Holder, Cast)>,
        ended: Vec<Instance>,
    ) -> Result<(), Refusal> {
        let first = self.next_age;
        for (holder, cast) in casts {
            self.add_instance(cast, entity, Some(holder), vec![Stack { origin: None, ends: None }]);
        }
        if self.has_cycle() {
            return Err("cycle");
        }
        self.after_ends(ended, Ending::Unequipped);
        for age in first..self.next_age {
            let Instance { cast, .. } = self.as_it_last_was(age).clone();
            self.happenings
                .extend(cast.effect.name.map(|effect| Happening::Applied { target: entity, effect }));
            self.begin(age, true, cast.effect.execute_on_apply != Some(false));
            self.conclude(&cast, entity, 1, None, Some(age));
        }
        Ok(())
    }

    pub(super) fn place(&mut self, copy: usize, position: Option<u32>, socket: Option<(usize, u32)>) {
        self.copies[copy].iter_mut().for_each(|copy| (copy.position, copy.socket) = (position, socket));
    }

    pub(super) fn check_free_and_allowed(&mut self, copy: &ItemCopy) -> Result<(), Refusal> {
        if copy.position.is_some() || copy.socket.is_some() {
            return Err("equipped");
        }
        let (content, cast) =
            (self.content.clone(), Cast { level: copy.level, ..Cast::plain(Rc::default(), None) });
        let is_allowed =
            self.passes(&content.items[copy.item].requires, &Frame::of_cast(&cast, copy.owner, 1));
        is_allowed.then_some(()).ok_or("requirement")
    }

    pub(super) fn equip(&mut self, index: usize, asked: Option<u32>) -> Result<Made, Refusal> {
        let (copy, content) = (self.copy(index)?.clone(), self.content.clone());
        let slot = content.items[copy.item].slot;
        let positions = slot.map_or(0, |slot| content.slots[slot]);
        if asked.unwrap_or(0) >= positions {
            return Err("invalid");
        }
        self.check_free_and_allowed(&copy)?;
        let occupant = |position| {
            let mut in_slot = self.worn(copy.owner).filter(|(_, worn)| content.items[worn.item].slot == slot);
            in_slot.find(|(_, worn)| worn.position == Some(position)).map(|(copy, _)| copy)
        };
        let position = asked.or((0..positions).find(|&position| occupant(position).is_none())).unwrap_or(0);
        let replaced = occupant(position);
        self.redress(copy.owner, Renewal::Nothing, |model| {
            replaced.into_iter().for_each(|replaced| model.place(replaced, None, None));
            model.place(index, Some(position), None);
        })?;
        self.seen.saw_if(replaced.is_some(), Feature::ItemReplaced);
        Ok(replaced.map_or(Made::Nothing, Made::Replaced))
    }

    /// Says whether it was worn or socketed.
    pub(super) fn take_off(&mut self, index: usize) -> Result<bool, Refusal> {
        let copy = self.copy(index)?.clone();
        let is_worn = self.counts_as_worn(&copy);
        self.redress_if(is_worn, copy.owner, Renewal::Nothing, |model| model.place(index, None, None))?;
        Ok(is_worn || copy.socket.is_some())
    }

    pub(super) fn choose_title(&mut self, entity: Id, title: Option<usize>) -> Result<(), Refusal> {
        let (body, cooldown) = (&self.bodies[entity], self.content.title_cooldown.unwrap_or(Fixed::ONE));
        if body.title_chosen.is_some_and(|chosen| self.now.minus(chosen) < cooldown) {
            return Err("too_soon");
        }
        if title.is_some_and(|title| !body.unlocked.contains(&title)) {
            return Err("not_owned");
        }
        if title == body.title && title.is_some_and(|title| !self.content.titles[title].effects.is_empty()) {
            return Ok(());
        }
        self.redress(entity, title.map_or(Renewal::Nothing, Renewal::Title), |model| {
            model.bodies[entity].title = title;
            model.bodies[entity].title_chosen = Some(model.now);
        })
    }
}
