//! What each effect needs and uses, worked out once so that a plain effect skips the checks for the rest.

use super::graph::{Graph, Input, Node, Subject, Whose};
use super::straight::Strike;
use crate::definitions::{Definitions, EffectDef, ModifierDef, Occasion, StackDuration};
use crate::dense::Dense;
use crate::formula::{Expr, Read, Side, Statement, What, Who};
use crate::{Num, Op, limits};

#[derive(Debug, Default)]
pub(crate) struct EffectPlan {
    pub needs: Needs,
    /// Whether anything but a missing source can refuse it before its duration is known.
    pub has_checks: bool,
    pub is_tagged: bool,
    /// Whether it is instant, and an application with no args or tags only has to execute.
    pub only_executes: bool,
    pub strike: Option<Strike>,
    pub constant_period: Option<Num>,
    pub lasting: Vec<LastingPlan>,
    /// The node for its `while`.
    pub gate: Option<Node>,
    pub gate_inputs: Vec<Input>,
    /// What its `until` and `rise` conditions read.
    pub chore_inputs: Vec<Input>,
    /// Whether it has an `until`, a `rise` trigger or an absorb to look at after each application.
    pub has_chores: bool,
    /// Whether it has an absorb, or a trigger that a write sets off.
    pub reacts: bool,
    pub is_independent: bool,
    /// Whether a formula reads its `stacks(…)`, so that a total is kept.
    pub is_counted: bool,
    /// The tags in some `removes` list that its `tags` or `grants` match.
    pub removable_as: Vec<u32>,
    pub may_cycle: bool,
    /// The readers, and the entries for tags and tallies, that an instance takes.
    pub readers: u32,
    pub counters: u32,
}

/// What an application must bring or take before the formulas can run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs {
    pub source: bool,
    pub args: Vec<u32>,
    pub source_snapshots: Vec<Read>,
    pub other_snapshots: Vec<Read>,
    /// The effects whose `stacks(…)` are read.
    counted: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct LastingPlan {
    /// Whether the magnitude has to be evaluated at each recomputation.
    pub is_live: bool,
    pub is_hit_gated: bool,
    pub mentions_hit_target: bool,
    /// Whether its magnitude can be kept in a running sum.
    pub is_plain: bool,
    /// Whether it could be, if it were evaluated whenever what it reads changes.
    pub is_trackable: bool,
    pub height: u32,
    pub inputs: Vec<Input>,
}

impl Needs {
    fn note(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| match *expr {
            Expr::Read(read) | Expr::Snapshot(read) => {
                self.source |= read.who == Who::Source && read.what != What::Exists;
                if let What::Stacks(effect) = read.what {
                    self.counted.push(effect);
                }
                match (expr, read.who) {
                    (Expr::Read(_), _) => {}
                    (_, Who::Source) => self.source_snapshots.push(read),
                    _ => self.other_snapshots.push(read),
                }
            }
            Expr::Arg { arg, default: None } => self.args.push(arg),
            _ => {}
        });
    }

    fn add(&mut self, other: &Needs) {
        self.source |= other.source;
        self.args.extend(&other.args);
        self.source_snapshots.extend(&other.source_snapshots);
        self.other_snapshots.extend(&other.other_snapshots);
    }

    fn tidy(mut self) -> Self {
        for reads in [&mut self.source_snapshots, &mut self.other_snapshots] {
            reads.sort_unstable();
            reads.dedup();
        }
        self.args.sort_unstable();
        self.args.dedup();
        self
    }

    pub fn snapshots(&self) -> u32 {
        (self.source_snapshots.len() + self.other_snapshots.len()) as u32
    }
}

pub(super) fn plan_effects(defs: &Definitions, graph: &Graph) -> Dense<EffectPlan> {
    let script_needs: Dense<Needs> = (defs.executions.iter())
        .map(|execution| {
            let mut needs = Needs::default();
            execution.exprs(|expr| needs.note(expr));
            execution.statements(|statement| {
                needs.source |= matches!(
                    statement,
                    Statement::Write { side: Side::Source, .. } | Statement::Apply { side: Side::Source, .. }
                );
            });
            needs.tidy()
        })
        .collect();
    let mut is_removable = Dense::filled(false, defs.tags.count());
    defs.effects.iter().flat_map(|def| &def.removes).for_each(|&tag| is_removable[tag] = true);

    let mut plans: Dense<_> = (defs.effects.indexed())
        .map(|(effect, _)| plan(defs, graph, effect, &script_needs, &is_removable))
        .collect();

    let mut elsewhere = Needs::default();
    (defs.attributes.iter().flat_map(|def| def.live_formulas()))
        .chain(defs.abilities.iter().flat_map(|def| def.formulas()))
        .for_each(|formula| elsewhere.note(&formula.expr));
    let all_needs = plans.iter().map(|plan| &plan.needs).chain(script_needs.iter()).chain([&elsewhere]);
    for effect in all_needs.flat_map(|needs| needs.counted.clone()).collect::<Vec<_>>() {
        plans[effect].is_counted = true;
    }
    plans
}

