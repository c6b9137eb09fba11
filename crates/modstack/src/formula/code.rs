//! Formulas and scripts as flat code for a machine with one accumulator and some registers.
//!
//! The tree stays, for checks, warnings and tooltips. Only this code is ever run.

use super::{Act, Binary, Expr, NativeCall, Read, Side, Statement, Unary, What, Who};
use crate::index::*;
use crate::{Num, Op};

#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Code {
    Constant(Num),
    Scaled(Scaled),
    /// Of two constants or scaled operands.
    Compared(Comparison, Box<[Scaled; 2]>),
    /// `not has(…)`, of the target.
    Lacks(TagIx),
    Program(Program),
}

/// An operand times a constant, plus a constant. Most bases, magnitudes and conditions are one of these or compare
/// two, and so need neither registers nor a loop.
#[derive(Clone, Debug)]
pub(crate) struct Scaled {
    pub operand: Operand,
    factor: Factor,
    offset: Num,
}

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Zero,
    TargetValue(AttributeIx),
    SourceValue(AttributeIx),
    TargetHas(TagIx),
    Leaf(Box<Expr>),
}

#[derive(Clone, Copy, Debug)]
enum Factor {
    Whole(i64),
    Fraction(Num),
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub steps: Box<[Step]>,
    /// A script's locals, then the left operands that wait for their right ones.
    pub registers: u32,
}

/// A native, with the code of the reads that it declares.
#[derive(Clone, Debug)]
pub(crate) struct NativeCode {
    pub native: NativeIx,
    pub reads: Box<[Code]>,
}

/// Which of less, equal and greater make a comparison true, as three bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison(u8);

/// Below, `x` is the accumulator and `r` a register. Each step leaves its result in `x`.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Step {
    Constant(Num),
    Load(u32),
    /// Copies `x` to a register.
    Store(u32),
    TargetValue(AttributeIx),
    SourceValue(AttributeIx),
    /// Of any other entity.
    Value(Who, AttributeIx),
    TargetHas(TagIx),
    Level,
    /// Any other expression that has no operands.
    Leaf(Box<Expr>),
    Native(Box<NativeCode>),

    AddConstant(Num),
    /// The constant less `x`.
    SubtractFrom(Num),
    /// A product with a whole number needs no rounding.
    MultiplyWhole(i64),
    MultiplyConstant(Num),
    /// The constant is not 0.
    DivideByConstant(Num),
    /// The constant divided by `x`.
    DivideInto(Num),
    AtMost(Num),
    AtLeast(Num),
    CompareWithConstant(Comparison, Num),
    /// `r` on the left, and `x` on the right.
    Add(u32),
    Subtract(u32),
    Multiply(u32),
    Compare(Comparison, u32),
    Binary(Binary, u32),
    Negate,
    Unary(Unary),
    Curve(CurveIx),
    Chance,
    /// `r` dice of `x` sides.
    Dice(u32),

    /// These pass over so many steps.
    Skip(u32),
    SkipIfZero(u32),
    SkipUnlessZero(u32),
    /// If the arg was given, takes it and passes over its default.
    SkipIfGiven(ArgIx, u32),

    /// These list an output of a script, of size `x`.
    Write(Side, Op, AttributeIx),
    Cue(TagIx),
    Apply(Side, EffectIx),
    Arg(ArgIx),
    /// The script's nth act.
    Act(u32),
    /// Keeps `x` to what this act may take from the passing amount, which is the first register, and takes it.
    Take(Box<Act>),
    Return,
}

impl Comparison {
    fn of(operator: Binary) -> Option<Comparison> {
        Some(Comparison(match operator {
            Binary::Less => 0b001,
            Binary::LessOrEqual => 0b011,
            Binary::Equal => 0b010,
            Binary::NotEqual => 0b101,
            Binary::GreaterOrEqual => 0b110,
            Binary::Greater => 0b100,
            _ => return None,
        }))
    }

    fn mirrored(self) -> Comparison {
        Comparison(self.0.reverse_bits() >> 5)
    }

    #[inline(always)]
    pub fn holds(self, left: Num, right: Num) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 == 1
    }
}

