//! Effects, and which keys each sort of effect may have.

use super::Builder;
use super::attributes::audience;
use super::formulas::ExecutionReads;
use crate::Replicate;
use crate::content::document::Node;
use crate::definitions::*;
use crate::formula::{Host, Place};
use crate::index::*;
use crate::names::nearest;
use crate::{Table, limits};

/// An effect's timing. A part is `None` when an error has left it in doubt.
#[derive(Clone, Copy)]
pub(super) struct Timing<'n> {
    pub name: &'n str,
    pub is_instant: Option<bool>,
    pub is_infinite: Option<bool>,
    pub is_periodic: Option<bool>,
}

impl<'n> Timing<'n> {
    fn of(effect: &'n Node) -> Timing<'n> {
        let (duration, is_periodic) = (effect.get("duration"), effect.has("period"));
        let is_clear = duration.map_or(effect.is_sound() && !is_periodic, |duration| !duration.is_invalid());
        Timing {
            name: effect.key(),
            is_instant: is_clear.then_some(duration.is_none()),
            is_infinite: is_clear.then_some(effect.word("duration").map(str::trim) == Some("infinite")),
            is_periodic: (is_periodic || effect.is_sound()).then_some(is_periodic),
        }
    }

    pub fn executes(self) -> Option<bool> {
        if self.is_periodic? { Some(true) } else { self.is_instant }
    }
}

impl Builder<'_> {
    pub(super) fn effects(&mut self) {
        for node in self.document.section("effects") {
            let (timing, before) = (Timing::of(node), self.report.count());
            self.owner = Some(EffectIx::new(self.defs.effects.count()));
            self.check_keys(node, timing);
            let effect = self.effect(node, timing);
            let reads = self.reads_of(&effect);
            if reads.stacks && !node.has("scale_with_stacks") && node.is_sound() {
                let message = format!(
                    "`{}` reads `stacks`, so it must state `scale_with_stacks`: false if its formulas do the scaling, \
                     true to scale their results as well",
                    timing.name
                );
                self.report.at_key(node, message);
            }
            let is_sound = self.report.count() == before;
            let required_arg =
                reads.required_args.into_iter().rfind(|&arg| effect.args.iter().all(|it| it.0 != arg));
            self.unholdable.add(self.why_unholdable(node, timing, required_arg).filter(|_| is_sound));
            self.defs.effects.add(effect);
        }
        self.owner = None;
    }

    fn check_keys(&mut self, node: &Node, timing: Timing) {
        let name = timing.name;
        if let Some(period) = node.get("period") {
            if !node.has("duration") && node.is_sound() {
                self.report.at_key(
                    period,
                    format!("`{name}` has a `period`, so it needs a `duration`, which may be \"infinite\""),
                );
            }
            if period.number().is_some_and(|period| period < limits::SHORTEST_PERIOD) {
                self.report.at_value(period, "a `period` is at least 0.001");
            }
        }
        if timing.is_instant == Some(true) {
            let keys = [
                "grants",
                "while",
                "until",
                "immune_to",
                "on_expire",
                "on_remove",
                "stacking",
                "triggers",
                "absorbs",
                "vars",
                "clock",
                "pause",
                "export",
            ];
            self.forbid(node, &keys, format_args!("`{name}`, which is instant because it has no `duration`"));
        }
        if timing.is_instant == Some(false)
            && node.flag("pause") == Some(true)
            && !node.has("while")
            && node.is_sound()
        {
            self.forbid(node, &["pause"], format_args!("`{name}`, which has no `while` to inhibit it"));
        }
        if timing.is_infinite == Some(true) {
            self.forbid(node, &["on_expire"], format_args!("`{name}`, which is infinite and never expires"));
        }
        if timing.is_periodic == Some(false) {
            self.forbid(
                node,
                &["execute_on_apply", "resume"],
                format_args!("`{name}`, which has no `period`"),
            );
        }
        if timing.executes() == Some(false) {
            let what = format_args!("`{name}`, which never executes: it has a `duration` but no `period`");
            self.forbid(node, &["execution", "run", "scoped"], what);
        }
    }

