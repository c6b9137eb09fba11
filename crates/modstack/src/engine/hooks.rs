//! A write that the game's hooks see.

use super::Engine;
use super::write::Cause;
use crate::extensions::Hooks;
use crate::index::*;
use crate::{AfterWrite, AttributeWrite, Num, Op, TraceKind, Verdict};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn write_with_hooks(
        &mut self,
        hooks: &Hooks,
        entity: EntityIx,
        attribute: AttributeIx,
        (op, magnitude): (Op, Num),
        cause: &Cause<'_>,
    ) {
        let (Some(address), (Some(effect), source)) =
            (self.state.address(entity, attribute), self.named(cause))
        else {
            return;
        };
        let mut write = AttributeWrite {
            entity: self.state.entities.handle(entity),
            attribute: self.plan.id(attribute),
            op,
            magnitude,
            before: self.state.stored(self.plan, attribute, address),
            effect,
            source,
            context: cause.context,
        };
        for hook in &hooks.before {
            match hook(&write) {
                Verdict::Allow => {}
                Verdict::Adjust(magnitude) => write.magnitude = magnitude,
                Verdict::Veto => return self.note_hook(entity, attribute, magnitude, None),
            }
        }
        self.note_hook(entity, attribute, magnitude, Some(write.magnitude));
        let result = self.write_in_hit(entity, attribute, op, write.magnitude, cause).unwrap_or_default();
        let read = |attribute: AttributeIx| self.evaluator().value(entity, attribute);
        let mut after = AfterWrite { plan: self.plan, read: &read, result, writes: Default::default() };
        hooks.after.iter().for_each(|hook| hook(&write, &mut after));
        for (attribute, op, magnitude) in after.writes {
            self.write_in_hit(entity, attribute, op, magnitude, cause);
        }
    }

    fn note_hook(&mut self, entity: EntityIx, attribute: AttributeIx, before: Num, after: Option<Num>) {
        if self.work.hits.is_writing() && after != Some(before) {
            let line = self.attribute_line(TraceKind::Hook, entity, attribute, (Some(before), after));
            self.work.hits.add(line);
        }
    }
}
