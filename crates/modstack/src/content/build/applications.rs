//! Lists of effects to apply, and the args that an effect supplies itself.

use super::Builder;
use crate::content::document::Node;

use crate::definitions::{ApplicationDef, Applications};
use crate::formula::{Host, Place, Who};
use crate::index::*;
use crate::{Num, limits};

impl Builder<'_> {
    pub(super) fn applications(&mut self, record: &Node, key: &str, host: Host) -> Applications {
        let has_tables = record.each(key).iter().any(|entry| entry.children().len() > 1);
        let nodes =
            self.limited(record, key, if has_tables { limits::APPLICATION_TABLES } else { usize::MAX });
        Applications::new(
            nodes.iter().filter_map(|node| self.application(node, Place::Table(host))).collect(),
        )
    }

    fn application(&mut self, node: &Node, place: Place) -> Option<ApplicationDef> {
        let effect = self.id_at(node, "effect");
        let table = ApplicationDef {
            effect: effect.unwrap_or(EffectIx::new(0)),
            repeat: self.formula_at(node, "repeat", place),
            when: self.condition_at(node, "when", place),
            stacks: self.formula_at(node, "stacks", place),
            level: self.formula_at(node, "level", place),
            args: self.args(node, place),
            tags: self
                .limited(node, "tags", limits::APPLICATION_EXTRAS)
                .iter()
                .filter_map(|tag| self.id(tag))
                .collect(),
            to: node.get("to").and_then(|to| self.who(to, place)),
            from: node.get("from").and_then(|from| self.who(from, place)),
        };
        effect.map(|_| table)
    }

    pub(super) fn who(&mut self, node: &Node, place: Place) -> Option<Who> {
        let parsed = self.compiler.who(node.text()?, place);
        self.parsed(node, parsed)
    }

    pub(super) fn default_args(&mut self, effect: &Node) -> Vec<(ArgIx, Num)> {
        effect.each("args").iter().filter_map(|node| self.id_of_key(node).zip(node.number())).collect()
    }
}
