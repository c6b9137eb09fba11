//! The form of each command.

use std::num::NonZeroU32;

use modstack::*;

use super::formula::Formula;
use super::names::{Names, Slot, Sort};
use super::script::{Action, Craft, Described, PendingApplication};
use super::words::{Parsed, Word, Words};

/// Every command's form. The first word is its name.
pub const USAGE: &[&str] = &[
    "seed N",
    "spawn NAME [KIND] [Attr=N]… [RELATION=PARENT]…",
    "despawn NAME",
    "link CHILD RELATION PARENT",
    "unlink CHILD RELATION",
    "set NAME.Attr N",
    "add NAME.Attr N",
    "tag NAME Tag [N]",
    "untag NAME Tag [N]",
    "modify NAME.Attr OP=N [group=G] [priority=N] [duration=N] [origin=Tag:N] [inherit=false] [as H]",
    "apply EFFECT to NAME [from NAME] [level=N] [stacks=N] [origin=Tag:N] [tag=Tag]… [arg.X=N]… [as H]",
    "prepare EFFECT from NAME [level=N] [stacks=N] [origin=Tag:N] [tag=Tag]… [arg.X=N]… as S",
    "launch S at NAME [as H]",
    "release S",
    "find EFFECT on NAME [at N] as H",
    "remove H [stacks=N]",
    "dispel EFFECT from NAME` or `dispel origin=Tag:N [from NAME]",
    "level H N",
    "remaining H N",
    "raise NAME Tag [from NAME]",
    "give ITEM to NAME [level=N] [rolls=N,N…] [affixes.POOL=N]… as I",
    "equip I [in I] [at N]",
    "upgrade I N",
    "affix I AFFIX [rolls=N,N…]` or `affix I from POOL",
    "unaffix I AFFIX",
    "reroll I [affixes.POOL=N]…` or `reroll I stats",
    "unequip I",
    "hand I to NAME",
    "discard I",
    "unlock TITLE for NAME",
    "title NAME TITLE` or `title NAME none",
    "use NAME ABILITY [on NAME…] [as S]",
    "cancel NAME [ABILITY]",
    "cooldown NAME ABILITY N",
    "wait N",
    "fire",
    "reload",
    "expect CONDITION",
    "print FORMULA",
    "explain NAME.Attr` or `explain hit [EFFECT] [on NAME]",
    "describe H`, `describe I` or `describe NAME ABILITY [on NAME]",
    "refused REASON: COMMAND",
    "faults N",
    "repeat N` or `repeat until CONDITION",
    "preview",
    "end",
];

/// Words that a formula could not tell from an entity's name.
const RESERVED: &[&str] = &["global", "and", "or", "not", "true", "false"];

fn verb_of(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or(usage)
}

/// Reads one line.
pub struct Grammar<'a> {
    pub rules: &'a Rules,
    pub names: &'a mut Names,
    pub words: Words<'a>,
}

