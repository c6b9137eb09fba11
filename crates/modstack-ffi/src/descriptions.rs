//! Tooltips for players, as text and as phrases with named values.

use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::ptr::null;

use modstack::{DataValue, PhraseValue};

use crate::*;

/// What to describe, and for whom. Set `size`, and one of `effect`, `item`, `id` and `application`; all else may be 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Topic {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// The `ModstackTable` that `id` is of.
    pub table: u32,
    /// The bits of a definition's id.
    pub id: u64,
    /// An active effect.
    pub effect: EffectHandle,
    /// A copy of an item.
    pub item: ItemHandle,
    /// The user of an ability, the source of an effect, the wearer of gear or the holder of an attribute.
    pub by: Entity,
    /// The target of an ability or an effect.
    pub on: Entity,
    /// The level of a definition, if `has_level` is not 0.
    pub level: Num,
    /// If it is 0, the level is 1, or for an ability that of its user.
    pub has_level: u32,
    /// Must be 0.
    pub padding: u32,
    /// An effect as it would be applied, with its stacks, args and tags.
    pub application: *const Application,
}

/// What a line of a tooltip means for the entity that it changes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Neither, or it cannot be told.
    Neutral = 0,
    /// It moves an attribute the better way.
    Good = 1,
    /// It moves one the worse way.
    Bad = 2,
}

/// What a named value holds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// `min` and `max`, which differ for a range.
    Number = 0,
    /// `text`: a string of `data`, or a word by which a message chooses among its variants.
    Text = 1,
    /// `min` is 1 for true and 0 for false.
    Flag = 2,
    /// A definition. `text` is its name as the content has it, and `phrase` has the id of its message.
    Name = 3,
    /// `phrase`.
    Phrase = 4,
}

/// A variable of a phrase, or an entry of a definition's `data`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NamedValue {
    /// What it holds.
    pub kind: ValueKind,
    /// The most decimal places to show.
    pub places: u32,
    /// Whether a number has a percent sign. For 25%, it is 25.
    pub is_percent: u32,
    /// Whether a number is a change, and so has a plus sign.
    pub is_signed: u32,
    /// The least that a number can be.
    pub min: Num,
    /// The most.
    pub max: Num,
    /// Room for later versions.
    pub reserved: [u32; 4],
    /// What it is called.
    pub name: *const c_char,
    /// Text, or null.
    pub text: *const c_char,
    /// A phrase, or null.
    pub phrase: *const Phrase,
}

/// A message's id with the values of its variables, for a game that has its own localisation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Phrase {
    /// The id, such as `cost`.
    pub key: *const c_char,
    /// Its variables.
    pub values: *const NamedValue,
    /// How many there are.
    pub value_count: usize,
}

/// One line of a player's tooltip.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DescriptionLine {
    /// How far it is indented.
    pub depth: u32,
    /// 0 for a line to grey out.
    pub is_active: u32,
    /// Whether it helps or harms.
    pub tone: Tone,
    /// Room for later versions.
    pub reserved: [u32; 5],
    /// The line in the language that was asked for.
    pub text: *const c_char,
    /// What it says, and then each remark that wraps the text so far as `$line`.
    pub phrases: *const Phrase,
    /// How many there are: at least 1.
    pub phrase_count: usize,
}

/// A player's tooltip. Only the library makes these, so later versions may add fields.
#[repr(C)]
#[derive(Debug)]
pub struct Description {
    /// What it is about, in the language that was asked for.
    pub name: *const c_char,
    /// The id of that name's message.
    pub name_key: *const c_char,
    /// Its name and all its lines, indented.
    pub text: *const c_char,
    /// From top to bottom.
    pub lines: *const DescriptionLine,
    /// How many lines there are.
    pub line_count: usize,
    /// The `data` of its definition, in the order of their dotted keys.
    pub data: *const NamedValue,
    /// How many values that has.
    pub data_count: usize,
    /// Whether its definition is `hidden`, so that a buff bar should leave it out.
    pub is_hidden: u32,
}

/// Keeps alive what a description points to.
#[derive(Default)]
struct Store {
    strings: Vec<CString>,
    values: Vec<Vec<NamedValue>>,
    phrases: Vec<Vec<Phrase>>,
    lines: Vec<Vec<DescriptionLine>>,
}

/// The caller holds a pointer to the first field.
#[repr(C)]
struct Owner {
    shown: Description,
    store: Store,
}

fn kept<T>(lists: &mut Vec<Vec<T>>, list: Vec<T>) -> *const T {
    let first = list.as_ptr();
    lists.push(list);
    first
}

impl Store {
    fn text(&mut self, text: impl Display) -> *const c_char {
        self.strings.push(c_string(text));
        self.strings[self.strings.len() - 1].as_ptr()
    }

    fn named(&mut self, name: &str, kind: ValueKind, number: modstack::Num) -> NamedValue {
        let (name, min, max) = (self.text(name), number.into(), number.into());
        NamedValue {
            kind,
            places: 6,
            is_percent: 0,
            is_signed: 0,
            min,
            max,
            reserved: [0; 4],
            name,
            text: null(),
            phrase: null(),
        }
    }

    fn phrase(&mut self, phrase: &modstack::Phrase) -> Phrase {
        let values: Vec<_> = phrase.values().map(|(name, value)| self.variable(name, value)).collect();
        Phrase {
            key: self.text(phrase.key()),
            value_count: values.len(),
            values: kept(&mut self.values, values),
        }
    }