    fn effect(&mut self, node: &Node, timing: Timing) -> EffectDef {
        let duration = match node.get("duration") {
            None => Duration::Instant,
            Some(_) if timing.is_infinite == Some(true) => Duration::Infinite,
            Some(duration) => self.timed(duration),
        };
        let periodic = self.formula_at(node, "period", Place::Once).map(|period| Periodic {
            period,
            execute_on_apply: node.flag("execute_on_apply") != Some(false),
            resume: match node.word("resume") {
                Some("reset") => Resume::Reset,
                Some("execute") => Resume::Execute,
                _ => Resume::Keep,
            },
        });
        let (executed, lasting) = self.modifiers(node, timing);
        let mut executions = Vec::new();
        for name in node.each("execution") {
            executions.push(
                self.position("executions", "execution", name)
                    .inspect(|&it| self.check_variables_of_script(name, it)),
            );
        }
        executions.extend(node.get("run").map(|run| self.script_in_place(run, None)));
        let stacking = node.get("stacking").filter(|_| timing.is_instant != Some(true));
        let grant = |tag| Grant { tag, count: GrantCount::Fixed(1) };
        EffectDef {
            generated_for: None,
            args: self.default_args(node),
            variables: self.variables(node),
            clock: node.get("clock").and_then(|clock| {
                Some(ClockDef {
                    tag: self.id_at(clock, "tag")?,
                    is_of_source: clock.word("of") == Some("source"),
                })
            }),
            pauses: node.flag("pause") == Some(true),
            stays_behind: node.flag("export") == Some(false),
            // Only the combat log can name an instant effect, and content has to ask for that log.
            replicate: audience(node, "replicate").unwrap_or(if node.has("duration") {
                Replicate::Owner
            } else {
                Replicate::All
            }),
            has_acts: executions.iter().flatten().any(|&it| !self.defs.executions[it].acts.is_empty()),
            tags: self.ids_at(node, "tags"),
            duration,
            stacking: stacking.map(|stacking| self.stacking(stacking, timing, periodic.as_ref())),
            periodic,
            executed,
            lasting,
            grants: self.ids_at(node, "grants").into_iter().map(grant).collect(),
            requires: self.condition_at(node, "requires", Place::Requires),
            active_while: self.condition_at(node, "while", Place::LiveCondition),
            until: self.condition_at(node, "until", Place::LiveCondition),
            chance: self.formula_at(node, "chance", Place::Admission),
            immune_to: self.ids_at(node, "immune_to"),
            removes: self.ids_at(node, "removes"),
            on_apply: self.applications(node, "on_apply", Host::Effect),
            on_expire: self.applications(node, "on_expire", Host::Effect),
            on_remove: self.applications(node, "on_remove", Host::Effect),
            cues: self.ids_at(node, "cues"),
            scoped: self.scoped_modifiers(node, timing, &executions),
            executions: executions.into_iter().flatten().collect(),
            ignores_stacks: node.flag("scale_with_stacks") == Some(false),
            triggers: self.triggers(node),
            absorbs: node.get("absorbs").and_then(|absorb| self.absorb(absorb)),
        }
    }

    fn timed(&mut self, duration: &Node) -> Duration {
        let word = duration.text().unwrap_or_default().trim();
        let is_slip = self.names.find(Table::Attributes, word).is_none()
            && word.chars().all(char::is_alphabetic)
            && nearest(word, ["infinite"]).is_some();
        if is_slip {
            self.report.at_value(duration, format!("unknown duration `{word}`; did you mean `infinite`?"));
            return Duration::Infinite;
        }
        Duration::Timed(self.formula(duration, Place::Duration))
    }

