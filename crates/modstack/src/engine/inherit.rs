//! Changes that a parent passes down: of its modifiers, and of what its children read on it.
//!
//! Children's cached values are outdated by epochs, without a visit. A child is visited only if the change can reach
//! something that cannot wait for a read, or that lies beyond the child.

use super::Engine;
use super::invalidate::Change;
use super::work::{Visited, buffer};
use crate::index::*;
use crate::rules::Plan;
use crate::state::{Attention, Parents, Sizes};

/// The inherited changes of one write, which share an epoch.
#[derive(Debug)]
pub(super) struct Wave {
    has_begun: bool,
    /// The least attention of the children that have to be visited, if any do.
    least: Option<Attention>,
    /// The sums that the nodes reached are part of.
    sums: Vec<(RelationIx, Node)>,
    pending: Vec<Node>,
    /// The entities with several parents that have passed an attribute's change on.
    passed: Visited<(EntityIx, AttributeIx), ()>,
    /// A fixed world has room in `passed` for one attribute's descent.
    most_passed: usize,
}

impl Wave {
    pub fn new(plan: &Plan, sizes: &Sizes) -> Self {
        let has_diamonds = plan.inheriting.len() > 1;
        Self {
            has_begun: false,
            least: None,
            sums: buffer(sizes.derive(|_| plan.nodes.iter().map(|node| 2 * node.sums.len() as u64).sum())),
            pending: buffer(sizes.derive(|_| plan.nodes.len() as u64)),
            passed: Visited::new(sizes.derive(|all| if has_diamonds { all.entities } else { 0 })),
            most_passed: sizes.entities.map_or(usize::MAX, |entities| entities as usize),
        }
    }

    #[inline(always)]
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Makes ready for the next write.
    pub fn end(&mut self) {
        (self.has_begun, self.least) = (false, None);
        self.sums.clear();
        self.passed.clear();
    }

    /// Whether `entity` has yet to pass this attribute's change on. Passing one on twice only wastes time.
    fn is_first_pass(&mut self, entity: EntityIx, attribute: AttributeIx) -> bool {
        if self.passed.count() == self.most_passed {
            self.passed.clear();
        }
        self.passed.insert((entity, attribute), ())
    }
}

