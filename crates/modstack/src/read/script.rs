//! Runs executions and natives against the world as it stands, and draws for them.

use arrayvec::ArrayVec;

use super::{Context, Evaluator};
use crate::extensions::{Native, NativeInputs, NativeOutputs, Output};
use crate::formula::{ExecutionCode, NativeCode};
use crate::index::*;
use crate::random::Dice;
use crate::state::State;
use crate::{Num, limits};

impl State {
    /// An entity's sequence of draws, from its next one.
    #[inline(always)]
    pub fn dice(&self, entity: EntityIx) -> Dice {
        Dice::new(self.clock.seed, self.entities.handle(entity), self.entities[entity].draws)
    }
}

impl Evaluator<'_> {
    /// Lists what an execution asks for. Returns false if a native asked for something that cannot be done.
    #[inline(always)]
    pub fn execute(
        &mut self,
        code: &ExecutionCode,
        context: &Context<'_>,
        registers: &mut [Num],
        outputs: &mut Vec<Output>,
    ) -> bool {
        match code {
            ExecutionCode::Script(program) => {
                self.run(&program.steps, context, registers, Some(outputs));
                true
            }
            ExecutionCode::Native(call) => self.execute_native(call, context, outputs),
        }
    }

    #[inline(never)]
    fn execute_native(&mut self, call: &NativeCode, context: &Context<'_>, list: &mut Vec<Output>) -> bool {
        self.call_native(call, context, |evaluator, native, inputs| {
            let plan = evaluator.plan;
            evaluator.draw(context, |dice| {
                let mut outputs = NativeOutputs { plan, list, dice: *dice, faulted: false };
                if let Native::Execution(execution) = native {
                    execution(inputs, &mut outputs);
                }
                *dice = outputs.dice;
                !outputs.faulted
            })
        })
    }

    #[inline(never)]
    pub(super) fn calculate(&mut self, call: &NativeCode, context: &Context<'_>) -> Num {
        self.deeper(1, |it| {
            it.call_native(call, context, |evaluator, native, inputs| match native {
                Native::Calculation(calculation) if evaluator.deferred.is_none() => calculation(inputs),
                _ => Num::ZERO,
            })
        })
    }

    /// What a native calculation gives for an application that has not been made, and would carry `given`.
    #[cfg(feature = "fluent")]
    pub fn calculate_from(
        &self,
        native: NativeIx,
        reads: &[Num],
        given: impl Iterator<Item = (crate::state::Capture, Num)>,
        &Context { effect, level, stacks, .. }: &Context<'_>,
    ) -> Num {
        use crate::state::{CaptureList, Captures, Sizes};
        let (mut store, mut captures) = (Captures::new(&Sizes::default()), CaptureList::EMPTY);
        given.for_each(|(capture, value)| store.push(&mut captures, capture, value));
        let inputs = NativeInputs { plan: self.plan, store: &store, reads, effect, captures, level, stacks };
        match &self.services.extensions.natives[native] {
            Native::Calculation(calculation) => calculation(&inputs),
            _ => Num::ZERO,
        }
    }

    fn call_native<T>(
        &mut self,
        call: &NativeCode,
        context: &Context<'_>,
        run: impl FnOnce(&mut Self, &Native, &NativeInputs<'_>) -> T,
    ) -> T {
        let reads: ArrayVec<Num, { limits::NATIVE_READS }> =
            call.reads.iter().map(|read| self.evaluate(read, context)).collect();
        let Context { effect, captures, level, stacks, .. } = *context;
        let store = &self.state.captures;
        let inputs = NativeInputs { plan: self.plan, store, reads: &reads, effect, captures, level, stacks };
        run(self, &self.services.extensions.natives[call.native], &inputs)
    }

    #[inline(never)]
    pub(super) fn roll_dice(&mut self, count: Num, sides: Num, context: &Context<'_>) -> Num {
        let (count, sides) = (count.to_count().min(limits::DICE), sides.to_int());
        if sides < 1 {
            return Num::ZERO;
        }
        self.draw(context, |dice| {
            (0..count).map(|_| Num::from_int(1 + dice.below(sides as u128) as i64)).sum()
        })
    }

    /// Draws from the target's sequence. The parser allows that only where there is a target.
    #[inline(never)]
    pub(super) fn draw<T>(&mut self, context: &Context<'_>, draw: impl FnOnce(&mut Dice) -> T) -> T {
        let mut dice = self.state.dice(context.target.unwrap_or(EntityIx::GLOBAL));
        let spent = dice.draws;
        dice.draws = spent.wrapping_add(self.draws);
        let outcome = draw(&mut dice);
        self.draws = dice.draws.wrapping_sub(spent);
        outcome
    }
}
