//! The sizes of a world that never allocates.

use crate::error::Result;
use crate::state::Sizes;
use crate::{Error, ErrorKind, KindId, Rules};

/// The largest table that a fixed world reserves.
const LARGEST: u64 = 1 << 28;

/// The fixed sizes of a world. Such a world reserves all its memory when it is built, and a call that would
/// overfill it is refused with [`ErrorKind::Capacity`].
///
/// Sizes that are not given follow from those that are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Capacity {
    entities: u32,
    kinds: Option<Vec<KindId>>,
    effects: Option<u32>,
    modifiers: Option<u32>,
    items: Option<u32>,
    affixes: Option<u32>,
    prepared: Option<u32>,
    follow_ups: Option<u32>,
    details: Option<u32>,
}

impl Capacity {
    /// Room for this many entities. Despawned sources that effects still name count; `global` does not.
    pub fn new(entities: u32) -> Capacity {
        Capacity {
            entities,
            kinds: None,
            effects: None,
            modifiers: None,
            items: None,
            affixes: None,
            prepared: None,
            follow_ups: None,
            details: None,
        }
    }

    /// Gives each entity room for the attributes of the widest of these kinds, not for every attribute.
    pub fn kinds(self, kinds: impl IntoIterator<Item = KindId>) -> Capacity {
        Capacity { kinds: Some(kinds.into_iter().collect()), ..self }
    }

    /// Active effects, counting one for each worn or socketed item, each of its affixes, and each set bonus and
    /// title. The default is 16 an entity, and one more for each four affixes that there is room for.
    pub fn effects(self, effects: u32) -> Capacity {
        Capacity { effects: Some(effects), ..self }
    }

    /// Lasting modifiers, of effects and of code together. The default is 3 an effect.
    pub fn modifiers(self, modifiers: u32) -> Capacity {
        Capacity { modifiers: Some(modifiers), ..self }
    }

    /// Item copies. The default is 16 an entity, if the rules have items.
    pub fn items(self, items: u32) -> Capacity {
        Capacity { items: Some(items), ..self }
    }

    /// Affixes on all copies together. The default is 4 a copy, if the rules have affixes. A reroll needs room for
    /// the copy's old and new ones at once.
    pub fn affixes(self, affixes: u32) -> Capacity {
        Capacity { affixes: Some(affixes), ..self }
    }

    /// Prepared effects. The default is one an entity.
    pub fn prepared(self, prepared: u32) -> Capacity {
        Capacity { prepared: Some(prepared), ..self }
    }

    /// Follow-ups waiting at once. The default is 1,024.
    pub fn follow_ups(self, follow_ups: u32) -> Capacity {
        Capacity { follow_ups: Some(follow_ups), ..self }
    }

    /// Small records of each sort: args, snapshots and rolls; tags; live reads and watches; batches of stacks
    /// and origins; titles; cooldowns. The default is 4 an effect, 8 an entity and 256 more.
    pub fn details(self, details: u32) -> Capacity {
        Capacity { details: Some(details), ..self }
    }

    /// The names of its kinds, which outlive a reload as their ids do not.
    pub(super) fn kind_names(&self, rules: &Rules) -> Result<Option<Vec<String>>> {
        let names =
            |kinds: &Vec<KindId>| kinds.iter().map(|&kind| Ok(rules.name(kind)?.to_owned())).collect();
        self.kinds.as_ref().map(names).transpose()
    }

    pub(super) fn sizes(&self, rules: &Rules, kind_names: Option<&[String]>) -> Result<Sizes> {
        let plan = rules.plan();
        let kind = |name: &String| plan.defs.names.index_of(name);
        let widest =
            kind_names.and_then(|names| names.iter().map(|name| plan.layouts.of(kind(name)).width()).max());
        let per_entity = |count: u32| self.entities.saturating_mul(count);
        let items = self.items.unwrap_or(if plan.defs.items.is_empty() { 0 } else { per_entity(16) });
        let affixes =
            self.affixes.unwrap_or(if plan.defs.affixes.is_empty() { 0 } else { items.saturating_mul(4) });
        let instances = self.effects.unwrap_or(per_entity(16).saturating_add(affixes / 4));
        let default_details = instances.saturating_mul(4).saturating_add(per_entity(8)).saturating_add(256);
        let sizes = Sizes {
            entities: Some(self.entities.saturating_add(1)),
            row: Some(widest.unwrap_or(plan.layouts.of(None).width())),
            instances: Some(instances),
            modifiers: Some(self.modifiers.unwrap_or(instances.saturating_mul(3))),
            prepared: Some(self.prepared.unwrap_or(self.entities)),
            items: Some(items),
            affixes: Some(affixes),
            follow_ups: Some(self.follow_ups.unwrap_or(1_024)),
            details: Some(self.details.unwrap_or(default_details)),
        };
        let cells = sizes.derive(|all| all.entities * all.row.max(plan.relations.len() as u64));
        let tables = [
            cells,
            sizes.instances,
            sizes.modifiers,
            sizes.prepared,
            sizes.items,
            sizes.affixes,
            sizes.follow_ups,
            sizes.details,
        ];
        if tables.into_iter().flatten().any(|size| u64::from(size) > LARGEST) {
            return Err(Error::new(
                ErrorKind::Capacity,
                "a table of a fixed world holds at most 268,435,456 records",
            ));
        }
        Ok(sizes)
    }
}
