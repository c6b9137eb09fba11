//! Comparing worlds: a hash of the whole state, and the place where two differ.

mod facets;

use std::collections::BTreeMap;
use std::fmt;

use self::facets::{Facet, Facets};
use crate::index::*;
use crate::{AttributeId, EffectId, Entity, TagId, World};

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
            Facets::of(world)
                .for_each(|entity, facet, hash| _ = facets.insert((entity.is_none(), entity, facet), hash));
            facets
        });
        let &(_, entity, facet) =
            ours.keys().chain(theirs.keys()).filter(|key| ours.get(key) != theirs.get(key)).min()?;

        let plan = self.rules.plan();
        let names = &plan.defs.names;
        let subject = entity.unwrap_or(EntityIx::LAST);
        let has = |world: &World| world.state.entities.contains(subject);
        let both = |read: &dyn Fn(&World) -> String| {
            let [ours, theirs] =
                [self, other].map(|world| if has(world) { read(world) } else { "missing".to_owned() });
            format!("is {ours} in one and {theirs} in the other")
        };
        let mut difference = plain(&match facet {
            Facet::Existence => "it exists in only one, or as another kind".to_owned(),
            Facet::Base(attribute) => {
                let bases = both(&|world| world.evaluator().base(subject, attribute, None).to_string());
                format!("the base of `{}` {bases}", names.of(attribute))
            }
            Facet::Tag(tag) => {
                let counts = both(&|world| { world.state.counters.tag(subject, tag).total }.to_string());
                format!("the count of `{}` {counts}", names.of(tag))
            }
            Facet::Link(relation) => format!("its parent by `{}` differs", names.of(relation)),
            Facet::Item(item, _) => format!("a copy of `{}` differs", names.of(item)),
            Facet::Title(title) => format!("only one owns `{}`", names.of(title)),
            Facet::WornTitle => "its title, or when it chose that, differs".to_owned(),
            Facet::Effect(None, _) => "the stats of its gear differ".to_owned(),
            Facet::Effect(Some(effect), _) => format!("an instance of `{}` differs", names.of(effect)),
            Facet::Modifier(attribute, _) => {
                format!("a modifier of `{}` differs", names.of(attribute))
            }
            Facet::Cooldown(ability) => {
                format!("the cooldown of `{}` differs", names.of(ability))
            }
            Facet::Cast(ability, _) => format!("a cast of `{}` differs", names.of(ability)),
            Facet::Draws => "it has had a different number of random draws".to_owned(),
            Facet::Prepared(effect, _) => format!("a prepared `{}` differs", names.of(effect)),
            Facet::Clock => {
                format!("the time or the seed differs: now is {} and {}", self.now(), other.now())
            }
            Facet::Handles => "they would give out different handles".to_owned(),
        });
        difference.entity = [self, other]
            .into_iter()
            .find(|world| has(world))
            .map(|world| world.state.entities.handle(subject));
        match facet {
            Facet::Base(attribute) | Facet::Modifier(attribute, _) => {
                difference.attribute = Some(plan.id(attribute))
            }
            Facet::Tag(tag) => difference.tag = Some(plan.id(tag)),
            Facet::Effect(Some(effect), _) | Facet::Prepared(effect, _) => {
                difference.effect = Some(plan.id(effect))
            }
            _ => {}
        }
        Some(difference)
    }
}