impl Code {
    pub fn of(expr: &Expr) -> Code {
        let program = match *expr {
            Expr::Const(number) => return Code::Constant(number),
            _ => Program::of_formula(expr),
        };
        if let Expr::Binary(operator, operands) = expr
            && let Some(comparison) = Comparison::of(*operator)
            && let [Some(left), Some(right)] =
                operands.each_ref().map(|it| Scaled::of(&Program::of_formula(it).steps))
        {
            return Code::Compared(comparison, Box::new([left, right]));
        }
        if let [Step::TargetHas(tag), Step::Unary(Unary::Not)] = *program.steps {
            return Code::Lacks(tag);
        }
        Scaled::of(&program.steps).map_or(Code::Program(program), Code::Scaled)
    }

    /// Roughly how much work running it is.
    pub fn steps(&self) -> usize {
        match self {
            Code::Constant(_) => 0,
            Code::Lacks(_) => 2,
            Code::Scaled(_) | Code::Compared(..) => 3,
            Code::Program(program) => program.steps.len(),
        }
    }
}

impl Scaled {
    fn of(steps: &[Step]) -> Option<Scaled> {
        let (operand, rest) = match steps.split_first()? {
            (&Step::Constant(offset), []) => {
                return Some(Scaled { operand: Operand::Zero, factor: Factor::Whole(1), offset });
            }
            (&Step::TargetValue(attribute), rest) => (Operand::TargetValue(attribute), rest),
            (&Step::SourceValue(attribute), rest) => (Operand::SourceValue(attribute), rest),
            (&Step::TargetHas(tag), rest) => (Operand::TargetHas(tag), rest),
            (Step::Leaf(leaf), rest) => (Operand::Leaf(leaf.clone()), rest),
            _ => return None,
        };
        let (factor, rest) = match *rest {
            [Step::MultiplyWhole(factor), ref rest @ ..] => (Factor::Whole(factor), rest),
            [Step::MultiplyConstant(factor), ref rest @ ..] => (Factor::Fraction(factor), rest),
            _ => (Factor::Whole(1), rest),
        };
        match *rest {
            [] => Some(Scaled { operand, factor, offset: Num::ZERO }),
            [Step::AddConstant(offset)] => Some(Scaled { operand, factor, offset }),
            _ => None,
        }
    }

    /// Its value, given its operand's.
    #[inline(always)]
    pub fn at(&self, operand: Num) -> Num {
        self.offset
            + match self.factor {
                Factor::Whole(factor) => Num::from_raw(operand.raw().saturating_mul(factor)),
                Factor::Fraction(factor) => operand * factor,
            }
    }
}

impl Program {
    /// With the place of the step that ends each statement, or the head of each `if`.
    pub fn of_script(statements: &[Statement], locals: u32) -> (Program, Vec<u32>) {
        let mut ends = Vec::new();
        let program = Assembler::assemble(locals, |assembler| {
            assembler.block(statements, locals);
            ends = std::mem::take(&mut assembler.statement_ends);
        });
        (program, ends)
    }

    pub fn of_formula(expr: &Expr) -> Program {
        Assembler::assemble(0, |assembler| assembler.expr(expr, 0))
    }
}

impl NativeCode {
    pub fn of(call: &NativeCall) -> NativeCode {
        NativeCode { native: call.native, reads: call.reads.iter().map(Code::of).collect() }
    }
}

/// In its methods, `free` is the first register that holds nothing.
struct Assembler {
    steps: Vec<Step>,
    registers: u32,
    /// The register of the first parameter of the calculation being written.
    parameters: u32,
    acts: u32,
    statement_ends: Vec<u32>,
}

impl Assembler {
    fn assemble(registers: u32, write: impl FnOnce(&mut Assembler)) -> Program {
        let mut assembler =
            Assembler { steps: Vec::new(), registers, parameters: 0, acts: 0, statement_ends: Vec::new() };
        write(&mut assembler);
        Program { steps: assembler.steps.into(), registers: assembler.registers }
    }

