//! Asking why a hit did what it did, and what a formula is made of.

use super::World;
use crate::error::Result;
use crate::{AttributeId, Entity, Explanation, HitTrace};

impl World {
    /// From now on, keeps the traces of the latest `count` hits. With 0, which is how a world starts, it keeps none.
    ///
    /// Tracing changes no result, but it allocates and is slow. Traces are not state: they are neither saved nor
    /// rolled back, and a preview leaves none.
    pub fn trace_hits(&mut self, count: usize) {
        self.keep_traces(count, None);
    }

    /// The same for only the hits that `entity` takes or deals, and those that they set off.
    pub fn trace_hits_of(&mut self, entity: Entity, count: usize) {
        self.keep_traces(count, Some(entity));
    }

    fn keep_traces(&mut self, count: usize, subject: Option<Entity>) {
        self.work.hits.keep(count, subject);
        self.work.note_tracing();
    }

    /// The traces that are kept, oldest first.
    pub fn hit_traces(&self) -> impl DoubleEndedIterator<Item = &HitTrace> + ExactSizeIterator {
        self.work.hits.kept.iter().map(|trace| &**trace)
    }

    /// [`explain`](Self::explain), with the [parts](Explanation::parts) of the formula that the base follows.
    pub fn explain_with_parts(&self, entity: Entity, attribute: AttributeId) -> Result<Explanation> {
        let (entity, attribute) = (self.living(entity)?, self.index(attribute)?);
        Ok(crate::explain::explain_in_full(&self.rules, self.evaluator(), entity, attribute, None, &[]))
    }
}
