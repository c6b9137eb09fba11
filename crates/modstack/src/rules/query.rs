//! Formulas that are asked of a world from outside, as scenarios do.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::formula::{Code, Expr, Problem, Read, Type, What, Who, parse_query};
use crate::ids::sealed::Sealed;
use crate::index::Ix;
use crate::{AttributeId, Rules};

/// A formula about named entities, such as `imp.Health < mage.Health`, made by [`Rules::query`].
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) expr: Expr,
    pub(crate) code: Code,
    /// The `names_hash` of the rules that made it.
    pub(crate) brand: u32,
    /// How many entities it must be given.
    pub(crate) names: usize,
    entity_names: Arc<[String]>,
    text: Box<str>,
    ty: Type,
    terms: Vec<QueryTerm>,
}

/// A part of a [`Query`] whose value helps to explain its result.
#[derive(Clone, Debug)]
pub struct QueryTerm(Query);

/// The first thing wrong with the text of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError(Problem);

impl Rules {
    /// Parses a formula whose prefixes are `global` and the names for which `is_entity` is true.
    /// It may also read `now`, `cues(Tag)` and `NAME.showing(Tag)`.
    pub fn query(&self, text: &str, is_entity: impl Fn(&str) -> bool) -> Result<Query, QueryError> {
        self.parse_query(None, text, &is_entity)
    }

    /// The same, but a read without a prefix is of the entity named `subject`.
    #[doc(hidden)]
    pub fn query_about(
        &self,
        subject: &str,
        text: &str,
        is_entity: impl Fn(&str) -> bool,
    ) -> Result<Query, QueryError> {
        self.parse_query(Some(subject), text, &is_entity)
    }

    fn parse_query(
        &self,
        subject: Option<&str>,
        text: &str,
        is_entity: &dyn Fn(&str) -> bool,
    ) -> Result<Query, QueryError> {
        let mut parsed = parse_query(&self.defs().names, text, subject, is_entity).map_err(QueryError)?;
        let entity_names: Arc<[String]> = parsed.entities.into();
        let part = |text: &str, expr, ty| Query {
            code: Code::of(&expr),
            expr,
            brand: self.names_hash(),
            names: entity_names.len(),
            entity_names: entity_names.clone(),
            text: text.into(),
            ty,
            terms: Vec::new(),
        };
        parsed.terms.sort_by_key(|(span, ..)| (span.start, std::cmp::Reverse(span.end)));
        let mut seen = BTreeSet::new();
        let terms = parsed.terms.into_iter().filter(|(span, ..)| seen.insert(&text[span.clone()]));
        let terms = terms.map(|(span, expr, ty)| QueryTerm(part(&text[span], expr, ty))).collect();
        Ok(Query { terms, ..part(text, parsed.expr, parsed.ty) })
    }
}

impl Query {
    /// The text that it was made from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is true or false, rather than a number.
    pub fn is_condition(&self) -> bool {
        self.ty == Type::Condition
    }

    /// The entity names that it uses, in order of appearance. Evaluating it takes their entities in this order.
    pub fn names(&self) -> &[String] {
        &self.entity_names
    }

    /// The sides of each comparison and each read of an attribute, once each, in order of appearance.
    pub fn terms(&self) -> &[QueryTerm] {
        &self.terms
    }
}

impl QueryTerm {
    /// The term as it was written.
    pub fn text(&self) -> &str {
        self.0.text()
    }

    /// The term as a query, which takes the same entities as the whole.
    pub fn query(&self) -> &Query {
        &self.0
    }

    /// If it reads an attribute of a named entity or of `global`: that name's place in [`Query::names`]
    /// (`None` for `global`), and the attribute.
    pub fn attribute(&self) -> Option<(Option<usize>, AttributeId)> {
        let Expr::Read(Read { who, what: What::Value(index) | What::Base(index) | What::Bonus(index) }) =
            self.0.expr
        else {
            return None;
        };
        let attribute = AttributeId::new(index.get(), self.0.brand);
        match who {
            Who::Named(name) => Some((Some(name.into()), attribute)),
            Who::Global => Some((None, attribute)),
            _ => None,
        }
    }
}

impl QueryError {
    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What might put it right, such as the nearest name.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The bytes of the text that it concerns.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for QueryError {}
