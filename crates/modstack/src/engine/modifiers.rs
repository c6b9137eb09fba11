//! An instance's lasting modifiers: putting them in their buckets, keeping them up to date and taking them out.
//!
//! Live and conditional ones are normally evaluated at each recomputation, so that a change to what they read costs
//! next to nothing. With thousands on one attribute that would make every read slow, so the later ones are
//! *tracked*: evaluated when what they read changes, and kept in the running sums.

use super::Engine;
use crate::Num;
use crate::definitions::{EffectDef, ModifierDef};
use crate::index::*;
use crate::read::{Context, Standing};
use crate::state::{Instance, Marks, ModifierRef, Summand, TermOwner, TermRecord};
use crate::store::Links;

/// How many modifiers of one holder and attribute a recomputation visits before further ones are tracked.
const CROWD: usize = 32;

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn add_modifiers(&mut self, index: InstanceIx) {
        if self.plan.effects[self.state.instances[index].effect].has_terms {
            self.add_terms(index);
        }
        self.update_modifiers(index, None);
    }

    /// Brings an instance's modifiers up to date with its stacks, level, captures and inhibition.
    /// `before` is what its shares of the sums were worked out from, if it had any.
    #[inline(always)]
    pub(super) fn update_modifiers(&mut self, index: InstanceIx, before: Option<&Context<'_>>) {
        let instance = &self.state.instances[index];
        let (effect, target, plan) = (instance.effect, instance.target, &self.plan.effects[instance.effect]);
        if !plan.lasting.is_empty() {
            let after = (!instance.is_inhibited()).then(|| Context::of_instance(self.state, instance));
            if !before.zip(after.as_ref()).is_some_and(|(before, after)| before.gives_same_shares(after)) {
                self.change_shares(effect, target, [before, after.as_ref()]);
            }
        }
        if plan.has_terms {
            self.update_terms(index);
        }
    }

    #[inline(always)]
    pub(super) fn remove_modifiers(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let plan = &self.plan.effects[instance.effect];
        if !plan.lasting.is_empty() && !instance.is_inhibited() {
            let before = Context::of_instance(self.state, instance);
            self.change_shares(instance.effect, instance.target, [Some(&before), None]);
        }
        if plan.has_terms {
            self.delete_terms(index);
        }
    }

    /// Moves the shares of an effect's summed modifiers from what one context gives to what another does.
    #[inline(never)]
    pub(super) fn change_shares(
        &mut self,
        effect: EffectIx,
        holder: EntityIx,
        [before, after]: [Option<&Context<'_>>; 2],
    ) {
        let (def, plan) = (&self.plan.defs.effects[effect], &self.plan.effects[effect]);
        for (modifier, plan) in def.lasting.iter().zip(&plan.lasting) {
            let Some(summand) = Summand::of(modifier.op).filter(|_| plan.is_summed) else { continue };
            let shares = [self.share(def, modifier, before), self.share(def, modifier, after)];
            if shares[0] != shares[1] {
                let address = self.state.change_share(holder, modifier.attribute, summand, shares);
                self.modifier_changed_at(holder, modifier.attribute, address, true);
            }
        }
    }

    #[inline(always)]
    fn share(&self, def: &EffectDef, modifier: &ModifierDef, context: Option<&Context<'_>>) -> Option<Num> {
        let context = context?;
        Some(match modifier.magnitude.constant() {
            Some(constant) if context.stacks == 1 => constant,
            _ => self.evaluate_share(def, modifier, context),
        })
    }

    #[inline(never)]
    fn evaluate_share(&self, def: &EffectDef, modifier: &ModifierDef, context: &Context<'_>) -> Num {
        self.evaluator().magnitude(def, modifier, context)
    }

    #[inline(never)]
    fn add_terms(&mut self, index: InstanceIx) {
        let Instance { effect, target: holder, .. } = self.state.instances[index];
        let lasting = self.plan.defs.effects[effect].lasting.iter().zip(&self.plan.effects[effect].lasting);
        let mut sibling = None;
        for (position, (def, plan)) in lasting.enumerate().rev().filter(|(_, (_, plan))| !plan.is_summed) {
            let mut marks = Marks::empty();
            marks.set(Marks::TRACKED, plan.is_trackable && self.is_crowded(holder, def.attribute));
            marks.set(Marks::NOT_INHERITED, !def.inherit);
            marks.set(Marks::SIMPLE, plan.is_simple);
            let owner = TermOwner::Modifier(ModifierRef::OfEffect(index, position as u16));
            let (magnitude, attribute, op, links) = (Num::ZERO, def.attribute, def.op, Links::default());
            let record = TermRecord { magnitude, owner, holder, attribute, sibling, op, marks, links };
            sibling = Some(self.state.add_term(record, plan.hit_bit));
        }
        self.state.instances.details_mut(index).terms = sibling;
    }

    fn is_crowded(&self, holder: EntityIx, attribute: AttributeIx) -> bool {
        let modifiers = &self.state.modifiers;
        let bucket = self.state.bucket(holder, attribute);
        bucket.is_some_and(|bucket| modifiers.terms(&modifiers[bucket]).nth(CROWD - 1).is_some())
    }

    #[inline(never)]
    fn update_terms(&mut self, index: InstanceIx) {
        let (instance, context) = (self.state.instances[index], self.context_of(index));
        let (def, plan) = (&self.plan.defs.effects[instance.effect], &self.plan.effects[instance.effect]);
        let mut next = self.state.instances.details(&instance).terms;
        for (modifier, plan) in def.lasting.iter().zip(&plan.lasting).filter(|(_, plan)| !plan.is_summed) {
            let Some(term) = next else { break };
            self.state.modifiers.mark(term, Marks::INHIBITED, instance.is_inhibited());
            if self.state.modifiers.term(term).marks.contains(Marks::TRACKED) {
                self.queue_tracked(term);
            } else {
                if !plan.is_live {
                    let magnitude = self.evaluator().magnitude(def, modifier, &context);
                    self.state.modifiers.set_magnitude(term, magnitude);
                }
                self.modifier_changed(instance.target, modifier.attribute, modifier.inherit);
            }
            next = self.state.modifiers.term(term).sibling;
        }
    }

    #[inline(never)]
    fn delete_terms(&mut self, index: InstanceIx) {
        let instance = &self.state.instances[index];
        let mut next = self.state.instances.details(instance).terms;
        for plan in self.plan.effects[instance.effect].lasting.iter().filter(|plan| !plan.is_summed) {
            let Some(term) = next else { break };
            let TermRecord { holder, attribute, sibling, marks, .. } = *self.state.modifiers.term(term);
            self.state.delete_term(term, plan.hit_bit != 0);
            self.modifier_changed(holder, attribute, !marks.contains(Marks::NOT_INHERITED));
            next = sibling;
        }
    }

    /// Something that a modifier's formulas read has changed.
    #[inline]
    pub(super) fn term_input_changed(&mut self, term: TermIx) {
        let TermRecord { holder, attribute, marks, .. } = *self.state.modifiers.term(term);
        if marks.contains(Marks::TRACKED) {
            self.queue_tracked(term);
        } else if !marks.contains(Marks::INHIBITED) {
            self.modifier_changed(holder, attribute, !marks.contains(Marks::NOT_INHERITED));
        }
    }

    /// Evaluates a tracked modifier, as part of a write.
    pub(super) fn review_tracked(&mut self, term: TermIx) {
        let TermRecord { owner, holder, attribute, marks, .. } = *self.state.modifiers.term(term);
        let (TermOwner::Modifier(modifier), true) = (owner, marks.contains(Marks::QUEUED)) else { return };
        let mut evaluator = self.evaluator();
        let counts = evaluator.standing(modifier, holder, None) == Standing::Counts;
        let share = counts.then(|| evaluator.term(modifier, None).magnitude);
        self.state.modifiers.mark(term, Marks::QUEUED, false);
        if self.state.share_tracked(term, share) {
            self.modifier_changed(holder, attribute, true);
        }
    }
}
