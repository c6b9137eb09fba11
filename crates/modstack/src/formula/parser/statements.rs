//! An execution's script.

use super::acts::UNUSED;
use super::{Parser, Step, Term};
use crate::formula::lexer::{Kind, Token};
use crate::formula::{
    Act, Binary, ExecutionBody, Expr, Host, Parsed, Place, Problem, Side, Statement, Storage, Type, Unary,
    Who, Written,
};
use crate::index::*;
use crate::{Op, Table, limits};

/// A local may hide an attribute or a word such as `amount`, but none of these.
const KEYWORDS: [&str; 12] =
    ["let", "if", "else", "return", "true", "false", "not", "and", "or", "target", "source", "global"];

pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

#[derive(Clone, Copy)]
pub(super) struct Local<'p> {
    pub name: &'p str,
    pub slot: u32,
    pub ty: Option<Type>,
}

fn side_of(who: Who) -> Option<Side> {
    match who {
        Who::Target => Some(Side::Target),
        Who::Source => Some(Side::Source),
        _ => None,
    }
}

impl<'p> Parser<'p, '_> {
    pub fn script(mut self) -> Parsed<ExecutionBody> {
        if self.place == Place::Run(Host::PassingTrigger) {
            // The engine puts the passing amount in the first register, and takes it from there afterwards.
            self.locals.push(Local { name: "amount", slot: 0, ty: Some(Type::Number) });
            self.local_count = 1;
        }
        let statements = self.statements().and_then(|statements| match self.next.kind {
            Kind::End => Ok(statements),
            _ => Err(self.expected("a statement")),
        });
        Ok(ExecutionBody::Script {
            statements: self.finish(statements)?,
            locals: self.local_count,
            outline: self.outline,
        })
    }

    pub(super) fn local(&self, name: &str) -> Option<Local<'p>> {
        self.locals.iter().rev().find(|local| local.name == name).copied()
    }

    /// Parses up to a `}` or the end.
    fn statements(&mut self) -> Step<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            while self.eat(";") {}
            if matches!(self.next.text, "}" | "") {
                return Ok(statements);
            }
            let is_block = self.next.text == "if";
            statements.extend(self.statement()?);
            if !is_block && !self.next.starts_line && !matches!(self.next.text, ";" | "}" | "") {
                return Err(self.expected("a new line or `;`"));
            }
        }
    }

    /// `None` after an error.
    fn statement(&mut self) -> Step<Option<Statement>> {
        if self.next.text == "else" {
            return Err(self.expected("a statement"));
        }
        let word = self.word("a statement")?;
        self.count_terms(1, word.span())?;
        let statement = match word.text {
            "if" => return self.branch().map(Some),
            "let" => self.declaration().map(Some),
            "return" => Ok(Some(Statement::Return)),
            "cue" if self.eat("(") => self.cue(),
            "apply" if self.eat("(") => self.application(),
            _ if self.eat("(") => self.act(word),
            _ => self.assignment(word),
        }?;
        let is_condition = matches!(statement, Some(Statement::SetLocal(slot, _))
            if self.locals.iter().any(|local| (local.slot, local.ty) == (slot, Some(Type::Condition))));
        self.add_to_outline(word.start, is_condition);
        Ok(statement)
    }

    /// Notes the text from `start` to the last token taken, on one line and without comments.
    fn add_to_outline(&mut self, start: usize, is_condition: bool) {
        let lines = self.text[start..self.end].lines().filter_map(|line| line.split('#').next());
        let text = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").into();
        self.outline.push(Written { text, depth: self.depth as u32, is_condition });
    }

    /// Its `if` has just been taken.
    fn branch(&mut self) -> Step<Statement> {
        let start = self.end - "if".len();
        let condition = self.typed(Type::Condition)?.expr;
        self.add_to_outline(start, true);
        self.descend()?;
        let then = self.block()?;
        let otherwise = match self.eat("else") {
            false => Vec::new(),
            true if self.eat("if") => vec![self.branch()?],
            true => self.block()?,
        };
        self.depth -= 1;
        Ok(Statement::If { condition, then, otherwise })
    }

    fn block(&mut self) -> Step<Vec<Statement>> {
        self.expect("{")?;
        let outer_locals = self.locals.len();
        let statements = self.statements()?;
        self.locals.truncate(outer_locals);
        self.expect("}")?;
        Ok(statements)
    }

    fn declaration(&mut self) -> Step<Statement> {
        let name = self.word("a name for the local")?;
        if name.text.contains('.') || KEYWORDS.contains(&name.text) {
            return Err(self.stop(Problem::new(name.span(), format!("`{}` cannot name a local", name.text))));
        }
        if self.local_count as usize == limits::LOCALS {
            let message = format!("too many locals: the limit is {}", limits::LOCALS);
            return Err(self.stop(Problem::new(name.span(), message)));
        }
        self.expect("=")?;
        let value = self.expression()?;
        let slot = self.local_count;
        self.local_count += 1;
        self.locals.push(Local { name: name.text, slot, ty: value.ty });
        Ok(Statement::SetLocal(slot, value.expr))
    }

    fn cue(&mut self) -> Step<Option<Statement>> {
        let tag = self.name()?;
        let amount = if self.eat(",") { Some(self.typed(Type::Number)?.expr) } else { None };
        self.expect(")")?;
        Ok(tag.map(|tag| Statement::Cue { tag, amount }))
    }

    fn application(&mut self) -> Step<Option<Statement>> {
        let effect = self.name()?;
        let who = self.aim()?;
        let (mut stacks, mut level, mut from) = (None, None, None);
        let mut args: Vec<(ArgIx, Expr)> = Vec::new();
        while self.eat(",") && self.next.text != ")" {
            let name = self.word("an arg's name")?;
            self.expect("=")?;
            let arg = self.vocabulary.names.index_of(name.text);
            // An arg that has one of these names hides the option.
            let option = match name.text {
                _ if arg.is_some() => None,
                "stacks" => Some((&mut stacks, (Act::ApplyStacks, self.number_given()?))),
                "level" => Some((&mut level, (Act::ApplyLevel, self.number_given()?))),
                "from" => Some((&mut from, (Act::ApplyFrom(self.who()?), UNUSED))),
                _ => None,
            };
            if let Some((option, given)) = option {
                if option.replace(given).is_some() {
                    self.report(Problem::new(name.span(), format!("`{}` is given twice", name.text)));
                }
                continue;
            }
            let value = self.number_given()?;
            match arg {
                None => {
                    let nearest = self.vocabulary.suggester.nearest(name.text, self.names_in(Table::Args));
                    let message = format!("no formula reads the arg `{}`", name.text);
                    self.report(Problem::new(name.span(), message).suggest(nearest));
                }
                Some(arg) if args.iter().any(|given| given.0 == arg) => {
                    self.report(Problem::new(name.span(), format!("the arg `{}` is given twice", name.text)));
                }
                Some(arg) => args.push((arg, value)),
            }
        }
        self.expect(")")?;
        let to = side_of(who).is_none().then_some((Act::ApplyTo(who), UNUSED));
        let (side, options) =
            (side_of(who).unwrap_or(Side::Target), [stacks, level, to, from].into_iter().flatten().collect());
        Ok(effect.map(|effect| Statement::Apply { effect, side, args, options }))
    }

    fn assignment(&mut self, word: Token<'p>) -> Step<Option<Statement>> {
        let (combine, op) = match self.next.text {
            "=" => (None, Op::Override),
            "+=" => (Some(Binary::Add), Op::Add),
            "-=" => (Some(Binary::Subtract), Op::Add),
            "*=" => (Some(Binary::Multiply), Op::MultiplyCompound),
            "/=" => (Some(Binary::Divide), Op::DivideAdditive),
            _ => return Err(self.expected(&format!("`=`, `+=`, `-=`, `*=` or `/=` after `{}`", word.text))),
        };
        self.take();
        let mut value = self.expression()?;
        if let Some(local) = self.local(word.text) {
            if let Some(combine) = combine {
                let old = Term { expr: Expr::Local(local.slot), ty: local.ty, height: 0, span: word.span() };
                value = self.binary(combine, old, value)?;
            } else if let Some(ty) = local.ty {
                self.require(&value, ty);
            }
            return Ok(Some(Statement::SetLocal(local.slot, value.expr)));
        }
        if combine == Some(Binary::Subtract) {
            value = self.unary(Unary::Negate, value, word.start)?;
        }
        self.require(&value, Type::Number);
        Ok(self.written(word).map(|(who, attribute)| match side_of(who) {
            Some(side) => Statement::Write { side, attribute, op, magnitude: value.expr },
            None => Statement::Act(Act::Write { who, attribute, op }, value.expr),
        }))
    }

    /// The attribute that `word` assigns to.
    fn written(&mut self, word: Token<'p>) -> Option<(Who, AttributeIx)> {
        let (Some(who), Token { text, .. }) = self.split_prefix(word) else {
            self.not_assignable(word);
            return None;
        };
        let attribute = self.attribute(Token { text, start: word.span().end - text.len(), ..word }, false)?;
        if self.storage(attribute) == Some(Storage::Derived) {
            let message = format!("`{text}` is derived: its base follows a formula, so it cannot be written");
            self.report(
                Problem::new(word.span(), message).help("write to an attribute that the formula reads"),
            );
        }
        Some((who, attribute))
    }

    fn not_assignable(&mut self, word: Token) {
        let problem = Problem::new(word.span(), format!("cannot assign to `{}`", word.text));
        let problem = if word.text == "amount" {
            problem.help("only a `taking` or `dealing` trigger can change it; by `taken` or `dealt` it has already passed")
        } else if self.vocabulary.names.variables.find(word.text).is_some() {
            problem.help(format!("an effect's variable is written as `var({})`", word.text))
        } else if self.vocabulary.names.find(Table::Attributes, word.text).is_some() {
            problem.help(format!("say whose it is: `target.{0}` or `source.{0}`", word.text))
        } else {
            let nearest =
                self.vocabulary.suggester.nearest(word.text, self.locals.iter().map(|local| local.name));
            problem
                .help("a script assigns to a local made with `let`, or to an attribute with a prefix such as `target.`")
                .suggest(nearest)
        };
        self.report(problem);
    }
}
