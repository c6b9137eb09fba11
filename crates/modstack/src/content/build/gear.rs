//! Traits, items, sets and titles.

use super::Builder;
use crate::content::document::Node;
use crate::definitions::*;
use crate::formula::Place;
use crate::index::*;
use crate::limits;

impl Builder<'_> {
    pub(super) fn gear(&mut self) {
        let document = self.document;
        let numbered = |section| (0..).zip(document.section(section));
        self.defs.traits = numbered("traits").map(|(_, node)| self.class_trait(node)).collect();
        self.defs.sets = numbered("sets").map(|(index, node)| self.set(SetIx::new(index), node)).collect();
        self.defs.items =
            numbered("items").map(|(index, node)| self.item(ItemIx::new(index), node)).collect();
        self.defs.titles =
            numbered("titles").map(|(index, node)| self.title(TitleIx::new(index), node)).collect();
        self.affixes();
        self.spare_needless_totals();
    }

    fn class_trait(&mut self, node: &Node) -> TraitDef {
        let class = |class| self.id_of_key::<TagIx>(class).zip(self.lasting_attribute(class));
        let mut classes: Vec<_> =
            node.children().iter().filter(|entry| entry.key() != "name").filter_map(class).collect();
        if classes.len() > limits::MODIFIERS {
            self.report.at_key(node, format!("a trait may have {} classes", limits::MODIFIERS));
            classes.clear();
        }
        TraitDef { name: node.key().into(), display: node.word("name").map(Box::from), classes }
    }

    fn set(&mut self, set: SetIx, node: &Node) -> SetDef {
        let bonus = |(bonus, node): (u32, &Node)| {
            (node.whole("pieces").unwrap_or(1), self.stat_list(node, StatOwner::Bonus { set, bonus }))
        };
        let bonuses = (0..).zip(node.each("bonuses")).map(bonus).collect();
        SetDef { tag: self.id_at(node, "tag"), bonuses }
    }

    fn item(&mut self, item: ItemIx, node: &Node) -> ItemDef {
        let set: Option<SetIx> = self.id_at(node, "set");
        let gives = self.stat_list(node, StatOwner::Item(item));
        if let Some(tag) = set.and_then(|set| self.defs.sets[set].tag) {
            self.defs.effects[gives.generated].grants.push(Grant { tag, count: GrantCount::Fixed(1) });
        }
        ItemDef {
            slot: self.id_at(node, "slot"),
            tags: self.ids_at(node, "tags"),
            set,
            requires: self.condition_at(node, "requires", Place::ItemRequires),
            gives,
            affixes: self.affix_counts(node),
            sockets: self.sockets(node),
        }
    }

    fn title(&mut self, title: TitleIx, node: &Node) -> TitleDef {
        TitleDef {
            is_knowledge: node.word("kind") == Some("knowledge"),
            gives: self.stat_list(node, StatOwner::Title(title)),
        }
    }
}