    fn block(&mut self, statements: &[Statement], free: u32) {
        for statement in statements {
            match *statement {
                Statement::SetLocal(local, ref value) => self.then(value, free, Step::Store(local)),
                Statement::Write { side, attribute, op, ref magnitude } => {
                    self.then(magnitude, free, Step::Write(side, op, attribute));
                }
                Statement::If { ref condition, ref then, ref otherwise } => {
                    let otherwise =
                        (!otherwise.is_empty()).then_some(|it: &mut Self| it.block(otherwise, free));
                    let then = |it: &mut Self| {
                        it.end_statement();
                        it.block(then, free);
                    };
                    self.branch(condition, free, then, otherwise);
                    continue;
                }
                Statement::Cue { tag, ref amount } => {
                    self.then(amount.as_ref().unwrap_or(&Expr::Const(Num::ZERO)), free, Step::Cue(tag));
                }
                Statement::Act(act, ref size) => self.act(act, size, free),
                Statement::Apply { effect, side, ref args, ref options } => {
                    options.iter().for_each(|(act, size)| self.act(*act, size, free));
                    self.steps.push(Step::Apply(side, effect));
                    args.iter().for_each(|(arg, value)| self.then(value, free, Step::Arg(*arg)));
                }
                Statement::Return => self.steps.push(Step::Return),
            }
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        self.statement_ends.push(self.steps.len() as u32 - 1);
    }

    fn act(&mut self, act: Act, size: &Expr, free: u32) {
        self.expr(size, free);
        if matches!(act, Act::Absorb | Act::Redirect { .. }) {
            self.steps.push(Step::Take(Box::new(act)));
        }
        self.steps.push(Step::Act(self.acts));
        self.acts += 1;
    }

    /// Leaves `expr` in the register `free`.
    fn keep(&mut self, expr: &Expr, free: u32) {
        self.registers = self.registers.max(free + 1);
        self.then(expr, free, Step::Store(free));
    }

    fn call(&mut self, parts: &[Expr], free: u32) {
        let Some((formula, given)) = parts.split_last() else { return };
        (free..).zip(given).for_each(|(register, expr)| self.keep(expr, register));
        let outer = std::mem::replace(&mut self.parameters, free);
        self.expr(formula, free + given.len() as u32);
        self.parameters = outer;
    }

    fn expr(&mut self, expr: &Expr, free: u32) {
        let step = match *expr {
            Expr::Const(number) => Step::Constant(number),
            Expr::Local(local) => Step::Load(local),
            Expr::Level => Step::Level,
            Expr::Parameter(position) => Step::Load(self.parameters + position),
            Expr::Call(ref parts) => return self.call(parts, free),
            Expr::Dice(ref operands) => {
                self.keep(&operands[0], free);
                return self.then(&operands[1], free + 1, Step::Dice(free));
            }
            Expr::Read(Read { who: Who::Target, what: What::Value(attribute) }) => {
                Step::TargetValue(attribute)
            }
            Expr::Read(Read { who: Who::Source, what: What::Value(attribute) }) => {
                Step::SourceValue(attribute)
            }
            Expr::Read(Read { who, what: What::Value(attribute) }) => Step::Value(who, attribute),
            Expr::Read(Read { who: Who::Target, what: What::Has(tag) }) => Step::TargetHas(tag),
            Expr::Native(ref call) => Step::Native(Box::new(NativeCode::of(call))),
            Expr::Arg { arg, default: Some(ref default) } => {
                return self.skippable(|count| Step::SkipIfGiven(arg, count), |it| it.expr(default, free));
            }
            Expr::Unary(Unary::Negate, ref inner) => return self.then(inner, free, Step::Negate),
            Expr::Unary(operator, ref inner) => return self.then(inner, free, Step::Unary(operator)),
            Expr::Curve(curve, ref inner) => return self.then(inner, free, Step::Curve(curve)),
            Expr::Chance(ref inner) => return self.then(inner, free, Step::Chance),
            Expr::Binary(operator, ref operands) => return self.binary(operator, operands, free),
            Expr::If(ref parts) => return self.choice(parts, free),
            Expr::Read(_)
            | Expr::Snapshot(_)
            | Expr::Stacks
            | Expr::Arg { default: None, .. }
            | Expr::Roll(_)
            | Expr::Unshaped
            | Expr::HitHas(_)
            | Expr::Amount
            | Expr::Moved(_)
            | Expr::Random
            | Expr::Transient(_)
            | Expr::Variable(_)
            | Expr::Same(_)
            | Expr::Among(..)
            | Expr::Now
            | Expr::Cues(_) => Step::Leaf(Box::new(expr.clone())),
        };
        self.steps.push(step);
    }

    fn then(&mut self, expr: &Expr, free: u32, step: Step) {
        self.expr(expr, free);
        self.steps.push(step);
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2], free: u32) {
        let is_symmetric = matches!(operator, Binary::Add | Binary::Multiply | Binary::Min | Binary::Max);
        match (left, right) {
            (_, &Expr::Const(right)) if with_constant(operator, right).is_some() => {
                self.expr(left, free);
                self.steps.extend(with_constant(operator, right));
            }
            (&Expr::Const(left), _) if after_constant(left, operator).is_some() => {
                self.expr(right, free);
                self.steps.extend(after_constant(left, operator));
            }
            (&Expr::Local(left), _) => self.then(right, free, after_register(left, operator)),
            (_, &Expr::Local(right)) if is_symmetric => {
                self.then(left, free, after_register(right, operator))
            }
            _ => {
                self.keep(left, free);
                self.then(right, free + 1, after_register(free, operator));
            }
        }
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Expr; 3], free: u32) {
        // For `and` and `or`, the condition that decides is the result already.
        let (skip, rest): (fn(u32) -> Step, _) = match (then, otherwise) {
            (_, Expr::Const(Num::ZERO)) => (Step::SkipIfZero, then),
            (Expr::Const(Num::ONE), _) => (Step::SkipUnlessZero, otherwise),
            _ => {
                let otherwise = Some(|it: &mut Self| it.expr(otherwise, free));
                return self.branch(condition, free, |it| it.expr(then, free), otherwise);
            }
        };
        self.expr(condition, free);
        self.skippable(skip, |it| it.expr(rest, free));
    }

    fn branch(
        &mut self,
        condition: &Expr,
        free: u32,
        then: impl FnOnce(&mut Self),
        otherwise: Option<impl FnOnce(&mut Self)>,
    ) {
        let (condition, skip): (_, fn(u32) -> Step) = match condition {
            Expr::Unary(Unary::Not, inner) => (&**inner, Step::SkipUnlessZero),
            _ => (condition, Step::SkipIfZero),
        };
        self.expr(condition, free);
        // The first branch ends with the step that passes over the second.
        self.skippable(|count| skip(count + u32::from(otherwise.is_some())), then);
        if let Some(otherwise) = otherwise {
            self.skippable(Step::Skip, otherwise);
        }
    }

    /// Writes some steps, and in front of them one that can pass over them.
    fn skippable(&mut self, skip: impl FnOnce(u32) -> Step, write: impl FnOnce(&mut Self)) {
        let place = self.steps.len();
        self.steps.push(Step::Return);
        write(self);
        self.steps[place] = skip((self.steps.len() - place - 1) as u32);
    }
}

