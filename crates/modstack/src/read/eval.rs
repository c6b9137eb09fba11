//! The evaluator.

use arrayvec::ArrayVec;

use super::{Extra, Reader, Scope};
use crate::definitions::Joins;
use crate::extensions::{Native, NativeInputs};
use crate::formula::{Binary, Expr, NativeCall, Read, What, Who, truth};
use crate::random::Dice;
use crate::state::Key;
use crate::{Num, limits};

impl Reader<'_> {
    /// Numbers and plain attribute reads, which are most of any formula, cost no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval(&mut self, expr: &Expr, scope: &Scope<'_>) -> Num {
        match *expr {
            Expr::Const(number) => number,
            Expr::Read(Read { who: who @ (Who::Target | Who::Source), what: What::Value(attribute) })
                if !scope.in_hit || (!self.plan.cells[attribute].feels_hits && scope.scoped().is_empty()) =>
            {
                self.value_of(if who == Who::Target { scope.target } else { scope.source }, attribute)
            }
            Expr::Binary(operator, ref operands) => self.binary(operator, operands, scope),
            _ => self.other(expr, scope),
        }
    }

    #[inline(always)]
    pub fn holds(&mut self, condition: &Expr, scope: &Scope<'_>) -> bool {
        self.eval(condition, scope) != Num::ZERO
    }

    #[inline(never)]
    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2], scope: &Scope<'_>) -> Num {
        let result = operator.apply(self.eval(left, scope), self.eval(right, scope));
        self.or_fault(result)
    }

    #[inline(always)]
    fn or_fault(&mut self, result: Option<Num>) -> Num {
        result.unwrap_or_else(|| {
            self.fault = true;
            Num::ZERO
        })
    }

    #[inline(never)]
    fn other(&mut self, expr: &Expr, scope: &Scope<'_>) -> Num {
        let inner = match expr {
            Expr::Read(read) => return self.look(*read, scope),
            Expr::If(parts) => {
                let chosen = if self.holds(&parts[0], scope) { &parts[1] } else { &parts[2] };
                return self.eval(chosen, scope);
            }
            Expr::Native(call) => return self.calculate(call, scope),
            Expr::Arg { arg, default } => {
                match (self.state.notes.get(scope.notes, Key::Arg(*arg)), default) {
                    (None, Some(default)) => default,
                    (given, _) => return given.unwrap_or_default(),
                }
            }
            Expr::Unary(_, inner) | Expr::Curve(_, inner) | Expr::Chance(inner) => inner,
            _ => return self.word(expr, scope),
        };
        let value = self.eval(inner, scope);
        match expr {
            Expr::Unary(operator, _) => self.or_fault(operator.apply(value)),
            Expr::Curve(curve, _) => self.plan.defs.curves[*curve].at(value),
            Expr::Chance(_) => truth(self.dice(scope.target).chance(value)),
            _ => value,
        }
    }

    /// What has no operands.
    fn word(&mut self, expr: &Expr, scope: &Scope<'_>) -> Num {
        let note = |key| self.state.notes.get(scope.notes, key).unwrap_or_default();
        match (expr, scope.extra) {
            (Expr::Local(local), Extra::Script { locals, .. }) => locals[*local as usize].get(),
            (Expr::Level, _) => scope.level,
            (Expr::Stacks, _) => scope.stacks.into(),
            (Expr::Snapshot(read), _) => {
                self.with_scoped(note(Key::Snapshot(*read)), Joins::Snapshot(*read), scope)
            }
            (Expr::Transient(name), _) => self.with_scoped(Num::ZERO, Joins::Transient(*name), scope),
            (Expr::Roll(roll), _) => note(Key::Roll(*roll)),
            (Expr::HitHas(tag), _) => truth(scope.hit.is_some_and(|hit| self.hit_has(hit, *tag))),
            (Expr::Random, _) => self.dice(scope.target).random(),
            (Expr::Unshaped, Extra::Unshaped(value))
            | (Expr::Amount, Extra::Trigger { amount: value, .. }) => *value,
            (Expr::Moved(pool), Extra::Trigger { moved, .. }) => {
                moved.iter().find(|(moved, _)| moved == pool).map_or(Num::ZERO, |(_, amount)| *amount)
            }
            (Expr::Now, _) => self.state.clock.now,
            (Expr::Cues(tag), Extra::Query { cues, .. }) => super::looks::count(cues(self.plan.id(*tag))),
            // The parser allows each of the remaining words only where its scope has it.
            _ => Num::ZERO,
        }
    }

    #[inline]
    fn with_scoped(&mut self, base: Num, joins: Joins, scope: &Scope<'_>) -> Num {
        if scope.scoped().is_empty() {
            return base;
        }
        self.totals(None, None, &mut super::looks::joining(scope.scoped(), joins)).applied_to(base)
    }

    pub fn dice(&mut self, entity: u32) -> &mut Dice {
        let state = self.state;
        let fresh =
            || Dice::new(state.clock.seed, state.entities.handle(entity), state.entities[entity].draws);
        self.dice.get_or_insert_with(fresh)
    }

    #[inline(never)]
    fn calculate(&mut self, call: &NativeCall, scope: &Scope<'_>) -> Num {
        self.call_native(call, scope, |reader, native, inputs| match native {
            Native::Calculation(calculation) if reader.deferred.is_none() => calculation(inputs),
            _ => Num::ZERO,
        })
    }

    pub(super) fn call_native<T>(
        &mut self,
        call: &NativeCall,
        scope: &Scope<'_>,
        run: impl FnOnce(&mut Self, &Native, &NativeInputs<'_>) -> T,
    ) -> T {
        let reads: ArrayVec<Num, { limits::NATIVE_READS }> =
            call.reads.iter().map(|read| self.eval(read, scope)).collect();
        let Scope { effect, notes, level, stacks, .. } = *scope;
        let inputs = NativeInputs {
            plan: self.plan,
            store: &self.state.notes,
            reads: &reads,
            effect,
            notes,
            level,
            stacks,
        };
        run(self, &self.aids.extensions.natives[call.native], &inputs)
    }
}
