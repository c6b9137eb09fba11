//! Finds the modifiers that act on one attribute of one entity.

use arrayvec::ArrayVec;

use super::combine::apply_sums;
use super::{Hit, Ranked, Reader, Scope, Term, Totals, lock, weigh};
use crate::Num;
use crate::dense::NONE;
use crate::state::{GLOBAL, Lasting, Marks, NO_GROUP, Sums, is_of_effect};

/// Whether a lasting modifier counts now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Counts,
    Inhibited,
    ConditionFails,
    NeedsHit,
}

/// How many ranked modifiers are sorted on the stack.
const FEW: usize = 16;

impl Reader<'_> {
    /// Visits the buckets that act on `entity`: its own (`own`, which may be `NONE`), then those that it inherits.
    #[inline(always)]
    pub fn for_each_bucket(&self, entity: u32, attribute: u32, own: u32, mut visit: impl FnMut(u32)) {
        let (plan, state) = (self.plan, self.state);
        let mut visit = |bucket| {
            if bucket != NONE {
                visit(bucket);
            }
        };
        visit(own);
        state.for_each_ancestor(plan, entity, |ancestor| visit(state.bucket(plan, ancestor, attribute)));
        if entity != GLOBAL {
            visit(state.cells[plan.cells[attribute].global_offset].bucket);
        }
    }

    /// `base` with every plain modifier that acts on it.
    #[inline(always)]
    pub(super) fn modified(&mut self, entity: u32, attribute: u32, own: u32, base: Num) -> Num {
        let (mut sums, mut is_modified, mut has_visited): (Sums, _, _) = ([0; 4], false, false);
        self.for_each_bucket(entity, attribute, own, |bucket| {
            let bucket = &self.state.modifiers.buckets[bucket];
            sums.iter_mut().zip(bucket.sums).for_each(|(total, sum)| *total += sum);
            is_modified = true;
            has_visited |= bucket.visited != NONE;
        });
        match (is_modified, has_visited) {
            (false, _) => base,
            (true, false) => apply_sums(base, &sums),
            (true, true) => {
                self.totals(Some((entity, attribute, own)), None, &mut std::iter::empty()).applied_to(base)
            }
        }
    }

    /// The totals of the modifiers on a `subject` (entity, attribute and own bucket), and of `scoped` ones.
    #[inline(never)]
    pub(super) fn totals(
        &mut self,
        subject: Option<(u32, u32, u32)>,
        hit: Option<&Hit<'_>>,
        scoped: &mut (impl Iterator<Item = Term> + Clone),
    ) -> Totals {
        let (mut few, mut are_many) = (ArrayVec::<Ranked, FEW>::new(), false);
        let mut totals =
            self.gather(subject, hit, scoped.clone(), &mut |it| are_many |= few.try_push(it).is_err());
        let groups = &self.plan.defs.groups;
        let mut finish = |ranked: &mut [Ranked]| {
            weigh(ranked, groups);
            ranked.iter().for_each(|member| totals.add(member.op, member.magnitude));
        };
        if !are_many {
            finish(&mut few);
        } else if self.deferred.is_none() {
            // The first pass has cached all that the modifiers read, so this one cannot need the lock again.
            let mut many = lock(&self.aids.ranking);
            many.clear();
            self.gather(subject, hit, scoped.clone(), &mut |member| many.push(member));
            finish(&mut many);
        }
        totals
    }

    /// Totals the modifiers that are not ranked, and hands the others to `set_aside`.
    fn gather(
        &mut self,
        subject: Option<(u32, u32, u32)>,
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
        let Some((entity, attribute, own)) = subject else { return totals };
        let modifiers = &self.state.modifiers;
        Reader::new(self.plan, self.state, self.aids).for_each_bucket(entity, attribute, own, |index| {
            let bucket = &modifiers.buckets[index];
            totals.add_sums(&bucket.sums);
            for (modifier, record) in modifiers.list(bucket.visited) {
                if (index == own || !record.marks.contains(Marks::LOCAL))
                    && self.standing(modifier, record, entity, hit) == Standing::Counts
                {
                    count(&mut totals, self.term(modifier, record));
                }
            }
        });
        totals
    }

    pub fn standing(
        &mut self,
        modifier: u32,
        record: &Lasting,
        heir: u32,
        hit: Option<&Hit<'_>>,
    ) -> Standing {
        if record.marks.contains(Marks::INHIBITED) {
            return Standing::Inhibited;
        }
        if !is_of_effect(modifier) {
            return Standing::Counts;
        }
        let (instance, position) =
            (&self.state.instances[record.owner], usize::from(record.position_or_group));
        let Some(when) = &self.plan.defs.effects[instance.effect].lasting[position].when else {
            return Standing::Counts;
        };
        let plan = &self.plan.effects[instance.effect].lasting[position];
        if plan.is_hit_gated && hit.is_none_or(|hit| plan.mentions_hit_target && hit.target == NONE) {
            return Standing::NeedsHit;
        }
        let scope = Scope { heir, ..Scope::of_instance(instance) }.seeing(hit);
        match (self.eval_deeper(&when.expr, &scope, plan.height) != Num::ZERO, plan.is_hit_gated) {
            (true, _) => Standing::Counts,
            (false, true) => Standing::NeedsHit,
            (false, false) => Standing::ConditionFails,
        }
    }

    /// What a modifier comes to if it counts.
    pub fn term(&mut self, modifier: u32, record: &Lasting) -> Term {
        let Lasting { op, magnitude, age, position_or_group, .. } = *record;
        if !is_of_effect(modifier) {
            let precedence = (record.sibling_or_priority as i32, age, 0);
            return Term { op, magnitude, group: position_or_group, precedence };
        }
        let (instance, position) = (&self.state.instances[record.owner], usize::from(position_or_group));
        let def = &self.plan.defs.effects[instance.effect].lasting[position];
        let is_live = self.plan.effects[instance.effect].lasting[position].is_live;
        Term {
            op,
            magnitude: if is_live { self.magnitude(record.owner, position) } else { magnitude },
            group: def.group.map_or(NO_GROUP, |group| group as u16),
            precedence: (def.priority, age, position_or_group),
        }
    }

    /// Evaluates the magnitude of one of an instance's lasting modifiers, scaled by its stacks.
    #[inline]
    pub fn magnitude(&mut self, instance: u32, position: usize) -> Num {
        let instance = &self.state.instances[instance];
        let effect = &self.plan.defs.effects[instance.effect];
        let (def, height) =
            (&effect.lasting[position], self.plan.effects[instance.effect].lasting[position].height);
        let magnitude = self.eval_deeper(&def.magnitude.expr, &Scope::of_instance(instance), height);
        def.op.stacked(magnitude, if effect.ignores_stacks { 1 } else { instance.stacks })
    }
}
