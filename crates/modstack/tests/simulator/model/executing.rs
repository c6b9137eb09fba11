//! One execution of an effect: its modifiers, scripts and cues.

use super::formulas::{Frame, Sight, binary};
use super::values::{Part, scaled};
use super::*;
use crate::content::formula::{Formula, Statement};
use crate::content::{Modifier, Op};

/// What a script does once it has ended.
enum Output {
    Write { entity: Option<Id>, attribute: usize, op: Op, magnitude: Fixed },
    Cue(usize, Fixed),
    Apply { entity: Option<Id>, effect: usize, args: Args },
}

#[derive(Default)]
struct Run {
    locals: Vec<Fixed>,
    outputs: Vec<Output>,
    faulted: bool,
    returned: bool,
}

impl Model {
    pub(super) fn execute_instance(&mut self, position: usize) {
        let instance = self.instances[position].clone();
        if !instance.inhibited {
            self.execute(&instance.cast, instance.target, instance.count(), instance.origin());
        }
    }

    pub(super) fn execute(&mut self, cast: &Cast, target: Id, stacks: u32, origin: Option<Origin>) {
        let (effect, hit) = (&cast.effect, Some(cast.hit(Some(target))));
        let frame = Frame { hit, sight: Sight::Everyone, ..Frame::of_cast(cast, target, stacks) };
        self.executing = hit;
        let parts: Vec<_> =
            effect.executed.iter().map(|one| self.work_out(one, &frame, cast.scale(stacks))).collect();
        for (modifier, part) in effect.executed.iter().zip(parts) {
            if let Some(part) = part {
                self.write(target, modifier.attribute, part.op, part.magnitude);
            }
        }
        for script in &effect.scripts {
            let scoped = effect.scoped.iter();
            let scoped: Vec<_> =
                scoped.filter_map(|(joins, one)| Some((*joins, self.work_out(one, &frame, 1)?))).collect();
            let mut run = Run::default();
            self.run(script, &Frame { scoped: &scoped, ..frame }, &mut run);
            if run.faulted {
                self.report_fault();
            }
            run.outputs.into_iter().for_each(|output| self.carry_out(output, cast, target, stacks, origin));
        }
        for &tag in &effect.cues {
            self.carry_out(Output::Cue(tag, Fixed::ZERO), cast, target, stacks, origin);
        }
        self.executing = None;
    }

    fn work_out(&mut self, modifier: &Modifier, frame: &Frame, stacks: u32) -> Option<Part> {
        self.passes(&modifier.when, &Frame { sight: Sight::Plain, ..*frame })
            .then(|| Part::new(modifier, self.once(&modifier.magnitude, frame), stacks))
    }

    fn carry_out(&mut self, output: Output, cast: &Cast, target: Id, stacks: u32, origin: Option<Origin>) {
        match output {
            Output::Write { entity: Some(entity), attribute, op, magnitude } => {
                self.seen.saw(if entity == target {
                    Feature::ScriptWrite
                } else {
                    Feature::ScriptWriteToSource
                });
                self.write(entity, attribute, op, scaled(op, magnitude, cast.scale(stacks)).1);
            }
            Output::Cue(tag, amount) => {
                self.happenings.push(Happening::Cue { tag, target, source: cast.source, amount })
            }
            Output::Apply { entity: Some(entity), effect, args } if self.is_alive(entity) => {
                self.seen.saw(Feature::ScriptApply);
                self.queue(Request { args, ..cast.follow_up(effect, origin) }, entity);
            }
            Output::Write { .. } | Output::Apply { .. } => {}
        }
    }

    fn run(&self, statements: &[Statement], frame: &Frame, run: &mut Run) {
        let cast = frame.cast.expect("a script belongs to an effect");
        let side = |to_source: bool| if to_source { cast.source } else { Some(frame.own) };
        let number = |formula: &Formula, run: &mut Run| {
            self.evaluate(formula, &Frame { locals: &run.locals, ..*frame }, &mut run.faulted)
        };
        for statement in statements {
            if run.returned {
                return;
            }
            match *statement {
                Statement::Let(_, ref value) => {
                    let value = number(value, run);
                    run.locals.push(value);
                }
                Statement::Assign(local, "=", ref value) => run.locals[local] = number(value, run),
                Statement::Assign(local, sign, ref value) => {
                    let result = binary(&sign[..1], run.locals[local], number(value, run));
                    run.faulted |= result.is_none();
                    run.locals[local] = result.unwrap_or(Fixed::ZERO);
                }
                Statement::Write { to_source, attribute, sign, ref value } => {
                    let (op, magnitude) = match (sign, number(value, run)) {
                        ("+=", value) => (Op::Add, value),
                        ("-=", value) => (Op::Add, Fixed::ZERO.minus(value)),
                        ("*=", value) => (Op::MultiplyCompound, value),
                        ("/=", value) => (Op::DivideAdditive, value),
                        (_, value) => (Op::Override, value),
                    };
                    run.outputs.push(Output::Write { entity: side(to_source), attribute, op, magnitude });
                }
                Statement::If(ref test, ref then, ref otherwise) => {
                    let branch = if number(test, run) != Fixed::ZERO { then } else { otherwise };
                    self.run(branch, frame, run);
                }
                Statement::Cue(tag, ref amount) => {
                    let amount = amount.as_ref().map_or(Fixed::ZERO, |amount| number(amount, run));
                    run.outputs.push(Output::Cue(tag, amount));
                }
                Statement::Apply { effect, to_source, args: ref given } => {
                    let mut args = cast.args;
                    given.iter().for_each(|(arg, value)| args[*arg] = Some(number(value, run)));
                    run.outputs.push(Output::Apply { entity: side(to_source), effect, args });
                }
                Statement::Return => run.returned = true,
            }
        }
    }
}
