//! Parents and children. Every entity is also a child of `global`, by one more relation.

use super::{Sizes, Soundness, ensure};
use crate::index::*;
use crate::rules::{Layout, Plan};
use crate::store::{Column, Links, List, Map, Plain, linked, rewind_fields};

/// When a child has to be told of an inherited change. Children are listed by it, so the others cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attention {
    /// Never: its next read finds out.
    #[default]
    Never,
    /// When the change reaches the bounds of a pool.
    ForPools,
    /// Also when it reaches a node that anything subscribes to.
    ForSubscribers,
    /// Whenever the change reaches more than cached values: it has children, or several parents.
    Always,
}

impl Attention {
    const ALL: [Attention; 4] =
        [Attention::Never, Attention::ForPools, Attention::ForSubscribers, Attention::Always];

    pub(super) fn for_layout(layout: &Layout) -> Attention {
        if layout.has_live_bounds { Attention::ForPools } else { Attention::Never }
    }
}

#[derive(Clone, Copy, Debug)]
struct Link {
    parent: Option<EntityIx>,
    links: Links<LinkIx>,
}

linked!(Link, LinkIx);

/// One parent's children by one relation.
#[derive(Clone, Copy, Debug, Default)]
struct Children {
    by_attention: [List<LinkIx>; Attention::ALL.len()],
    count: u32,
}

#[derive(Debug)]
pub(crate) struct Family {
    /// `relations` for each entity.
    links: Column<LinkIx, Link>,
    relations: Plain<u32>,
    children: Map<(EntityIx, RelationIx), Children>,
}

rewind_fields!(Family { links, relations, children });

impl Family {
    pub(super) fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let relations = plan.relations.count();
        Self {
            links: Column::new(sizes.derive(|counts| counts.entities * u64::from(relations))),
            relations: Plain::new(relations),
            children: Map::new(sizes.derive(|counts| counts.entities * u64::from(relations - 1) + 1)),
        }
    }

    pub fn has_room_for(&self, entities: u32) -> bool {
        entities.checked_mul(*self.relations).is_some_and(|links| links < u32::MAX - 1)
    }

    pub(super) fn make_room_for(&mut self, entity: EntityIx) {
        let last = self.link(entity, RelationIx::new(*self.relations - 1));
        self.links.reach(last, Link { parent: None, links: Links::default() });
    }

    #[inline(always)]
    fn link(&self, child: EntityIx, relation: RelationIx) -> LinkIx {
        LinkIx::new(child.get() * *self.relations + relation.get())
    }

    #[inline(always)]
    pub fn parent(&self, child: EntityIx, relation: RelationIx) -> Option<EntityIx> {
        self.links[self.link(child, relation)].parent
    }

    pub(super) fn attach(
        &mut self,
        child: EntityIx,
        relation: RelationIx,
        parent: EntityIx,
        attention: Attention,
    ) {
        let link = self.link(child, relation);
        let mut children = self.children.get((parent, relation)).unwrap_or_default();
        children.by_attention[attention as usize].push_back(&mut self.links, link);
        children.count += 1;
        self.children.set((parent, relation), children);
        self.links[link].parent = Some(parent);
    }

    /// Returns the former parent.
    pub(super) fn detach(
        &mut self,
        child: EntityIx,
        relation: RelationIx,
        attention: Attention,
    ) -> Option<EntityIx> {
        let link = self.link(child, relation);
        let parent = self.links[link].parent.take()?;
        let children = self.children.get_mut((parent, relation))?;
        children.by_attention[attention as usize].remove(&mut self.links, link);
        children.count -= 1;
        if children.count == 0 {
            self.children.remove((parent, relation));
        }
        Some(parent)
    }

    pub(super) fn relist(&mut self, child: EntityIx, from: Attention, to: Attention) {
        for relation in RelationIx::up_to(*self.relations) {
            if let Some(parent) = self.detach(child, relation, from) {
                self.attach(child, relation, parent, to);
            }
        }
    }

    #[inline]
    pub fn child_count(&self, parent: EntityIx, relation: RelationIx) -> u32 {
        self.children.get((parent, relation)).map_or(0, |children| children.count)
    }

    /// In an order that depends on history.
    #[inline]
    pub fn children(&self, parent: EntityIx, relation: RelationIx) -> impl Iterator<Item = EntityIx> {
        self.attentive_children(parent, relation, Attention::Never)
    }

    /// The children that have at least this attention.
    #[inline]
    pub fn attentive_children(
        &self,
        parent: EntityIx,
        relation: RelationIx,
        least: Attention,
    ) -> impl Iterator<Item = EntityIx> {
        let children = self.children.get((parent, relation)).unwrap_or_default();
        (children.by_attention.into_iter().skip(least as usize))
            .flat_map(|list| list.iter(&self.links))
            .map(|(link, _)| EntityIx::new(link.get() / *self.relations))
    }

    /// Checks that each link is in its parent's list for its child's attention.
    pub(super) fn validate(
        &self,
        parents: impl Iterator<Item = EntityIx>,
        attention_of: impl Fn(EntityIx) -> Attention,
    ) -> Soundness {
        let mut listed = 0;
        for key in parents.flat_map(|parent| RelationIx::up_to(*self.relations).map(move |by| (parent, by))) {
            let Some(children) = self.children.get(key) else { continue };
            for (attention, list) in Attention::ALL.into_iter().zip(children.by_attention) {
                ensure(list.is_sound(&self.links), "a list of children is broken")?;
                for (index, link) in list.iter(&self.links) {
                    let child = EntityIx::new(index.get() / *self.relations);
                    let is_right = self.link(child, key.1) == index && link.parent == Some(key.0);
                    ensure(is_right && attention_of(child) == attention, "a child is in the wrong list")?;
                }
            }
            ensure(
                self.children(key.0, key.1).count() == children.count as usize,
                "children are miscounted",
            )?;
            listed += children.count as usize;
        }
        ensure(
            listed == self.links.iter().filter(|link| link.parent.is_some()).count(),
            "a child is in no list",
        )
    }
}