/// The step for `x`, the operator, and a constant.
fn with_constant(operator: Binary, constant: Num) -> Option<Step> {
    Some(match operator {
        Binary::Add => Step::AddConstant(constant),
        Binary::Subtract if constant != Num::MIN => Step::AddConstant(-constant),
        Binary::Multiply if constant.raw() % Num::ONE.raw() == 0 => Step::MultiplyWhole(constant.to_int()),
        Binary::Multiply => Step::MultiplyConstant(constant),
        Binary::Divide if constant != Num::ZERO => Step::DivideByConstant(constant),
        Binary::Min => Step::AtMost(constant),
        Binary::Max => Step::AtLeast(constant),
        _ => Step::CompareWithConstant(Comparison::of(operator)?, constant),
    })
}

/// The step for a constant, the operator, and `x`.
fn after_constant(constant: Num, operator: Binary) -> Option<Step> {
    match operator {
        Binary::Add | Binary::Multiply | Binary::Min | Binary::Max => with_constant(operator, constant),
        Binary::Subtract => Some(Step::SubtractFrom(constant)),
        Binary::Divide => Some(Step::DivideInto(constant)),
        _ => Some(Step::CompareWithConstant(Comparison::of(operator)?.mirrored(), constant)),
    }
}

fn after_register(register: u32, operator: Binary) -> Step {
    match (operator, Comparison::of(operator)) {
        (Binary::Add, _) => Step::Add(register),
        (Binary::Subtract, _) => Step::Subtract(register),
        (Binary::Multiply, _) => Step::Multiply(register),
        (_, Some(comparison)) => Step::Compare(comparison, register),
        (_, None) => Step::Binary(operator, register),
    }
}
