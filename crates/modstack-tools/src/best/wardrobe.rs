//! What can be worn, and where.

use std::collections::BTreeMap;
use std::ops::Range;

use modstack::*;

use super::Stock;
use crate::output::{BadInput, Outcome};

/// Positions that have something to put in them. A try takes time in proportion to their number.
const PLACES: usize = 256;

/// For each place, 0 if it is empty, or else which piece of its rack is there, counted from 1. The picks of one rack
/// never rise, so that each loadout is written in one way only.
pub type Loadout = Vec<u32>;

pub enum Piece {
    New(ItemId, Box<NewItem>),
    Owned(ItemId, ItemHandle),
    Title(TitleId),
}

impl Piece {
    pub fn item(&self) -> Option<ItemId> {
        match *self {
            Piece::New(item, _) | Piece::Owned(item, _) => Some(item),
            Piece::Title(_) => None,
        }
    }
}

/// The pieces for one slot, or the titles.
pub struct Rack {
    pub slot: Option<SlotId>,
    pub pieces: Vec<Piece>,
    pub places: Range<usize>,
    /// Whether a piece can be in several places at once.
    pub repeats: bool,
}

pub struct Wardrobe {
    /// Titles first, then the slots by name.
    pub racks: Vec<Rack>,
    rack_of_place: Vec<usize>,
    /// Whether `title_cooldown` forbids a change.
    pub is_title_fixed: bool,
}

impl Wardrobe {
    /// Also takes off the wearer's items, and unlocks the titles.
    pub fn new(world: &mut World, wearer: Entity, stock: Stock) -> Outcome<Wardrobe> {
        let rules = world.rules().clone();
        let owned: Vec<_> = world.items(wearer)?.filter(|copy| copy.socket.is_none()).collect();
        for copy in owned.iter().filter(|copy| copy.position.is_some()) {
            world.unequip(copy.handle)?;
        }
        let (items, titles): (Vec<Piece>, Vec<TitleId>) = match stock {
            Stock::Owned => (
                owned.iter().map(|copy| Piece::Owned(copy.item, copy.handle)).collect(),
                world.titles(wearer)?,
            ),
            Stock::Content { quality } => {
                let plain = rules.ids().map(|item| plain_copy(&rules, item, quality));
                (plain.collect::<Outcome<_>>()?, rules.ids().collect())
            }
        };
        titles.iter().try_for_each(|&title| world.unlock_title(wearer, title))?;

        let is_title_fixed = !titles.is_empty()
            && world.preview(&[Command::ChooseTitle { entity: wearer, title: None }], |_| ()).is_err();
        let mut wardrobe = Wardrobe { racks: Vec::new(), rack_of_place: Vec::new(), is_title_fixed };
        if !titles.is_empty() && !is_title_fixed {
            wardrobe.add(None, titles.into_iter().map(Piece::Title).collect(), 1, false);
        }
        let mut by_slot = BTreeMap::<SlotId, Vec<Piece>>::new();
        for piece in items {
            if let Some(slot) = piece.item().map(|item| rules.optional_slot_of(item)).transpose()?.flatten() {
                by_slot.entry(slot).or_default().push(piece);
            }
        }
        for (slot, pieces) in by_slot {
            let (positions, repeats) = (rules.slot_positions(slot)? as usize, !matches!(stock, Stock::Owned));
            let places = if repeats { positions } else { positions.min(pieces.len()) };
            wardrobe.add(Some(slot), pieces, places, repeats);
        }
        match wardrobe.places() {
            0 => Err(BadInput::new("there is no item to wear and no title to choose")),
            1..=PLACES => Ok(wardrobe),
            places => Err(BadInput::new(format!(
                "the slots have {places} positions to fill; a search takes {PLACES}"
            ))),
        }
    }

    fn add(&mut self, slot: Option<SlotId>, pieces: Vec<Piece>, places: usize, repeats: bool) {
        if places > 0 {
            let first = self.places();
            self.rack_of_place.resize(first + places, self.racks.len());
            self.racks.push(Rack { slot, pieces, places: first..first + places, repeats });
        }
    }

    pub fn places(&self) -> usize {
        self.rack_of_place.len()
    }

    pub fn rack(&self, place: usize) -> &Rack {
        &self.racks[self.rack_of_place[place]]
    }

    pub fn piece(&self, place: usize, pick: u32) -> Option<&Piece> {
        self.rack(place).pieces.get(pick.checked_sub(1)? as usize)
    }

    /// The highest pick for the place that follows these.
    pub fn highest_after(&self, picks: &[u32]) -> u32 {
        let rack = self.rack(picks.len());
        match picks[rack.places.start..].last() {
            None => rack.pieces.len() as u32,
            Some(&last) => last.saturating_sub(u32::from(!rack.repeats)),
        }
    }

    /// Changes one pick, and puts its rack in order. It is false if a copy would be worn twice.
    pub fn change(&self, loadout: &mut Loadout, place: usize, pick: u32) -> bool {
        let rack = self.rack(place);
        let is_free = rack.repeats || pick == 0 || !loadout[rack.places.clone()].contains(&pick);
        if is_free {
            loadout[place] = pick;
            loadout[rack.places.clone()].sort_unstable_by(|one, other| other.cmp(one));
        }
        is_free
    }

    /// How many loadouts there are. It is exact for any number that could be tried.
    pub fn count(&self) -> f64 {
        let choose = |from: usize, taken: usize| {
            (0..taken).fold(1.0, |ways, index| (ways * (from - index) as f64 / (index + 1) as f64).round())
        };
        let ways = |rack: &Rack| match (rack.pieces.len(), rack.places.len()) {
            (pieces, places) if rack.repeats => choose(pieces + places, places.min(pieces)),
            (pieces, places) => (0..=places).map(|worn| choose(pieces, worn)).sum(),
        };
        self.racks.iter().map(ways).product()
    }
}

/// A copy without affixes, whose every roll is the highest that does not exceed `quality`.
fn plain_copy(rules: &Rules, item: ItemId, quality: Num) -> Outcome<Piece> {
    let roll = |range: RollRange| {
        let [min, max, step, quality, one] =
            [range.min, range.max, range.step, quality, Num::ONE].map(|number| i128::from(number.raw()));
        let steps = ((max - min) * quality / one).checked_div(step).unwrap_or(0);
        Num::from_raw((min + steps * step) as i64)
    };
    let new = NewItem::of(item).rolls(rules.roll_ranges(item)?.map(roll).collect::<Vec<_>>());
    Ok(Piece::New(
        item,
        Box::new(rules.affix_limits(item)?.fold(new, |new, limit| new.affixes(limit.pool, 0))),
    ))
}
