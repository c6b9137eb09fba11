//! Despawning, and remembering a source for as long as an effect names it.

use super::Engine;
use crate::EndReason;

use crate::dense::NONE;
use crate::rules::NO_LAYOUT;
use crate::state::{Alertness, Carrier};

impl Engine<'_> {
    pub fn despawn(&mut self, entity: u32) {
        // It names itself meanwhile, so that ending its last effect does not free it halfway.
        self.name_source(entity);
        self.touch(entity);
        self.freeze(entity);
        self.unwatch_all(entity);
        self.withdraw(entity);

        for relation in 0..self.plan.graph.global_relation {
            self.relink(entity, relation, NONE);
            let mut children = std::mem::take(&mut self.work.entities);
            children.extend(self.state.links.children(entity, relation, Alertness::Quiet));
            children.drain(..).for_each(|child| self.relink(child, relation, NONE));
            self.work.entities = children;
        }
        self.remove_holdings(entity);
        if self.state.entities[entity].readers > 0 {
            self.plan.fading.iter().for_each(|&node| self.tell_readers(entity, node));
        }
        self.settle();
        self.release_source(entity);
    }

    /// Makes an entity one that is only remembered. From now on its cells are read as they stand.
    pub fn withdraw(&mut self, entity: u32) {
        self.state.entities.places[entity].layout = NO_LAYOUT;
        self.state.links.detach(
            entity,
            self.plan.graph.global_relation,
            self.state.entities[entity].alertness,
        );
    }

    /// Leaves each attribute's value, and each derived base, in its cell.
    fn freeze(&mut self, entity: u32) {
        for (attribute, address) in self.state.attribute_cells(self.plan, entity) {
            self.reader().value(entity, attribute);
            self.state.cells[address].base = self.reader().base(entity, attribute, None);
        }
    }

    fn unwatch_all(&mut self, entity: u32) {
        for (attribute, _) in self.state.attribute_cells(self.plan, entity) {
            if self.state.entities[entity].readers > 0
                && let Some(watch) = self.state.readers.watch(entity, attribute)
            {
                self.state.unsubscribe(watch);
            }
        }
    }

    /// Oldest first, since the order in which records are freed decides future handles.
    fn remove_holdings(&mut self, entity: u32) {
        let mut doomed = std::mem::take(&mut self.work.doomed);
        doomed.extend(
            self.state.instances_on(entity).map(|(index, instance)| (instance.age, Carrier::Instance(index))),
        );
        doomed.extend(
            self.state.loose_modifiers(entity).map(|(index, record)| (record.age, Carrier::Modifier(index))),
        );
        doomed.sort_unstable();
        for (_, carrier) in doomed.drain(..) {
            match carrier {
                Carrier::Instance(index) => self.end_within_write(index, EndReason::Despawned),
                Carrier::Modifier(index) => self.uninstall_modifier(index),
            }
        }
        self.work.doomed = doomed;
        let tags = self.state.counters.tags.iter(entity).count() as i64;
        self.promise(entity, tags - i64::from(self.state.entities[entity].promised));
    }

    #[inline]
    pub fn name_source(&mut self, source: u32) {
        if source != NONE {
            self.state.entities[source].named_by += 1;
        }
    }

    #[inline]
    pub fn release_source(&mut self, source: u32) {
        if source != NONE {
            self.state.entities[source].named_by -= 1;
            if self.state.entities[source].named_by == 0 && !self.state.entities.is_alive(source) {
                self.forget(source);
            }
        }
    }

    fn forget(&mut self, entity: u32) {
        self.state.counters.tags.clear(entity);
        self.promise(entity, -i64::from(self.state.entities[entity].promised));
        let layout = self.plan.layouts.of(self.state.entities[entity].kind);
        self.state.cells.free_row(layout, self.state.entities.places[entity].row);
        self.state.entities.free(entity);
    }
}
