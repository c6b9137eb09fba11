//! Descriptions, their variables, and the other keys that say what players are shown.

use std::collections::BTreeMap;

use fluent_bundle::FluentResource;

use super::Builder;
use crate::content::document::wording::TIME_UNITS;
use crate::content::document::{Node, Value};
use crate::content::translations::unknown_variable;
use crate::definitions::{EffectDef, Occasion};
use crate::formula::{Expr, Formula, Host, Place, Problem, Type};
use crate::index::*;
use crate::limits::FIGURES;
use crate::words::syntax::{self, Checker, id_of, span_of};
use crate::words::*;
use crate::{Num, Table};

/// The words of one definition, as far as they have been read.
struct Draft<'w> {
    entry: Entry,
    /// The id of its name.
    key: String,
    layer: usize,
    /// How many of its parts have had each word for their ids.
    subjects: BTreeMap<String, usize>,
    resources: &'w mut Vec<FluentResource>,
}

fn variable(name: &str, meaning: Meaning) -> Variable {
    Variable { name: identifier(name).into(), meaning }
}

fn number(name: &str, formula: Option<&Formula>) -> Option<Variable> {
    Some(variable(name, Meaning::Number(formula?.expr.clone())))
}

fn share(name: &str, formula: Option<&Formula>) -> Option<Variable> {
    Some(variable(name, Meaning::Share(formula?.expr.clone())))
}

fn has_words(node: &Node) -> bool {
    node.children().iter().any(|child| child.is_wording() || has_words(child))
}