impl<'a> Grammar<'a> {
    pub fn verb(&mut self) -> Parsed<Word<'a>> {
        let verb = self.words.required("a command")?;
        let usage = USAGE.iter().find(|usage| verb_of(usage) == verb.text);
        self.words.usage =
            usage.ok_or_else(|| verb.unknown("command", USAGE.iter().copied().map(verb_of)))?;
        Ok(verb)
    }

    pub fn action(&mut self, verb: Word) -> Parsed<Action> {
        Ok(match verb.text {
            "seed" => Action::Seed(self.words.required("a seed")?.whole()?),
            "spawn" => self.spawn()?,
            "despawn" => Action::Despawn(self.entity()?),
            "link" => Action::Link {
                child: self.entity()?,
                relation: self.id("a relation")?,
                parent: self.entity()?,
            },
            "unlink" => Action::Unlink { child: self.entity()?, relation: self.id("a relation")? },
            "set" => {
                let (entity, attribute) = self.entity_attribute()?;
                Action::Set { entity, attribute, value: self.number()? }
            }
            "add" => {
                let (entity, attribute) = self.entity_attribute()?;
                Action::Add { entity, attribute, amount: self.number()? }
            }
            "tag" => Action::Tag { entity: self.entity()?, tag: self.id("a tag")?, count: self.count()? },
            "untag" => Action::Untag { entity: self.entity()?, tag: self.id("a tag")?, count: self.count()? },
            "modify" => self.modify()?,
            "apply" => {
                let (effect, target) = (self.id("an effect")?, self.entity_after("to")?);
                Action::Apply {
                    application: self.application(effect)?,
                    target,
                    name: self.optional_name(Sort::Handle)?,
                }
            }
            "prepare" => {
                let effect = self.id("an effect")?;
                Action::Prepare {
                    application: self.application(effect)?,
                    name: self.required_name(Sort::Prepared)?,
                }
            }
            "launch" => Action::Launch {
                prepared: self.named(Sort::Prepared)?,
                target: self.entity_after("at")?,
                name: self.optional_name(Sort::Handle)?,
            },
            "release" => Action::Release(self.named(Sort::Prepared)?),
            "find" => Action::Find {
                effect: self.id("an effect")?,
                entity: self.entity_after("on")?,
                position: self.position()?.unwrap_or(0),
                name: self.required_name(Sort::Handle)?,
            },
            "remove" => Action::Remove {
                handle: self.named(Sort::Handle)?,
                stacks: self.only_option("stacks")?.map(Word::whole).transpose()?,
            },
            "dispel" => match self.only_option("origin")? {
                Some(origin) => Action::DispelOrigin {
                    origin: origin.origin(self.rules)?,
                    entity: self.optional_entity_after("from")?,
                },
                None => Action::Dispel { effect: self.id("an effect")?, entity: self.entity_after("from")? },
            },
            "level" => Action::Level { handle: self.named(Sort::Handle)?, level: self.number()? },
            "remaining" => Action::Remaining { handle: self.named(Sort::Handle)?, remaining: self.number()? },
            "raise" => Action::Raise {
                entity: self.entity()?,
                tag: self.id("a tag")?,
                source: self.optional_entity_after("from")?,
            },
            "give" => self.give()?,
            "equip" => Action::Equip {
                item: self.named(Sort::Item)?,
                host: self.words.accept("in").then(|| self.named(Sort::Item)).transpose()?,
                position: self.position()?,
            },
            "upgrade" | "affix" | "unaffix" | "reroll" => {
                Action::Craft { item: self.named(Sort::Item)?, craft: self.craft(verb.text)? }
            }
            "unequip" => Action::Unequip(self.named(Sort::Item)?),
            "hand" => Action::Hand { item: self.named(Sort::Item)?, to: self.entity_after("to")? },
            "discard" => Action::Discard(self.named(Sort::Item)?),
            "unlock" => Action::Unlock { title: self.id("a title")?, entity: self.entity_after("for")? },
            "title" => Action::Title {
                entity: self.entity()?,
                title: if self.words.accept("none") { None } else { Some(self.id("a title")?) },
            },
            "use" => Action::Use {
                user: self.entity()?,
                ability: self.id("an ability")?,
                targets: self.targets()?,
                name: self.optional_name(Sort::Prepared)?,
            },
            "cancel" => Action::Cancel {
                user: self.entity()?,
                ability: self.words.optional().map(|word| word.id(self.rules)).transpose()?,
            },
            "cooldown" => Action::Cooldown {
                user: self.entity()?,
                ability: self.id("an ability")?,
                time: self.number()?,
            },
            "wait" => Action::Wait(self.number()?),
            "fire" => Action::Fire,
            "reload" => Action::Reload,
            "expect" => Action::Expect(self.condition()?),
            "print" => Action::Print(self.formula()?),
            "describe" => Action::Describe(self.described()?),
            "explain" if self.words.accept("hit") => {
                let names_effect = self.words.peek().is_some_and(|word| word.text != "on");
                let effect = names_effect.then(|| self.id("an effect")).transpose()?;
                Action::ExplainHit { effect, target: self.optional_entity_after("on")? }
            }
            "explain" => {
                let (entity, attribute) = self.entity_attribute()?;
                Action::Explain { entity, attribute }
            }
            other => return Err(verb.mistake(format!("`{other}` cannot be refused"))),
        })
    }

    fn spawn(&mut self) -> Parsed<Action> {
        let name = self.new_name(Sort::Entity)?;
        let has_kind = self.words.peek().is_some_and(|word| !word.text.contains('='));
        let kind = if has_kind { Some(self.id("a kind")?) } else { None };
        let (mut bases, mut parents) = (Vec::new(), Vec::new());
        while let Some((key, value)) = self.words.option()? {
            match (key.id(self.rules), self.rules.relation(key.text)) {
                (Err(_), Ok(relation)) => {
                    let parent =
                        self.names.find(Sort::Entity, value.text).map_err(|why| value.mistake(why))?;
                    parents.push((relation, parent));
                }
                (attribute, _) => bases.push((attribute?, value.number()?)),
            }
        }
        Ok(Action::Spawn { name, kind, bases, parents })
    }

    fn described(&mut self) -> Parsed<Described> {
        let name = self.words.required("the name of an effect, an item or an entity")?;
        if self.words.peek().is_some() {
            let user = self.names.find(Sort::Entity, name.text).map_err(|why| name.mistake(why))?;
            let (ability, target) = (self.id("an ability")?, self.optional_entity_after("on")?);
            return Ok(Described::Ability { user, ability, target });
        }
        match [Sort::Handle, Sort::Item].map(|sort| self.names.get(sort, name.text)) {
            [Some(_), Some(_)] => {
                Err(name.mistake(format!("`{}` is both an effect and an item; rename one", name.text)))
            }
            [Some(effect), _] => Ok(Described::Effect(effect)),
            [_, Some(item)] => Ok(Described::Item(item)),
            _ if self.names.get(Sort::Entity, name.text).is_some() => Err(self.words.expected("an ability")),
            _ => {
                let known: Vec<_> =
                    self.names.of_sort(Sort::Handle).chain(self.names.of_sort(Sort::Item)).collect();
                let mut mistake = name.unknown("effect or item", known.into_iter());
                mistake.message += &self.how_to_describe(name.text);
                Err(mistake)
            }
        }
    }

    /// What to write in place of `describe name`, which needs a name that the scenario has given.
    fn how_to_describe(&self, name: &str) -> String {
        if self.rules.effect(name).is_ok() {
            format!("; to describe that effect, write `apply {name} to NAME as H` and then `describe H`")
        } else if self.rules.item(name).is_ok() {
            format!("; to describe that item, write `give {name} to NAME as I` and then `describe I`")
        } else if self.rules.ability(name).is_ok() {
            format!("; to describe that ability, write `describe NAME {name}`")
        } else {
            "; `describe` takes a name that an earlier line has given with `as`".to_owned()
        }
    }

    fn targets(&mut self) -> Parsed<Vec<Slot>> {
        let mut targets = Vec::from_iter(self.optional_entity_after("on")?);
        while !targets.is_empty() && self.words.peek().is_some_and(|word| word.text != "as") {
            targets.push(self.entity()?);
        }
        Ok(targets)
    }

    fn give(&mut self) -> Parsed<Action> {
        let (mut new, owner) = (NewItem::of(self.id("an item")?), self.entity_after("to")?);
        while let Some((key, value)) = self.words.option()? {
            new = match key.text {
                "level" => new.level(value.number()?),
                "rolls" => new.rolls(value.numbers()?),
                _ => new.affixes(self.counted_pool(key, &["level", "rolls"])?, value.whole()?),
            };
        }
        Ok(Action::Give { new: Box::new(new), owner, name: self.required_name(Sort::Item)? })
    }

    /// The pool of an option `affixes.POOL`, which could also have been one of `others`.
    fn counted_pool(&self, key: Word, others: &[&'static str]) -> Parsed<AffixPoolId> {
        match key.split_once('.') {
            Some((prefix, pool)) if prefix.text == "affixes" => pool.id(self.rules),
            _ => Err(key.unknown("option", others.iter().copied().chain(["affixes.POOL"]))),
        }
    }

    fn craft(&mut self, verb: &str) -> Parsed<Craft> {
        Ok(match verb {
            "upgrade" => Craft::Upgrade(self.number()?),
            "unaffix" => Craft::Remove(self.id("an affix")?),
            "affix" if self.words.accept("from") => Craft::Draw(self.id("a pool")?),
            "affix" => {
                Craft::Add(self.id("an affix")?, self.only_option("rolls")?.map(Word::numbers).transpose()?)
            }
            _ if self.words.accept("stats") => Craft::RerollStats,
            _ => {
                let mut counts = Vec::new();
                while let Some((key, value)) = self.words.option()? {
                    counts.push((self.counted_pool(key, &[])?, value.whole()?));
                }
                Craft::Reroll(counts)
            }
        })
    }

    fn modify(&mut self) -> Parsed<Action> {
        let (entity, attribute) = self.entity_attribute()?;
        let (key, magnitude) = self.words.option()?.ok_or_else(|| self.words.expected("OP=N"))?;
        let mut modifier = match Op::ALL.iter().find(|op| op.as_str() == key.text) {
            Some(&op) => Modifier::new(attribute, op, magnitude.number()?),
            None if key.text == "percent" => Modifier::percent(attribute, magnitude.number()?),
            None => {
                return Err(key.unknown("operation", Op::ALL.iter().map(|op| op.as_str()).chain(["percent"])));
            }
        };
        while let Some((key, value)) = self.words.option()? {
            modifier = match key.text {
                "group" => modifier.group(value.id(self.rules)?),
                "priority" => modifier.priority(value.whole()?),
                "duration" => modifier.duration(value.number()?),
                "origin" => modifier.origin(value.origin(self.rules)?),
                "inherit" => modifier.inherit(
                    value.text.parse().map_err(|_| value.unknown("value", ["true", "false"].into_iter()))?,
                ),
                _ => {
                    return Err(key.unknown(
                        "option",
                        ["group", "priority", "duration", "origin", "inherit"].into_iter(),
                    ));
                }
            };
        }
        Ok(Action::Modify { entity, modifier, name: self.optional_name(Sort::Handle)? })
    }

    fn application(&mut self, effect: EffectId) -> Parsed<PendingApplication> {
        let source = self.optional_entity_after("from")?;
        let mut application = Application::of(effect);
        while let Some((key, value)) = self.words.option()? {
            application = match (key.text, key.split_once('.')) {
                ("level", _) => application.level(value.number()?),
                ("stacks", _) => application.stacks(value.whole()?),
                ("origin", _) => application.origin(value.origin(self.rules)?),
                ("tag", _) => application.tag(value.id(self.rules)?),
                (_, Some((prefix, arg))) if prefix.text == "arg" => {
                    application.arg(arg.id(self.rules)?, value.number()?)
                }
                _ => {
                    return Err(
                        key.unknown("option", ["level", "stacks", "origin", "tag", "arg.X"].into_iter())
                    );
                }
            };
        }
        Ok(PendingApplication { application: Box::new(application), source })
    }

    pub fn condition(&mut self) -> Parsed<Formula> {
        let text = self.formula_text()?;
        let formula = self.compile(text)?;
        if formula.query.is_condition() {
            Ok(formula)
        } else {
            Err(text.mistake("expected a condition, found a number; compare it with something"))
        }
    }

    fn formula(&mut self) -> Parsed<Formula> {
        let text = self.formula_text()?;
        self.compile(text)
    }

    fn formula_text(&mut self) -> Parsed<Word<'a>> {
        self.words.peek().ok_or_else(|| self.words.expected("a formula"))?;
        Ok(self.words.take_rest())
    }

    fn compile(&self, formula: Word) -> Parsed<Formula> {
        Formula::compile(self.rules, self.names, None, formula)
    }

    fn id<I: Id>(&mut self, what: &str) -> Parsed<I> {
        self.words.required(what)?.id(self.rules)
    }

    fn number(&mut self) -> Parsed<Num> {
        self.words.required("a number")?.number()
    }

    fn count(&mut self) -> Parsed<u32> {
        self.words.optional().map_or(Ok(1), Word::whole)
    }

    /// Scenarios count positions from 1 and the engine from 0.
    fn position(&mut self) -> Parsed<Option<u32>> {
        if !self.words.accept("at") {
            return Ok(None);
        }
        Ok(Some(self.words.required("a position")?.whole::<NonZeroU32>()?.get() - 1))
    }

    fn only_option(&mut self, name: &'static str) -> Parsed<Option<Word<'a>>> {
        match self.words.option()? {
            Some((key, _)) if key.text != name => Err(key.unknown("option", [name].into_iter())),
            option => Ok(option.map(|(_, value)| value)),
        }
    }

    fn named(&mut self, sort: Sort) -> Parsed<Slot> {
        let name = self.words.required(&format!("the {}'s name", sort.noun()))?;
        self.names.find(sort, name.text).map_err(|why| name.mistake(why))
    }

    fn entity(&mut self) -> Parsed<Slot> {
        self.named(Sort::Entity)
    }

    fn entity_after(&mut self, keyword: &str) -> Parsed<Slot> {
        self.words.keyword(keyword)?;
        self.entity()
    }

    fn optional_entity_after(&mut self, keyword: &str) -> Parsed<Option<Slot>> {
        self.words.accept(keyword).then(|| self.entity()).transpose()
    }

    fn entity_attribute(&mut self) -> Parsed<(Slot, AttributeId)> {
        let parts = self.words.peek().and_then(|word| word.split_once('.'));
        let (name, attribute) = parts.ok_or_else(|| self.words.expected("NAME.Attr"))?;
        self.words.optional();
        let entity = self.names.find(Sort::Entity, name.text).map_err(|why| name.mistake(why))?;
        Ok((entity, attribute.id(self.rules)?))
    }

    fn new_name(&mut self, sort: Sort) -> Parsed<Slot> {
        let name = self.words.required("a name")?;
        if sort == Sort::Entity && RESERVED.contains(&name.text) {
            Err(name.mistake(format!("`{}` has a meaning of its own; choose another name", name.text)))
        } else if !is_plain_name(name.text) {
            Err(name.mistake(format!(
                "`{}` is not a name: start with a letter, and use at most {} bytes of letters, digits and `_`",
                name.text,
                limits::NAME_BYTES
            )))
        } else {
            Ok(self.names.declare(sort, name.text))
        }
    }

    fn required_name(&mut self, sort: Sort) -> Parsed<Slot> {
        self.words.keyword("as")?;
        self.new_name(sort)
    }

    fn optional_name(&mut self, sort: Sort) -> Parsed<Option<Slot>> {
        self.words.accept("as").then(|| self.new_name(sort)).transpose()
    }

    /// Declares the name that a line with a mistake meant to give, so that its uses are not reported too.
    pub fn salvage_name(&mut self, line: &str) {
        let mut words = line.split_whitespace();
        let sort = match words.next() {
            Some("give") => Sort::Item,
            Some("prepare" | "use") => Sort::Prepared,
            _ => Sort::Handle,
        };
        if let Some(name) = words.skip_while(|&word| word != "as").nth(1).filter(|name| is_plain_name(name)) {
            self.names.declare(sort, name);
        }
    }
}

fn is_plain_name(text: &str) -> bool {
    text.len() <= limits::NAME_BYTES
        && text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter))
}
