//! Reads: whose they are, and what they look at.

use std::collections::BTreeMap;
use std::ops::Range;

use super::calls::function_names;
use super::{Parser, Step, Term};
use crate::formula::lexer::Token;
use crate::formula::place::Need;
use crate::formula::vocabulary::BARE_WORDS;
use crate::formula::{Expr, Place, Problem, Read, Type, What, Who};
use crate::index::*;
use crate::{Num, Table};

/// The functions that take a prefix.
pub(super) const READ_FUNCTIONS: [&str; 15] = [
    "cooldown",
    "charges",
    "var",
    "absorb_left",
    "base",
    "bonus",
    "has",
    "count",
    "stacks",
    "wears",
    "exists",
    "sum",
    "children",
    "remaining",
    "showing",
];

/// Stands for a written `target.` in a calculation, because only the place of use says who that is.
const WRITTEN_TARGET: Who = Who::Named(u16::MAX);

/// What a query needs beyond other formulas, and what parsing it finds.
pub(in crate::formula) struct QueryScope<'p> {
    pub is_entity: &'p dyn Fn(&str) -> bool,
    /// Whose a read without a prefix is.
    pub subject: Option<&'p str>,
    /// The entity names used, numbered in order of appearance.
    pub entities: BTreeMap<&'p str, u16>,
    pub terms: Vec<(Range<usize>, Expr, Type)>,
}

impl<'p> QueryScope<'p> {
    fn number(&mut self, name: &'p str) -> u16 {
        let next = self.entities.len() as u16;
        *self.entities.entry(name).or_insert(next)
    }

    fn subject(&mut self) -> Option<Who> {
        self.subject.map(|name| if name == "global" { Who::Global } else { Who::Named(self.number(name)) })
    }
}

fn after(word: Token, bytes: usize) -> Token {
    Token { text: &word.text[bytes..], start: word.start + bytes, ..word }
}

pub(super) fn last_segment(word: Token) -> Token {
    after(word, word.text.rfind('.').map_or(0, |dot| dot + 1))
}

/// Each way to cut `word` at a dot, the longest prefix first.
fn cuts(word: Token<'_>) -> impl Iterator<Item = (&str, Token<'_>)> {
    word.text.rmatch_indices('.').map(move |(dot, _)| (&word.text[..dot], after(word, dot + 1)))
}

