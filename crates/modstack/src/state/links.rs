//! Parents and children. Every entity is also a child of `global`, by one more relation.

use super::Sizes;
use crate::dense::NONE;
use crate::rules::Plan;
use crate::store::{Column, Links, Map, Plain, list, pair, rewind_fields};

/// Why a child may have to hear of a change on its parent. Children are listed by it, so the others cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alertness {
    /// Only if a sum over it is observed.
    Quiet,
    /// A pool's bounds follow a formula.
    Pools,
    /// Something observes it, or it leads to other entities.
    Observed,
}

impl Alertness {
    pub const ALL: [Alertness; 3] = [Alertness::Quiet, Alertness::Pools, Alertness::Observed];
}

#[derive(Clone, Copy, Debug)]
struct Link {
    parent: u32,
    siblings: Links,
}

/// One parent's children by one relation.
#[derive(Clone, Copy, Debug)]
struct Brood {
    first: [u32; Alertness::ALL.len()],
    count: u32,
}

#[derive(Debug)]
pub(crate) struct Family {
    /// `stride` for each entity.
    links: Column<Link>,
    stride: Plain<u32>,
    broods: Map<u64, Brood>,
}

rewind_fields!(Family { links, stride, broods });

impl Family {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let stride = plan.relations.count();
        Self {
            links: Column::new(sizes.derive(|counts| counts.entities * u64::from(stride))),
            stride: Plain::new(stride),
            broods: Map::new(sizes.derive(|counts| counts.entities * u64::from(stride - 1) + 1)),
        }
    }

    pub fn has_room_for(&self, entities: u32) -> bool {
        entities.checked_mul(*self.stride).is_some_and(|links| links < NONE)
    }

    pub fn make_room_for(&mut self, entity: u32) {
        while self.links.count() < (entity + 1) * *self.stride {
            self.links.push(Link { parent: NONE, siblings: Links::UNLINKED });
        }
    }

    #[inline(always)]
    fn link(&self, child: u32, relation: u16) -> u32 {
        child * *self.stride + u32::from(relation)
    }

    #[inline]
    pub fn parent(&self, child: u32, relation: u16) -> u32 {
        self.links[self.link(child, relation)].parent
    }

    pub fn attach(&mut self, child: u32, relation: u16, parent: u32, alertness: Alertness) {
        let (link, key) = (self.link(child, relation), pair(parent, relation.into()));
        let mut brood = self.broods.get(key).unwrap_or(Brood { first: [NONE; 3], count: 0 });
        let first = &mut brood.first[alertness as usize];
        *first = list::push_back(&mut self.links, *first, link, |link| &mut link.siblings);
        brood.count += 1;
        self.broods.set(key, brood);
        self.links[link].parent = parent;
    }

    /// Returns the former parent, or `NONE`.
    pub fn detach(&mut self, child: u32, relation: u16, alertness: Alertness) -> u32 {
        let link = self.link(child, relation);
        let parent = std::mem::replace(&mut self.links[link].parent, NONE);
        let key = pair(parent, relation.into());
        if let Some(brood) = self.broods.get_mut(key) {
            let first = &mut brood.first[alertness as usize];
            *first = list::remove(&mut self.links, *first, link, |link| &mut link.siblings);
            brood.count -= 1;
            if brood.count == 0 {
                self.broods.remove(key);
            }
        }
        parent
    }

    pub fn relist(&mut self, child: u32, from: Alertness, to: Alertness) {
        for relation in 0..*self.stride as u16 {
            if self.parent(child, relation) != NONE {
                let parent = self.detach(child, relation, from);
                self.attach(child, relation, parent, to);
            }
        }
    }

    pub fn child_count(&self, parent: u32, relation: u16) -> u32 {
        self.broods.get(pair(parent, relation.into())).map_or(0, |brood| brood.count)
    }

    /// The children that are at least this alert, in an order that depends on history.
    #[inline]
    pub fn children(&self, parent: u32, relation: u16, least: Alertness) -> impl Iterator<Item = u32> {
        let first = self.broods.get(pair(parent, relation.into())).map_or([NONE; 3], |brood| brood.first);
        (first.into_iter().skip(least as usize))
            .flat_map(|first| list::iter(&self.links, first, |link| link.siblings.next))
            .map(|(link, _)| link / *self.stride)
    }
}
