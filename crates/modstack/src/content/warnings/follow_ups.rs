//! Follow-ups that are sure to lack an arg or a source. Their refusal fails no command, so it is easily missed.
//!
//! What a game's code gives to an effect is unknown. So the search starts where content says all that is given:
//! at abilities, triggers, held effects and a scenario's `apply`.

use std::collections::{BTreeMap, VecDeque};

use super::held::holders;
use crate::content::document::{Document, Node};
use crate::content::report::Report;
use crate::definitions::{ApplicationDef, Applications, Definitions, EffectDef};
use crate::dense::Dense;
use crate::formula::{Act, Execution, Expr, Formula, Read, Side, Statement, What, Who};
use crate::index::{ArgIx, EffectIx, Ix};

/// Needs that may be handed from one effect to another in one run. Any left over go unreported.
const WORK: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Source,
    Arg(ArgIx),
}

/// For each effect, what it or its follow-ups need, each with the nearest effect that does.
struct Needs<'d> {
    defs: &'d Definitions,
    /// After the effects come the executions, which many effects may share.
    of: Dense<u32, BTreeMap<Need, Option<EffectIx>>>,
}

pub(super) fn check(document: &Document, defs: &Definitions, report: &mut Report) {
    let needs = Needs::new(defs);
    let gives = |args: &[(ArgIx, Formula)], need| match need {
        Need::Source => true,
        Need::Arg(arg) => args.binary_search_by_key(&arg, |given| given.0).is_ok(),
    };
    let unmet = |(effect, table), args: &[(ArgIx, Formula)]| {
        needs.unmet(effect, |need, _| gives(args, need) || supplied_by(table).contains(&need))
    };
    for (node, def) in document.section("abilities").iter().zip(defs.abilities.iter()) {
        let named = def.cast.iter().chain(&def.prepare).map(|&effect| (effect, None));
        let mut entries = def.lists().into_iter().flat_map(Applications::entries).chain(named);
        if let Some((problem, arg)) = entries.find_map(|entry| unmet(entry, &def.args)) {
            report.warn(node, format!("{problem}; give `{arg}` in this ability's `args`"));
        }
    }
    for (node, def) in document.section("effects").iter().zip(defs.effects.iter()) {
        for (node, trigger) in node.each("triggers").iter().zip(&def.triggers) {
            if let Some((problem, arg)) =
                trigger.apply.entries().find_map(|entry| unmet(entry, &trigger.args))
            {
                let message =
                    format!("{problem}; give `{arg}` in this trigger's `args`, which are all that it gets");
                report.warn(node.get("apply").unwrap_or(node), message);
            }
        }
    }
    for entry in holders(document).flat_map(|holder| holder.each("effects")) {
        let effect = entry.text().and_then(|name| defs.names.index_of::<EffectIx>(name));
        if let Some((problem, arg)) = effect.and_then(|it| needs.unmet(it, |need, _| gives(&[], need))) {
            report.warn(entry, format!("{problem}; a held effect has no args, so give `{arg}` a default"));
        }
    }
    for scenario in document.section("scenarios") {
        for line in scenario.text().unwrap_or_default().lines() {
            check_command(scenario, line, &needs, report);
        }
    }
}

fn check_command(scenario: &Node, line: &str, needs: &Needs, report: &mut Report) -> Option<()> {
    let words: Vec<_> = line.split('#').next()?.split_whitespace().collect();
    let ["apply", effect, "to", _, options @ ..] = &words[..] else { return None };
    let names = &needs.defs.names;
    let effect = names.index_of::<EffectIx>(effect)?;
    let args: Vec<_> =
        options.iter().filter_map(|it| Some(it.strip_prefix("arg.")?.split_once('=')?.0)).collect();
    // If the effect itself lacks something, the command fails and says so.
    let (problem, _) = needs.unmet(effect, |need, needer| match need {
        _ if needer == effect => true,
        Need::Source => options.first() == Some(&"from"),
        Need::Arg(arg) => args.contains(&names.of(arg)),
    })?;
    report.warn(scenario, format!("{problem} after `{}`, which gives none", words.join(" ")));
    Some(())
}

