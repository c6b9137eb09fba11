//! Modifiers that code has added, with no effect definition.

use std::ops::Index;

use super::{
    Alarm, Carrier, Marks, ModifierRef, OriginKey, Sizes, Soundness, State, Summand, TermOwner, TermRecord,
    ensure,
};
use crate::index::*;
use crate::store::{Arena, Links, linked, rewind_fields};
use crate::{ModifierHandle, Num, Op};

/// A [`Modifier`](crate::Modifier) with its ids checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NewModifier {
    pub attribute: AttributeIx,
    pub op: Op,
    pub magnitude: Num,
    pub group: Option<GroupIx>,
    pub priority: i32,
    pub inherit: bool,
    pub origin: Option<OriginKey>,
    pub duration: Option<Num>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Added {
    /// 0 if the record is vacant.
    pub age: u64,
    pub magnitude: Num,
    pub holder: EntityIx,
    pub attribute: AttributeIx,
    pub op: Op,
    pub inherit: bool,
    details: Option<AddedDetailsIx>,
    links: Links<AddedIx>,
}

linked!(Added, AddedIx);

/// What few modifiers need. One has no such record if it would equal the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AddedDetails {
    pub group: Option<GroupIx>,
    pub priority: i32,
    pub timer: Option<TimerIx>,
    /// Its record in its bucket, unless it is summed.
    pub term: Option<TermIx>,
    claim: Option<ClaimIx>,
}

#[derive(Debug)]
pub(crate) struct AddedModifiers {
    records: Arena<AddedIx, Added>,
    details: Arena<AddedDetailsIx, AddedDetails>,
}

rewind_fields!(AddedModifiers { records, details });

impl AddedModifiers {
    pub(super) fn new(sizes: &Sizes) -> Self {
        Self { records: Arena::new(sizes.modifiers), details: Arena::new(sizes.modifiers) }
    }

    #[inline(always)]
    pub(super) fn has_room(&self, more: u32) -> bool {
        self.records.has_room(more)
    }

    pub fn vacancies(&self) -> &[AddedIx] {
        self.records.vacancies()
    }

    pub fn lay_out(&mut self, slots: u32, vacancies: &[u32]) -> bool {
        let blank = Added {
            age: 0,
            magnitude: Num::ZERO,
            holder: EntityIx::GLOBAL,
            attribute: AttributeIx::new(0),
            op: Op::Add,
            inherit: true,
            details: None,
            links: Links::default(),
        };
        self.records.lay_out(slots, vacancies, blank)
    }

    /// Frees a slot that [`lay_out`](Self::lay_out) kept for a modifier which is not coming back.
    pub fn give_up(&mut self, slot: AddedIx) {
        self.records.free(slot);
    }

    #[inline(always)]
    pub fn find(&self, handle: ModifierHandle) -> Option<AddedIx> {
        let index = AddedIx::new(handle.index);
        self.records.get(index).filter(|it| it.age as u32 == handle.serial && it.age != 0).map(|_| index)
    }

    #[inline(always)]
    pub fn handle(&self, index: AddedIx) -> ModifierHandle {
        ModifierHandle { index: index.get(), serial: self.records[index].age as u32 }
    }

    #[inline]
    pub fn details(&self, added: &Added) -> AddedDetails {
        added.details.map(|details| self.details[details]).unwrap_or_default()
    }

    /// All of the world's, by slot.
    pub fn all(&self) -> impl Iterator<Item = (AddedIx, &Added)> {
        self.records.slots().filter(|(_, added)| added.age != 0)
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = (ClaimIx, Carrier)> {
        self.all().filter_map(|(index, added)| Some((self.details(added).claim?, Carrier::Added(index))))
    }
}

impl State {
    /// The modifiers that code has added to an entity, oldest first.
    pub fn added_to(&self, holder: EntityIx) -> impl Iterator<Item = (AddedIx, &Added)> {
        self.entities[holder].added.iter(&self.added.records)
    }

