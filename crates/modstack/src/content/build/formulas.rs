//! Hands formulas, calculations and executions to the compiler, and places its problems in their files.

use std::collections::BTreeSet;

use super::Builder;
use crate::content::document::{Document, Node, Value};
use crate::content::report::Report;
use crate::definitions::{Definitions, Joins, NativeDef, Site};
use crate::formula::{
    Calculation, Compiler, Execution, ExecutionBody, Expr, Formula, Host, NativeCall, Parsed, Place, Problem,
    Read, Storage, Type, is_keyword,
};
use crate::index::*;
use crate::names::Names;
use crate::{Num, limits};

/// What the effects that run an execution need to know of it.
#[derive(Default)]
pub(super) struct ExecutionReads {
    pub stacks: bool,
    pub required_args: BTreeSet<ArgIx>,
    live: BTreeSet<Read>,
    frozen: BTreeSet<Read>,
    transients: BTreeSet<TransientIx>,
}

/// How a calculation or an execution is given.
enum Written<'n> {
    Text(&'n Node<'n>),
    Native(NativeIx, &'n [Node<'n>]),
    Broken,
}

impl ExecutionReads {
    fn of(execution: &Execution) -> ExecutionReads {
        let mut reads = ExecutionReads::default();
        execution.exprs(|expr| reads.note(expr));
        reads
    }

    pub fn note(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| match *expr {
            Expr::Stacks => self.stacks = true,
            Expr::Arg { arg, default: None } => drop(self.required_args.insert(arg)),
            Expr::Read(read) => drop(self.live.insert(read)),
            Expr::Snapshot(read) => drop(self.frozen.insert(read)),
            Expr::Transient(transient) => drop(self.transients.insert(transient)),
            _ => {}
        });
    }

    pub fn includes(&self, joins: Joins) -> bool {
        match joins {
            Joins::Read(read) => self.live.contains(&read),
            Joins::Snapshot(read) => self.frozen.contains(&read),
            Joins::Transient(transient) => self.transients.contains(&transient),
        }
    }
}

pub(super) fn compiler<'a>(
    document: &'a Document<'a>,
    names: &'a Names,
    storage: &[Option<Storage>],
    defs: &mut Definitions,
    report: &mut Report,
) -> Compiler<'a> {
    let nodes = document.section("calculations");
    let calculation = |node: &'a Node<'a>| match written(node, "formula", defs, report) {
        Written::Text(formula) if node.has("takes") => parameters(node, report)
            .map_or(Calculation::Broken, |takes| {
                Calculation::Taking(formula.text().unwrap_or_default(), takes)
            }),
        Written::Native(..) if node.has("takes") => {
            report.at_key(node, "a native calculation has `reads`, not `takes`");
            Calculation::Broken
        }
        Written::Text(formula) => Calculation::Text(formula.text().unwrap_or_default()),
        Written::Native(native, reads) => {
            Calculation::Native { native, reads: reads.iter().filter_map(Node::text).collect() }
        }
        Written::Broken => Calculation::Broken,
    };
    let calculations: Vec<_> = nodes.iter().map(Node::key).zip(nodes.iter().map(calculation)).collect();
    let storage = storage.iter().map(|storage| storage.unwrap_or(Storage::Stored)).collect();
    let (compiler, problems) = Compiler::new(names, storage, &calculations);
    for run in problems.chunk_by(|a, b| (a.calculation, a.read) == (b.calculation, b.read)) {
        let node = &nodes[run[0].calculation];
        let text = run[0].read.map_or(node.get("formula"), |read| node.each("reads").get(read));
        report_problems(
            document,
            report,
            text.unwrap_or(node),
            run.iter().map(|found| found.problem.clone()).collect(),
        );
    }
    compiler
}

/// The names in a calculation's `takes`, unless one is wrong.
fn parameters<'a>(calculation: &'a Node<'a>, report: &mut Report) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    for node in calculation.each("takes") {
        let name = node.text()?;
        let problem = if names.len() == limits::PARAMETERS {
            format!("a calculation may take {} numbers", limits::PARAMETERS)
        } else if names.contains(&name) {
            format!("`{name}` is taken twice")
        } else if name.contains('.') || is_keyword(name) {
            format!(
                "`{name}` cannot name a number that a calculation takes; choose a word without dots that formulas do not use"
            )
        } else {
            names.push(name);
            continue;
        };
        report.at_value(node, problem);
        return None;
    }
    Some(names)
}