impl<'d> Needs<'d> {
    fn new(defs: &'d Definitions) -> Self {
        let scripts = defs.effects.count();
        let count = scripts + defs.executions.count();
        // For each effect or execution, those that lead to it, each with what it supplies on the way.
        let mut callers: Dense<u32, Vec<(u32, Vec<Need>)>> = Dense::filled(Vec::new(), count);
        let mut pending = VecDeque::new();
        for (effect, def) in defs.effects.indexed() {
            let mut note = |need| pending.push_back((effect.get(), need, Some(effect)));
            def.formulas().for_each(|formula| read_by(&formula.expr, &mut note));
            for (next, table) in handed_on(def) {
                callers[next.get()].push((effect.get(), supplied_by(table)));
            }
            for script in def.scripts() {
                // What a trigger's script applies has the holder as its source.
                let is_triggered = !def.executions.contains(&script);
                callers[scripts + script.get()]
                    .push((effect.get(), is_triggered.then_some(Need::Source).into_iter().collect()));
            }
        }
        for (script, execution) in (scripts..).zip(defs.executions.iter()) {
            let mut note = |need| pending.push_back((script, need, None));
            execution.exprs(|expr| read_by(expr, &mut note));
            let checked = tests_for_source(execution).then_some(Need::Source);
            execution.statements(|statement| {
                if let Statement::Write { side: Side::Source, .. }
                | Statement::Apply { side: Side::Source, .. } = statement
                {
                    note(Need::Source);
                }
                if let Statement::Apply { effect, args, options, .. } = statement {
                    let checked = checked.or(options
                        .iter()
                        .any(|it| matches!(it.0, Act::ApplyFrom(_)))
                        .then_some(Need::Source));
                    callers[effect.get()]
                        .push((script, args.iter().map(|arg| Need::Arg(arg.0)).chain(checked).collect()));
                }
            });
        }
        let (mut of, mut work) = (Dense::filled(BTreeMap::new(), count), 0);
        while let Some((at, need, needer)) = pending.pop_front() {
            // What an execution needs is a need of the effect that runs it.
            let needer = needer.or((at < scripts).then(|| EffectIx::new(at)));
            let defaults = defs.effects.get(EffectIx::new(at)).map_or(&[][..], |def| &def.args);
            if of[at].contains_key(&need) || defaults.iter().any(|it| Need::Arg(it.0) == need) {
                continue;
            }
            of[at].insert(need, needer);
            work += callers[at].len();
            for (caller, supplied) in callers[at].iter().take_while(|_| work <= WORK) {
                if !supplied.contains(&need) {
                    pending.push_back((*caller, need, needer));
                }
            }
        }
        Needs { defs, of }
    }

    /// Describes the first need of `effect` that is not given, and names its arg. `is_given` is told who has the need.
    fn unmet(
        &self,
        effect: EffectIx,
        is_given: impl Fn(Need, EffectIx) -> bool,
    ) -> Option<(String, &'d str)> {
        let mut needs = self.of[effect.get()].iter().map(|(&need, needer)| (need, needer.unwrap_or(effect)));
        let (need, needer) = needs.find(|&(need, needer)| !is_given(need, needer))?;
        let [first, name] = [effect, needer].map(|effect| self.defs.names.of(effect));
        let subject = if needer == effect {
            format!("`{name}`")
        } else {
            format!("`{name}`, which follows `{first}`,")
        };
        Some(match need {
            Need::Source => (format!("{subject} needs a source, so it is always refused"), ""),
            Need::Arg(arg) => {
                let arg = self.defs.names.of(arg);
                (format!("{subject} reads `arg({arg})`, so it is always refused"), arg)
            }
        })
    }
}

/// The effects that its keys queue with its own source and args.
fn handed_on(def: &EffectDef) -> impl Iterator<Item = (EffectIx, Option<&ApplicationDef>)> {
    let overflow = def.stacking.iter().map(|stacking| &stacking.overflow);
    [&def.on_apply, &def.on_expire, &def.on_remove]
        .into_iter()
        .chain(overflow)
        .flat_map(Applications::entries)
}

fn supplied_by(table: Option<&ApplicationDef>) -> Vec<Need> {
    let args = table.iter().flat_map(|table| &table.args).map(|(arg, _)| Need::Arg(*arg));
    args.chain(table.and_then(|table| table.from).map(|_| Need::Source)).collect()
}

fn read_by(expr: &Expr, note: &mut impl FnMut(Need)) {
    expr.walk(&mut |expr| match *expr {
        Expr::Arg { arg, default: None } => note(Need::Arg(arg)),
        Expr::Read(read) | Expr::Snapshot(read) if read.who == Who::Source && read.what != What::Exists => {
            note(Need::Source);
        }
        _ => {}
    });
}

fn tests_for_source(execution: &Execution) -> bool {
    let mut tests = false;
    execution
        .exprs(|expr| tests |= expr.any(&|it| matches!(it, Expr::Read(Read { what: What::Exists, .. }))));
    tests
}
