//! Comparing worlds: a hash of the whole state, and the place where two differ.

mod facets;

use std::collections::BTreeMap;
use std::fmt;

use self::facets::{Facet, Facets};
use crate::dense::NONE;
use crate::{AttributeId, EffectId, Entity, Table, TagId, World};

/// The first place where two worlds part. Displaying it says what differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, unless the difference is in the clock, the seed or the next handles.
    pub entity: Option<Entity>,
    /// The attribute whose base or modifier differs.
    pub attribute: Option<AttributeId>,
    /// The tag whose count differs.
    pub tag: Option<TagId>,
    /// The effect whose instance differs.
    pub effect: Option<EffectId>,
    description: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(Entity::GLOBAL) => write!(f, "global: {}", self.description),
            Some(entity) => write!(f, "entity {}: {}", entity.index(), self.description),
            None => f.write_str(&self.description),
        }
    }
}

impl World {
    /// A hash of all that decides the future, equal on every platform. Caches, watches and unread events are
    /// left out. It visits the whole world and allocates nothing.
    pub fn state_hash(&self) -> u64 {
        let mut hash = 0u64;
        Facets::of(self).for_each(|_, _, part| hash = hash.wrapping_add(part));
        hash
    }

    /// Where this world and `other` first part, or `None` if their states are equal.
    pub fn diff(&self, other: &World) -> Option<Difference> {
        let plain = |description: &str| Difference {
            entity: None,
            attribute: None,
            tag: None,
            effect: None,
            description: description.to_owned(),
        };
        if self.rules.names_hash() != other.rules.names_hash() {
            return Some(plain("the worlds' rules have different names"));
        }
        let [ours, theirs] = [self, other].map(|world| {
            let mut facets = BTreeMap::new();
            Facets::of(world).for_each(|entity, facet, hash| _ = facets.insert((entity, facet), hash));
            facets
        });
        let &(entity, facet) =
            ours.keys().chain(theirs.keys()).filter(|key| ours.get(key) != theirs.get(key)).min()?;

        let plan = self.rules.plan();
        let name = |table, index| plan.defs.names.name(table, index);
        let has = |world: &World| {
            world.state.entities.places.get(entity as usize).is_some_and(|place| place.serial != 0)
        };
        let both = |read: &dyn Fn(&World) -> String| {
            let [ours, theirs] =
                [self, other].map(|world| if has(world) { read(world) } else { "missing".to_owned() });
            format!("is {ours} in one and {theirs} in the other")
        };
        let mut difference = plain(&match facet {
            Facet::Existence => "it exists in only one, or as another kind".to_owned(),
            Facet::Base(attribute) => {
                let bases = both(&|world| world.reader().base(entity, attribute, None).to_string());
                format!("the base of `{}` {bases}", name(Table::Attributes, attribute))
            }
            Facet::Tag(tag) => {
                let counts = both(&|world| world.state.counters.tag(entity, tag).total.to_string());
                format!("the count of `{}` {counts}", name(Table::Tags, tag))
            }
            Facet::Link(relation) => format!("its parent by `{}` differs", name(Table::Relations, relation)),
            Facet::Item(item, _) => format!("a copy of `{}` differs", name(Table::Items, item)),
            Facet::Title(title) => format!("only one owns `{}`", name(Table::Titles, title)),
            Facet::WornTitle => "its title, or when it chose that, differs".to_owned(),
            Facet::Effect(NONE, _) => "the stats of its gear differ".to_owned(),
            Facet::Effect(effect, _) => format!("an instance of `{}` differs", name(Table::Effects, effect)),
            Facet::Modifier(attribute, _) => {
                format!("a modifier of `{}` differs", name(Table::Attributes, attribute))
            }
            Facet::Cooldown(ability) => {
                format!("the cooldown of `{}` differs", name(Table::Abilities, ability))
            }
            Facet::Draws => "it has had a different number of random draws".to_owned(),
            Facet::Prepared(effect, _) => format!("a prepared `{}` differs", name(Table::Effects, effect)),
            Facet::Clock => {
                format!("the time or the seed differs: now is {} and {}", self.now(), other.now())
            }
            Facet::Handles => "they would give out different handles".to_owned(),
        });
        difference.entity = [self, other]
            .into_iter()
            .find(|world| has(world))
            .map(|world| world.state.entities.handle(entity));
        match facet {
            Facet::Base(attribute) | Facet::Modifier(attribute, _) => {
                difference.attribute = Some(plan.id(attribute))
            }
            Facet::Tag(tag) => difference.tag = Some(plan.id(tag)),
            Facet::Effect(effect, _) | Facet::Prepared(effect, _) if effect != NONE => {
                difference.effect = Some(plan.id(effect))
            }
            _ => {}
        }
        Some(difference)
    }
}
