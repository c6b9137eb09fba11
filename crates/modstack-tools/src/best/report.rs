//! What a search has found, as data and as text.

use std::fmt;

use modstack::{Num, World};
use serde::Serialize;

use super::Search;
use super::fitting::{Fitting, Unfit};
use super::ranking::Ranking;
use super::wardrobe::{Loadout, Piece};
use crate::output::{BadInput, Outcome};
use crate::report::Exact;

#[derive(Serialize)]
pub struct Report {
    /// Says how it searched.
    method: String,
    exhaustive: bool,
    tried: u64,
    /// The formula's value as the scenario leaves it.
    now: Option<Exact>,
    loadouts: Vec<Found>,
}

#[derive(Serialize)]
struct Found {
    value: Exact,
    pieces: Vec<Worn>,
}

#[derive(Serialize)]
struct Worn {
    /// `None` for the title.
    slot: Option<String>,
    name: String,
    display: String,
    /// What the value loses without it. `None` if the rest cannot be worn without it, or has no value.
    worth: Option<Exact>,
    /// Whether a condition that is kept would be false without it.
    keeps: bool,
}

impl Report {
    pub fn new(search: &Search, mut fitting: Fitting, ranking: Ranking, exhaustive: bool) -> Outcome<Report> {
        let (tried, count) = (ranking.tried, fitting.wardrobe.count());
        let mut method = match exhaustive {
            true => format!("Tried all {tried} loadouts."),
            false => format!(
                "A search with seed {} made {tried} tries among {} loadouts, so there may be a better one.",
                search.seed,
                if count < 1e15 { count.to_string() } else { "more than 10¹⁵".to_owned() }
            ),
        };
        if fitting.wardrobe.is_title_fixed {
            method += " The title stays, because `title_cooldown` has not passed.";
        }
        if let Some(Unfit::NoValue(reason)) = &ranking.most_telling_unfit {
            if ranking.best.is_empty() {
                return Err(BadInput::new(format!("no loadout has a value: {reason}")));
            }
            method += &format!(" Some have no value: {reason}.");
        }
        let found =
            ranking.best.iter().rev().map(|(&value, loadout)| Found::new(&mut fitting, loadout, value));
        let loadouts = found.collect::<Outcome<_>>()?;
        let now = fitting.goal.value(&fitting.goal.stage.world).ok().map(Exact);
        Ok(Report { method, exhaustive, tried, now, loadouts })
    }

    #[cfg(feature = "command")]
    pub fn is_empty(&self) -> bool {
        self.loadouts.is_empty()
    }
}

impl Found {
    fn new(fitting: &mut Fitting, loadout: &Loadout, value: Num) -> Outcome<Found> {
        let (wardrobe, mut pieces) = (fitting.wardrobe, Vec::new());
        for (place, &pick) in loadout.iter().enumerate() {
            let Some(piece) = wardrobe.piece(place, pick) else { continue };
            let mut without = loadout.clone();
            wardrobe.change(&mut without, place, 0);
            let score = fitting.try_on(&without);
            let keeps = score == Err(Unfit::NotKept);
            let rest = if keeps { fitting.goal.value(&fitting.world) } else { score };
            let slot = wardrobe.rack(place).slot.map(|slot| fitting.world.rules().name(slot)).transpose()?;
            let (name, display) = names(&fitting.world, piece)?;
            let worth = rest.ok().map(|rest| Exact(value - rest));
            pieces.push(Worn { slot: slot.map(str::to_owned), name, display, worth, keeps });
        }
        Ok(Found { value: Exact(value), pieces })
    }
}

/// Its name in content, and words that tell one copy from another.
fn names(world: &World, piece: &Piece) -> Outcome<(String, String)> {
    let rules = world.rules();
    let (name, display) = match *piece {
        Piece::Title(title) => (rules.name(title)?, rules.display_name(title)?),
        Piece::New(item, _) | Piece::Owned(item, _) => (rules.name(item)?, rules.display_name(item)?),
    };
    let mut details = Vec::new();
    if let Piece::Owned(_, copy) = *piece {
        let level = world.item(copy)?.level;
        details.extend((level != Num::ONE).then(|| format!("level {level}")));
        details.extend(world.item_rolls(copy)?.map(|roll| roll.to_string()));
        for affix in world.item_affixes(copy)? {
            details.push(rules.display_name(affix)?.to_string());
        }
    }
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    Ok((name.to_owned(), format!("{display}{details}")))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.method)?;
        if let Some(Exact(now)) = self.now {
            write!(f, "\nAs the scenario leaves it: {now}")?;
        }
        if self.loadouts.is_empty() {
            f.write_str("\n\nNone keeps the conditions.")?;
        }
        let all = || self.loadouts.iter().flat_map(|found| &found.pieces);
        let slots = all().map(|worn| worn.place().chars().count()).max().unwrap_or(0);
        let displays = all().map(|worn| worn.display.chars().count()).max().unwrap_or(0);
        for (rank, Found { value: Exact(value), pieces }) in (1..).zip(&self.loadouts) {
            write!(f, "\n\n{rank}. {value}{}", if pieces.is_empty() { ", with nothing on" } else { "" })?;
            for worn in pieces {
                let worth = match worn.worth {
                    Some(Exact(worth)) if worth < Num::ZERO => worth.to_string(),
                    Some(Exact(worth)) => format!("+{worth}"),
                    None => "needed".to_owned(),
                };
                let keeps = if worn.keeps { ", keeps a condition" } else { "" };
                write!(f, "\n  {:slots$}  {:displays$}  {worth}{keeps}", worn.place(), worn.display)?;
            }
        }
        Ok(())
    }
}

impl Worn {
    fn place(&self) -> &str {
        self.slot.as_deref().unwrap_or("title")
    }
}
