//! An execution's script.

use super::{Parser, Step, Stop, Term};
use crate::formula::lexer::{Kind, Token};
use crate::formula::{Binary, ExecutionBody, Expr, Parsed, Problem, Side, Statement, Storage, Type, Unary};
use crate::index::*;
use crate::{Op, Table, limits};

/// A local may hide an attribute or a word such as `amount`, but none of these.
const KEYWORDS: [&str; 12] =
    ["let", "if", "else", "return", "true", "false", "not", "and", "or", "target", "source", "global"];

#[derive(Clone, Copy)]
pub(super) struct Local<'p> {
    pub name: &'p str,
    pub slot: u32,
    pub ty: Option<Type>,
}

fn side_named(word: &str) -> Option<Side> {
    match word {
        "target" => Some(Side::Target),
        "source" => Some(Side::Source),
        _ => None,
    }
}

impl<'p> Parser<'p, '_> {
    pub fn script(mut self) -> Parsed<ExecutionBody> {
        let statements = self.statements().and_then(|statements| match self.next.kind {
            Kind::End => Ok(statements),
            _ => Err(self.expected("a statement")),
        });
        Ok(ExecutionBody::Script { statements: self.finish(statements)?, locals: self.local_count })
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
        match word.text {
            "if" => self.branch().map(Some),
            "let" => self.declaration().map(Some),
            "return" => Ok(Some(Statement::Return)),
            "cue" if self.eat("(") => self.cue(),
            "apply" if self.eat("(") => self.application(),
            _ => self.assignment(word),
        }
    }

    fn branch(&mut self) -> Step<Statement> {
        let condition = self.typed(Type::Condition)?.expr;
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
        if !self.eat(",") {
            return Err(self.expected("`, target` or `, source`"));
        }
        let side = side_named(self.next.text).ok_or_else(|| self.expected("`target` or `source`"))?;
        self.take();
        let mut args: Vec<(ArgIx, Expr)> = Vec::new();
        while self.eat(",") && self.next.text != ")" {
            let name = self.word("an arg's name")?;
            self.expect("=")?;
            let value = self.typed(Type::Number)?.expr;
            match self.vocabulary.names.index_of(name.text) {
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
        Ok(effect.map(|effect| Statement::Apply { effect, side, args }))
    }

    fn assignment(&mut self, word: Token<'p>) -> Step<Option<Statement>> {
        let (combine, op) = match self.next.text {
            "=" => (None, Op::Override),
            "+=" => (Some(Binary::Add), Op::Add),
            "-=" => (Some(Binary::Subtract), Op::Add),
            "*=" => (Some(Binary::Multiply), Op::MultiplyCompound),
            "/=" => (Some(Binary::Divide), Op::DivideAdditive),
            "(" => {
                self.unknown("statement", word, ["cue", "apply", "if"].into_iter());
                return Err(Stop);
            }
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
        Ok(self.written(word).map(|(side, attribute)| Statement::Write {
            side,
            attribute,
            op,
            magnitude: value.expr,
        }))
    }

    /// The attribute that `word` assigns to.
    fn written(&mut self, word: Token<'p>) -> Option<(Side, AttributeIx)> {
        let sided = word.text.split_once('.').and_then(|(prefix, name)| Some((side_named(prefix)?, name)));
        let Some((side, text)) = sided else {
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
        Some((side, attribute))
    }

    fn not_assignable(&mut self, word: Token) {
        let problem = Problem::new(word.span(), format!("cannot assign to `{}`", word.text));
        let problem = if self.vocabulary.names.find(Table::Attributes, word.text).is_some() {
            problem.help(format!("say whose it is: `target.{0}` or `source.{0}`", word.text))
        } else {
            let nearest =
                self.vocabulary.suggester.nearest(word.text, self.locals.iter().map(|local| local.name));
            problem
                .help("a script assigns to a local made with `let`, or to a `target.` or `source.` attribute")
                .suggest(nearest)
        };
        self.report(problem);
    }
}
