//! From the text of formulas and scripts to their checked form.

use std::collections::BTreeMap;
use std::ops::Range;

use super::calculations::{Uses, check_all};
use super::lexer::first_arguments;
use super::parser::{Parser, QueryScope};
use super::vocabulary::Vocabulary;
use super::{
    Calculation, CalculationProblem, ExecutionBody, Expr, Host, Parsed, Place, Problem, Storage, Type, Who,
};
use crate::index::*;
use crate::names::Names;

/// Parses and checks all the formulas of one content.
pub(crate) struct Compiler<'a> {
    vocabulary: Vocabulary<'a>,
    uses: Uses,
}

impl<'a> Compiler<'a> {
    /// Checks every calculation, used or not. `Table::Args` must already hold [`args_read`] of every text,
    /// and `storage` has an entry for each attribute.
    pub fn new(
        names: &'a Names,
        storage: Vec<Storage>,
        calculations: &[(&'a str, Calculation<'a>)],
    ) -> (Compiler<'a>, Vec<CalculationProblem>) {
        let mut vocabulary = Vocabulary::new(names, storage);
        let (uses, problems) = check_all(&mut vocabulary, calculations);
        (Compiler { vocabulary, uses }, problems)
    }

    pub fn formula(&mut self, text: &str, place: Place, wanted: Type) -> Parsed<Expr> {
        Ok(Parser::new(&mut self.vocabulary, text, place).formula(wanted)?.expr)
    }

    pub fn script(&mut self, text: &str) -> Parsed<ExecutionBody> {
        Parser::new(&mut self.vocabulary, text, Place::Execution).script()
    }

    pub fn trigger_script(&mut self, text: &str, host: Host) -> Parsed<ExecutionBody> {
        Parser::new(&mut self.vocabulary, text, Place::Run(host)).script()
    }

    /// A prefix without its dot.
    pub fn who(&mut self, text: &str, place: Place) -> Parsed<Who> {
        Parser::new(&mut self.vocabulary, text, place).whole_who()
    }

    /// One of a native execution's `reads`, or a scoped modifier's `read`: an `Expr::Read` or
    /// `Expr::Snapshot`, or for natives also an arg, a transient, `level`, `stacks` or `hit.has`.
    pub fn read(&mut self, text: &str) -> Parsed<Expr> {
        Ok(Parser::new(&mut self.vocabulary, text, Place::Execution).declared_read()?.expr)
    }

    /// The number of the transient `name`, which is given one if it has none.
    pub fn transient(&mut self, name: &str) -> TransientIx {
        self.vocabulary.transient(name)
    }

    /// The calculations that no formula or script compiled so far uses, by their place in the list.
    pub fn unused_calculations(&self) -> Vec<usize> {
        let mut used = self.vocabulary.used.clone();
        let mut pending: Vec<usize> = (0..used.len()).filter(|&index| used[index]).collect();
        while let Some(user) = pending.pop() {
            for &(index, _) in &self.uses[user] {
                if !std::mem::replace(&mut used[index], true) {
                    pending.push(index);
                }
            }
        }
        (0..used.len()).filter(|&index| !used[index]).collect()
    }
}

/// The names in each `arg(…)` of a formula, script or native read, even one with errors.
pub(crate) fn args_read(text: &str) -> Vec<&str> {
    first_arguments(text, "arg").map(|name| name.text).collect()
}

/// A query's checked form, the entity names in it by their numbers, and the terms that explain its result.
pub(crate) struct ParsedQuery {
    pub expr: Expr,
    pub ty: Type,
    pub entities: Vec<String>,
    pub terms: Vec<(Range<usize>, Expr, Type)>,
}

/// Parses a formula about the entities for whose names `is_entity` is true. The error is its first problem.
pub(crate) fn parse_query(
    names: &Names,
    text: &str,
    subject: Option<&str>,
    is_entity: &dyn Fn(&str) -> bool,
) -> Result<ParsedQuery, Problem> {
    let mut vocabulary = Vocabulary::new(names, Vec::new());
    let scope = QueryScope { is_entity, subject, entities: BTreeMap::new(), terms: Vec::new() };
    // With no calculations in the vocabulary, a failure always has a problem.
    let (expr, ty, scope) = Parser::new(&mut vocabulary, text, Place::Query)
        .query(scope)
        .map_err(|mut problems| problems.swap_remove(0))?;
    let numbered: BTreeMap<u16, &str> = scope.entities.iter().map(|(&name, &index)| (index, name)).collect();
    Ok(ParsedQuery {
        expr,
        ty,
        entities: numbered.into_values().map(String::from).collect(),
        terms: scope.terms,
    })
}
