//! Content as TOML.

use std::fmt::{self, Display, Formatter};

use super::formula::{Formula, joined};
use super::names::{self, ARGS, ATTRIBUTES, FUNCTION, PARAMETERS, RELATIONS, TAGS, TRANSIENT, VARIABLES};
use super::script::Statement;
use super::*;

/// Keys and their values' text.
#[derive(Default)]
struct Keys(Vec<String>);

impl Keys {
    fn plain(mut self, key: &str, value: impl Display) -> Keys {
        self.0.push(if key.contains('.') {
            format!("{key:?} = {value}")
        } else {
            format!("{key} = {value}")
        });
        self
    }

    fn optional(self, key: &str, value: Option<impl Display>) -> Keys {
        value.into_iter().fold(self, |keys, value| keys.plain(key, value))
    }

    fn word(self, key: &str, word: Option<impl Display>) -> Keys {
        self.optional(key, word.map(quoted))
    }

    fn formula<'a>(self, key: &str, formula: impl Into<Option<&'a Formula>>) -> Keys {
        match formula.into() {
            Some(Formula::Number(number)) => self.plain(key, number),
            formula => self.word(key, formula),
        }
    }

    fn list(self, key: &str, values: impl IntoIterator<Item = impl Display>) -> Keys {
        let values = joined(values, ", ");
        self.optional(key, (!values.is_empty()).then(|| format!("[{values}]")))
    }

    fn tags(self, key: &str, tags: &[usize]) -> Keys {
        self.list(key, tags.iter().map(|&tag| quoted(TAGS[tag])))
    }

    fn effects(self, key: &str, effects: &[usize]) -> Keys {
        self.list(key, effects.iter().map(|&effect| quoted(names::effect(effect))))
    }

    fn entries(self, key: &str, entries: &[Entry]) -> Keys {
        self.list(key, entries.iter().map(entry))
    }

    fn run(self, script: &[Statement]) -> Keys {
        self.word("run", (!script.is_empty()).then(|| joined(script, "; ")))
    }

    fn formulas(self, key: &str, names: &[&str], values: &[(usize, Formula)]) -> Keys {
        let table = values.iter().fold(keys(), |table, (name, value)| table.formula(names[*name], value));
        self.optional(key, (!values.is_empty()).then_some(table))
    }

    fn modifier(self, modifier: &Modifier, range: Option<Range>) -> Keys {
        match range {
            Some(range) => self.range(modifier.op.key(), range),
            None => self.formula(modifier.op.key(), &modifier.magnitude),
        }
        .word("when", modifier.when.as_ref())
        .optional("priority", Some(modifier.priority).filter(|&priority| priority != 0))
        .word("group", modifier.group.map(names::group))
        .optional("inherit", (!modifier.inherit).then_some(false))
        .optional("local", modifier.local.then_some(true))
    }

    fn range(self, key: &str, range: Range) -> Keys {
        self.list(key, [range.min, range.max]).optional("step", range.step)
    }

    fn gift(self, gift: &Gift) -> Keys {
        let stats = gift.stats.iter().map(|stat| match stat {
            Stat::Attribute(modifier, range) => on_attribute(modifier.attribute).modifier(modifier, *range),
            Stat::Trait(modifier, range) => keys().word("trait", Some("Primary")).modifier(modifier, *range),
            Stat::Tag(tag, count, None) => keys().word("tag", Some(TAGS[*tag])).plain("count", count),
            Stat::Tag(tag, _, Some(range)) => keys().word("tag", Some(TAGS[*tag])).range("count", *range),
        });
        self.list("stats", stats).effects("effects", &gift.effects)
    }

    fn section(self, f: &mut Formatter<'_>, header: &str) -> fmt::Result {
        writeln!(f, "\n[{header}]\n{}", self.0.join("\n"))
    }
}

impl Display for Keys {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{{ {} }}", self.0.join(", "))
    }
}

fn keys() -> Keys {
    Keys::default()
}

fn quoted(text: impl Display) -> String {
    format!("\"{text}\"")
}

fn on_attribute(attribute: usize) -> Keys {
    keys().word("attribute", Some(ATTRIBUTES[attribute]))
}

