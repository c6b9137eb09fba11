//! Whether an image is one that a world could have written. A checksum finds accidents; this finds the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::format::*;
use crate::error::Result;
use crate::{Entity, Error, ErrorKind, Num, limits};

fn require(holds: bool, what: &str) -> Result<()> {
    match holds {
        true => Ok(()),
        false => Err(Error::text(ErrorKind::Corrupt, format!("the stored state is damaged: {what}"))),
    }
}

fn are_distinct<T: Ord>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.all(|item| seen.insert(item))
}

impl Image {
    /// The slots in use, in the order of [`Image::vacancies`].
    pub(super) fn occupied(&self) -> [Vec<u32>; 5] {
        let entities = || self.entities.iter();
        [
            entities().map(|entity| entity.index).collect(),
            entities().flat_map(|entity| &entity.instances).map(|record| record.index).collect(),
            entities().flat_map(|entity| &entity.modifiers).map(|record| record.index).collect(),
            self.prepared.iter().map(|record| record.index).collect(),
            entities().flat_map(|entity| &entity.items).map(|record| record.index).collect(),
        ]
    }

    pub(super) fn ages(&self) -> impl Iterator<Item = u64> {
        self.entities.iter().flat_map(|entity| {
            entity
                .instances
                .iter()
                .map(|record| record.age)
                .chain(entity.modifiers.iter().map(|record| record.age))
        })
    }
}

pub(super) fn world(image: &Image) -> Result<()> {
    let is_global = |it: &EntityRecord| {
        Entity { index: it.index, serial: it.serial } == Entity::GLOBAL
            && it.kind.is_none()
            && !it.is_gone
            && it.parents.is_empty()
    };
    require(image.entities.first().is_some_and(is_global), "it does not start with `global`")?;
    for (occupied, vacant) in image.occupied().iter().zip(&image.vacancies) {
        let mut is_taken = vec![false; occupied.len() + vacant.len()];
        let mut take = |&slot: &u32| {
            is_taken.get_mut(slot as usize).is_some_and(|taken| !std::mem::replace(taken, true))
        };
        require(occupied.iter().chain(vacant).all(&mut take), "a slot is used twice or not at all")?;
    }
    require(image.prepared.iter().all(|it| it.serial != 0 && it.stacks > 0), "a prepared effect is empty")?;
    records(image)
}

pub(super) fn entity(image: &Image) -> Result<()> {
    let is_in_place = |(position, it): (usize, &EntityRecord)| {
        it.index != Entity::GLOBAL.index
            && it.is_gone == (position > 0)
            && it.parents.is_empty()
            && it.watches.is_empty()
    };
    let is_one_entity = !image.entities.is_empty()
        && image.prepared.is_empty()
        && image.entities.iter().enumerate().all(is_in_place);
    require(is_one_entity, "it is not one entity with its sources")?;
    require(
        image.occupied().into_iter().all(|slots| are_distinct(slots.into_iter())),
        "a slot is used twice",
    )?;
    records(image)
}

pub(super) fn item(image: &Image) -> Result<()> {
    let host_of = |item: &ItemRecord| image.sections.sockets.get(&item.index).map(|socket| socket.0);
    let items = if let [holder] = &image.entities[..] { holder.items.split_first() } else { None };
    let is_one_item = items.is_some_and(|(first, others)| {
        first.position.is_none() && others.iter().all(|other| host_of(other) == Some(first.index))
    });
    require(is_one_item, "it is not one item with what is in its sockets")?;
    entity(image)
}

/// What the sections add to the records of item copies.
fn item_sections(image: &Image) -> Result<()> {
    let sections = &image.sections;
    if sections.item_levels.is_empty() && sections.affixes.is_empty() && sections.sockets.is_empty() {
        return Ok(());
    }
    let records = image.entities.iter().flat_map(|owner| owner.items.iter().map(|item| (item, owner.index)));
    let items: BTreeMap<_, _> = records.map(|(item, owner)| (item.index, (owner, item.position))).collect();
    let mut described = sections.item_levels.keys().chain(sections.affixes.keys());
    require(described.all(|index| items.contains_key(index)), "a level or an affix belongs to no item")?;
    require(
        sections.affixes.values().all(|all| all.len() <= limits::AFFIXES),
        "an item has too many affixes",
    )?;
    let is_in_place = |(index, (host, _)): (&u32, &(u32, u32))| {
        !sections.sockets.contains_key(host)
            && items.get(host).is_some_and(|&(owner, _)| items.get(index) == Some(&(owner, None)))
    };
    require(sections.sockets.iter().all(is_in_place), "a socketed item is not with its host")
}