fn written<'n>(
    node: &'n Node<'n>,
    text_key: &str,
    defs: &mut Definitions,
    report: &mut Report,
) -> Written<'n> {
    let reads = node.each("reads");
    let problem = match (node.get(text_key), node.flag("native") == Some(true)) {
        _ if !node.is_sound() || reads.iter().any(Node::is_invalid) => return Written::Broken,
        (Some(text), false) if !node.has("reads") => return Written::Text(text),
        (_, false) if node.has("reads") => "`reads` needs `native = true`".to_owned(),
        (_, false) => format!("`{}` needs a `{text_key}`, or `native = true`", node.key()),
        (Some(_), true) => format!("`{}` is native, so it takes no `{text_key}`", node.key()),
        (None, true) if reads.len() > limits::NATIVE_READS => {
            format!(
                "a native function may have {} reads, and this one has {}",
                limits::NATIVE_READS,
                reads.len()
            )
        }
        (None, true) => {
            let native = NativeDef { name: node.key().into(), is_execution: text_key == "script" };
            return Written::Native(defs.natives.add(native), reads);
        }
    };
    report.at_key(node, problem);
    Written::Broken
}

fn report_problems(document: &Document, report: &mut Report, node: &Node, mut problems: Vec<Problem>) {
    problems.retain(|problem| {
        let unknown =
            problem.message.strip_prefix("unknown ").and_then(|rest| rest.strip_suffix('`')?.split_once('`'));
        !unknown.is_some_and(|(noun, name)| document.gaps.may_hide(noun, name))
    });
    report.problems(node.place, &node.path.label(), problems);
}

impl Builder<'_> {
    pub(super) fn site(&mut self, node: &Node) -> SiteIx {
        self.defs.sites.add(Site {
            key: node.path.to_string().into(),
            text: node.written().into(),
            file: node.place.source.name.clone(),
            line: node.place.first_line_of_value(),
        })
    }

    pub(super) fn parsed<T>(&mut self, node: &Node, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|problems| report_problems(self.document, self.report, node, problems)).ok()
    }

    /// A formula with errors comes back as 0.
    fn compile(&mut self, node: &Node, place: Place, wanted: Type) -> Formula {
        let expr = match &node.value {
            Value::Number(number) => Some(Expr::Const(*number)),
            Value::Bool(flag) => Some(Expr::Const(Num::from_int((*flag).into()))),
            Value::Code(code) => {
                let parsed = self.compiler.formula(code, place, wanted);
                self.parsed(node, parsed)
            }
            _ => None,
        };
        if let Some(expr) = &expr {
            self.check_variables_read(node, expr);
        }
        Formula::new(expr.unwrap_or(Expr::Const(Num::ZERO)), self.site(node))
    }

    pub(super) fn formula(&mut self, node: &Node, place: Place) -> Formula {
        self.compile(node, place, Type::Number)
    }

    pub(super) fn formula_at(&mut self, record: &Node, key: &str, place: Place) -> Option<Formula> {
        Some(self.formula(record.get(key)?, place))
    }

    pub(super) fn condition_at(&mut self, record: &Node, key: &str, place: Place) -> Option<Formula> {
        Some(self.compile(record.get(key)?, place, Type::Condition))
    }

    /// The `args` of a trigger or an ability.
    pub(super) fn args(&mut self, record: &Node, place: Place) -> Vec<(ArgIx, Formula)> {
        let arg = |node| {
            let formula = self.formula(node, place);
            Some((self.id_of_key::<ArgIx>(node)?, formula))
        };
        record.each("args").iter().filter_map(arg).collect()
    }

    pub(super) fn read(&mut self, node: &Node) -> Option<Expr> {
        let parsed = self.compiler.read(node.text()?);
        self.parsed(node, parsed)
    }

    pub(super) fn executions(&mut self) {
        for node in self.document.section("executions") {
            let body = match written(node, "script", &mut self.defs, self.report) {
                Written::Text(script) => {
                    let parsed = self.compiler.script(script.text().unwrap_or_default());
                    self.parsed(script, parsed)
                }
                Written::Native(native, reads) => {
                    let reads: Vec<_> = reads.iter().map(|read| self.read(read)).collect();
                    let reads = reads.into_iter().collect::<Option<_>>();
                    reads.map(|reads| ExecutionBody::Native(NativeCall { native, reads }))
                }
                Written::Broken => None,
            };
            self.add_execution(node.key(), node.get("script").unwrap_or(node), body);
        }
    }

    /// The `run` of the effect being built, or of one of its triggers.
    pub(super) fn script_in_place(&mut self, node: &Node, trigger: Option<Host>) -> Option<ExecutionIx> {
        let parsed = match trigger {
            Some(host) => self.compiler.trigger_script(node.text()?, host),
            None => self.compiler.script(node.text()?),
        };
        let body = self.parsed(node, parsed);
        let execution = self.add_execution(self.names.of(self.owner?), node, body);
        self.defs.executions[execution].is_in_place = true;
        self.check_variables_of_script(node, execution);
        Some(execution)
    }

    /// `body` is `None` if it has errors.
    fn add_execution(&mut self, name: &str, script: &Node, body: Option<ExecutionBody>) -> ExecutionIx {
        let is_sound = body.is_some();
        let body =
            body.unwrap_or(ExecutionBody::Script { statements: Vec::new(), locals: 0, outline: Vec::new() });
        let execution = Execution::new(name.into(), self.site(script), body);
        self.execution_reads.add(is_sound.then(|| ExecutionReads::of(&execution)));
        self.defs.executions.add(execution)
    }
}
