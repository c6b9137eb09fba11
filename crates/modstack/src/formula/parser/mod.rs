//! Parses and checks a text in one pass.
//!
//! A wrong name or type is noted and parsing goes on, so that one run reports them all. A syntax error or
//! a limit stops it. Only brackets, calls and blocks recurse, and their depth is limited.

mod acts;
mod calls;
mod expressions;
mod instances;
mod reads;
mod statements;
mod terms;

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use self::reads::QueryScope;
use self::statements::Local;
pub(crate) use self::statements::is_keyword;
use self::terms::Term;
use super::calculations::Expansion;
use super::lexer::{Kind, Token, token_at};
use super::place::Need;
use super::vocabulary::Vocabulary;
use super::{Expr, Parsed, Place, Problem, Type, Written};
use crate::index::*;
use crate::{Table, limits};

/// The longest word: a name behind two prefixes.
const WORD_BYTES: usize = 3 * (limits::NAME_BYTES + 1);

/// Parsing cannot go on. The reason is among the parser's problems.
struct Stop;

type Step<T> = Result<T, Stop>;

pub(super) struct Parser<'p, 'a> {
    vocabulary: &'p mut Vocabulary<'a>,
    text: &'p str,
    place: Place,
    next: Token<'p>,
    /// Where the last token that was taken ends.
    end: usize,
    problems: Vec<Problem>,
    /// Whether it uses a calculation that has errors of its own.
    uses_broken: bool,
    depth: usize,
    terms: usize,
    needs: BTreeMap<Need, &'static str>,
    in_snapshot: bool,
    /// The locals in scope, innermost last.
    locals: Vec<Local<'p>>,
    local_count: u32,
    outline: Vec<Written>,
    /// Those of a calculation.
    parameters: &'p [&'p str],
    query: Option<QueryScope<'p>>,
}

impl<'p, 'a> Parser<'p, 'a> {
    pub fn new(vocabulary: &'p mut Vocabulary<'a>, text: &'p str, place: Place) -> Self {
        Parser {
            vocabulary,
            text,
            place,
            next: token_at(text, 0),
            end: 0,
            problems: Vec::new(),
            uses_broken: false,
            depth: 0,
            terms: 0,
            needs: BTreeMap::new(),
            in_snapshot: false,
            locals: Vec::new(),
            local_count: 0,
            outline: Vec::new(),
            parameters: &[],
            query: None,
        }
    }

    pub fn formula(mut self, wanted: Type) -> Parsed<Expansion> {
        let term = self.whole_expression().inspect(|term| self.require(term, wanted));
        self.expansion(term)
    }