fn records(image: &Image) -> Result<()> {
    item_sections(image)?;
    require((Num::ZERO..=limits::TIME).contains(&image.now), "its time is out of range")?;
    let are_ages_sound =
        image.ages().all(|age| age as u32 != 0 && age <= image.last_age) && are_distinct(image.ages());
    require(image.last_age < 1 << 62 && are_ages_sound, "its effects' ages are out of range")?;

    let all: BTreeSet<_> =
        image.entities.iter().map(|entity| entity.index).chain([Entity::GLOBAL.index]).collect();
    let living: BTreeSet<_> =
        image.entities.iter().filter(|entity| !entity.is_gone).map(|entity| entity.index).collect();
    let instances = || image.entities.iter().flat_map(|entity| &entity.instances);
    let mut applications =
        instances().map(|it| &it.application).chain(image.prepared.iter().map(|it| &it.application));
    require(
        applications.all(|it| it.source.is_none_or(|source| all.contains(&source))),
        "an effect's source is missing",
    )?;

    let is_ahead = |time: Option<Num>| time.is_none_or(|time| time >= image.now);
    let sections = &image.sections;
    require(sections.lifetimes.values().all(|&end| is_ahead(Some(end))), "a timer lies in the past")?;
    require(
        sections.charges.values().all(|&(missing, each)| missing > 0 && each >= Num::ZERO),
        "an ability's charges are out of range",
    )?;
    for targets in sections.casts.values().map(|cast| &cast.targets) {
        let is_there = |target: &u32| living.contains(target) || *target == Entity::GLOBAL.index;
        require(
            targets.len() <= limits::TARGETS && targets.iter().flatten().all(is_there),
            "a cast's target is missing",
        )?;
    }
    for entity in &image.entities {
        require(entity.serial != 0 && entity.items.iter().all(|item| item.serial != 0), "a handle is empty")?;
        require(entity.parents.iter().all(|(_, parent)| living.contains(parent)), "a parent is missing")?;
        let owned =
            [entity.parents.len(), entity.instances.len(), entity.modifiers.len(), entity.items.len()];
        let chosen =
            [entity.titles.len(), entity.cooldowns.len(), entity.watches.len(), entity.choice.iter().len()];
        require(!entity.is_gone || (owned, chosen) == ([0; 4], [0; 4]), "a despawned entity owns things")?;
        let worn = entity.choice.and_then(|(title, _)| title);
        require(worn.is_none_or(|title| entity.titles.contains(&title)), "a worn title is not owned")?;
        require(entity.modifiers.iter().all(|it| is_ahead(it.ends)), "a timer lies in the past")?;
        require(entity.instances.is_sorted_by_key(|it| it.age), "effects are out of order")?;
    }
    for instance in instances() {
        let stacks: u64 = instance.batches.iter().map(|batch| u64::from(batch.count)).sum();
        let most = if instance.keeper.is_some() { 1 } else { u32::MAX.into() };
        require(
            (1..=most).contains(&stacks) && instance.batches.iter().all(|it| it.count > 0),
            "an effect's stacks are out of range",
        )?;
        let mut times = instance
            .batches
            .iter()
            .map(|it| it.ends)
            .chain([instance.next_execution, instance.expiry.map(|it| it.0)]);
        require(
            times.all(is_ahead) && instance.expiry.is_none_or(|it| it.1 > Num::ZERO),
            "a timer lies in the past",
        )?;
        require(instance.batches.is_sorted_by_key(|it| it.ends), "stacks are out of order")?;
    }
    Ok(())
}