/// A table with an entry for each definition.
fn table<T, V: Display>(definitions: &[T], name: impl Fn(usize) -> String, value: impl Fn(&T) -> V) -> Keys {
    definitions.iter().enumerate().fold(keys(), |table, (index, one)| table.plain(&name(index), value(one)))
}

fn attribute(attribute: &Attribute) -> Keys {
    match &attribute.role {
        Role::Stored(base) => keys().plain("base", base),
        Role::Derived(base) => keys().word("base", Some(base)),
        Role::Pool { policy, start } => keys().word("pool", Some(policy)).formula("base", start),
        Role::Meta { fills, pools, cue } => keys()
            .optional("meta", pools.is_empty().then_some(true))
            .list(if *fills { "fills" } else { "drains" }, pools.iter().map(|&pool| quoted(ATTRIBUTES[pool])))
            .word("cue", cue.map(|cue| TAGS[cue])),
    }
    .formula("shape", &attribute.shape)
    .formula("min", &attribute.min)
    .formula("max", &attribute.max)
    .optional("absent", attribute.absent)
}

fn curve(curve: &Curve) -> Keys {
    let points = curve.points.iter().map(|(x, y)| format!("[{x}, {y}]"));
    keys().list("points", points).word("interpolation", Some(curve.interpolation))
}

fn kind(kind: &Kind) -> Keys {
    let bases = kind.bases.iter().fold(keys(), |bases, (of, base)| bases.plain(ATTRIBUTES[*of], base));
    keys()
        .word("extends", kind.extends.map(names::kind))
        .list("attributes", kind.attributes.iter().flatten().map(quoted))
        .optional("base", (!kind.bases.is_empty()).then_some(bases))
        .tags("tags", &kind.tags)
        .effects("effects", &kind.effects)
}

fn entry(entry: &Entry) -> String {
    let name = quoted(names::effect(entry.effect));
    let table = keys()
        .plain("effect", &name)
        .formula("repeat", &entry.repeat)
        .word("when", entry.when.as_ref())
        .formula("stacks", &entry.stacks)
        .formula("level", &entry.level)
        .formulas("args", &ARGS, &entry.args)
        .tags("tags", &entry.tags)
        .word("to", entry.to)
        .word("from", entry.from);
    if table.0.len() == 1 { name } else { table.to_string() }
}

fn clock(Clock { tag, of_source }: Clock) -> String {
    if of_source {
        keys().word("tag", Some(TAGS[tag])).word("of", Some("source")).to_string()
    } else {
        quoted(TAGS[tag])
    }
}

fn stacking(stacking: &Stacking) -> Keys {
    keys()
        .word("by", stacking.by)
        .formula("limit", &stacking.limit)
        .word("duration", stacking.duration)
        .word("period", stacking.period)
        .optional("execute", stacking.execute)
        .word("expiry", stacking.expiry)
        .entries("overflow", &stacking.overflow)
        .word("at_limit", stacking.at_limit)
}

fn trigger(trigger: &Trigger) -> Keys {
    let to = match trigger.to {
        Recipient::Holder => None,
        Recipient::Other => Some("other".into()),
        Recipient::Who(who) => Some(who.to_string()),
    };
    let triggered = match &trigger.apply[..] {
        [only] => keys().plain("apply", entry(only)),
        several => keys().entries("apply", several),
    };
    triggered
        .word("on", Some(trigger.on))
        .word("tag", trigger.tag.map(|tag| TAGS[tag]))
        .word("attribute", trigger.attribute.map(|attribute| ATTRIBUTES[attribute]))
        .word("when", trigger.when.as_ref())
        .formula("chance", &trigger.chance)
        .formula("cooldown", &trigger.cooldown)
        .word("to", to)
        .run(&trigger.run)
        .formula("consume", &trigger.consume)
        .optional("priority", Some(trigger.priority).filter(|&priority| priority != 0))
        .formulas("args", &ARGS, &trigger.args)
}

fn absorb(absorb: &Absorb) -> Keys {
    on_attribute(absorb.attribute)
        .formula("amount", &absorb.amount)
        .word("when", absorb.when.as_ref())
        .plain("priority", absorb.priority)
}

fn scoped((joins, modifier): &(Joins, Modifier)) -> Keys {
    match joins {
        Joins::Read(read) => keys().word("read", Some(read)),
        Joins::Snapshot(read) => keys().word("read", Some(Formula::Snapshot(*read))),
        Joins::Transient => keys().word("transient", Some(TRANSIENT)),
    }
    .modifier(modifier, None)
}

