//! A client's explanations, in the server's handles and without what it may not see.

use super::fact::LineFact;
use super::mirror::Mirror;
use super::prediction::Supplied;
use crate::index::*;
use crate::state::{Capture, ModifierRef};
use crate::*;

impl Mirror {
    /// As [`World::explain`], with one last line for all that is hidden. `None` if the attribute itself is.
    pub fn explain(&self, attribute: AttributeId) -> Option<Explanation> {
        let (rules, index) = (&self.prediction_rules.sight.rules, self.world.index(attribute).ok()?);
        self.world.state.address(EntityIx::new(self.local.index), index)?;
        if !self.prediction_rules.sight.shows(index) {
            return None;
        }
        let edit = |modifier, line: &mut ExplanationLine| self.edit_line(modifier, line);
        let mut explanation = explain::explain_edited(
            rules,
            self.world.evaluator(),
            EntityIx::new(self.local.index),
            index,
            None,
            &edit,
        );
        let renamed = |reads: &mut Vec<(Entity, AttributeId)>| {
            reads.iter_mut().filter(|read| read.0 == self.local).for_each(|read| read.0 = self.original);
        };
        explanation.entity = self.original;
        renamed(&mut explanation.reads);
        for line in &mut explanation.lines {
            renamed(&mut line.reads);
            if !matches!(line.kind, LineKind::Modifier(_)) {
                line.holder = self.original;
            }
        }
        for (_, fact) in
            self.originals.lines.iter().filter(|(_, it)| it.attribute == index.get() && !it.counts)
        {
            let line = self.line_from(fact);
            let place = explanation.lines.partition_point(|other| other.kind <= line.kind);
            explanation.lines.insert(place, line);
        }
        let value = self.world.value(self.local, attribute).ok()?;
        if self.originals.pinned.contains(&index) {
            explanation.lines.push(ExplanationLine {
                label: "Hidden".to_owned(),
                kind: LineKind::Hidden,
                magnitude: value,
                holder: self.original,
                origin: None,
                effect: None,
                stacks: 1,
                status: LineStatus::Active,
                change: value - std::mem::replace(&mut explanation.value, value),
                reads: Vec::new(),
                giver: Default::default(),
            });
        }
        Some(explanation)
    }

    /// Words a modifier's line as the server would. Returns false for a pin, and for one that is hidden.
    fn edit_line(&self, modifier: ModifierRef, line: &mut ExplanationLine) -> bool {
        let (state, sight) = (&self.world.state, &self.prediction_rules.sight);
        let (instance, position) = match modifier {
            ModifierRef::OfEffect(instance, position) => (&state.instances[instance], position),
            ModifierRef::Added(added) => {
                let found = self.originals.lines.iter().find(|(index, _)| *index == Some(added));
                return found.map(|(_, fact)| *line = self.line_from(fact)).is_some();
            }
        };
        let def = &sight.rules.defs().effects[instance.effect].lasting[usize::from(position)];
        let supplied = Capture::Roll(Supplied::roll(Supplied::When(position.into()).number()));
        (line.holder, line.effect) = (self.original, None);
        sight.knows_modifier(def, instance.source == Some(instance.target))
            || state.captures.get(instance.captures, supplied).is_some()
    }

    fn line_from(&self, fact: &LineFact) -> ExplanationLine {
        ExplanationLine {
            label: fact.label.clone(),
            kind: LineKind::Modifier(fact.op),
            magnitude: fact.magnitude,
            holder: fact.holder,
            origin: fact
                .origin
                .map(|(tag, number)| Origin::new(self.world.rules.id_at(TagIx::new(tag)), number)),
            effect: None,
            stacks: fact.stacks,
            status: fact.status,
            change: Num::ZERO,
            reads: Vec::new(),
            giver: Default::default(),
        }
    }
}