impl Engine<'_> {
    /// The modifiers of an attribute that `parent` has or inherits have changed.
    #[inline(never)]
    pub(super) fn pass_down(&mut self, parent: EntityIx, attribute: AttributeIx) {
        self.state.cells.note_inherited(attribute);
        let relations = match parent {
            EntityIx::GLOBAL => std::slice::from_ref(&self.plan.graph.global_relation),
            _ if !self.state.entities[parent].has_children() => return,
            _ => &self.plan.inheriting,
        };
        let Some(least) = self.outdate_children(parent, attribute.into()) else { return };
        let has_several_parents = self.state.entities.location(parent).lineage.parents() == Parents::Several;
        if has_several_parents && !self.work.wave.is_first_pass(parent, attribute) {
            return;
        }
        for &relation in relations {
            let children = self.state.links.attentive_children(parent, relation, least);
            self.work.changes.extend(children.map(|child| Change::Received(child, attribute)));
        }
    }

    #[inline(never)]
    pub(super) fn receive(&mut self, child: EntityIx, attribute: AttributeIx) {
        self.invalidate(child, attribute.into());
        self.pass_down(child, attribute);
        self.state.review_attention(self.plan, child);
    }

    /// A node of `parent` that formulas read through a relation has changed.
    #[inline(never)]
    pub(super) fn tell_children(&mut self, parent: EntityIx, node: Node) {
        for &(relation, via) in &self.plan.nodes[node].vias {
            let is_for_all = relation == self.plan.graph.global_relation;
            if is_for_all && parent == EntityIx::GLOBAL {
                self.work.changes.push(Change::Node(parent, via));
            }
            if self.state.links.child_count(parent, relation) > 0
                && let Some(least) = self.outdate_children(parent, via)
            {
                let change = if is_for_all { Change::SeenOnGlobal } else { Change::Node };
                let children = self.state.links.attentive_children(parent, relation, least);
                self.work.changes.extend(children.map(|child| change(child, via)));
            }
        }
    }

    /// An entity's children read `global` too, so its sums over them are out of date as well.
    #[inline(never)]
    pub(super) fn see_on_global(&mut self, entity: EntityIx, via: Node) {
        self.changed(entity, via);
        self.invalidate_sums_reached(entity);
    }

    /// Outdates `start`, and all that follows from it, beneath `parent`. Returns which children have to be visited.
    #[inline(always)]
    fn outdate_children(&mut self, parent: EntityIx, start: Node) -> Option<Attention> {
        let (wave, is_from_global) = (&mut self.work.wave, parent == EntityIx::GLOBAL);
        if !std::mem::replace(&mut wave.has_begun, true) {
            self.state.begin_epoch(self.plan);
        }
        let mut next = self.state.cells.advance_epoch(start, is_from_global).then_some(start);
        while let Some(node) = next {
            let plan = &self.plan.nodes[node];
            let least = if !plan.pools.is_empty() {
                Some(Attention::ForPools)
            } else if self.state.subscriptions.has_any_to(node) {
                Some(Attention::ForSubscribers)
            } else {
                (!plan.sums.is_empty() || !plan.vias.is_empty()).then_some(Attention::Always)
            };
            wave.least = wave.least.into_iter().chain(least).min();
            wave.sums.extend(&plan.sums);
            let reached =
                plan.cells.iter().filter(|&&cell| self.state.cells.advance_epoch(cell, is_from_global));
            wave.pending.extend(reached);
            next = wave.pending.pop();
        }
        if !is_from_global {
            self.state.note_passed(parent);
        }
        self.invalidate_sums_reached(parent);
        self.work.wave.least
    }

    #[inline(always)]
    fn invalidate_sums_reached(&mut self, parent: EntityIx) {
        for position in 0..self.work.wave.sums.len() {
            let (relation, sum) = self.work.wave.sums[position];
            if self.state.entities[parent].has_children()
                && self.state.links.child_count(parent, relation) > 0
            {
                self.invalidate(parent, sum);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::index::*;
    use crate::{Application, Entity, Modifier, Rules, World};

    /// A country of `games/strategy`, and its province, which has a farm.
    fn realm() -> (Rules, World, [Entity; 2]) {
        let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/strategy")).unwrap();
        let mut world = World::new(&rules).unwrap();
        let [country, province] =
            ["country", "province"].map(|kind| world.spawn(rules.kind(kind).unwrap()).unwrap());
        world.link(province, rules.relation("owner").unwrap(), country).unwrap();
        world.apply(Application::of(rules.effect("Farm").unwrap()), province).unwrap();
        (rules, world, [country, province])
    }

    #[test]
    fn a_child_is_not_visited_for_a_change_that_reaches_none_of_its_subscriptions() {
        let (rules, mut world, [country, province]) = realm();
        let [production, income] = ["Production", "Income"].map(|name| rules.attribute(name).unwrap());
        let before = world.value(country, income).unwrap();
        world.add_modifier(country, Modifier::percent(production, 10)).unwrap();

        let address = world.state.address(EntityIx::new(province.index), AttributeIx::new(production.index));
        assert!(world.state.cells[address.unwrap()].stamp().epoch().is_some());
        assert!(world.value(country, income).unwrap() > before);
    }

    #[test]
    fn ancestors_are_looked_at_only_for_what_one_has_passed_down() {
        let (rules, mut world, [country, _]) = realm();
        let production = rules.attribute("Production").unwrap();
        let looks = |world: &World| world.state.cells.may_be_inherited(AttributeIx::new(production.index));
        assert!(!looks(&world));
        world.add_modifier(country, Modifier::percent(production, 10)).unwrap();
        assert!(looks(&world));
    }
}