fn script_name(effect: usize, script: usize) -> String {
    format!("Script{effect}_{script}")
}

fn effect(index: usize, effect: &Effect) -> Keys {
    let modifier = |modifier: &Modifier| on_attribute(modifier.attribute).modifier(modifier, None);
    let lasting = effect.lasting.iter().map(modifier);
    let lasting = lasting.map(|keys| keys.optional("lasting", effect.period.as_ref().map(|_| true)));
    let args = (0..).zip(effect.args).filter_map(|(arg, value)| Some((arg, Formula::Number(value?))));
    let variables = effect.variables.iter().flatten().cloned().enumerate();
    let named_scripts = effect.scripts.len() - usize::from(effect.has_run);
    match &effect.duration {
        Duration::Instant => keys(),
        Duration::Timed(duration) => keys().formula("duration", duration),
        Duration::Infinite => keys().word("duration", Some("infinite")),
    }
    .tags("tags", &effect.tags)
    .formula("period", &effect.period)
    .optional("execute_on_apply", effect.execute_on_apply)
    .word("resume", effect.resume)
    .list("modifiers", effect.executed.iter().map(modifier).chain(lasting))
    .tags("grants", &effect.grants)
    .word("requires", effect.requires.as_ref())
    .word("while", effect.active_while.as_ref())
    .word("until", effect.until.as_ref())
    .formula("chance", &effect.chance)
    .tags("immune_to", &effect.immune_to)
    .tags("removes", &effect.removes)
    .entries("on_apply", &effect.on_apply)
    .entries("on_expire", &effect.on_expire)
    .entries("on_remove", &effect.on_remove)
    .tags("cues", &effect.cues)
    .list("execution", (0..named_scripts).map(|script| quoted(script_name(index, script))))
    .run(&effect.scripts[named_scripts..].concat())
    .list("scoped", effect.scoped.iter().map(scoped))
    .optional("scale_with_stacks", effect.scale_with_stacks)
    .optional("stacking", effect.stacking.as_ref().map(stacking))
    .list("triggers", effect.triggers.iter().map(trigger))
    .optional("absorbs", effect.absorbs.as_ref().map(absorb))
    .formulas("args", &ARGS, &args.collect::<Vec<_>>())
    .formulas("vars", &VARIABLES, &variables.collect::<Vec<_>>())
    .optional("clock", effect.clock.map(clock))
    .optional("pause", effect.pause.then_some(true))
    .optional("export", effect.export)
}

/// An effect that is never applied, so that the spare names count even where only names in use are numbered.
fn uses_spares(content: &Content) -> Keys {
    let pairs = content.spare_attributes.iter().zip(content.spare_tags.iter().cycle());
    let modifiers = pairs.map(|(attribute, tag)| {
        let when = format!("has({tag}) and hit.has({tag})");
        keys().word("attribute", Some(attribute)).plain("add", 1).word("when", Some(when))
    });
    keys().word("duration", Some("infinite")).list("modifiers", modifiers)
}

fn allowance(&Allowance { fewest, most, max, .. }: &Allowance) -> String {
    let roll = if fewest == most { most.to_string() } else { format!("[{fewest}, {most}]") };
    max.map_or(roll.clone(), |max| keys().plain("roll", roll).plain("max", max).to_string())
}

fn affix(affix: &Affix) -> Keys {
    keys()
        .word("pool", affix.pool.map(|pool| names::POOLS[pool]))
        .word("family", affix.family.map(names::family))
        .formula("weight", &affix.weight)
        .gift(&affix.gift)
}

fn item(item: &Item) -> Keys {
    let pools = item.affixes.iter().fold(keys(), |all, it| all.plain(names::POOLS[it.pool], allowance(it)));
    let sockets =
        item.sockets.iter().fold(keys(), |all, &(slot, count)| all.plain(&names::slot(slot), count));
    keys()
        .word("slot", item.slot.map(names::slot))
        .tags("tags", &item.tags)
        .optional("affixes", (!item.affixes.is_empty()).then_some(pools))
        .optional("sockets", (!item.sockets.is_empty()).then_some(sockets))
        .word("set", item.set.map(names::set))
        .word("requires", item.requires.as_ref())
        .gift(&item.gift)
}

