//! Checks each calculation once, after those that it uses, and keeps the result to be copied into place.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lexer::first_arguments;
use super::parser::Parser;
use super::place::Need;
use super::vocabulary::Vocabulary;
use super::{Expr, NativeCall, Place, Problem, Type};
use crate::index::*;

/// The most names that a cycle's message lists.
const CYCLE_NAMES: usize = 32;

/// An entry of `[calculations]`.
#[derive(Clone, Debug)]
pub(crate) enum Calculation<'a> {
    Text(&'a str),
    /// A text, and the names of the numbers that it takes.
    Taking(&'a str, Vec<&'a str>),
    /// `native` is its index in `Definitions::natives`.
    Native {
        native: NativeIx,
        reads: Vec<&'a str>,
    },
    /// The entry is malformed, which has been reported. Its uses fail quietly.
    Broken,
}

/// A problem in the text of a calculation, or in one of a native's reads.
#[derive(Clone, Debug)]
pub(crate) struct CalculationProblem {
    /// Its place in the list given to the compiler.
    pub calculation: usize,
    /// Which read, for a native.
    pub read: Option<usize>,
    pub problem: Problem,
}

/// A checked formula, with what a place must know before it takes a copy.
pub(super) struct Expansion {
    pub expr: Expr,
    pub ty: Type,
    pub parameters: usize,
    pub terms: usize,
    pub height: usize,
    /// Each need, and the first word that has it.
    pub needs: BTreeMap<Need, &'static str>,
}

/// For each calculation, those that its text names, and where.
pub(super) type Uses = Vec<Vec<(usize, Range<usize>)>>;

pub(super) fn check_all<'a>(
    vocabulary: &mut Vocabulary<'a>,
    entries: &[(&'a str, Calculation<'a>)],
) -> (Uses, Vec<CalculationProblem>) {
    vocabulary.calculations = entries.iter().map(|entry| entry.0).zip(0..).collect();
    vocabulary.expansions = entries.iter().map(|_| None).collect();
    vocabulary.used = vec![false; entries.len()];
    let uses_of = |entry: &(&str, Calculation)| match entry.1 {
        Calculation::Text(text) | Calculation::Taking(text, _) => first_arguments(text, "calc")
            .filter_map(|name| Some((*vocabulary.calculations.get(name.text)?, name.span())))
            .collect(),
        _ => Vec::new(),
    };
    let uses: Uses = entries.iter().map(uses_of).collect();
    let roots: Vec<usize> = vocabulary.calculations.values().copied().collect();

    let mut problems = Vec::new();
    let mut seen = vec![false; entries.len()];
    let mut place_on_path = vec![None; entries.len()];
    // An explicit stack, because a chain of calculations can be as long as the content.
    let mut path = Vec::new();
    for root in roots {
        let mut entering = Some(root);
        loop {
            if let Some(index) = entering.take().filter(|&index| !seen[index]) {
                (seen[index], place_on_path[index]) = (true, Some(path.len()));
                path.push((index, uses[index].iter()));
            }
            let Some((current, unvisited)) = path.last_mut() else { break };
            let calculation = *current;
            let Some((used, span)) = unvisited.next() else {
                let mut report =
                    |read, problem| problems.push(CalculationProblem { calculation, read, problem });
                vocabulary.expansions[calculation] = check(vocabulary, &entries[calculation].1, &mut report);
                place_on_path[calculation] = None;
                path.pop();
                continue;
            };
            if let Some(start) = place_on_path[*used] {
                let problem = cycle(path[start..].iter().map(|step| entries[step.0].0), span.clone());
                problems.push(CalculationProblem { calculation, read: None, problem });
            }
            entering = Some(*used);
        }
    }
    (uses, problems)
}

fn cycle<'a>(mut names: impl Iterator<Item = &'a str>, span: Range<usize>) -> Problem {
    let mut shown: Vec<_> = names.by_ref().take(CYCLE_NAMES).collect();
    shown.extend(names.next().map(|_| "…"));
    shown.push(shown[0]);
    Problem::new(span, format!("these calculations form a cycle: {}", shown.join(" → ")))
}

fn check(
    vocabulary: &mut Vocabulary,
    calculation: &Calculation,
    report: &mut impl FnMut(Option<usize>, Problem),
) -> Option<Expansion> {
    let mut reported = |read, result: Result<Expansion, Vec<Problem>>| {
        result.map_err(|problems| problems.into_iter().for_each(|problem| report(read, problem))).ok()
    };
    match calculation {
        Calculation::Broken => None,
        Calculation::Text(text) => {
            reported(None, Parser::new(vocabulary, text, Place::Calculation).definition(&[]))
        }
        Calculation::Taking(text, takes) => {
            reported(None, Parser::new(vocabulary, text, Place::Calculation).definition(takes))
        }
        Calculation::Native { native, reads } => {
            let mut needs = BTreeMap::new();
            let (mut terms, mut height, mut exprs) = (1, 0, Vec::new());
            for (index, text) in reads.iter().enumerate() {
                let parsed = Parser::new(vocabulary, text, Place::Calculation).declared_read();
                if let Some(read) = reported(Some(index), parsed) {
                    (terms, height) = (terms + read.terms, height.max(read.height + 1));
                    needs.extend(read.needs);
                    exprs.push(read.expr);
                }
            }
            (exprs.len() == reads.len()).then(|| {
                let expr = Expr::Native(Box::new(NativeCall { native: *native, reads: exprs }));
                Expansion { expr, ty: Type::Number, parameters: 0, terms, height, needs }
            })
        }
    }
}
