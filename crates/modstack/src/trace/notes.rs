//! Turns the steps of the machine into lines.

use super::spelling::spell;
use super::{TraceKind, TraceLine};
use crate::definitions::Joins;
use crate::explain::explain_in_full;
use crate::formula::{Execution, ExecutionBody, Expr, Program, Read, Step, What, Who, truth};
use crate::index::*;
use crate::read::{Context, Evaluator, Stepped, Witness};
use crate::{Num, Rules, limits};

pub(crate) struct Notes<'a> {
    rules: &'a Rules,
    lines: Vec<TraceLine>,
    /// Where the lines begin that have no heading yet.
    first_unheaded: usize,
    script: Option<&'a Execution>,
    explains_reads: bool,
}

/// What a live formula reads, with the values.
pub(crate) fn parts_of(
    rules: &Rules,
    evaluator: &mut Evaluator<'_>,
    expr: &Expr,
    context: &Context<'_>,
) -> Vec<TraceLine> {
    let mut notes = Notes { explains_reads: false, ..Notes::new(rules, None) };
    notes.evaluate(evaluator, expr, context);
    notes.lines
}

impl<'a> Notes<'a> {
    pub fn new(rules: &'a Rules, script: Option<&'a Execution>) -> Notes<'a> {
        Notes { rules, lines: Vec::new(), first_unheaded: 0, script, explains_reads: true }
    }

    /// Evaluates a formula on the machine, whose short cuts would show no steps.
    pub fn evaluate(&mut self, evaluator: &mut Evaluator<'_>, expr: &Expr, context: &Context<'_>) -> Num {
        let program = Program::of_formula(expr);
        let mut registers = vec![Num::ZERO; program.registers as usize];
        evaluator.run_witnessed(self, &program.steps, context, &mut registers, None)
    }

    /// Puts a line above those that have none yet.
    pub fn head(&mut self, heading: TraceLine) {
        self.lines[self.first_unheaded..].iter_mut().for_each(|line| line.depth += heading.depth + 1);
        self.lines.insert(self.first_unheaded, heading);
        self.first_unheaded = self.lines.len();
    }

    pub fn into_lines(self) -> Vec<TraceLine> {
        self.lines
    }

    fn leaf(&mut self, evaluator: &Evaluator<'_>, leaf: &Expr, value: Num, context: &Context<'_>) {
        let (text, is_condition) = spell(&evaluator.plan.defs.names, leaf);
        // A formula that names something twice has not read anything new.
        let is_known = |line: &TraceLine| (&line.text, line.value) == (&text, Some(value));
        let kind = if *leaf == Expr::Random { TraceKind::Roll } else { TraceKind::Read };
        if kind == TraceKind::Read && self.lines[self.first_unheaded..].iter().any(is_known) {
            return;
        }
        let mut line = TraceLine { is_condition, ..TraceLine::new(kind, text, value) };
        let Expr::Read(read) = *leaf else { return self.lines.push(line) };
        let entities = &evaluator.state.entities;
        let Some(entity) = evaluator.whom(read.who, context).filter(|&entity| entities.is_alive(entity))
        else {
            return self.lines.push(line);
        };
        line.entity = Some(entities.handle(entity));
        if let What::Value(attribute) | What::Base(attribute) | What::Bonus(attribute) = read.what {
            line.attribute = Some(evaluator.plan.id(attribute));
        }
        if let (What::Value(attribute), true) = (read.what, self.explains_reads) {
            let hit = context.hit_for(read.who);
            let scoped: Vec<_> = context.scoped(Joins::Read(read)).filter(|_| hit.is_some()).collect();
            let explanation =
                explain_in_full(self.rules, evaluator.afresh(), entity, attribute, hit, &scoped);
            line.explanation = Some(Box::new(explanation));
        }
        self.lines.push(line);
        if let What::Sum(relation, attribute) = read.what {
            self.children(evaluator.afresh(), entity, relation, attribute, value);
        }
    }

    fn children(
        &mut self,
        mut evaluator: Evaluator<'_>,
        parent: EntityIx,
        relation: RelationIx,
        attribute: AttributeIx,
        mut sum: Num,
    ) {
        let (plan, state) = (evaluator.plan, evaluator.state);
        let share =
            |text: &str, value| TraceLine { depth: 1, ..TraceLine::new(TraceKind::Child, text, value) };
        for child in state.links.children(parent, relation).take(limits::TRACE_CHILDREN) {
            let value = evaluator.value(child, attribute);
            let (entity, id) = (Some(state.entities.handle(child)), Some(plan.id(attribute)));
            self.lines.push(TraceLine {
                entity,
                attribute: id,
                ..share(plan.defs.names.of(attribute), value)
            });
            sum -= value;
        }
        let others =
            (state.links.child_count(parent, relation) as usize).saturating_sub(limits::TRACE_CHILDREN);
        if others > 0 {
            self.lines.push(share(&format!("{others} more"), sum));
        }
    }

    /// Heads the lines of a statement, if `stepped` is its last step.
    fn statement(&mut self, stepped: &Stepped<'_>) {
        let Some(Execution { body: ExecutionBody::Script { outline, .. }, statement_ends, .. }) = self.script
        else {
            return;
        };
        let Ok(position) = statement_ends.binary_search(&(stepped.place as u32)) else { return };
        let (written, x) = (&outline[position], stepped.after);
        let (kind, value) = match stepped.step {
            Step::Store(_) => (TraceKind::Local, Some(x)),
            Step::SkipIfZero(_) => (TraceKind::Branch, Some(truth(x != Num::ZERO))),
            Step::SkipUnlessZero(_) => (TraceKind::Branch, Some(truth(x == Num::ZERO))),
            Step::Write(..) => (TraceKind::Statement, Some(x)),
            _ => (TraceKind::Statement, None),
        };
        let line = TraceLine::new(kind, &*written.text, value);
        self.head(TraceLine { depth: written.depth, is_condition: written.is_condition, ..line });
    }
}