fn set(set: &Set) -> Keys {
    let bonuses = set.bonuses.iter().map(|(pieces, gift)| keys().plain("pieces", pieces).gift(gift));
    keys().word("tag", set.tag.map(|tag| TAGS[tag])).list("bonuses", bonuses)
}

fn ability(ability: &Ability) -> Keys {
    keys()
        .word("requires", ability.requires.as_ref())
        .formula("level", &ability.level)
        .formulas("cost", &ATTRIBUTES, &ability.cost)
        .formula("cooldown", &ability.cooldown)
        .formulas("args", &ARGS, &ability.args)
        .entries("self", &ability.on_self)
        .entries("target", &ability.on_target)
        .tags("cues", &ability.cues)
        .tags("tags", &ability.tags)
        .optional("needs_target", ability.needs_target.then_some(true))
        .formula("charges", &ability.charges)
        .word("clock", ability.clock.map(|tag| TAGS[tag]))
        .word("cast", ability.cast.map(names::effect))
        .word("pay", ability.pay)
        .entries("pulse", &ability.pulse)
        .effects("prepare", &ability.prepare)
        .formula("lifetime", &ability.lifetime)
}

impl Display for Content {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "tags = [{}]",
            joined(TAGS.map(quoted).into_iter().chain(self.spare_tags.iter().map(quoted)), ", ")
        )?;
        keys().optional("title_cooldown", self.title_cooldown).section(f, "settings")?;
        let inherit = [0, 1, 2].map(names::inherits);
        table(&inherit, |index| RELATIONS[index].into(), |inherit| keys().plain("inherit", inherit))
            .section(f, "relations")?;
        let attributes = table(&self.attributes, |index| ATTRIBUTES[index].into(), attribute);
        self.spare_attributes
            .iter()
            .fold(attributes, |all, name| all.plain(name, 1))
            .section(f, "attributes")?;
        table(&self.curves, names::curve, curve).section(f, "curves")?;
        table(&self.groups, names::group, |weights| keys().list("weights", weights)).section(f, "groups")?;
        let function = |formula| keys().list("takes", PARAMETERS.map(quoted)).word("formula", Some(formula));
        table(&self.calculations, names::calculation, |formula| quoted(formula))
            .optional(FUNCTION, self.function.as_ref().map(function))
            .section(f, "calculations")?;
        table(&self.kinds, names::kind, kind).section(f, "kinds")?;
        let mut scripts = keys();
        for (index, definition) in self.effects.iter().enumerate() {
            effect(index, definition).section(f, &format!("effects.{}", names::effect(index)))?;
            for (script, statements) in definition.scripts.iter().enumerate() {
                let text = format!("'''\n{}\n'''", joined(statements, "\n"));
                scripts = scripts.plain(&script_name(index, script), text);
            }
        }
        scripts.word("Draw", Some("cue(Red, random())")).section(f, "executions")?;
        keys().word("execution", Some("Draw")).section(f, "effects.ShowsNextDraw")?;
        // An arg may be passed only if some formula reads it.
        let all_args = joined(ARGS.map(|arg| format!("arg({arg})")), " + ");
        keys().word("duration", Some(all_args)).section(f, "effects.ReadsEveryArg")?;
        if !self.spare_tags.is_empty() {
            uses_spares(self).section(f, "effects.UsesSpares")?;
        }
        table(&self.slots, names::slot, |positions| *positions).section(f, "slots")?;
        let classes = self.classes.iter();
        classes
            .fold(keys(), |classes, &(tag, attribute)| classes.word(TAGS[tag], Some(ATTRIBUTES[attribute])))
            .section(f, "traits.Primary")?;
        table(&self.items, names::item, item).section(f, "items")?;
        if self.has_loot() {
            table(&self.affixes, names::affix, affix).section(f, "affixes")?;
            let pools = names::POOLS.iter().fold(keys(), |all, pool| all.plain(pool, 0));
            keys().plain("affixes", pools).section(f, "items.NamesEveryPool")?;
        }
        table(&self.sets, names::set, set).section(f, "sets")?;
        table(&self.titles, names::title, |gift| keys().gift(gift)).section(f, "titles")?;
        table(&self.abilities, names::ability, ability).section(f, "abilities")
    }
}