    fn variable(&mut self, name: &str, value: &PhraseValue) -> NamedValue {
        let plain = self.named(name, ValueKind::Text, modstack::Num::ZERO);
        match value {
            PhraseValue::Number(figure) => NamedValue {
                kind: ValueKind::Number,
                places: figure.places(),
                is_percent: figure.is_percent().into(),
                is_signed: figure.is_signed().into(),
                min: figure.min().into(),
                max: figure.max().into(),
                ..plain
            },
            PhraseValue::Name(shown) => {
                let message = Phrase { key: self.text(shown.key()), values: null(), value_count: 0 };
                let (text, phrase) = (self.text(shown.text()), kept(&mut self.phrases, vec![message]));
                NamedValue { kind: ValueKind::Name, text, phrase, ..plain }
            }
            PhraseValue::Phrase(inner) => {
                let inner = self.phrase(inner);
                NamedValue { kind: ValueKind::Phrase, phrase: kept(&mut self.phrases, vec![inner]), ..plain }
            }
            PhraseValue::Choice(word) => NamedValue { text: self.text(word), ..plain },
            PhraseValue::Text(words) => NamedValue { text: self.text(words), ..plain },
            _ => NamedValue { text: self.text(""), ..plain },
        }
    }

    fn datum(&mut self, key: &str, value: &DataValue) -> Option<NamedValue> {
        Some(match value {
            DataValue::Number(number) => self.named(key, ValueKind::Number, *number),
            DataValue::Flag(flag) => self.named(key, ValueKind::Flag, u32::from(*flag).into()),
            DataValue::Text(text) => {
                NamedValue { text: self.text(text), ..self.named(key, ValueKind::Text, modstack::Num::ZERO) }
            }
            _ => return None,
        })
    }

    fn line(&mut self, line: &modstack::DescriptionLine, text: String) -> DescriptionLine {
        let phrases: Vec<_> =
            [&line.phrase].into_iter().chain(&line.remarks).map(|it| self.phrase(it)).collect();
        DescriptionLine {
            depth: line.depth,
            is_active: line.active.into(),
            tone: match line.tone {
                modstack::Tone::Good => Tone::Good,
                modstack::Tone::Bad => Tone::Bad,
                _ => Tone::Neutral,
            },
            reserved: [0; 5],
            text: self.text(text),
            phrase_count: phrases.len(),
            phrases: kept(&mut self.phrases, phrases),
        }
    }
}

/// With no language, the text is in that of the content.
unsafe fn hand_over(
    tooltip: &modstack::Description,
    language: *const c_char,
    place: *mut *mut Description,
) -> Result<()> {
    let (place, mut store) = (required(place, "description")?, Store::default());
    let language = if language.is_null() { "" } else { text(language, "language")? };
    let lines: Vec<_> = tooltip
        .lines
        .iter()
        .zip(tooltip.lines_in(language))
        .map(|(line, text)| store.line(line, text))
        .collect();
    let data: Vec<_> = tooltip.data.iter().filter_map(|(key, value)| store.datum(key, value)).collect();
    let shown = Description {
        name: store.text(tooltip.name_in(language)),
        name_key: store.text(tooltip.name.key()),
        text: store.text(tooltip.text_in(language)),
        line_count: lines.len(),
        lines: kept(&mut store.lines, lines),
        data_count: data.len(),
        data: kept(&mut store.values, data),
        is_hidden: tooltip.is_hidden.into(),
    };
    place.give(|| boxed(Owner { shown, store }).cast::<Description>())
}

unsafe fn topic_of(given: *const Topic) -> Result<modstack::Topic> {
    let given = growable(given, "topic")?;
    let topic = match (given.effect.bits, given.item.bits, given.id, given.application.is_null()) {
        _ if given.padding != 0 => return Err(Failure::newer("topic")),
        (1.., 0, 0, true) => given.effect.get().into(),
        (0, 1.., 0, true) => given.item.get().into(),
        (0, 0, 1.., true) => definition_as_topic(given.table, given.id)?,
        (0, 0, 0, false) => read_application(given.application)?.into(),
        _ => {
            return Err(Failure::Argument(
                Status::Invalid,
                "topic",
                "needs just one of `effect`, `item`, `id` and `application`",
            ));
        }
    };
    let topic = if given.by.bits == 0 { topic } else { modstack::Topic::by(topic, given.by.get()) };
    let topic = if given.on.bits == 0 { topic } else { topic.on(given.on.get()) };
    Ok(if given.has_level == 0 { topic } else { topic.level(given.level) })
}

/// A player's tooltip of a definition, with nobody in mind. `language` is a tag such as `de`, or null for the content's
/// own. Free the result with `modstack_description_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_rules_describe(
    rules: *const Rules,
    topic: *const Topic,
    language: *const c_char,
    description: *mut *mut Description,
) -> Status {
    consulting(rules, |rules| hand_over(&rules.describe(topic_of(topic)?)?, language, description))
}

/// The same for anything, with the numbers that the world as it stands would give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_describe(
    world: *const World,
    topic: *const Topic,
    language: *const c_char,
    description: *mut *mut Description,
) -> Status {
    reading(world, |world| hand_over(&world.describe(topic_of(topic)?)?, language, description))
}

/// The same for how an attribute comes by its value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_world_describe_value(
    world: *const World,
    entity: Entity,
    attribute: AttributeId,
    language: *const c_char,
    description: *mut *mut Description,
) -> Status {
    reading(world, |world| {
        hand_over(&world.explain(entity.get(), attribute.get())?.describe(), language, description)
    })
}

/// The same on a client, for a definition or an item that it is told of. What it may not see is put in words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_describe(
    replica: *const Replica,
    topic: *const Topic,
    language: *const c_char,
    description: *mut *mut Description,
) -> Status {
    asking(replica, |replica| hand_over(&told(replica.describe(topic_of(topic)?))?, language, description))
}

/// Frees a description with all that it points to. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_description_free(description: *mut Description) -> Status {
    free(description.cast::<Owner>())
}