    fn stacking(&mut self, node: &Node, timing: Timing, periodic: Option<&Periodic>) -> Stacking {
        let resets_period = node.word("period") == Some("reset");
        let duration = match node.word("duration") {
            Some("keep") => StackDuration::Keep,
            Some("extend") => StackDuration::Extend,
            Some("independent") => StackDuration::Independent,
            _ => StackDuration::Refresh,
        };
        let (is_independent, expires_singly) =
            (duration == StackDuration::Independent, node.word("expiry") == Some("one"));
        let (never_ends, never_ticks) = (timing.is_infinite == Some(true), timing.is_periodic == Some(false));
        for (is_idle, key, reason) in [
            (never_ends && (is_independent || duration == StackDuration::Extend), "duration", "is infinite"),
            (never_ends && expires_singly, "expiry", "is infinite"),
            (never_ticks && resets_period, "period", "has no `period`"),
            (never_ticks && node.flag("execute") == Some(true), "execute", "has no `period`"),
        ] {
            if let Some(idle) = node.get(key).filter(|_| is_idle) {
                let message = format!(
                    "`{key} = {}` means nothing on `{}`, which {reason}",
                    idle.place.text(),
                    timing.name
                );
                self.report.at_value(idle, message);
            }
        }
        // Faults number the places of formulas, so a plain limit must not become one.
        let limit = node.whole("limit");
        let limit_formula =
            node.get("limit").filter(|_| limit.is_none()).map(|it| self.formula(it, Place::Admission));
        if let Some(node) =
            node.get("limit").filter(|_| is_independent && limit > Some(limits::INDEPENDENT_STACKS))
        {
            self.report.at_value(
                node,
                format!("an effect may have {} independent stacks", limits::INDEPENDENT_STACKS),
            );
        }
        Stacking {
            by_source: node.word("by") == Some("source"),
            limit,
            limit_formula,
            duration,
            resets_period,
            executes: node
                .flag("execute")
                .unwrap_or(resets_period && periodic.is_some_and(|periodic| periodic.execute_on_apply)),
            expires_singly: expires_singly && !is_independent,
            overflow: self.applications(node, "overflow", Host::Effect),
            at_limit: match node.word("at_limit") {
                Some("deny") => AtLimit::Deny,
                Some("clear") => AtLimit::Clear,
                _ => AtLimit::Refresh,
            },
        }
    }

    /// Whether the effect or its executions read `stacks`, or an arg that has no default.
    fn reads_of(&self, effect: &EffectDef) -> ExecutionReads {
        let mut reads = ExecutionReads::default();
        effect.scaled_formulas().for_each(|formula| reads.note(&formula.expr));
        let stacks = reads.stacks
            || effect.executions.iter().flat_map(|&it| &self.execution_reads[it]).any(|it| it.stacks);
        effect.formulas().for_each(|formula| reads.note(&formula.expr));
        for script in effect.scripts().flat_map(|script| &self.execution_reads[script]) {
            reads.required_args.extend(&script.required_args);
        }
        reads.stacks = stacks;
        reads
    }

    fn why_unholdable(&self, node: &Node, timing: Timing, required_arg: Option<ArgIx>) -> Option<String> {
        if !timing.is_infinite? {
            return Some("its `duration` is not \"infinite\"".to_owned());
        }
        if node.each("triggers").iter().any(|trigger| trigger.has("consume")) {
            return Some("one of its triggers has `consume`".to_owned());
        }
        let key =
            ["requires", "until", "chance", "stacking", "absorbs"].into_iter().find(|key| node.has(key));
        key.map(|key| format!("it has `{key}`")).or_else(|| {
            Some(format!("it needs the arg `{}`, which nothing would give it", self.names.of(required_arg?)))
        })
    }

    /// The `effects` of a kind, an item, a set bonus or a title.
    pub(super) fn held_effects(&mut self, holder: &Node) -> Vec<EffectIx> {
        let held = |node| {
            let effect = self.id::<EffectIx>(node)?;
            if let Some(reason) = &self.unholdable[effect] {
                self.report
                    .at_value(node, format!("`{}` cannot be a held effect, because {reason}", node.text()?));
                self.report.also(self.document.section("effects")[effect.as_usize()].key_place, "the effect");
            }
            Some(effect)
        };
        holder.each("effects").iter().filter_map(held).collect()
    }
}
