//! Turns a base and modifiers into a value.

use std::cmp::Reverse;

use crate::dense::Dense;
use crate::index::GroupIx;
use crate::state::{Bucket, Half, Summand, Sums};
use crate::{Num, Op};

/// A modifier that counts, scaled by its stacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub op: Op,
    pub magnitude: Num,
    pub group: Option<GroupIx>,
    /// Priority, age and place in its effect. The greatest override wins.
    pub precedence: (i32, u64, u16),
}

/// A modifier whose effect depends on the others: a group's member or a compound factor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub op: Op,
    pub group: Option<GroupIx>,
    pub magnitude: Num,
    /// Its line in an explanation.
    pub line: u32,
    /// Whether its rank has a weight of 0.
    pub is_outranked: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    sums: [i128; 4],
    product: Option<Num>,
    pub winner: Option<Term>,
}

impl Term {
    pub fn ranked(&self, line: u32) -> Option<Ranked> {
        let is_ranked = self.op == Op::MultiplyCompound || (self.group.is_some() && self.op != Op::Override);
        let Term { op, group, magnitude, .. } = *self;
        is_ranked.then_some(Ranked { op, group, magnitude, line, is_outranked: false })
    }
}

fn distance(op: Op, magnitude: Num) -> i128 {
    i128::from(magnitude.raw()) - i128::from(op.neutral().raw())
}

/// Scales each group's members by their ranks' weights, then sorts all by magnitude, largest first, which is
/// the order in which compound factors multiply.
pub(crate) fn weigh(ranked: &mut [Ranked], groups: &Dense<GroupIx, Vec<Num>>) {
    if ranked.iter().any(|member| member.group.is_some()) {
        let side =
            |member: &Ranked| (member.group, member.op, distance(member.op, member.magnitude).signum());
        ranked.sort_unstable_by_key(|it| (side(it), Reverse(distance(it.op, it.magnitude).abs()), it.line));
        for rivals in ranked.chunk_by_mut(|a, b| side(a) == side(b)) {
            let Some(weights) = rivals[0].group.map(|group| &groups[group]) else { continue };
            for (rank, member) in rivals.iter_mut().enumerate() {
                let (weight, neutral) = (weights.get(rank).copied().unwrap_or_default(), member.op.neutral());
                member.magnitude = neutral + (member.magnitude - neutral) * weight;
                member.is_outranked = weight == Num::ZERO;
            }
        }
    }
    ranked.sort_unstable_by_key(|member| (Reverse(member.magnitude), member.line));
}

impl Totals {
    #[inline(always)]
    pub fn add_sums(&mut self, &[add, multiply]: &Sums) {
        self.sums[Summand::Add as usize] += i128::from(add);
        self.sums[Summand::Multiply as usize] += i128::from(multiply);
    }

    pub fn add_half(&mut self, half: Half, magnitude: Num) {
        self.sums[half.summand as usize] += half.worth(magnitude);
    }

    /// Counts a modifier that is not [ranked](Term::ranked).
    pub fn add_term(&mut self, term: &Term) {
        if term.op != Op::Override {
            self.add(term.op, term.magnitude);
        } else if self.winner.is_none_or(|winner| winner.precedence < term.precedence) {
            self.winner = Some(*term);
        }
    }

    /// Counts all those that are, which it weighs first.
    pub fn add_ranked(&mut self, ranked: &mut [Ranked], groups: &Dense<GroupIx, Vec<Num>>) {
        weigh(ranked, groups);
        ranked.iter().for_each(|member| self.add(member.op, member.magnitude));
    }

    /// Counts a magnitude. Compound factors must come in the order that [`weigh`] leaves.
    #[inline]
    pub fn add(&mut self, op: Op, magnitude: Num) {
        match Summand::of(op) {
            Some(sum) => self.sums[sum as usize] += distance(op, magnitude),
            None => self.product = Some(self.product.map_or(magnitude, |product| product * magnitude)),
        }
    }

    /// What all the modifiers of one operation come to, as one magnitude.
    #[inline(always)]
    pub fn of(&self, op: Op) -> Num {
        match (Summand::of(op), op) {
            (Some(sum), _) => {
                Num::saturating_from_raw(i128::from(op.neutral().raw()) + self.sums[sum as usize])
            }
            (None, Op::Override) => self.winner.map_or(Num::ZERO, |winner| winner.magnitude),
            (None, _) => self.product.unwrap_or(Num::ONE),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn applied_to(&self, base: Num) -> Num {
        if let Some(winner) = self.winner {
            return winner.magnitude;
        }
        let plus = |value: Num, sum: i128| Num::saturating_from_raw(i128::from(value.raw()) + sum);
        let scaled =
            scale(plus(base, self.sums[0]), self.of(Op::MultiplyAdditive), self.of(Op::DivideAdditive));
        plus(self.product.map_or(scaled, |product| scaled * product), self.sums[3])
    }
}

/// With a bucket's sums added. `None` if they overflow, or if it has terms too.
#[inline(always)]
pub(super) fn add_sums(sums: Sums, bucket: &Bucket) -> Option<Sums> {
    if bucket.has_terms() { None } else { add_pair(sums, *bucket.sums()) }
}

#[inline(always)]
pub(super) fn add_pair([add, multiply]: Sums, more: Sums) -> Option<Sums> {
    Some([add.checked_add(more[0])?, multiply.checked_add(more[1])?])
}

/// [`Totals::applied_to`] for a bucket's sums alone.
#[inline(always)]
pub(super) fn apply_sums(base: Num, &[add, multiply]: &Sums) -> Num {
    let added = base + Num::from_raw(add);
    if multiply == 0 { added } else { added * (Num::ONE + Num::from_raw(multiply)) }
}

#[inline(always)]
fn scale(mut value: Num, multiplier: Num, divisor: Num) -> Num {
    if multiplier != Num::ONE {
        value *= multiplier;
    }
    if divisor != Num::ONE {
        value = value.checked_div(divisor).unwrap_or(value);
    }
    value
}
