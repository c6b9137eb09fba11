//! Reads Fluent, which may be a stranger's, and bounds what its messages can come to.

use std::collections::BTreeMap;
use std::ops::Range;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{
    CallArguments, Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey,
};
use fluent_syntax::parser::ErrorKind;

use crate::Num;
use crate::formula::Problem;
use crate::limits::{MESSAGE_BYTES, PLACEABLES};

/// Fluent's plural rules overflow on a number with many more digits.
const DIGITS: usize = 12;

/// An entry with the comment above it. Either may be empty, and blank lines end the one or the other.
pub(crate) struct Paragraph<'t> {
    pub comment: &'t str,
    pub body: &'t str,
}

/// The id that a line starts with, if a `=` follows. No line within an entry can do that.
pub(crate) fn id_at_start(line: &str) -> Option<&str> {
    let length = line.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')?;
    (length > 0 && line[length..].trim_start_matches(' ').starts_with('=')).then(|| &line[..length])
}

/// Together they are all of `text`, whether or not it is sound.
pub(crate) fn paragraphs(mut text: &str) -> impl Iterator<Item = Paragraph<'_>> {
    std::iter::from_fn(move || {
        let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
        let (comment, rest) = text.split_at(comments.map(str::len).sum());
        let lines = rest.split_inclusive('\n').enumerate();
        let own = lines
            .take_while(|(nth, line)| *nth == 0 || !line.starts_with('#') && id_at_start(line).is_none());
        let body;
        (body, text) = rest.split_at(own.map(|(_, line)| line.len()).sum());
        (comment.len() + body.len() > 0).then_some(Paragraph { comment, body })
    })
}

impl<'t> Paragraph<'t> {
    /// Its id, and its pattern as written.
    pub fn message(&self) -> Option<(&'t str, &'t str)> {
        Some((id_at_start(self.body)?, self.body.split_once('=')?.1.trim()))
    }
}

/// Where `part`, which is a slice of `whole`, stands in it.
pub(crate) fn span_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The pattern that comes to just this text.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '{' | '}' => format!("{{\"{letter}\"}}"),
        '\n' | '\r' => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

pub(crate) fn parse(text: String) -> Result<FluentResource, Vec<Problem>> {
    let problems: Vec<_> = paragraphs(&text).filter_map(|it| too_much_to_parse(it.body, &text)).collect();
    if !problems.is_empty() {
        return Err(problems);
    }
    FluentResource::try_new(text).map_err(|(resource, errors)| {
        let problem = |error: fluent_syntax::parser::ParserError| {
            let (text, end) = (resource.source(), error.slice.map_or(usize::MAX, |junk| junk.end));
            // The parser may notice only on reaching the next entry.
            let last = text[..text.floor_char_boundary(end)].trim_end().len().saturating_sub(1);
            let start = text.floor_char_boundary(error.pos.start.min(last));
            let at = text.floor_char_boundary(error.pos.start);
            Problem::new(start..text.ceil_char_boundary(start + 1), cause(&error.kind, &text[at..]))
        };
        errors.into_iter().map(problem).collect()
    })
}

/// The parser recurses at each brace and bracket, and slices an escape by bytes.
fn too_much_to_parse(entry: &str, text: &str) -> Option<Problem> {
    let start = span_of(entry, text).start;
    let at = |offset: usize, message: String| Some(Problem::new(start + offset..start + offset + 1, message));
    if entry.trim_end().len() > MESSAGE_BYTES {
        return at(0, format!("a message may be {MESSAGE_BYTES} bytes long"));
    } else if let Some((offset, _)) = entry.match_indices(['{', '(']).nth(PLACEABLES) {
        return at(offset, format!("a message may have {PLACEABLES} opening braces and brackets"));
    }
    let is_cut_short = |&(offset, _): &(usize, &str)| {
        let rest = &entry[offset + 1..];
        let digits = if rest.starts_with('u') { 4 } else { 6 };
        let mut after = rest.strip_prefix(['u', 'U']).unwrap_or_default().chars().take(digits);
        after.find(|letter| !letter.is_ascii_hexdigit()).is_some_and(|letter| !letter.is_ascii())
    };
    at(
        entry.match_indices('\\').find(is_cut_short)?.0,
        "`\\u` takes 4 hexadecimal digits, and `\\U` 6".to_owned(),
    )
}

