//! Finds the shapes of world in which caches, masks and batches are likeliest to go wrong.

use super::formulas::Frame;
use super::*;
use crate::content::formula::{Formula, What, Who};
use crate::content::{Modifier, Op};

/// More entries than a small list holds.
const MANY: usize = 9;
const MANY_TIMERS: usize = 5;

/// Where each of the engine's ids falls in a mask of 64 bits.
pub struct MaskBits {
    pub attributes: Vec<u64>,
    pub tags: Vec<u64>,
}

/// Which shapes have been found, a bit each.
#[derive(Default)]
struct Found(u128);

impl Found {
    fn note(&mut self, is_there: bool, shape: Feature) {
        self.0 |= u128::from(is_there) << shape as u32;
    }
}

fn collide(bits: &[u64], members: impl Iterator<Item = usize>) -> bool {
    let mut mask = 0u64;
    members.map(|member| 1 << bits[member]).any(|bit| {
        let before = mask;
        mask |= bit;
        mask == before
    })
}

impl Model {
    pub fn take_census(&self, bits: &MaskBits) {
        let mut found = Found::default();
        for &entity in &self.living {
            self.survey_family(entity, &mut found);
            self.survey_holdings(entity, bits, &mut found);
            for attribute in (0..ATTRIBUTES.len()).filter(|&attribute| self.bodies[entity].has[attribute]) {
                self.each_reaching(entity, attribute, |instance, modifier| {
                    self.survey_modifier(entity, instance, modifier, &mut found);
                });
                self.each_input(entity, attribute, &mut |read, of| self.survey_read(read, of, &mut found));
            }
        }
        let due_at = |time| self.timers().filter(|timer| timer.0 == time).count();
        found.note(self.timers().any(|timer| due_at(timer.0) >= MANY_TIMERS), Feature::ManyTimersAtOnce);
        found.note(due_at(self.now) > 0, Feature::AmongTimers);
        found.note(!self.content.spare_tags.is_empty(), Feature::ManyNames);
        self.seen.saw(Feature::Census);
        Feature::SHAPES.iter().for_each(|&shape| self.seen.saw_if(found.0 >> shape as u32 & 1 == 1, shape));
    }

    fn survey_family(&self, entity: Id, found: &mut Found) {
        let parents = |child| self.inheriting_parents(child).filter(|&parent| parent != GLOBAL);
        found.note(parents(entity).flat_map(parents).next().is_some(), Feature::ThreeLevels);
        found.note(self.living.iter().any(|&other| self.are_alike(entity, other)), Feature::Siblings);
        if let [one, other] = parents(entity).collect::<Vec<_>>()[..]
            && one != other
        {
            found.note(true, Feature::TwoParents);
            found.note(self.scopes(one) & self.scopes(other) != 1 << GLOBAL, Feature::SharedAncestor);
        }
    }

    fn survey_holdings(&self, entity: Id, bits: &MaskBits, found: &mut Found) {
        let loose = self.bodies[entity].loose_tags.iter().filter(|&&count| count > 0);
        found.note(loose.count() >= MANY, Feature::ManyTags);
        found.note(self.instances_on(entity).count() >= MANY, Feature::ManyInstances);
        let tags = (0..TAGS.len()).filter(|&tag| self.tag_count(entity, tag) > 0);
        found.note(collide(&bits.tags, tags), Feature::CollidingTags);
        let modified =
            (0..ATTRIBUTES.len()).filter(|&attribute| self.has_modifier(entity, attribute, |_| true));
        found.note(collide(&bits.attributes, modified), Feature::CollidingAttributes);
    }

    fn survey_modifier(&self, heir: Id, instance: &Instance, modifier: &Modifier, found: &mut Found) {
        let adds = matches!(modifier.op, Op::Add | Op::AddFinal);
        let is_large =
            matches!(modifier.magnitude, Formula::Number(size) if size.wide().abs() >= Fixed::LARGE.wide());
        found.note(
            adds && is_large && modifier.when.is_none() && modifier.group.is_none(),
            Feature::LargeModifier,
        );
        match instance.target {
            holder if holder == heir => {}
            GLOBAL if modifier.is_hit_gated() => found.note(true, Feature::GatedOnGlobal),
            GLOBAL => found.note(true, Feature::GlobalModifier),
            _ if modifier.is_hit_gated() => found.note(true, Feature::GatedOnAncestor),
            holder => found
                .note(self.inheriting_parents(heir).all(|parent| parent != holder), Feature::FromGrandparent),
        }
    }

    fn survey_read(&self, Read(who, what): Read, entity: Id, found: &mut Found) {
        let is_heir = |heir, attribute| self.has_modifier(heir, attribute, |holder| holder != heir);
        found.note(matches!(who, Who::Parent(_)), Feature::LiveParentRead);
        found.note(who == Who::Global, Feature::LiveGlobalRead);
        match what {
            What::Value(of) => found.note(who == Who::Source && is_heir(entity, of), Feature::SourceInherits),
            What::Sum(relation, of) => {
                for child in self.children(entity, relation).filter(|&child| self.bodies[child].has[of]) {
                    found.note(
                        true,
                        if inherits(relation) { Feature::SumOverInheriting } else { Feature::SumOverOther },
                    );
                    found.note(is_heir(child, of), Feature::SumOfInherited);
                    self.each_input(child, of, &mut |read, parent| {
                        let sums = matches!(read.1, What::Sum(inner, _) if self.children(parent, inner).next().is_some());
                        found.note(sums, Feature::NestedSum);
                    });
                }
            }
            _ => {}
        }
    }

    fn has_modifier(&self, entity: Id, attribute: usize, holder_counts: impl Fn(Id) -> bool) -> bool {
        let mut found = false;
        self.each_reaching(entity, attribute, |instance, _| found |= holder_counts(instance.target));
        found && self.bodies[entity].has[attribute]
    }

    /// Visits the live reads of a value's own formulas and of its modifiers, each with the entity read.
    fn each_input(&self, entity: Id, attribute: usize, visit: &mut dyn FnMut(Read, Id)) {
        let mut walk = |formula: &Formula, frame: &Frame| {
            formula.walk(&mut |part| {
                if let Formula::Read(read) = *part
                    && let Some(of) = self.whose(read.0, frame).filter(|&of| self.is_alive(of))
                {
                    visit(read, of);
                }
            });
        };
        self.content.attributes[attribute].formulas().for_each(|formula| walk(formula, &Frame::on(entity)));
        self.each_reaching(entity, attribute, |instance, modifier| {
            let frame = Frame { heir: entity, ..Frame::of(instance) };
            modifier.formulas().for_each(|formula| walk(formula, &frame));
        });
    }
}
