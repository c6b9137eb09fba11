//! Local stats, which act on what one copy adds to an attribute.
//!
//! The copy's `add` stats reach the wearer as they would without them. Each local stat is a live `add` too: the
//! first gives the difference that all of them make, and the others give 0.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{Context, Evaluator, Standing, Term, Totals};
use crate::definitions::{Local, ModifierDef};
use crate::index::*;
use crate::state::{Capture, ModifierRef};
use crate::{Num, Op};

/// How many compound factors are put in order by one pass over a copy's stats.
const FACTORS: usize = 16;

/// A modifier by its instance and its place there.
type Stat<'w> = (InstanceIx, u16, &'w ModifierDef);

impl<'w> Evaluator<'w> {
    /// The modifiers that share a total with this local stat, oldest first.
    fn fellows(&self, index: InstanceIx, attribute: AttributeIx) -> impl Iterator<Item = Stat<'w>> + use<'w> {
        let (plan, state) = (self.plan, self.state);
        let host_of = move |captures| state.captures.get(captures, Capture::Host);
        let host = host_of(state.instances[index].captures);
        (state.held_on(state.instances[index].target))
            .filter(move |(_, it)| plan.effects[it.effect].is_totalled && host_of(it.captures) == host)
            .flat_map(move |(index, instance)| {
                let lasting = (0..).zip(&plan.defs.effects[instance.effect].lasting);
                lasting.map(move |(position, def)| (index, position, def))
            })
            .filter(move |(.., def)| def.attribute == attribute && def.local != Local::No)
    }

    /// Whether this local stat is the one that speaks for its copy's.
    fn is_first_local(&self, index: InstanceIx, position: u16, attribute: AttributeIx) -> bool {
        let first = self.fellows(index, attribute).find(|(.., def)| def.is_local());
        first.is_some_and(|first| (first.0, first.1) == (index, position))
    }

    fn local_stat(&self, modifier: ModifierRef) -> Option<Stat<'w>> {
        let ModifierRef::OfEffect(index, position) = modifier else { return None };
        let def = &self.plan.defs.effects[self.state.instances[index].effect].lasting[usize::from(position)];
        def.is_local().then_some((index, position, def))
    }

    pub fn is_local(&self, modifier: ModifierRef) -> bool {
        self.local_stat(modifier).is_some()
    }

    /// Whether it is a local stat for which an older one speaks.
    pub fn is_spoken_for(&self, modifier: ModifierRef) -> bool {
        self.local_stat(modifier)
            .is_some_and(|(index, position, def)| !self.is_first_local(index, position, def.attribute))
    }

    /// What a local stat adds to its wearer.
    #[inline(never)]
    pub(super) fn local_difference(
        &mut self,
        index: InstanceIx,
        position: u16,
        attribute: AttributeIx,
    ) -> Num {
        if !self.is_first_local(index, position, attribute) {
            return Num::ZERO;
        }
        let (mut adds, mut steps, mut has_factors) = (Totals::default(), Totals::default(), false);
        for stat @ (.., def) in self.fellows(index, attribute) {
            match def.local {
                Local::Applied(Op::MultiplyCompound) => has_factors = true,
                Local::Applied(op) => self.own_term(stat, op).iter().for_each(|term| steps.add_term(term)),
                _ => self.own_term(stat, Op::Add).iter().for_each(|term| adds.add_term(term)),
            }
        }
        if has_factors {
            self.compound(index, attribute, &mut steps);
        }
        let total = adds.of(Op::Add);
        steps.applied_to(total) - total
    }

    /// A stat as it is written. Only a network client has one that does not count.
    fn own_term(&mut self, (index, position, def): Stat<'w>, op: Op) -> Option<Term> {
        let instance = &self.state.instances[index];
        let standing = self.standing(ModifierRef::OfEffect(index, position), instance.target, None);
        (standing == Standing::Counts).then(|| {
            let magnitude = self.evaluate(&def.magnitude.code, &Context::of_instance(self.state, instance));
            Term { op, magnitude, group: None, precedence: (0, instance.age, position) }
        })
    }

    /// Counts the compound factors, largest first.
    fn compound(&mut self, index: InstanceIx, attribute: AttributeIx, steps: &mut Totals) {
        let mut last = None;
        loop {
            let mut next = ArrayVec::<_, { FACTORS + 1 }>::new();
            let is_factor = |stat: &Stat<'_>| stat.2.local == Local::Applied(Op::MultiplyCompound);
            for stat in self.fellows(index, attribute).filter(is_factor) {
                let key = self
                    .own_term(stat, Op::MultiplyCompound)
                    .map(|it| (Reverse(it.magnitude), it.precedence));
                if let Some(key) = key.filter(|_| key > last) {
                    next.insert(next.partition_point(|other| *other < key), key);
                    next.truncate(FACTORS);
                }
            }
            next.iter().for_each(|&(Reverse(factor), _)| steps.add(Op::MultiplyCompound, factor));
            last = next.get(FACTORS - 1).copied();
            if last.is_none() {
                return;
            }
        }
    }
}