fn cause(kind: &ErrorKind, rest: &str) -> String {
    match kind {
        _ if rest.starts_with('\t') => "Fluent takes no tab here; use spaces".to_owned(),
        ErrorKind::ExpectedToken('}') => "a `{` is not closed; for a brace itself, write `{\"{\"}`".to_owned(),
        ErrorKind::UnbalancedClosingBrace => "this `}` closes nothing; for a brace itself, write `{\"}\"}`".to_owned(),
        ErrorKind::ExpectedToken('=') | ErrorKind::ExpectedCharRange { .. } if !rest.starts_with(['[', '*']) => {
            "expected `id = text`, with an id of ASCII letters, digits, `-` and `_`, or a variable such as `{ $level }`; \
             a message's further lines are indented, and so are its variants"
                .to_owned()
        }
        ErrorKind::ExpectedMessageField { entry_id } => {
            format!("`{entry_id}` has no text; to leave it untranslated, start its line with `# `")
        }
        ErrorKind::MissingDefaultVariant => "one variant must be the default, as in `*[other]`".to_owned(),
        ErrorKind::ExpectedInlineExpression => "expected a variable such as `$level` within the braces".to_owned(),
        _ => {
            let message = fluent_syntax::parser::ParserError { pos: 0..0, slice: None, kind: kind.clone() }.to_string();
            format!("this is not Fluent: {}{}", message[..1].to_lowercase(), &message[1..])
        }
    }
}

/// A word of one of the resources being checked, by that resource's number.
pub(crate) type Spot<'r> = (usize, &'r str);

/// The most that formatting a pattern takes, with all that it refers to.
#[derive(Clone, Default)]
pub(crate) struct Demands<'r> {
    placeables: usize,
    bytes: usize,
    pub variables: Vec<Spot<'r>>,
}

enum Visit<'r> {
    Begun,
    /// `None` if it has a problem.
    Done(Option<Demands<'r>>),
}

/// Checks the messages of one language. Terms and messages share their ids, as they do in a bundle.
#[derive(Default)]
pub(crate) struct Checker<'r> {
    pub entries: BTreeMap<&'r str, (usize, &'r Entry<&'r str>)>,
    visits: BTreeMap<(&'r str, Option<&'r str>), Visit<'r>>,
    pub problems: Vec<(Spot<'r>, String)>,
    depth: usize,
}

pub(crate) fn id_of<'r>(entry: &Entry<&'r str>) -> Option<&'r str> {
    match entry {
        Entry::Message(message) => Some(message.id.name),
        Entry::Term(term) => Some(term.id.name),
        _ => None,
    }
}

impl<'r> Checker<'r> {
    /// `None` if it has a problem, which is noted once.
    pub fn message(&mut self, spot: Spot<'r>) -> Option<Demands<'r>> {
        self.reference(spot, None, false)
    }

    /// Whether a message that has been checked refers to `id`.
    pub fn has_reached(&self, id: &'r str) -> bool {
        self.visits.range((id, None)..).next().is_some_and(|((found, _), _)| *found == id)
    }

    fn refuse<T>(&mut self, spot: Spot<'r>, message: String) -> Option<T> {
        self.problems.push((spot, message));
        None
    }

    fn reference(
        &mut self,
        spot: Spot<'r>,
        attribute: Option<&'r str>,
        is_term: bool,
    ) -> Option<Demands<'r>> {
        let (id, dash) = (spot.1, if is_term { "-" } else { "" });
        let found = self.entries.get(id).and_then(|&(file, entry)| {
            let (name, value, attributes) = match entry {
                Entry::Message(it) if !is_term => (it.id.name, it.value.as_ref(), &it.attributes),
                Entry::Term(it) if is_term => (it.id.name, Some(&it.value), &it.attributes),
                _ => return None,
            };
            let named = |name| attributes.iter().find(|it| it.id.name == name).map(|it| &it.value);
            Some(((file, name), attribute.map_or(value, named)?))
        });
        let Some((definition, pattern)) = found else {
            let attribute = attribute.map(|name| format!(".{name}")).unwrap_or_default();
            return self.refuse(
                spot,
                format!("there is no text for `{dash}{id}{attribute}` in this language's files"),
            );
        };
        match self.visits.get(&(id, attribute)) {
            Some(Visit::Begun) => return self.refuse(spot, format!("`{dash}{id}` refers to itself")),
            Some(Visit::Done(demands)) => return demands.clone(),
            None => drop(self.visits.insert((id, attribute), Visit::Begun)),
        }
        let mut demands = Demands::default();
        let outcome = self.pattern(definition, pattern, &mut demands).map(|()| demands);
        self.visits.insert((id, attribute), Visit::Done(outcome.clone()));
        outcome
    }

