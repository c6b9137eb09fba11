//! Held effects, items, sets and titles.

use super::formulas::Frame;
use super::*;
use crate::action::{Ending, Made, Refusal};
use crate::content::formula::{Formula, What, Who, call};
use crate::content::{Duration, Gift, Modifier, Range, Stat};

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
    pub fn worn(&self, entity: Id) -> impl Iterator<Item = (usize, &ItemCopy)> {
        let copies = self.copies.iter().enumerate().filter_map(|(index, copy)| Some((index, copy.as_ref()?)));
        copies.filter(move |(_, copy)| copy.owner == entity && copy.position.is_some())
    }

    pub fn pieces_worn(&self, entity: Id, set: usize) -> usize {
        self.worn(entity).filter(|(_, copy)| self.content.items[copy.item].set == Some(set)).count()
    }

    /// All that gives the entity effects because of what it wears.
    fn holders(&self, entity: Id) -> Vec<Holder> {
        let mut holders: Vec<Holder> = self.worn(entity).map(|(copy, _)| Holder::Item(copy)).collect();
        for (set, definition) in self.content.sets.iter().enumerate() {
            let bonuses = definition.bonuses.iter().enumerate();
            let reached = bonuses.filter(|(_, bonus)| bonus.0 <= self.pieces_worn(entity, set));
            holders.extend(reached.map(|(bonus, _)| Holder::Bonus { set, bonus }));
        }
        holders.extend(self.bodies[entity].title.map(Holder::Title));
        holders
    }

    fn effects_from(&self, holder: Holder) -> Vec<Rc<Effect>> {
        let content = &self.content;
        let (gift, rolls, set) = match holder {
            Holder::Item(copy) => {
                let copy = self.copies[copy].as_ref().expect("it is worn");
                (&content.items[copy.item].gift, &copy.rolls[..], content.items[copy.item].set)
            }
            Holder::Bonus { set, bonus } => (&content.sets[set].bonuses[bonus].1, &[][..], None),
            Holder::Title(title) => (&content.titles[title], &[][..], None),
            Holder::Kind => unreachable!("a kind is not worn"),
        };
        self.seen.saw_if(matches!(holder, Holder::Bonus { .. }), Feature::SetBonus);
        self.seen.saw_if(gift.stats.iter().any(|stat| matches!(stat, Stat::Trait(..))), Feature::TraitStat);
        self.seen.saw_if(gift.stats.iter().any(|stat| matches!(stat, Stat::Tag(..))), Feature::TagStat);
        content.effects_of(gift, rolls, set)
    }

    /// Changes what an entity wears, as one write. What `renewed` gives starts afresh even if it stays.
    fn redress(
        &mut self,
        entity: Id,
        renewed: Option<Holder>,
        change: impl Fn(&mut Model),
    ) -> Result<(), Refusal> {
        let (before, mut after) = (self.clone(), self.clone());
        change(&mut after);
        let (old, new) = (before.holders(entity), after.holders(entity));
        let stays =
            |holder: &Holder| old.contains(holder) && new.contains(holder) && Some(*holder) != renewed;
        let leaves = |holder: Holder| old.contains(&holder) && !stays(&holder);
        let gained = new.iter().filter(|holder| !stays(holder));
        let gained =
            gained.flat_map(|&holder| after.effects_from(holder).into_iter().map(move |one| (holder, one)));
        let casts = gained.map(|(holder, effect)| (holder, self.held_cast(effect, entity))).collect();
        change(self);
        let ended = self
            .instances
            .extract_if(.., |one| one.target == entity && one.held_by.is_some_and(leaves))
            .collect();
        self.hold(entity, casts, ended).inspect_err(|_| *self = before)
    }

    pub(super) fn held_cast(&mut self, effect: Rc<Effect>, wearer: Id) -> Cast {
        let cast =
            self.with_snapshots(self.with_snapshots(Cast::plain(effect, Some(wearer)), None), Some(wearer));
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

    pub(super) fn give(
        &mut self,
        item: usize,
        owner: Id,
        rolls: Option<Vec<Fixed>>,
    ) -> Result<Made, Refusal> {
        let ranges: Vec<Range> = self.content.items[item].gift.ranges().collect();
        let roll = |range: &Range| range.nth(self.draw(owner, range.outcomes()));
        let rolls = rolls.unwrap_or_else(|| ranges.iter().map(roll).collect());
        let fits = |(roll, range): (&Fixed, &Range)| (range.min..=range.max).contains(roll);
        if rolls.len() != ranges.len() || !rolls.iter().zip(&ranges).all(fits) {
            return Err("invalid");
        }
        self.copies.push(Some(ItemCopy { item, owner, rolls, position: None }));
        Ok(Made::Copy(self.copies.len() - 1))
    }

    fn place(&mut self, copy: usize, position: Option<u32>) {
        self.copies[copy].iter_mut().for_each(|copy| copy.position = position);
    }

    pub(super) fn equip(&mut self, copy: usize, asked: Option<u32>) -> Result<Made, Refusal> {
        let ItemCopy { item, owner, position, .. } = *self.copies[copy].as_ref().ok_or("stale")?;
        let content = self.content.clone();
        let (item, positions) = (&content.items[item], content.slots[content.items[item].slot]);
        if asked.is_some_and(|asked| asked >= positions) {
            return Err("invalid");
        }
        if position.is_some() {
            return Err("equipped");
        }
        if !self.passes(&item.requires, &Frame::on(owner)) {
            return Err("requirement");
        }
        let occupant = |position| {
            let mut in_slot = self.worn(owner).filter(|(_, worn)| content.items[worn.item].slot == item.slot);
            in_slot.find(|(_, worn)| worn.position == Some(position)).map(|(copy, _)| copy)
        };
        let position = asked.or((0..positions).find(|&position| occupant(position).is_none())).unwrap_or(0);
        let replaced = occupant(position);
        self.redress(owner, None, |model| {
            replaced.into_iter().for_each(|replaced| model.place(replaced, None));
            model.place(copy, Some(position));
        })?;
        self.seen.saw_if(replaced.is_some(), Feature::ItemReplaced);
        Ok(replaced.map_or(Made::Nothing, Made::Replaced))
    }

    /// Says whether it was worn.
    pub(super) fn take_off(&mut self, copy: usize) -> Result<bool, Refusal> {
        let ItemCopy { owner, position, .. } = *self.copies[copy].as_ref().ok_or("stale")?;
        if position.is_some() {
            self.redress(owner, None, |model| model.place(copy, None))?;
        }
        Ok(position.is_some())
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
        self.redress(entity, title.map(Holder::Title), |model| {
            model.bodies[entity].title = title;
            model.bodies[entity].title_chosen = Some(model.now);
        })
    }
}
