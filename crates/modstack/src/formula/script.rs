//! The checked form of an execution.

use super::{Act, Expr, NativeCall, NativeCode, Program};
use crate::Op;
use crate::index::*;

#[derive(Clone, Debug)]
pub(crate) struct Execution {
    pub name: Box<str>,
    pub site: SiteIx,
    pub body: ExecutionBody,
    pub code: ExecutionCode,
    /// Those of its statements, in the order in which its code numbers them.
    pub acts: Vec<Act>,
    /// For each statement of its outline, the place in its code of the step that ends it.
    pub statement_ends: Vec<u32>,
    /// Whether it was written as a `run`, and so has no name of its own.
    pub is_in_place: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum ExecutionCode {
    Script(Program),
    Native(NativeCode),
}

impl ExecutionCode {
    /// Roughly how much work running it is. A script lists no more outputs than this.
    pub fn steps(&self) -> usize {
        match self {
            ExecutionCode::Script(program) => program.steps.len(),
            ExecutionCode::Native(call) => call.reads.len(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ExecutionBody {
    Script { statements: Vec<Statement>, locals: u32, outline: Vec<Written> },
    Native(NativeCall),
}

/// A statement as the content has it, for traces. An `if` is only its head, and comes before its blocks.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub text: Box<str>,
    /// How many blocks it is in.
    pub depth: u32,
    /// Whether what it evaluates is a condition.
    pub is_condition: bool,
}

/// One of the two entities that an effect concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The entity that receives the effect.
    Target,
    /// The entity that it comes from.
    Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// `let`, and any assignment to a local: `x += 1` is `x = x + 1`.
    SetLocal(u32, Expr),
    /// `-= x` is an `Add` of `-x`.
    Write {
        side: Side,
        attribute: AttributeIx,
        op: Op,
        magnitude: Expr,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Cue {
        tag: TagIx,
        amount: Option<Expr>,
    },
    Apply {
        effect: EffectIx,
        side: Side,
        args: Vec<(ArgIx, Expr)>,
        /// Its stacks, its level, and any entities other than the usual ones.
        options: Vec<(Act, Expr)>,
    },
    Act(Act, Expr),
    Return,
}

impl Statement {
    /// Calls `visit` on this statement and all within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        if let Statement::If { then, otherwise, .. } = self {
            then.iter().chain(otherwise).for_each(|inner| inner.walk(visit));
        }
    }
}

impl Execution {
    pub fn new(name: Box<str>, site: SiteIx, body: ExecutionBody) -> Execution {
        let (code, statement_ends) = match &body {
            ExecutionBody::Script { statements, locals, .. } => {
                let (program, ends) = Program::of_script(statements, *locals);
                (ExecutionCode::Script(program), ends)
            }
            ExecutionBody::Native(call) => (ExecutionCode::Native(NativeCode::of(call)), Vec::new()),
        };
        let mut execution =
            Execution { name, site, body, code, acts: Vec::new(), statement_ends, is_in_place: false };
        let mut acts = Vec::new();
        execution.statements(|statement| match statement {
            Statement::Act(act, _) => acts.push(*act),
            Statement::Apply { options, .. } => acts.extend(options.iter().map(|option| option.0)),
            _ => {}
        });
        execution.acts = acts;
        execution
    }

    pub fn statements<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        if let ExecutionBody::Script { statements, .. } = &self.body {
            statements.iter().for_each(|statement| statement.walk(&mut visit));
        }
    }

    /// Calls `visit` on each outermost expression.
    pub fn exprs<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        if let ExecutionBody::Native(call) = &self.body {
            call.reads.iter().for_each(&mut visit);
        }
        self.statements(|statement| match statement {
            Statement::SetLocal(_, expr)
            | Statement::Act(_, expr)
            | Statement::Write { magnitude: expr, .. }
            | Statement::If { condition: expr, .. }
            | Statement::Cue { amount: Some(expr), .. } => visit(expr),
            Statement::Apply { args, options, .. } => {
                options.iter().map(|it| &it.1).chain(args.iter().map(|it| &it.1)).for_each(&mut visit)
            }
            Statement::Cue { amount: None, .. } | Statement::Return => {}
        });
    }
}