    /// A calculation, which may be a number or a condition.
    pub fn definition(mut self, parameters: &'p [&'p str]) -> Parsed<Expansion> {
        self.parameters = parameters;
        let term = self.whole_expression();
        self.expansion(term)
    }

    pub fn declared_read(mut self) -> Parsed<Expansion> {
        let term = self.whole_expression().inspect(|term| {
            let is_read = matches!(term.expr, Expr::Read(_) | Expr::Snapshot(_) | Expr::HitHas(_));
            let is_input =
                matches!(term.expr, Expr::Arg { .. } | Expr::Transient(_) | Expr::Level | Expr::Stacks);
            if term.ty.is_some() && !is_read && !is_input {
                let problem = Problem::new(term.span.clone(), "expected a single read");
                self.report(problem.help("write one such as `source.Attack` or `snapshot(source.Attack)`"));
            }
        });
        self.expansion(term)
    }

    pub fn query(mut self, scope: QueryScope<'p>) -> Parsed<(Expr, Type, QueryScope<'p>)> {
        self.query = Some(scope);
        let term = self.whole_expression();
        let term = self.finish(term)?;
        term.ty.zip(self.query).map(|(ty, scope)| (term.expr, ty, scope)).ok_or_else(Vec::new)
    }

    fn whole_expression(&mut self) -> Step<Term> {
        let term = self.expression()?;
        if self.next.kind == Kind::End { Ok(term) } else { Err(self.expected("an operator or the end")) }
    }

    fn expansion(mut self, term: Step<Term>) -> Parsed<Expansion> {
        let Term { expr, height, ty, .. } = self.finish(term)?;
        let (ty, parameters) = (ty.unwrap_or(Type::Number), self.parameters.len());
        Ok(Expansion { expr, ty, parameters, height, terms: self.terms, needs: self.needs })
    }

    fn finish<T>(&mut self, result: Step<T>) -> Parsed<T> {
        self.problems.sort_by_key(|problem| problem.span.start);
        let sound = self.problems.is_empty() && !self.uses_broken;
        result.ok().filter(|_| sound).ok_or_else(|| std::mem::take(&mut self.problems))
    }

    fn take(&mut self) -> Token<'p> {
        self.end = self.next.span().end;
        std::mem::replace(&mut self.next, token_at(self.text, self.end))
    }

    fn eat(&mut self, text: &str) -> bool {
        (self.next.text == text).then(|| self.take()).is_some()
    }

    fn expect(&mut self, text: &str) -> Step<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn word(&mut self, what: &str) -> Step<Token<'p>> {
        if self.next.kind != Kind::Word {
            return Err(self.expected(what));
        }
        if self.next.text.len() > WORD_BYTES {
            let message = format!("this name is past the limit of {} bytes", limits::NAME_BYTES);
            return Err(self.stop(Problem::new(self.next.span(), message)));
        }
        Ok(self.take())
    }

    fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    fn stop(&mut self, problem: Problem) -> Stop {
        self.report(problem);
        Stop
    }

    fn expected(&mut self, what: &str) -> Stop {
        let found = match self.next.kind {
            Kind::End => "the end".into(),
            _ => format!("`{:.40}`", self.next.text),
        };
        let help = match self.next.text {
            "&&" | "&" | "AND" => Some("write `and`"),
            "||" | "|" | "OR" => Some("write `or`"),
            "!" => Some("write `not`"),
            "=" => Some("compare with `==`"),
            "^" | "**" => Some("write `pow(x, y)`"),
            "%" => Some(
                "there is no `%`: write 20% as `20` under the key `percent` and as `0.2` elsewhere, \
                 and a remainder as `mod(x, y)`",
            ),
            "?" => Some("write `if(condition, a, b)`"),
            "\"" | "'" => Some("names in formulas take no quotes"),
            _ => None,
        };
        let problem = Problem::new(self.next.span(), format!("expected {what}, found {found}"));
        self.stop(Problem { help: help.map(String::from), ..problem })
    }

    /// Goes one bracket, call or block deeper. The caller lowers `depth` again.
    fn descend(&mut self) -> Step<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("this is nested too deeply: the limit is {} levels", limits::NESTING);
        Err(self.stop(Problem::new(self.next.span(), message)))
    }

    fn count_terms(&mut self, terms: usize, span: Range<usize>) -> Step<()> {
        self.terms += terms;
        if self.terms <= limits::FORMULA_TERMS {
            return Ok(());
        }
        let limit = limits::FORMULA_TERMS;
        let message = format!("this is too large: the limit is {limit} terms, with calculations in place");
        Err(self.stop(Problem::new(span, message)))
    }

    /// Notes that `word` has a need, and reports it if this place cannot supply that.
    fn need(&mut self, need: Need, word: &'static str, span: Range<usize>) {
        if !self.note_need(need, word) {
            let message = format!("`{word}` cannot be used in {}", self.place.noun());
            self.report(Problem::new(span, message).help(need.help()));
        }
    }

    fn note_need(&mut self, need: Need, word: &'static str) -> bool {
        if matches!(need, Need::Remaining | Need::Charges) && self.in_snapshot {
            return true;
        }
        self.needs.entry(need).or_insert(word);
        self.place.supplies(need)
    }

    fn names_in(&self, table: Table) -> impl Iterator<Item = &'p str> + use<'p, 'a> {
        self.vocabulary.names.table(table).iter().map(|entry| &*entry.name)
    }

    fn find<I: Named>(&mut self, name: Token) -> Option<I> {
        let found = self.vocabulary.names.index_of(name.text);
        if found.is_none() {
            self.unknown(I::TABLE.noun(), name, self.names_in(I::TABLE));
        }
        found
    }

    fn unknown<'n>(&mut self, noun: &str, name: Token, candidates: impl Iterator<Item = &'n str>) {
        let nearest = self.vocabulary.suggester.nearest(name.text, candidates);
        let problem = Problem::new(name.span(), format!("unknown {noun} `{}`", name.text));
        self.report(if noun == "attribute" { problem.or_dice(name.text) } else { problem }.suggest(nearest));
    }

    /// Takes the name of a definition of the wanted sort.
    fn name<I: Named>(&mut self) -> Step<Option<I>> {
        let name = self.word(&format!("the {}'s name", I::TABLE.noun()))?;
        Ok(self.find(name))
    }
}
