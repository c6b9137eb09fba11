//! The items that a client is told of: its own, and those that are public. Its tooltips cover those too.

use modstack::replica::{Fact, ItemFact, Key, Mirror, id_at};
use modstack::{AffixId, Entity, ItemCopy, ItemHandle, Num, ValueChange};

use super::{Replica, facts_of};
use crate::delta;

impl Replica {
    /// A controlled entity's items, or the `public_items` of another.
    pub fn items(&self, entity: Entity) -> impl Iterator<Item = ItemCopy> + '_ {
        let public = self.public_facts(entity).iter().filter_map(move |fact| match fact {
            Fact::Item(item) => Some(item.describe(&self.rules, entity)),
            _ => None,
        });
        self.owned.get(&entity).into_iter().flat_map(|owned| owned.mirror.items()).chain(public)
    }

    fn item(&self, entity: Entity, item: ItemHandle) -> Option<&ItemFact> {
        if let Fact::Item(copy) = self.told(entity, Key::Item(item))? { Some(copy) } else { None }
    }

    /// The rolls of one of an entity's [`items`](Self::items), with `None` for each that goes to a hidden attribute.
    pub fn item_rolls(&self, entity: Entity, item: ItemHandle) -> Option<&[Option<Num>]> {
        Some(&self.item(entity, item)?.rolls)
    }

    /// The affixes of one of an entity's [`items`](Self::items), in the order in which it got them.
    pub fn item_affixes(&self, entity: Entity, item: ItemHandle) -> impl Iterator<Item = AffixId> + '_ {
        let affixes = self.item(entity, item).into_iter().flat_map(|copy| &copy.affixes);
        affixes.filter_map(|&(affix, _)| id_at(&self.rules, affix))
    }

    /// The rolls of one of those affixes, as [`item_rolls`](Self::item_rolls) gives the copy's own.
    pub fn affix_rolls(&self, entity: Entity, item: ItemHandle, affix: AffixId) -> Option<&[Option<Num>]> {
        let index = self.checked(affix)?.index();
        self.item(entity, item)?.affixes.iter().find(|it| it.0 == index).map(|it| &it.1[..])
    }

    /// The values of a controlled entity that would change if it wore an item of `holder`: itself, or an entity whose
    /// items are public. Attributes that have a hidden modifier or bound are left out.
    pub fn compare_item(&self, wearer: Entity, holder: Entity, item: ItemHandle) -> Option<Vec<ValueChange>> {
        self.mirror_with(wearer, holder, item)?.compare_item(item).ok()
    }

    /// A player's tooltip, as [`World::describe`](modstack::World::describe) gives it, of a definition, an application or
    /// an item that this client is told of. What it may not see is put in words, and a hidden roll is its range.
    /// `None` if the topic names something unknown or an effect's handle, or the client controls no entity.
    #[cfg(feature = "fluent")]
    pub fn describe(&self, topic: impl Into<modstack::Topic>) -> Option<modstack::Description> {
        let (topic, public_facts) = (topic.into(), |entity| facts_of(&self.known, entity));
        let (user, item) = modstack::replica::user_and_item(&topic);
        let holder = item.and_then(|item| self.entities().find(|&it| self.item(it, item).is_some()));
        let viewer =
            user.into_iter().chain(holder).chain(self.controlled()).find(|it| self.owned.contains_key(it))?;
        match item.filter(|_| holder != Some(viewer)) {
            Some(item) => self.mirror_with(viewer, holder?, item)?.describe(topic, public_facts),
            None => self.owned[&viewer].mirror.describe(topic, public_facts),
        }
    }

    /// A controlled entity's mirror, as if it carried an item of `holder`.
    fn mirror_with(&self, wearer: Entity, holder: Entity, item: ItemHandle) -> Option<Mirror> {
        let mut facts = self.owned.get(&wearer).and(facts_of(&self.known, wearer))?.to_vec();
        let copy = self.item(holder, item)?;
        if holder != wearer {
            let is_inside = |fact: &&Fact| matches!(fact, Fact::Item(it) if it.socket.is_some_and(|(host, _)| host == item));
            let mut lent: Vec<_> = facts_of(&self.known, holder)?.iter().filter(is_inside).cloned().collect();
            lent.push(Fact::Item(Box::new(ItemFact { position: None, socket: None, ..copy.clone() })));
            lent.sort_by_key(Fact::key);
            delta::apply(&mut facts, lent);
        }
        self.mirror_of(wearer, &facts).ok()
    }
}
