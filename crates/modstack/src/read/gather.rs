//! Finds the modifiers that act on one attribute of one entity.

use arrayvec::ArrayVec;

use super::combine::{add_pair, add_sums, apply_sums};
use super::{Context, Evaluator, Hit, Ranked, Term, Totals, lock};
use crate::definitions::{EffectDef, ModifierDef};
use crate::index::*;
use crate::rules::CellPlan;
use crate::state::{Bucket, Lineage, Marks, ModifierRef, Parents, Sums, TermOwner};
use crate::{Num, Op, limits};

/// Whether a lasting modifier counts now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Counts,
    Inhibited,
    ConditionFails,
    NeedsHit,
}

/// An attribute of a living entity, with the bucket of its own modifiers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub entity: EntityIx,
    pub attribute: AttributeIx,
    pub own: Option<BucketIx>,
}

/// How many ranked modifiers are sorted on the stack.
const FEW: usize = 16;

impl<'w> Evaluator<'w> {
    /// Visits the buckets that act on a subject: its own, then those that it inherits.
    #[inline(always)]
    fn for_each_bucket(&self, subject: Subject, plan: &CellPlan, mut visit: impl FnMut(&'w Bucket)) {
        let (state, Subject { entity, attribute, own }) = (self.state, subject);
        let mut visit = |bucket: Option<BucketIx>| {
            if let Some(bucket) = bucket {
                visit(&state.modifiers[bucket]);
            }
        };
        visit(own);
        if !state.cells.may_be_inherited(attribute) {
            return;
        }
        state.for_each_ancestor(self.plan, entity, |ancestor| visit(state.bucket(ancestor, attribute)));
        if entity != EntityIx::GLOBAL {
            visit(state.cells[plan.global_address].bucket());
        }
    }

    /// The sums of all those buckets, each added by `plus`, unless that gives up.
    #[inline(always)]
    pub(super) fn plain_sums(
        &mut self,
        subject: Subject,
        mut lineage: Lineage,
        plus: impl Fn(&mut Self, Sums, &'w Bucket) -> Option<Sums>,
    ) -> Option<Sums> {
        let (state, Subject { entity, attribute, own }) = (self.state, subject);
        let mut sums = Sums::default();
        if let Some(own) = own {
            sums = plus(self, sums, &state.modifiers[own])?;
        }
        while let Parents::One(parent) = lineage.parents() {
            lineage = state.entities.location(parent).lineage;
            if let Some(bucket) = state.bucket(parent, attribute) {
                sums = plus(self, sums, &state.modifiers[bucket])?;
            }
        }
        let plan = self.plan.cell(attribute);
        if lineage != Lineage::NONE {
            return self.plain_sums_by_search(subject, plan);
        }
        match state.cells[plan.global_address].bucket() {
            Some(bucket) if entity != EntityIx::GLOBAL => plus(self, sums, &state.modifiers[bucket]),
            _ => Some(sums),
        }
    }

    #[inline(never)]
    fn plain_sums_by_search(&self, subject: Subject, plan: &CellPlan) -> Option<Sums> {
        let mut sums = Some(Sums::default());
        self.for_each_bucket(subject, plan, |bucket| sums = sums.and_then(|sums| add_sums(sums, bucket)));
        sums
    }

    /// With a bucket's sums and terms added, if all of those are [simple](Marks::SIMPLE).
    #[inline(always)]
    fn plus_simple(&mut self, sums: Sums, bucket: &'w Bucket, heir: EntityIx) -> Option<Sums> {
        let (mut sums, modifiers) = (add_pair(sums, *bucket.sums())?, &self.state.modifiers);
        for (_, record) in modifiers.terms(bucket) {
            let (TermOwner::Modifier(modifier), true) = (record.owner, record.marks.contains(Marks::SIMPLE))
            else {
                return None;
            };
            if self.standing(modifier, heir, None) == Standing::Counts {
                let distance = record.magnitude.raw().checked_sub(record.op.neutral().raw())?;
                sums = add_pair(sums, if record.op == Op::Add { [distance, 0] } else { [0, distance] })?;
            }
        }
        Some(sums)
    }

    /// `base` with every modifier that acts on it outside a hit.
    #[inline(always)]
    pub(super) fn modified(&mut self, Subject { entity, attribute, own }: Subject, base: Num) -> Num {
        if !self.state.cells.may_be_inherited(attribute) {
            let Some(own) = own.map(|own| &self.state.modifiers[own]) else { return base };
            if !own.has_terms() {
                return apply_sums(base, own.sums());
            }
        }
        self.modified_by_all(entity, attribute, own, base)
    }

    /// Its arguments are apart so that they stay in registers.
    #[inline(never)]
    fn modified_by_all(
        &mut self,
        entity: EntityIx,
        attribute: AttributeIx,
        own: Option<BucketIx>,
        base: Num,
    ) -> Num {
        let (subject, fault) = (Subject { entity, attribute, own }, self.fault);
        let lineage = self.state.entities.location(entity).lineage;
        let value = match self.plain_sums(
            subject,
            lineage,
            #[inline(always)]
            |it, sums, bucket| it.plus_simple(sums, bucket, entity),
        ) {
            Some(sums) => apply_sums(base, &sums),
            None => self.totalled(base, Some(subject), None, std::iter::empty()),
        };
        self.fault = fault;
        value
    }

    /// `base` with the modifiers on a `subject`, and with `scoped` ones. Its frame is large, so it is kept out of
    /// those that recur.
    #[inline(never)]
    pub(super) fn totalled(
        &mut self,
        base: Num,
        subject: Option<Subject>,
        hit: Option<&Hit<'_>>,
        scoped: impl Iterator<Item = Term> + Clone,
    ) -> Num {
        let (mut few, mut are_many) = (ArrayVec::<Ranked, FEW>::new(), false);
        let mut totals =
            self.gather(subject, hit, scoped.clone(), &mut |it| are_many |= few.try_push(it).is_err());
        if are_many {
            self.rank_many(subject, hit, scoped, &mut totals);
        } else if !few.is_empty() {
            totals.add_ranked(&mut few, &self.plan.defs.groups);
        }
        totals.applied_to(base)
    }

    #[cold]
    fn rank_many(
        &mut self,
        subject: Option<Subject>,
        hit: Option<&Hit<'_>>,
        scoped: impl Iterator<Item = Term>,
        totals: &mut Totals,
    ) {
        if self.deferred.is_none() {
            // The first pass has cached all that the modifiers read, so this one cannot need the lock again.
            let mut many = lock(&self.services.ranking);
            many.clear();
            self.gather(subject, hit, scoped, &mut |member| many.push(member));
            totals.add_ranked(&mut many, &self.plan.defs.groups);
        }
    }

    /// Totals the modifiers that are not ranked, and hands the others to `set_aside`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather(
        &mut self,
        subject: Option<Subject>,
        hit: Option<&Hit<'_>>,
        scoped: impl Iterator<Item = Term>,
        set_aside: &mut dyn FnMut(Ranked),
    ) -> Totals {
        let mut totals = Totals::default();
        let mut count = |totals: &mut Totals, term: Term| match term.ranked(0) {
            Some(member) => set_aside(member),
            None => totals.add_term(&term),
        };
        scoped.for_each(|term| count(&mut totals, term));
        let Some(subject @ Subject { entity, attribute, .. }) = subject else { return totals };
        let (state, mut buckets) = (self.state, ArrayVec::<&Bucket, { limits::ANCESTORS + 2 }>::new());
        self.for_each_bucket(subject, self.plan.cell(attribute), |bucket| {
            totals.add_sums(bucket.sums());
            if bucket.has_terms() {
                buckets.push(bucket);
            }
        });
        for bucket in &buckets {
            for (_, record) in state.modifiers.terms(bucket) {
                match record.owner {
                    TermOwner::Sum(half) => totals.add_half(half, record.magnitude),
                    _ if record.marks.contains(Marks::INHIBITED) => {}
                    _ if record.marks.contains(Marks::NOT_INHERITED) && record.holder != entity => {}
                    TermOwner::Modifier(modifier) => {
                        if self.standing(modifier, entity, hit) == Standing::Counts {
                            count(&mut totals, self.term(modifier, Some(record.magnitude)));
                        }
                    }
                }
            }
        }
        totals
    }

    /// Every modifier of an attribute that an entity holds or inherits, with its holder, whether it counts or not.
    /// It visits all that those holders have, so it is for explanations.
    pub fn modifiers_of(&self, entity: EntityIx, attribute: AttributeIx) -> Vec<(EntityIx, ModifierRef)> {
        let (plan, state, mut found) = (self.plan, self.state, Vec::new());
        let global = Some(EntityIx::GLOBAL).filter(|&global| global != entity);
        for holder in std::iter::once(entity).chain(state.ancestors(plan, entity)).chain(global) {
            let reaches = |modified, inherit: bool| modified == attribute && (inherit || holder == entity);
            let added = state.added_to(holder).filter(|(_, added)| reaches(added.attribute, added.inherit));
            found.extend(added.map(|(index, _)| (holder, ModifierRef::Added(index))));
            for (index, instance) in state.instances_on(holder) {
                let lasting = (0..).zip(&plan.defs.effects[instance.effect].lasting);
                let lasting = lasting.filter(|(_, def)| reaches(def.attribute, def.inherit));
                found.extend(lasting.map(|(position, _)| (holder, ModifierRef::OfEffect(index, position))));
            }
        }
        found
    }

    #[inline]
    pub fn standing(&mut self, modifier: ModifierRef, heir: EntityIx, hit: Option<&Hit<'_>>) -> Standing {
        let ModifierRef::OfEffect(instance, position) = modifier else { return Standing::Counts };
        let (instance, position) = (&self.state.instances[instance], usize::from(position));
        if instance.is_inhibited() {
            return Standing::Inhibited;
        }
        let Some(when) = &self.plan.defs.effects[instance.effect].lasting[position].when else {
            return Standing::Counts;
        };
        let plan = &self.plan.effects[instance.effect].lasting[position];
        let is_hit_gated = plan.hit_bit != 0;
        if is_hit_gated && hit.is_none_or(|hit| plan.mentions_hit_target && hit.target.is_none()) {
            return Standing::NeedsHit;
        }
        let mut context = Context::of_instance(self.state, instance).seeing(hit);
        context.heir = Some(heir);
        match (self.holds(&when.code, &context), is_hit_gated) {
            (true, _) => Standing::Counts,
            (false, true) => Standing::NeedsHit,
            (false, false) => Standing::ConditionFails,
        }
    }

    /// What a modifier comes to if it counts. `known` is the magnitude that its record has, which serves unless the
    /// magnitude is live.
    #[inline]
    pub fn term(&mut self, modifier: ModifierRef, known: Option<Num>) -> Term {
        match modifier {
            ModifierRef::Added(index) => {
                let added = &self.state.added[index];
                let details = self.state.added.details(added);
                let precedence = (details.priority, added.age, 0);
                Term { op: added.op, magnitude: added.magnitude, group: details.group, precedence }
            }
            ModifierRef::OfEffect(index, position) => {
                let instance = &self.state.instances[index];
                let effect = &self.plan.defs.effects[instance.effect];
                let def = &effect.lasting[usize::from(position)];
                let is_live = self.plan.effects[instance.effect].lasting[usize::from(position)].is_live;
                let magnitude = known.filter(|_| !is_live).unwrap_or_else(|| match def.is_local() {
                    true => self.local_difference(index, position, def.attribute),
                    false => self.magnitude(effect, def, &Context::of_instance(self.state, instance)),
                });
                Term {
                    op: def.op,
                    magnitude,
                    group: def.group,
                    precedence: (def.priority, instance.age, position),
                }
            }
        }
    }

    /// Evaluates the magnitude of one of an effect's lasting modifiers, scaled by its stacks.
    #[inline(always)]
    pub fn magnitude(&mut self, effect: &EffectDef, modifier: &ModifierDef, context: &Context<'_>) -> Num {
        let magnitude = self.evaluate(&modifier.magnitude.code, context);
        modifier.op.stacked(magnitude, if effect.ignores_stacks { 1 } else { context.stacks })
    }
}
