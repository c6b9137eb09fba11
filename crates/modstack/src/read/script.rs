//! Runs an execution against the world as it stands, and lists what it asks for.

use std::ops::ControlFlow;

use super::{Extra, Reader, Scope};
use crate::extensions::{Native, NativeOutputs, Output};
use crate::formula::{ExecutionBody, Statement};

impl Reader<'_> {
    /// Returns false if a native asked for something that cannot be done.
    pub fn run(&mut self, body: &ExecutionBody, scope: &Scope<'_>, outputs: &mut Vec<Output>) -> bool {
        match body {
            ExecutionBody::Script { statements, .. } => {
                _ = self.run_block(statements, scope, outputs);
                true
            }
            ExecutionBody::Native(call) => self.call_native(call, scope, |reader, native, inputs| {
                let dice = *reader.dice(scope.target);
                let mut outputs = NativeOutputs { plan: reader.plan, list: outputs, dice, faulted: false };
                if let Native::Execution(execution) = native {
                    execution(inputs, &mut outputs);
                }
                reader.dice = Some(outputs.dice);
                !outputs.faulted
            }),
        }
    }

    fn run_block(
        &mut self,
        block: &[Statement],
        scope: &Scope<'_>,
        outputs: &mut Vec<Output>,
    ) -> ControlFlow<()> {
        for statement in block {
            match statement {
                Statement::SetLocal(local, expr) => {
                    if let Extra::Script { locals, .. } = scope.extra {
                        locals[*local as usize].set(self.eval(expr, scope));
                    }
                }
                &Statement::Write { side, attribute, op, ref magnitude } => {
                    outputs.push(Output::Write {
                        side,
                        attribute,
                        op,
                        magnitude: self.eval(magnitude, scope),
                    });
                }
                Statement::If { condition, then, otherwise } => {
                    let chosen = if self.holds(condition, scope) { then } else { otherwise };
                    self.run_block(chosen, scope, outputs)?;
                }
                Statement::Cue { tag, amount } => {
                    let amount = amount.as_ref().map(|amount| self.eval(amount, scope)).unwrap_or_default();
                    outputs.push(Output::Cue { tag: *tag, amount });
                }
                &Statement::Apply { effect, side, ref args } => {
                    outputs.push(Output::Apply { effect, side });
                    outputs.extend(
                        args.iter()
                            .map(|(arg, expr)| Output::Arg { arg: *arg, value: self.eval(expr, scope) }),
                    );
                }
                Statement::Return => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }
}