impl Witness for &mut Notes<'_> {
    const IS_PRESENT: bool = true;

    fn saw(&mut self, evaluator: &Evaluator<'_>, stepped: Stepped<'_>, context: &Context<'_>) {
        if self.lines.len() > limits::TRACE_LINES {
            return;
        }
        let (Stepped { before, after, .. }, defs) = (stepped, &evaluator.plan.defs);
        let read = |who, what| Expr::Read(Read { who, what });
        let mut leaf = |leaf: &Expr| self.leaf(evaluator, leaf, after, context);
        match *stepped.step {
            Step::TargetValue(attribute) => leaf(&read(Who::Target, What::Value(attribute))),
            Step::SourceValue(attribute) => leaf(&read(Who::Source, What::Value(attribute))),
            Step::Value(who, attribute) => leaf(&read(who, What::Value(attribute))),
            Step::TargetHas(tag) => leaf(&read(Who::Target, What::Has(tag))),
            Step::Level => leaf(&Expr::Level),
            Step::Leaf(ref expr) => leaf(expr),
            Step::SkipIfGiven(arg, _) if stepped.has_skipped => leaf(&Expr::Arg { arg, default: None }),
            Step::Native(ref call) => {
                let text = format!("calc({})", defs.natives[call.native].name);
                self.lines.push(TraceLine::new(TraceKind::Read, text, after));
            }
            Step::Curve(curve) => {
                let text = format!("curve({}, {before})", defs.names.of(curve));
                self.lines.push(TraceLine::new(TraceKind::Read, text, after));
            }
            Step::Dice(count) => {
                let text = format!("roll({}, {before})", stepped.registers[count as usize]);
                self.lines.push(TraceLine::new(TraceKind::Roll, text, after));
            }
            Step::Chance => {
                let mut dice = evaluator.state.dice(context.target.unwrap_or(EntityIx::GLOBAL));
                dice.draws = dice.draws.wrapping_add(stepped.draws_before);
                self.lines.push(TraceLine::chance(before, dice));
            }
            _ => self.statement(&stepped),
        }
    }
}

impl TraceLine {
    /// The line of a chance, given the dice as they were before it.
    pub(crate) fn chance(probability: Num, mut dice: crate::random::Dice) -> TraceLine {
        let mut again = dice;
        let line = TraceLine::new(
            TraceKind::Roll,
            format!("chance({probability})"),
            truth(dice.chance(probability)),
        );
        let draw = (dice.draws != again.draws).then(|| again.random());
        TraceLine { is_condition: true, before: draw, ..line }
    }
}