    /// `owner` is the id of the entry that has it.
    fn pattern(
        &mut self,
        owner: Spot<'r>,
        pattern: &'r Pattern<&'r str>,
        demands: &mut Demands<'r>,
    ) -> Option<()> {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => demands.bytes += value.len(),
                PatternElement::Placeable { expression } => self.expression(owner, expression, demands)?,
            }
            if demands.placeables > PLACEABLES || demands.bytes > MESSAGE_BYTES {
                return self.too_much(owner);
            }
        }
        Some(())
    }

    fn too_much(&mut self, owner: Spot<'r>) -> Option<()> {
        let limits = format!("{PLACEABLES} placeables and {MESSAGE_BYTES} bytes");
        self.refuse(owner, format!("with all that it refers to, a message may have {limits}"))
    }

    fn expression(
        &mut self,
        owner: Spot<'r>,
        expression: &'r Expression<&'r str>,
        demands: &mut Demands<'r>,
    ) -> Option<()> {
        match expression {
            Expression::Inline(inline) => self.inline(owner, inline, demands),
            Expression::Select { selector, variants } => {
                self.inline(owner, selector, demands)?;
                variants.iter().try_for_each(|variant| {
                    if let VariantKey::NumberLiteral { value } = variant.key {
                        self.number((owner.0, value))?;
                    }
                    self.pattern(owner, &variant.value, demands)
                })
            }
        }
    }

    fn inline(
        &mut self,
        owner: Spot<'r>,
        inline: &'r InlineExpression<&'r str>,
        demands: &mut Demands<'r>,
    ) -> Option<()> {
        if self.depth == PLACEABLES {
            return self.too_much(owner);
        }
        (self.depth, demands.placeables) = (self.depth + 1, demands.placeables + 1);
        let outcome = self.operand(owner, inline, demands);
        self.depth -= 1;
        outcome
    }

    fn operand(
        &mut self,
        owner: Spot<'r>,
        inline: &'r InlineExpression<&'r str>,
        demands: &mut Demands<'r>,
    ) -> Option<()> {
        let file = owner.0;
        let referred = match inline {
            InlineExpression::StringLiteral { value } => Demands { bytes: value.len(), ..Demands::default() },
            InlineExpression::NumberLiteral { value } => return self.number((file, value)),
            InlineExpression::VariableReference { id } => {
                Demands { variables: vec![(file, id.name)], ..Demands::default() }
            }
            InlineExpression::Placeable { expression } => return self.expression(owner, expression, demands),
            InlineExpression::MessageReference { id, attribute } => {
                self.reference((file, id.name), attribute.as_ref().map(|it| it.name), false)?
            }
            InlineExpression::TermReference { id, attribute, arguments } => {
                arguments.iter().try_for_each(|arguments| self.arguments(owner, arguments, demands))?;
                // A term's variables are its own.
                let term = self.reference((file, id.name), attribute.as_ref().map(|it| it.name), true)?;
                Demands { variables: Vec::new(), ..term }
            }
            InlineExpression::FunctionReference { id, arguments } => {
                self.function((file, id.name), arguments)?;
                return self.arguments(owner, arguments, demands);
            }
        };
        demands.placeables += referred.placeables;
        demands.bytes += referred.bytes;
        demands.variables.extend(referred.variables);
        Some(())
    }

    fn arguments(
        &mut self,
        owner: Spot<'r>,
        given: &'r CallArguments<&'r str>,
        demands: &mut Demands<'r>,
    ) -> Option<()> {
        let mut all = given.positional.iter().chain(given.named.iter().map(|named| &named.value));
        all.try_for_each(|argument| self.inline(owner, argument, demands))
    }

    fn number(&mut self, spot: Spot<'r>) -> Option<()> {
        let places = spot.1.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        if spot.1.len() <= DIGITS && places <= 6 && spot.1.parse::<Num>().is_ok() {
            return Some(());
        }
        self.refuse(spot, format!("a number in a message may have {DIGITS} characters, and 6 decimal places"))
    }

    fn function(&mut self, spot: Spot<'r>, given: &'r CallArguments<&'r str>) -> Option<()> {
        if spot.1 != "NUMBER" || given.positional.len() != 1 {
            return self.refuse(spot, "the only function is `NUMBER`, which takes one variable".to_owned());
        }
        for option in &given.named {
            match (option.name.name, &option.value) {
                ("type", InlineExpression::StringLiteral { value: "cardinal" | "ordinal" }) => {}
                (
                    "minimumFractionDigits" | "maximumFractionDigits",
                    InlineExpression::NumberLiteral { value },
                ) if value.parse().is_ok_and(|places: u8| places <= 6) => {}
                (name, _) => {
                    let message = "`NUMBER` takes `type: \"ordinal\"`, and `minimumFractionDigits` and \
                                   `maximumFractionDigits` from 0 to 6";
                    return self.refuse((spot.0, name), message.to_owned());
                }
            }
        }
        Some(())
    }
}
