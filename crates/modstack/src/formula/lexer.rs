//! Splits text into tokens, one at a time, so that an oversized text is refused before it is all read.

use std::ops::Range;

use winnow::combinator::{alt, opt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_till, take_while};

use crate::Num;
use crate::names::continues_name;

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name with any prefixes, dots included.
    Word,
    Number,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The first token at or after the byte `from`.
pub(super) fn token_at(text: &str, from: usize) -> Token<'_> {
    let mut rest = &text[from..];
    let starts_line = blank(&mut rest).is_ok_and(|skipped| skipped.contains('\n'));
    let start = text.len() - rest.len();
    let kinds = alt((word.value(Kind::Word), number.value(Kind::Number), symbol.value(Kind::Symbol)));
    let (kind, text) = kinds.with_taken().parse_next(&mut rest).unwrap_or((Kind::End, ""));
    Token { kind, text, start, starts_line }
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::successors(Some(token_at(text, 0)), |token| Some(token_at(text, token.span().end)))
        .take_while(|token| token.kind != Kind::End)
}

/// Where each number stands, without its sign.
pub(crate) fn numbers_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(text).filter(|token| token.kind == Kind::Number).map(|token| token.span())
}

/// The tokens other than `;`, with each number in its usual spelling.
pub(crate) fn bare_tokens(text: &str) -> impl Iterator<Item = String> {
    tokens(text).filter(|token| token.text != ";").map(|token| {
        let number = (token.kind == Kind::Number).then(|| token.text.parse::<Num>().ok());
        number.flatten().map_or_else(|| token.text.to_owned(), |number| number.to_string())
    })
}

/// The name in each `function(Name…` of `text`.
pub(super) fn first_arguments<'t>(text: &'t str, function: &'static str) -> impl Iterator<Item = Token<'t>> {
    tokens(if text.contains(function) { text } else { "" })
        .filter(move |token| token.text == function)
        .map(move |token| token_at(text, token.span().end))
        .filter(|bracket| bracket.text == "(")
        .map(move |bracket| token_at(text, bracket.span().end))
        .filter(|name| name.kind == Kind::Word)
}

fn blank<'t>(input: &mut &'t str) -> Lexed<&'t str> {
    let comment = ('#', take_till(0.., '\n')).void();
    repeat::<_, _, (), _, _>(0.., alt((take_while(1.., char::is_whitespace).void(), comment)))
        .take()
        .parse_next(input)
}

fn word(input: &mut &str) -> Lexed<()> {
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    (first, take_while(0.., |c| c == '.' || continues_name(c))).void().parse_next(input)
}

/// Takes any letters that follow too, so that `2x` is reported as one bad number.
fn number(input: &mut &str) -> Lexed<()> {
    let digits = (opt('.'), one_of('0'..='9'), take_while(0.., ('0'..='9', '_', '.')));
    let signed_exponent = (one_of(['e', 'E']), one_of(['+', '-']));
    (digits, opt(signed_exponent), take_while(0.., continues_name)).void().parse_next(input)
}

fn symbol(input: &mut &str) -> Lexed<()> {
    let with_equals = (one_of(['=', '!', '<', '>', '~', '+', '-', '*', '/']), '=').void();
    alt((with_equals, alt(("&&", "||", "**")).void(), any.void())).parse_next(input)
}
