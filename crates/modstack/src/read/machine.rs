//! The one evaluator of formulas and scripts.

use super::{Context, Evaluator, Stepped, Witness};
use crate::Num;
use crate::extensions::Output;
use crate::formula::{Code, Comparison, Operand, Program, Read, Scaled, Step, What, Who, truth};
use crate::index::*;
use crate::limits;
use crate::state::Capture;

/// Enough registers for nearly every formula.
const FEW: usize = 4;
const MANY: usize = 32;

impl Evaluator<'_> {
    #[inline(always)]
    pub fn evaluate(&mut self, code: &Code, context: &Context<'_>) -> Num {
        match code {
            Code::Constant(number) => *number,
            Code::Scaled(scaled) => self.scaled(scaled, context),
            Code::Compared(comparison, operands) => truth(self.compare(*comparison, operands, context)),
            Code::Lacks(tag) => self.target_lacks(*tag, context),
            Code::Program(program) if program.registers as usize <= FEW => {
                self.run(&program.steps, context, &mut [Num::ZERO; FEW], None)
            }
            Code::Program(program) if program.registers as usize <= MANY => {
                self.run_with::<MANY>(program, context)
            }
            Code::Program(program) => self.run_with::<{ limits::FORMULA_HEIGHT + MANY }>(program, context),
        }
    }

    #[inline(always)]
    pub fn holds(&mut self, condition: &Code, context: &Context<'_>) -> bool {
        self.evaluate(condition, context) != Num::ZERO
    }

    #[inline(never)]
    fn scaled(&mut self, scaled: &Scaled, context: &Context<'_>) -> Num {
        scaled.at(self.operand(&scaled.operand, context))
    }

    #[inline(never)]
    fn compare(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Scaled; 2],
        context: &Context<'_>,
    ) -> bool {
        let left = left.at(self.operand(&left.operand, context));
        comparison.holds(left, right.at(self.operand(&right.operand, context)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand(&mut self, operand: &Operand, context: &Context<'_>) -> Num {
        match *operand {
            Operand::Zero => Num::ZERO,
            Operand::TargetValue(attribute) => {
                self.attribute(Who::Target, context.target, attribute, context)
            }
            Operand::SourceValue(attribute) => {
                self.attribute(Who::Source, context.source, attribute, context)
            }
            Operand::TargetHas(tag) => self.target_has(tag, context),
            Operand::Leaf(ref leaf) => self.leaf(leaf, context),
        }
    }

    #[inline(always)]
    fn target_has(&self, tag: TagIx, context: &Context<'_>) -> Num {
        truth(context.target.is_some_and(|target| self.has_tag(target, tag)))
    }

    #[inline(never)]
    fn target_lacks(&self, tag: TagIx, context: &Context<'_>) -> Num {
        Num::ONE - self.target_has(tag, context)
    }

    #[cold]
    #[inline(never)]
    fn run_with<const REGISTERS: usize>(&mut self, program: &Program, context: &Context<'_>) -> Num {
        self.deeper((REGISTERS / 128) as u32, |it| {
            it.run(&program.steps, context, &mut [Num::ZERO; REGISTERS], None)
        })
    }

    /// Returns what is in the accumulator at the end. Only scripts have `outputs`.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        steps: &[Step],
        context: &Context<'_>,
        registers: &mut [Num],
        outputs: Option<&mut Vec<Output>>,
    ) -> Num {
        self.run_witnessed((), steps, context, registers, outputs)
    }

    /// The same, showing each step to `witness`.
    #[inline(never)]
    pub fn run_witnessed<W: Witness>(
        &mut self,
        mut witness: W,
        program: &[Step],
        context: &Context<'_>,
        registers: &mut [Num],
        mut outputs: Option<&mut Vec<Output>>,
    ) -> Num {
        let (mut x, mut steps) = (Num::ZERO, program.iter());
        while let Some(step) = steps.next() {
            let (before, draws_before, left) = (x, self.draws, if W::IS_PRESENT { steps.len() } else { 0 });
            let mut skip =
                |count: u32| steps = steps.as_slice().get(count as usize..).unwrap_or_default().iter();
            let mut list = |output| outputs.iter_mut().for_each(|outputs| outputs.push(output));
            match *step {
                Step::Constant(number) => x = number,
                Step::Load(register) => x = registers[register as usize],
                Step::Store(register) => registers[register as usize] = x,
                Step::TargetValue(attribute) => {
                    x = self.attribute(Who::Target, context.target, attribute, context)
                }
                Step::SourceValue(attribute) => {
                    x = self.attribute(Who::Source, context.source, attribute, context)
                }
                Step::Value(who, attribute) => x = self.value_of(who, attribute, context),
                Step::TargetHas(tag) => x = self.target_has(tag, context),
                Step::Level => x = context.level,
                Step::Leaf(ref leaf) => x = self.leaf(leaf, context),
                Step::Native(ref call) => x = self.calculate(call, context),

                Step::AddConstant(number) => x += number,
                Step::SubtractFrom(number) => x = number - x,
                Step::MultiplyWhole(factor) => x = Num::from_raw(x.raw().saturating_mul(factor)),
                Step::MultiplyConstant(number) => x *= number,
                Step::DivideByConstant(number) => x /= number,
                Step::DivideInto(number) => x = self.or_fault(number.checked_div(x)),
                Step::AtMost(number) => x = x.min(number),
                Step::AtLeast(number) => x = x.max(number),
                Step::CompareWithConstant(comparison, number) => x = truth(comparison.holds(x, number)),
                Step::Add(register) => x += registers[register as usize],
                Step::Subtract(register) => x = registers[register as usize] - x,
                Step::Multiply(register) => x *= registers[register as usize],
                Step::Compare(comparison, register) => {
                    x = truth(comparison.holds(registers[register as usize], x))
                }
                Step::Binary(operator, register) => {
                    x = self.or_fault(operator.apply(registers[register as usize], x))
                }
                Step::Negate => x = -x,
                Step::Unary(operator) => x = self.or_fault(operator.apply(x)),
                Step::Curve(curve) => x = self.plan.defs.curves[curve].at(x),
                Step::Chance if x <= Num::ZERO => x = Num::ZERO,
                Step::Chance => x = truth(self.draw(context, |dice| dice.chance(x))),

                Step::Skip(count) => skip(count),
                Step::SkipIfZero(count) if x == Num::ZERO => skip(count),
                Step::SkipUnlessZero(count) if x != Num::ZERO => skip(count),
                Step::SkipIfZero(_) | Step::SkipUnlessZero(_) => {}
                Step::SkipIfGiven(arg, count) => {
                    if let Some(given) = self.state.captures.get(context.captures, Capture::Arg(arg)) {
                        x = given;
                        skip(count);
                    }
                }

                Step::Write(side, op, attribute) => list(Output::Write { side, attribute, op, magnitude: x }),
                Step::Cue(tag) => list(Output::Cue { tag, amount: x }),
                Step::Apply(side, effect) => list(Output::Apply { effect, side }),
                Step::Arg(arg) => list(Output::Arg { arg, value: x }),
                Step::Act(act) => list(Output::Act { act, size: x }),
                Step::Take(ref act) => x = self.take(act, x, &mut registers[0], context),
                Step::Dice(register) => x = self.roll_dice(registers[register as usize], x, context),
                Step::Return if W::IS_PRESENT => skip(u32::MAX),
                Step::Return => break,
            }
            if W::IS_PRESENT {
                let (place, has_skipped) = (program.len() - left - 1, steps.len() < left);
                let stepped = Stepped { step, place, before, after: x, draws_before, has_skipped, registers };
                witness.saw(self, stepped, context);
            }
        }
        x
    }

    /// An attribute of the target or the source. Unless a modifier that only a hit has could reach it, it is cached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn attribute(
        &mut self,
        who: Who,
        entity: Option<EntityIx>,
        attribute: AttributeIx,
        context: &Context<'_>,
    ) -> Num {
        let is_plain = context.hit_gated == 0
            || context.hit_gated & (self.plan.cell(attribute).hit_mask | Context::SCOPED) == 0;
        match entity {
            Some(entity) if is_plain => self.value(entity, attribute),
            _ => self.read(Read { who, what: What::Value(attribute) }, context),
        }
    }

    #[inline(never)]
    fn value_of(&mut self, who: Who, attribute: AttributeIx, context: &Context<'_>) -> Num {
        match self.whom(who, context) {
            Some(entity) if !context.in_hit => self.value(entity, attribute),
            _ => self.read(Read { who, what: What::Value(attribute) }, context),
        }
    }

    #[inline(always)]
    fn or_fault(&mut self, result: Option<Num>) -> Num {
        result.unwrap_or_else(|| {
            self.fault = true;
            Num::ZERO
        })
    }
}
