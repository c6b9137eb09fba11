//! Attributes and curves.

use super::Builder;
use crate::content::document::Node;
use crate::curve::{Curve, Interpolation};
use crate::definitions::{AttributeDef, MetaDef, PoolPolicy, Role};
use crate::formula::{Place, Storage};
use crate::index::*;
use crate::{Num, Replicate};

/// `None` if the attribute's keys are wrong or disagree.
pub(super) fn storage(attribute: &Node) -> Option<Storage> {
    let is_meta = attribute.flag("meta") == Some(true) || attribute.has("drains") || attribute.has("fills");
    match (attribute.word("pool").is_some(), is_meta) {
        (true, true) => None,
        (true, false) => Some(Storage::Pool),
        (false, true) => Some(Storage::Meta),
        _ if !attribute.is_sound() => None,
        _ if attribute.word("base").is_some() => Some(Storage::Derived),
        _ => Some(Storage::Stored),
    }
}

/// The clients that a key names.
pub(super) fn audience(node: &Node, key: &str) -> Option<Replicate> {
    Some(match node.word(key)? {
        "all" => Replicate::All,
        "involved" => Replicate::Involved,
        "none" => Replicate::None,
        _ => Replicate::Owner,
    })
}

impl Builder<'_> {
    /// Returns whether they had no errors.
    pub(super) fn attributes(&mut self) -> bool {
        let (before, nodes) = (self.report.count(), self.document.section("attributes"));
        for (index, node) in self.storage.indices().zip(nodes) {
            let attribute = self.attribute(node, self.storage[index]);
            self.defs.attributes.add(attribute);
        }
        self.report.count() == before && self.document.gaps.is_empty() && nodes.iter().all(Node::is_sound)
    }

    fn attribute(&mut self, node: &Node, storage: Option<Storage>) -> AttributeDef {
        let name = node.key();
        let role = match storage {
            Some(Storage::Meta) => return self.meta(node),
            Some(Storage::Pool) => {
                self.forbid(node, &["shape"], format_args!("the pool `{name}`"));
                let policy = match node.word("pool") {
                    Some("keep_ratio") => PoolPolicy::KeepRatio,
                    Some("keep_missing") => PoolPolicy::KeepMissing,
                    _ => PoolPolicy::Clamp,
                };
                Role::Pool { policy, start: self.formula_at(node, "base", Place::Attribute) }
            }
            _ => match node.get("base") {
                Some(base) if base.text().is_some() => Role::Derived(self.formula(base, Place::Attribute)),
                base => Role::Stored(base.and_then(Node::number).unwrap_or_default()),
            },
        };
        if storage.is_some() {
            self.forbid(node, &["cue", "log"], format_args!("`{name}`, which is not a meta attribute"));
        } else if let Some(pool) = node.get("pool").filter(|pool| pool.text().is_some()) {
            self.report.at_key(pool, format!("`{name}` cannot be both a pool and a meta attribute"));
        }
        AttributeDef {
            role,
            min: self.formula_at(node, "min", Place::Attribute),
            max: self.formula_at(node, "max", Place::Attribute),
            shape: self.formula_at(node, "shape", Place::Shape),
            absent: node.get("absent").and_then(Node::number).unwrap_or_default(),
            replicate: audience(node, "replicate").unwrap_or_default(),
        }
    }

    fn meta(&mut self, node: &Node) -> AttributeDef {
        let name = node.key();
        let what = format!("the meta attribute `{name}`, which always reads 0");
        self.forbid(node, &["base", "min", "max", "shape", "absent"], &what);
        if node.word("replicate") != Some("none") {
            self.forbid(node, &["replicate"], &what);
        }
        let fills = node.has("fills");
        let list = (fills || node.has("drains"))
            .then(|| self.one_of(node, &["drains", "fills"], "a meta attribute"));
        if let Some(meta) = node.get("meta").filter(|_| node.flag("meta") == Some(false)) {
            self.report
                .at_value(meta, format!("`{name}` drains or fills pools, which makes it a meta attribute"));
        }
        let listed = list.flatten().map_or(&[][..], Node::children);
        let pools = listed.iter().filter_map(|pool| self.attribute_stored_as(Storage::Pool, pool)).collect();
        let log = audience(node, "log").unwrap_or(Replicate::None);
        let role = Role::Meta(MetaDef { pools, fills, cue: self.id_at(node, "cue"), log });
        AttributeDef {
            role,
            min: None,
            max: None,
            shape: None,
            absent: Num::ZERO,
            replicate: Replicate::None,
        }
    }

    /// The pool or meta attribute that `node` must name.
    pub(super) fn attribute_stored_as(&mut self, wanted: Storage, node: &Node) -> Option<AttributeIx> {
        let attribute = self.id::<AttributeIx>(node)?;
        if self.storage[attribute]? != wanted {
            let wanted = if wanted == Storage::Pool { "a pool" } else { "a meta attribute" };
            self.report.at_value(node, format!("`{}` is not {wanted}, and this must be one", node.text()?));
            return None;
        }
        Some(attribute)
    }

    pub(super) fn curves(&mut self) {
        for node in self.document.section("curves") {
            let mut points: Vec<(Num, Num)> = Vec::with_capacity(node.each("points").len());
            for point in node.each("points") {
                let [x, y] = point.children() else { continue };
                let Some((x, y)) = x.number().zip(y.number()) else { continue };
                if points.last().is_some_and(|last| last.0 >= x) {
                    self.report.at_value(point, "a curve's x must rise from each point to the next");
                    break;
                }
                points.push((x, y));
            }
            if let Some(empty) = node.get("points").filter(|points| points.children().is_empty()) {
                self.report.at_value(empty, "a curve needs at least one point");
            }
            if points.is_empty() {
                points.push((Num::ZERO, Num::ZERO));
            }
            let interpolation = match node.word("interpolation") {
                Some("step") => Interpolation::Step,
                Some("cubic") => Interpolation::Cubic,
                Some("unreal_cubic") => Interpolation::UnrealCubic,
                _ => Interpolation::Linear,
            };
            self.defs.curves.add(Curve::new(points, interpolation));
        }
    }
}