impl Builder<'_> {
    pub(super) fn words(&mut self) -> Words {
        let (mut words, mut resources) = (Words::default(), Vec::new());
        let setting = |key| self.document.section("settings").iter().find(|setting| setting.key() == key);
        let unit = setting("time_unit").and_then(Node::text);
        words.time_unit = TIME_UNITS.iter().find(|&&known| Some(known) == unit).unwrap_or(&TIME_UNITS[0]);
        words.language =
            setting("language").and_then(|node| self.language(node)).unwrap_or_else(|| "en".into());
        for effect in self.defs.effects.iter() {
            let raised = effect.triggers.iter().filter_map(|trigger| match trigger.on {
                Occasion::Event(tag) => Some(tag),
                _ => None,
            });
            words.events.extend(raised.chain(effect.clock.map(|clock| clock.tag)));
        }

        let mut owners = Vec::new();
        for &table in Table::ALL {
            let definitions = self.definitions_of(table).into_iter();
            owners.extend(definitions.map(|(index, node)| (Owner::Named(table, index), table.noun(), node)));
        }
        let executions = (0..).map(ExecutionIx::new).zip(self.document.section("executions"));
        owners.extend(executions.map(|(index, node)| (Owner::Execution(index), "execution", node)));
        for (owner, noun, node) in owners {
            let layer = node.key_place.layer();
            let renamed_in = node.get("name").map(|name| name.place.layer()).filter(|&it| it > layer);
            if has_words(node) || renamed_in.is_some() || node.has("verb") {
                let entry = Entry { renamed_in: renamed_in.unwrap_or(0), ..plain_keys(node) };
                let key = format!("{noun}-{}", identifier(node.key()));
                let mut draft =
                    Draft { entry, key, layer, subjects: BTreeMap::new(), resources: &mut resources };
                self.describe(owner, node, &mut draft);
                words.entries.insert(owner, draft.entry);
            }
        }
        words.descriptions = (!resources.is_empty()).then(|| Bundle::new(&words.language, resources));
        words
    }

    fn language(&mut self, node: &Node) -> Option<String> {
        let written = node.text()?;
        language_tag(written).or_else(|| {
            self.report.at_value(node, format!("`{written}` is no language tag, such as `de` or `pt-BR`"));
            None
        })
    }

    fn describe(&mut self, owner: Owner, node: &Node, draft: &mut Draft) {
        let (place, own) = self.own_variables(owner);
        self.owner = match owner {
            Owner::Named(Table::Effects, effect) => Some(EffectIx::new(effect)),
            _ => None,
        };
        let mut variables: Vec<_> =
            self.limited(node, "figures", FIGURES).iter().map(|figure| self.figure(figure, place)).collect();
        self.owner = None;
        for variable in own {
            if variables.iter().all(|earlier| earlier.name != variable.name) {
                variables.push(variable);
            }
        }
        draft.entry.variables = variables;
        draft.entry.description = self.text(node, "description", Vec::new(), draft);

        let amount = || vec![variable("amount", Meaning::Given)];
        let (mut lasting, mut executed) = (0, 0);
        for modifier in node.each("modifiers") {
            let lasts = modifier.flag("lasting").unwrap_or(node.has("duration") && !node.has("period"));
            let part = if lasts { Part::Lasting(lasting) } else { Part::Executed(executed) };
            *if lasts { &mut lasting } else { &mut executed } += 1;
            self.line(part, modifier, amount(), draft);
        }
        for (position, scoped) in node.each("scoped").iter().enumerate() {
            self.line(Part::Scoped(position), scoped, amount(), draft);
        }
        if let Some(absorb) = node.get("absorbs") {
            self.line(Part::Absorb, absorb, amount(), draft);
        }
        for (position, trigger) in node.each("triggers").iter().enumerate() {
            self.line(
                Part::Trigger(position),
                trigger,
                self.trigger_variables(owner, trigger, position),
                draft,
            );
        }
        let lists = if node.has("bonuses") { node.each("bonuses") } else { std::slice::from_ref(node) };
        for (bonus, list) in lists.iter().enumerate() {
            for (position, stat) in list.each("stats").iter().enumerate() {
                self.line(Part::Stat { bonus, position }, stat, amount(), draft);
            }
        }
    }

    /// The place of its figures, and its own numbers.
    fn own_variables(&self, owner: Owner) -> (Place, Vec<Variable>) {
        let level = variable("level", Meaning::Number(Expr::Level));
        let stacks = variable("stacks", Meaning::Number(Expr::Stacks));
        match owner {
            Owner::Named(Table::Effects, effect) => {
                let def = &self.defs.effects[EffectIx::new(effect)];
                (
                    Place::Figure(Host::Effect),
                    [level, stacks].into_iter().chain(self.effect_variables(def)).collect(),
                )
            }
            Owner::Named(Table::Abilities, ability) => {
                let def = &self.defs.abilities[AbilityIx::new(ability)];
                let costs = def.cost.iter().take(FIGURES);
                let costs =
                    costs.map(|(pool, cost)| number(&format!("cost.{}", self.names.of(*pool)), Some(cost)));
                let args =
                    def.args.iter().take(FIGURES).map(|(arg, it)| number(self.names.of(*arg), Some(it)));
                let own = [Some(level), number("cooldown", def.cooldown.as_ref())];
                (Place::Figure(Host::Ability), own.into_iter().chain(costs).chain(args).flatten().collect())
            }
            Owner::Named(Table::Attributes, _) => (Place::Attribute, vec![variable("value", Meaning::Given)]),
            Owner::Named(Table::Items | Table::Affixes, _) => (Place::StatMagnitude, vec![level]),
            Owner::Execution(_) => (Place::Execution, vec![level, stacks]),
            _ => (Place::StatMagnitude, Vec::new()),
        }
    }

    fn effect_variables(&self, def: &EffectDef) -> Vec<Variable> {
        let timed = |name, meaning| def.duration.formula().map(|_| variable(name, meaning));
        let limit = def.stacking.as_ref().and_then(|stacking| {
            let plain =
                stacking.limit.map(|limit| variable("limit", Meaning::Number(Expr::Const(limit.into()))));
            plain.or_else(|| number("limit", stacking.limit_formula.as_ref()))
        });
        let own = [
            timed("duration", Meaning::Duration),
            timed("remaining", Meaning::Remaining),
            number("period", def.periodic.as_ref().map(|periodic| &periodic.period)),
            share("chance", def.chance.as_ref()),
            limit,
        ];
        let mut args: BTreeMap<_, _> =
            def.args.iter().map(|&(arg, _)| (arg, Expr::Arg { arg, default: None })).collect();
        let mut note = |expr: &Expr| {
            expr.walk(&mut |expr| {
                if let Expr::Arg { arg, .. } = expr {
                    args.entry(*arg).or_insert_with(|| expr.clone());
                }
            });
        };
        def.formulas().for_each(|formula| note(&formula.expr));
        def.scripts().for_each(|script| self.defs.executions[script].exprs(&mut note));
        let args = args
            .into_iter()
            .take(FIGURES)
            .map(|(arg, read)| variable(self.names.of(arg), Meaning::Number(read)));
        let kept = def
            .variables
            .iter()
            .map(|&(it, _)| variable(self.names.variables.name(it), Meaning::Number(Expr::Variable(it))));
        own.into_iter().flatten().chain(kept).chain(args).collect()
    }

    fn trigger_variables(&self, owner: Owner, node: &Node, position: usize) -> Vec<Variable> {
        let Owner::Named(_, effect) = owner else { return Vec::new() };
        let triggers = &self.defs.effects[EffectIx::new(effect)].triggers;
        let Some(def) = triggers.get(position).filter(|_| node.has("description")) else { return Vec::new() };
        let own = [
            share("chance", def.chance.as_ref()),
            number("cooldown", def.cooldown.as_ref()),
            number("consume", def.consume.as_ref()),
        ];
        let args =
            def.args.iter().take(FIGURES).map(|(arg, formula)| number(self.names.of(*arg), Some(formula)));
        own.into_iter().chain(args).flatten().collect()
    }

    fn figure(&mut self, node: &Node, place: Place) -> Variable {
        if !node.key().is_ascii() {
            self.report
                .at_key(node, "Fluent's variables have only ASCII letters, so a figure's name must too");
        }
        // It gets no site, since faults number those and a figure raises none.
        let expr = match &node.value {
            Value::Code(code) => {
                let parsed = self.compiler.formula(code, place, Type::Number);
                self.parsed(node, parsed).inspect(|expr| self.check_variables_read(node, expr))
            }
            _ => node.number().map(Expr::Const),
        };
        variable(node.key(), Meaning::Number(expr.unwrap_or(Expr::Const(Num::ZERO))))
    }

    /// A part's id says what it is about, so that its translation survives a change to the list.
    fn line(&mut self, part: Part, node: &Node, variables: Vec<Variable>, draft: &mut Draft) {
        let subject = match part {
            Part::Absorb => "absorbs",
            Part::Scoped(_) => "scoped",
            _ => {
                ["on", "attribute", "trait", "tag"].iter().find_map(|key| node.word(key)).unwrap_or_default()
            }
        };
        let count =
            draft.subjects.entry(identifier(subject)).or_insert(usize::from(subject == "description"));
        *count += 1;
        let suffix =
            if *count == 1 { identifier(subject) } else { format!("{}--{count}", identifier(subject)) };
        let text = self.text(node, &suffix, variables, draft).map(Line::Described);
        let line = if node.flag("hidden") == Some(true) { Some(Line::Hidden) } else { text };
        draft.entry.lines.extend(line.map(|line| (part, line)));
    }

    /// The `description` of `record`.
    fn text(
        &mut self,
        record: &Node,
        suffix: &str,
        variables: Vec<Variable>,
        draft: &mut Draft,
    ) -> Option<Text> {
        let node = record.get("description")?;
        let written = node.text().filter(|text| !text.trim().is_empty())?;
        let key = format!("{}--{suffix}", draft.key);
        let message = AsMessage::new(&key, written);
        let names: Vec<_> = variables.iter().chain(&draft.entry.variables).map(|it| &*it.name).collect();
        let mut problems = match syntax::parse(message.text.clone()) {
            Ok(resource) => {
                let problems = self.check_description(&resource, names);
                draft.resources.push(resource);
                problems
            }
            Err(problems) => problems,
        };
        for problem in &mut problems {
            problem.span = message.as_written(problem.span.start)..message.as_written(problem.span.end);
        }
        self.report.problems(node.place, &node.path.label(), problems);
        let replaced_in = Some(node.place.layer()).filter(|&layer| layer > draft.layer).unwrap_or(0);
        let source = message.text[key.len() + " = ".len()..].trim_end().to_owned();
        Some(Text { key: key.into(), source, variables, replaced_in })
    }

    fn check_description(&mut self, resource: &FluentResource, names: Vec<&str>) -> Vec<Problem> {
        let mut checker = Checker::default();
        let Some((id, entry)) = resource.entries().find_map(|entry| Some((id_of(entry)?, entry))) else {
            return Vec::new();
        };
        checker.entries.insert(id, (0, entry));
        let used = checker.message((0, id)).unwrap_or_default().variables;
        let at = |word, message| Problem::new(span_of(word, resource.source()), message);
        let mut problems = Vec::new();
        for ((_, word), message) in checker.problems {
            let is_reference = message.starts_with("there is no text");
            let advice = format!(
                "a description cannot refer to other messages; a variable is written `{{ ${word} }}`"
            );
            problems.push(at(word, if is_reference { advice } else { message }));
        }
        for (_, name) in used.into_iter().filter(|(_, name)| !names.contains(name)) {
            problems.push(at(name, unknown_variable(name, names.clone(), self.report)));
        }
        problems
    }
}

fn plain_keys(node: &Node) -> Entry {
    let shown = |key| node.get("shown")?.word(key);
    let unit = match shown("as") {
        Some("percent") => Unit::Share,
        Some("points") => Unit::Points,
        _ => Unit::Number,
    };
    let places = node.get("shown").and_then(|shown| shown.whole("places")).unwrap_or(Style::PLAIN.places);
    Entry {
        is_hidden: node.flag("hidden"),
        is_brief: node.flag("details") == Some(false),
        is_had: node.word("verb").map(|verb| verb == "has"),
        style: Style { unit, places },
        is_better_lower: shown("better") == Some("lower"),
        ..Entry::default()
    }
}