impl<'p> Parser<'p, '_> {
    pub(super) fn bare_word(&mut self, word: Token<'p>) -> Step<Term> {
        if let Some(local) = self.local(word.text) {
            return self.term(Expr::Local(local.slot), local.ty, 0, word.start);
        }
        if let Some(position) = self.parameters.iter().position(|&name| name == word.text) {
            return self.leaf(Some(Expr::Parameter(position as u32)), Type::Number, word.start);
        }
        let (need, spelling, expr) = match word.text {
            "true" => return self.leaf(Some(Expr::Const(Num::ONE)), Type::Condition, word.start),
            "false" => return self.leaf(Some(Expr::Const(Num::ZERO)), Type::Condition, word.start),
            "level" => (Need::Level, "level", Expr::Level),
            "stacks" => (Need::Stacks, "stacks", Expr::Stacks),
            "value" => (Need::Unshaped, "value", Expr::Unshaped),
            "amount" => (Need::Amount, "amount", Expr::Amount),
            "now" => (Need::Scenario, "now", Expr::Now),
            _ => {
                let (who, name) = self.split_prefix(word);
                let what = self.attribute(name, who.is_none()).map(What::Value);
                return self.read(who, what, word);
            }
        };
        self.need(need, spelling, word.span());
        self.leaf(Some(expr), Type::Number, word.start)
    }

    /// Parses the arguments of one of [`READ_FUNCTIONS`].
    pub(super) fn read_function(&mut self, word: Token<'p>) -> Step<Term> {
        let function = last_segment(word);
        if word.text == "hit.has" && self.place != Place::Query {
            self.need(Need::HitTags, "hit.has", word.span());
            let tag = self.name()?;
            self.expect(")")?;
            return self.leaf(tag.map(Expr::HitHas), Type::Condition, word.start);
        }
        let (mut who, rest) = self.split_prefix(word);
        let mut among = None;
        let what = match function.text {
            "base" => self.prefixed_attribute(&mut who)?.map(What::Base),
            "bonus" => self.prefixed_attribute(&mut who)?.map(What::Bonus),
            "has" => self.name()?.map(What::Has),
            "count" => self.name()?.map(What::Count),
            "var" if word.text == "var" && self.is_last_argument() => return self.own_variable(word),
            "stacks" | "remaining" | "absorb_left" | "var" => {
                let what;
                (what, among) = self.instances(function)?;
                what
            }
            "cooldown" => {
                self.need(Need::Charges, "cooldown", function.span());
                self.name()?.map(What::Cooldown)
            }
            "charges" => {
                self.need(Need::Charges, "charges", function.span());
                self.name()?.map(What::Charges)
            }
            "wears" => self.worn()?,
            "exists" => self.existence(&mut who)?,
            "children" => self.name()?.map(What::Children),
            "sum" => {
                let relation = self.name()?;
                self.expect(",")?;
                relation.zip(self.name()?).map(|(relation, of)| What::Sum(relation, of))
            }
            _ => {
                self.need(Need::Scenario, "showing", function.span());
                self.name()?.map(What::Showing)
            }
        };
        self.expect(")")?;
        let prefix_is_known = rest.start == function.start;
        if !prefix_is_known {
            self.unknown_prefix(Token { text: &rest.text[..function.start - rest.start - 1], ..rest });
        }
        let mut term = self.read(who, what.filter(|_| prefix_is_known), word)?;
        if let Some((measure, from)) = among {
            term.expr =
                Expr::Among(measure, [term.expr].into_iter().chain(from.map(Who::presence)).collect());
        }
        Ok(term)
    }

    fn read(&mut self, who: Option<Who>, what: Option<What>, word: Token) -> Step<Term> {
        let (span, who) = (word.start..self.end, who.or_else(|| self.query.as_mut()?.subject()));
        match (who, what) {
            (None, Some(_)) if self.place == Place::Query => {
                let written = &self.text[span.clone()];
                let problem = Problem::new(span, format!("`{written}` does not say whose it is"));
                self.report(
                    problem.help(format!("add an entity's name as a prefix, or write `global.{written}`")),
                );
            }
            (Some(Who::Heir), Some(what)) if !matches!(what, What::Has(_) | What::Count(_)) => {
                let problem = Problem::new(span, "only the heir's tags can be read");
                self.report(problem.help("write `heir.has(Tag)` or `heir.count(Tag)`"));
            }
            _ => {}
        }
        let ty = match what {
            Some(What::Has(_) | What::WearsItem(_) | What::WearsTitle(_)) => Type::Condition,
            Some(What::Exists | What::Linked(_) | What::Showing(_)) => Type::Condition,
            _ => Type::Number,
        };
        let expr = what.map(|what| Expr::Read(Read { who: who.unwrap_or(Who::Target), what }));
        let term = self.leaf(expr, ty, word.start)?;
        if matches!(what, Some(What::Value(_) | What::Base(_) | What::Bonus(_))) {
            self.note_query_term(&term);
        }
        Ok(term)
    }

    pub(super) fn note_query_term(&mut self, term: &Term) {
        if let (Some(query), Some(ty)) = (&mut self.query, term.ty) {
            query.terms.push((term.span.clone(), term.expr.clone(), ty));
        }
    }

    /// Separates whose a read is, if `word` says, from the rest of it.
    pub(super) fn split_prefix(&mut self, word: Token<'p>) -> (Option<Who>, Token<'p>) {
        if self.query.is_some() {
            return self.split_entity(word);
        }
        for (prefix, rest) in cuts(word) {
            let (who, need) = match prefix {
                "target" => (self.written_target(), None),
                "global" => (Who::Global, None),
                "source" => (Who::Source, Some((Need::Source, "source"))),
                "heir" => (Who::Heir, Some((Need::Heir, "heir"))),
                "hit.source" => (Who::HitSource, Some((Need::HitSides, "hit.source"))),
                "hit.target" => (Who::HitTarget, Some((Need::HitSides, "hit.target"))),
                _ => continue,
            };
            if let Some((need, spelling)) = need {
                self.need(need, spelling, word.start..rest.start - 1);
            }
            return (Some(who), rest);
        }
        self.split_relation(word).map_or((None, word), |(relation, rest)| (Some(Who::Parent(relation)), rest))
    }

    fn split_relation(&self, word: Token<'p>) -> Option<(RelationIx, Token<'p>)> {
        let names = self.vocabulary.names;
        let found = cuts(word).find_map(|(prefix, rest)| Some((names.index_of(prefix)?, rest)));
        found.filter(|_| names.find(Table::Attributes, word.text).is_none())
    }

    pub(super) fn split_entity(&mut self, word: Token<'p>) -> (Option<Who>, Token<'p>) {
        let Some(query) = &mut self.query else { return (None, word) };
        match cuts(word).find(|cut| cut.0 == "global" || (query.is_entity)(cut.0)) {
            None => (None, word),
            Some(("global", rest)) => (Some(Who::Global), rest),
            Some((name, rest)) => {
                let entity = query.number(name);
                match self.split_relation(rest) {
                    Some((relation, rest)) => (Some(Who::NamedParent(entity, relation)), rest),
                    None => (Some(Who::Named(entity)), rest),
                }
            }
        }
    }

    pub(super) fn written_target(&self) -> Who {
        match self.place {
            Place::Calculation => WRITTEN_TARGET,
            place if place.is_ability() => Who::HitTarget,
            _ => Who::Target,
        }
    }

    /// Gives each `target.` of a calculation the meaning that it has in this place.
    pub(super) fn settle_targets(&self, expr: &mut Expr) {
        match expr {
            Expr::Read(read) | Expr::Snapshot(read) if read.who == WRITTEN_TARGET => {
                read.who = self.written_target()
            }
            _ => expr.children_mut().iter_mut().for_each(|child| self.settle_targets(child)),
        }
    }

    fn unknown_prefix(&mut self, prefix: Token) {
        if self.vocabulary.names.find(Table::Relations, prefix.text).is_some() {
            let problem =
                Problem::new(prefix.span(), format!("the relation `{}` cannot stand here", prefix.text));
            self.report(problem.help(match self.place {
                Place::Query => "a relation follows an entity's name, and only one can",
                _ => "a relation is a prefix by itself; to read further, give the parent an attribute that does",
            }));
        } else if self.place == Place::Query {
            self.report(Problem::new(prefix.span(), format!("unknown entity `{}`", prefix.text)));
        } else {
            let prefixes = ["target", "source", "global", "heir", "hit.source", "hit.target"];
            self.unknown("prefix", prefix, self.names_in(Table::Relations).chain(prefixes));
        }
    }

    /// With `bare`, nothing stood before `name`, so it may be a slip for a local or a word of the language.
    pub(super) fn attribute(&mut self, name: Token<'p>, bare: bool) -> Option<AttributeIx> {
        let names = self.vocabulary.names;
        let found = names.index_of(name.text);
        if found.is_some() {
            return found;
        }
        let unknown = Problem::new(name.span(), format!("unknown attribute `{}`", name.text));
        if let Some((prefix, _)) =
            cuts(name).filter(|cut| names.find(Table::Attributes, cut.1.text).is_some()).last()
        {
            self.unknown_prefix(Token { text: prefix, ..name });
        } else if names.find(Table::Tags, name.text).is_some() {
            self.report(unknown.help(format!("it is a tag: write `has({0})` or `count({0})`", name.text)));
        } else if self.vocabulary.calculations.contains_key(name.text) {
            self.report(unknown.help(format!("it is a calculation: write `calc({})`", name.text)));
        } else if function_names().any(|function| function == name.text) {
            self.report(unknown.help(format!("it is a function: write `{}(…)`", name.text)));
        } else {
            let words = self.locals.iter().map(|local| local.name).chain(BARE_WORDS);
            let words: Vec<_> = words.filter(|&word| bare && word != name.text).collect();
            self.unknown("attribute", name, self.names_in(Table::Attributes).chain(words));
        }
        None
    }

    /// Takes an argument that may carry the prefix, if the function did not.
    fn argument(&mut self, who: &mut Option<Who>, what: &str) -> Step<Token<'p>> {
        let word = self.word(what)?;
        if who.is_some() {
            return Ok(word);
        }
        let name;
        (*who, name) = self.split_prefix(word);
        Ok(name)
    }

    fn prefixed_attribute(&mut self, who: &mut Option<Who>) -> Step<Option<AttributeIx>> {
        let name = self.argument(who, "the attribute's name")?;
        Ok(self.attribute(name, false))
    }

    fn worn(&mut self) -> Step<Option<What>> {
        let (name, names) = (self.word("the item's or title's name")?, self.vocabulary.names);
        let item = names.index_of(name.text).map(What::WearsItem);
        let worn = item.or_else(|| names.index_of(name.text).map(What::WearsTitle));
        if worn.is_none() {
            self.unknown(
                "item or title",
                name,
                self.names_in(Table::Items).chain(self.names_in(Table::Titles)),
            );
        }
        Ok(worn)
    }

    fn existence(&mut self, who: &mut Option<Who>) -> Step<Option<What>> {
        if self.next.text == "source" && who.is_none() {
            let source = self.take();
            self.need(Need::Source, "source", source.span());
            *who = Some(Who::Source);
            return Ok(Some(What::Exists));
        }
        let name = self.argument(who, "`source` or a relation")?;
        Ok(self.find(name).map(What::Linked))
    }
}