    pub fn origin_of(&self, added: &Added) -> Option<OriginKey> {
        self.origins.of(self.added.details(added).claim)
    }

    /// Puts a modifier to work, in the slot that a save gave it or else in a free one.
    #[inline(always)]
    pub fn add_modifier(
        &mut self,
        slot: Option<AddedIx>,
        age: u64,
        holder: EntityIx,
        new: &NewModifier,
    ) -> AddedIx {
        let NewModifier { attribute, op, magnitude, group, priority, inherit, origin, duration } = *new;
        let record =
            Added { age, magnitude, holder, attribute, op, inherit, details: None, links: Links::default() };
        let index = self.added.records.insert_at(slot, record);
        self.entities[holder].added.push_back(&mut self.added.records, index);
        let summand = Summand::of(op).filter(|_| inherit && group.is_none());
        if let Some(summand) = summand {
            self.change_share(holder, attribute, summand, [None, Some(magnitude)]);
        }
        if summand.is_none() || priority != 0 || origin.is_some() || duration.is_some() {
            self.add_details(index, new, summand.is_none());
        }
        index
    }

    #[inline(never)]
    fn add_details(&mut self, index: AddedIx, new: &NewModifier, needs_term: bool) {
        let (Added { holder, attribute, op, magnitude, .. }, now) = (self.added[index], self.clock.now);
        let (owner, links) = (TermOwner::Modifier(ModifierRef::Added(index)), Links::default());
        let marks = if new.inherit { Marks::empty() } else { Marks::NOT_INHERITED };
        let term = TermRecord { magnitude, owner, holder, attribute, sibling: None, op, marks, links };
        let details = AddedDetails {
            group: new.group,
            priority: new.priority,
            timer: new.duration.map(|delay| self.timers.set(None, Alarm::ExpireAdded(index), now, delay)),
            term: needs_term.then(|| self.add_term(term, 0)),
            claim: new.origin.map(|origin| self.origins.claim(origin, Carrier::Added(index))),
        };
        self.added.records[index].details = Some(self.added.details.insert(details));
    }

    /// Frees a modifier, and returns it as it was.
    #[inline(always)]
    pub fn delete_modifier(&mut self, index: AddedIx) -> Added {
        let added = self.added[index];
        let had_term = added.details.is_some_and(|details| self.delete_details(details));
        if let Some(summand) = Summand::of(added.op).filter(|_| !had_term) {
            self.change_share(added.holder, added.attribute, summand, [Some(added.magnitude), None]);
        }
        self.entities[added.holder].added.remove(&mut self.added.records, index);
        self.added.records[index].age = 0;
        self.added.records.free(index);
        added
    }

    /// Returns whether the modifier had a term.
    #[inline(never)]
    fn delete_details(&mut self, details: AddedDetailsIx) -> bool {
        let AddedDetails { group: _, priority: _, timer, term, claim } = self.added.details[details];
        self.timers.cancel(timer);
        claim.into_iter().for_each(|claim| self.origins.release(claim));
        self.added.details.free(details);
        term.map(|term| self.delete_term(term, false)).is_some()
    }

    pub(super) fn validate_added(&self) -> Soundness {
        let (added, mut listed) = (&self.added, 0);
        for entity in self.entities.indices() {
            ensure(self.entities[entity].added.is_sound(&added.records), "a list of modifiers is broken")?;
            for (_, modifier) in self.added_to(entity) {
                ensure(modifier.holder == entity && modifier.age != 0, "a modifier is in the wrong list")?;
                listed += 1;
            }
        }
        ensure(
            listed == added.records.occupied() && listed as usize == added.all().count(),
            "a modifier is lost",
        )?;
        let detailed = added.all().filter(|(_, modifier)| modifier.details.is_some()).count();
        ensure(detailed == added.details.occupied() as usize, "a modifier's details are lost")
    }
}

impl Index<AddedIx> for AddedModifiers {
    type Output = Added;
    #[inline(always)]
    fn index(&self, index: AddedIx) -> &Added {
        &self.records[index]
    }
}