fn plan(
    defs: &Definitions,
    graph: &Graph,
    effect: u32,
    script_needs: &Dense<Needs>,
    is_removable: &Dense<bool>,
) -> EffectPlan {
    let def: &EffectDef = &defs.effects[effect];
    let mut needs = Needs::default();
    def.formulas().for_each(|formula| needs.note(&formula.expr));
    def.executions.iter().for_each(|&execution| needs.add(&script_needs[execution]));
    let needs = needs.tidy();

    let gate = graph.find(Subject::While(effect));
    let gate_may_cycle = gate.is_some_and(|gate| graph.cyclic[gate]);
    let lasting: Vec<_> =
        def.lasting.iter().map(|def| plan_lasting(defs, graph, def, gate_may_cycle)).collect();
    let gate_inputs = graph.inputs(defs, def.active_while.iter().map(|condition| &condition.expr));
    let rises = || def.triggers.iter().filter(|trigger| trigger.on == Occasion::Rise);
    let conditions = rises().flat_map(|trigger| &trigger.when).chain(&def.until);
    let chore_inputs = graph.inputs(defs, conditions.map(|condition| &condition.expr));

    let granted = || def.grants.iter().flat_map(|grant| defs.tag_and_parents(grant.tag));
    let carried = def.tags.iter().flat_map(|&tag| defs.tag_and_parents(tag)).chain(granted());
    let mut removable_as: Vec<_> = carried.filter(|&tag| is_removable[tag]).collect();
    removable_as.sort_unstable();
    removable_as.dedup();

    let modifier_readers =
        lasting.iter().flat_map(|plan| &plan.inputs).filter(|input| input.whose != Whose::Heir);
    let has_checks = !needs.args.is_empty()
        || needs.snapshots() > 0
        || [&def.requires, &def.until, &def.chance].iter().any(|formula| formula.is_some());
    EffectPlan {
        has_checks,
        has_chores: def.until.is_some() || def.absorbs.is_some() || rises().next().is_some(),
        reacts: def.absorbs.is_some() || rises().count() < def.triggers.len(),
        is_independent: def
            .stacking
            .as_ref()
            .is_some_and(|stacking| stacking.duration == StackDuration::Independent),
        is_counted: false,
        only_executes: def.is_instant() && !has_checks && def.removes.is_empty() && def.on_apply.is_empty(),
        strike: None,
        constant_period: def.periodic.as_ref().and_then(|periodic| match periodic.period.expr {
            Expr::Const(period) => Some(period.max(limits::SHORTEST_PERIOD)),
            _ => None,
        }),
        is_tagged: !def.tags.is_empty(),
        may_cycle: graph.effect_edges[effect]
            .iter()
            .any(|(from, edge)| graph.rank[*from] == graph.rank[edge.to]),
        readers: (modifier_readers.count() + gate_inputs.len() + chore_inputs.len()) as u32,
        // The last is for its stacks, or for `wears`.
        counters: (granted().count() + def.immune_to.len() + removable_as.len() + 1) as u32,
        needs,
        lasting,
        gate,
        gate_inputs,
        chore_inputs,
        removable_as,
    }
}

fn plan_lasting(defs: &Definitions, graph: &Graph, def: &ModifierDef, gate_may_cycle: bool) -> LastingPlan {
    let is_live = def.magnitude.expr.any(&|expr| matches!(expr, Expr::Read(_)));
    let is_hit_gated = def.is_hit_gated();
    let exprs = || def.formulas().map(|formula| &formula.expr);
    let inputs = if is_hit_gated { Vec::new() } else { graph.inputs(defs, exprs()) };
    // The search for cycles looks only at modifiers that are not summed.
    let is_summable = def.group.is_none() && def.inherit && !gate_may_cycle;
    let is_plain = is_summable && !is_live && def.when.is_none();
    let is_same_for_all = !is_hit_gated && inputs.iter().all(|input| input.whose != Whose::Heir);
    let has_sum = !matches!(def.op, Op::MultiplyCompound | Op::Override);
    LastingPlan {
        is_live,
        is_hit_gated,
        mentions_hit_target: def.when.as_ref().is_some_and(|when| when.expr.mentions_hit_target()),
        is_plain,
        is_trackable: !is_plain && is_summable && is_same_for_all && has_sum && !graph.cyclic[def.attribute],
        height: exprs().map(Expr::height).max().unwrap_or(0),
        inputs,
    }
}
