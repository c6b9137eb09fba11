//! Entities named by themselves, and reads of the instances on one.

use super::{Parser, Step, Term};
use crate::Table;
use crate::formula::lexer::{Kind, Token, token_at};
use crate::formula::place::Need;
use crate::formula::{Expr, Measure, Parsed, Problem, Type, What, Who};
use crate::index::*;

/// What is measured and whose instances count, for a read that takes more than a [`What`] to describe.
type Among = Option<(Measure, Option<Who>)>;

impl<'p> Parser<'p, '_> {
    pub fn whole_who(mut self) -> Parsed<Who> {
        let who = self.who().and_then(|who| match self.next.kind {
            Kind::End => Ok(who),
            _ => Err(self.expected("the end")),
        });
        self.finish(who)
    }

    /// Takes a prefix without its dot. One that is unknown is reported.
    pub(super) fn who(&mut self) -> Step<Who> {
        let word = self.word("`target`, `source`, `global` or a relation")?;
        let mut needing = |need, spelling, who| {
            self.need(need, spelling, word.span());
            Ok(who)
        };
        match word.text {
            "global" => Ok(Who::Global),
            "source" => needing(Need::Source, "source", Who::Source),
            "hit.source" => needing(Need::HitSides, "hit.source", Who::HitSource),
            "hit.target" => needing(Need::HitSides, "hit.target", Who::HitTarget),
            _ if self.query.is_some() => Ok(self.named_entity(word)),
            "target" => Ok(self.written_target()),
            name => Ok(self.vocabulary.names.index_of(name).map(Who::Parent).unwrap_or_else(|| {
                let words = self.names_in(Table::Relations).chain([
                    "target",
                    "source",
                    "global",
                    "hit.source",
                    "hit.target",
                ]);
                let nearest = self.vocabulary.suggester.nearest(name, words);
                let problem = Problem::new(word.span(), format!("unknown relation `{name}`"));
                self.report(
                    problem.help("write `target`, `source`, `global` or a relation").suggest(nearest),
                );
                Who::Target
            })),
        }
    }

    fn named_entity(&mut self, word: Token<'p>) -> Who {
        if let Some(query) = self.query.as_mut().filter(|query| (query.is_entity)(word.text)) {
            let next = query.entities.len() as u16;
            return Who::Named(*query.entities.entry(word.text).or_insert(next));
        }
        if let (Some(Who::Named(name)), rest) = self.split_entity(word) {
            return self.find(rest).map_or(Who::Global, |relation| Who::NamedParent(name, relation));
        }
        self.report(Problem::new(word.span(), format!("unknown entity `{}`", word.text)));
        Who::Global
    }

    pub(super) fn same(&mut self, word: Token) -> Step<Term> {
        let first = self.who()?;
        self.expect(",")?;
        let both = [first, self.who()?].map(Who::presence);
        self.expect(")")?;
        self.leaf(Some(Expr::Same(Box::new(both))), Type::Condition, word.start)
    }

    pub(super) fn is_last_argument(&self) -> bool {
        token_at(self.text, self.next.span().end).text != ","
    }

    /// Parses the `X)` of `var(X)`.
    pub(super) fn own_variable(&mut self, word: Token) -> Step<Term> {
        self.need(Need::Variable, "var", word.span());
        let variable = self.variable(None)?;
        self.expect(")")?;
        self.leaf(variable.map(Expr::Variable), Type::Number, word.start)
    }

    /// Takes the name of a variable that `effect` has, or else that any effect has.
    pub(super) fn variable(&mut self, effect: Option<EffectIx>) -> Step<Option<VariableIx>> {
        let (name, names) = (self.word("the variable's name")?, self.vocabulary.names);
        let variables = &names.variables;
        let is_kept =
            |&variable: &VariableIx| effect.is_none_or(|effect| variables.is_kept_by(variable, effect));
        let found = variables.find(name.text).filter(is_kept);
        if found.is_none() {
            let others = variables.names.iter().map(|it| &**it).filter(|&it| it != name.text);
            let nearest = self.vocabulary.suggester.nearest(name.text, others);
            let message = match effect {
                Some(effect) => format!("`{}` has no variable `{}`", names.of(effect), name.text),
                None => format!("unknown variable `{}`", name.text),
            };
            self.report(
                Problem::new(name.span(), message)
                    .help("give it a value in the effect's `vars`")
                    .suggest(nearest),
            );
        }
        Ok(found)
    }

    /// Parses the arguments of `stacks`, `remaining`, `absorb_left`, or the `var` that names an effect.
    pub(super) fn instances(&mut self, function: Token) -> Step<(Option<What>, Among)> {
        let effect = self.name()?;
        let measure = match function.text {
            "stacks" => Measure::Stacks,
            "remaining" => {
                self.need(Need::Remaining, "remaining", function.span());
                Measure::Remaining
            }
            "absorb_left" => {
                if !self.in_snapshot {
                    self.need(Need::Instances, "absorb_left", function.span());
                }
                Measure::AbsorbLeft
            }
            _ => {
                self.need(Need::Instances, "var(Effect, X)", function.span());
                self.expect(",")?;
                self.variable(effect)?.map_or(Measure::Stacks, Measure::Variable)
            }
        };
        let from = self.only_source()?;
        if from.is_some() {
            self.need(Need::Instances, "from", function.start..self.end);
        }
        Ok(match (measure, from) {
            (Measure::Stacks, None) => (effect.map(What::Stacks), None),
            (Measure::Remaining, None) => (effect.map(What::Remaining), None),
            (Measure::AbsorbLeft, None) => (effect.map(What::AbsorbLeft), None),
            among => (effect.map(What::Stacks), Some(among)),
        })
    }

    /// Parses a `, from = who`, if one follows.
    pub(super) fn only_source(&mut self) -> Step<Option<Who>> {
        if !self.eat(",") {
            return Ok(None);
        }
        self.expect("from")?;
        self.expect("=")?;
        self.who().map(Some)
    }
}
