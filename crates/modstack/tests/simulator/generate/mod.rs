//! Random valid content, and random actions that suit a world's state.

mod abilities;
pub mod actions;
pub mod edits;
mod effects;
mod formulas;
mod loot;
pub mod reads;
mod scripts;
mod themes;
mod triggers;

use std::rc::Rc;

use crate::content::formula::{Formula, Read, What, Who, call};
use crate::content::names::{ATTRIBUTES, RELATIONS, TAGS};
use crate::content::*;
use crate::dice::Dice;
use crate::fixed::Fixed;
use crate::model::Model;
use formulas::{ANYWHERE, Place, amount, magnitude, span, tag, whole};

const EFFECTS: usize = 10;
const CURVES: usize = 3;
const GROUPS: usize = 2;
const KINDS: usize = 3;
const SETS: usize = 2;
const ITEMS: usize = 4;
const TITLES: usize = 2;
const ABILITIES: usize = 3;
const METAS: usize = 2;
const THEMES: [Theme; 11] = {
    use Theme::*;
    [Even, Even, Families, Families, Families, Tags, Timers, Duel, Duel, Caster, Caster]
};

const VOCABULARIES: [Vocabulary; 8] = {
    use Vocabulary::*;
    [Basic, Basic, Numbers, Reactions, Reactions, Casts, Casts, Casts]
};

/// Settled beforehand, so that one effect can read the variables of another that has yet to be made.
fn keeps_variables(content: &Content, effect: usize) -> bool {
    content.vocabulary > Vocabulary::Basic && effect % 3 == 1
}

pub fn content(dice: &mut Dice) -> Rc<Content> {
    let theme = dice.pick(&THEMES);
    let mut content = Content {
        theme,
        vocabulary: match theme {
            Theme::Duel => dice.pick(&[Vocabulary::Reactions, Vocabulary::Casts]),
            Theme::Caster => Vocabulary::Casts,
            _ => dice.pick(&VOCABULARIES),
        },
        title_cooldown: dice.maybe(50, span),
        curves: ["linear", "step", "cubic"].map(|interpolation| curve(dice, interpolation)).into(),
        groups: vec![vec![Fixed::ONE], dice.several(1, 3, |dice| Fixed(dice.between(1, 1_000_000)))],
        calculations: dice.several(1, 2, |dice| ANYWHERE.number(dice, 2)),
        slots: vec![1, 2],
        loot_share: dice.pick(&[0, 0, 0, 10, 40]),
        ..Content::default()
    };
    if content.vocabulary > Vocabulary::Basic {
        let parameters = [Formula::Parameter(0), Formula::Parameter(1)];
        let place = Place { words: &parameters, attributes: 2, ..ANYWHERE };
        content.function = Some(call("-", [place.number(dice, 2), call("/", parameters.clone())]));
    }
    if content.has_loot() {
        content.slots.push(0);
    }
    if dice.percent(15) {
        (content.spare_tags, content.spare_attributes) = (spares(dice, &TAGS), spares(dice, &ATTRIBUTES));
    }
    let pools = [4 + dice.below(3), 7 + dice.below(3), 2 + dice.below(8)];
    for index in 0..ATTRIBUTES.len() {
        content.attributes.push(attribute(dice, &content, pools.contains(&index)));
    }
    for class in dice.few(100, |dice| Some(dice.below(TAGS.len() - 1))).into_iter().chain([TAGS.len() - 1]) {
        content.classes.push((class, effects::attribute(dice, &content, Role::takes_modifiers)));
    }
    with_attributes_of(dice, &content)
}

/// Content with the same attributes, and effects, kinds and gear of its own.
pub fn with_attributes_of(dice: &mut Dice, content: &Content) -> Rc<Content> {
    let (effects, kinds, titles, sets, items, abilities) = Default::default();
    let mut content = Content { effects, kinds, titles, sets, items, abilities, ..content.clone() };
    // Cycles that one definition makes by itself are content errors, so such definitions are drawn again.
    let attributes = Rc::new(content.clone());
    for index in 0..EFFECTS {
        let mut tries = std::iter::repeat_with(|| Rc::new(effects::effect(dice, &content, index)));
        let effect =
            tries.find(|effect| !Model::closes_cycle(&attributes, std::slice::from_ref(effect), false));
        content.effects.extend(effect);
    }
    let mut holdable = vec![];
    for (index, effect) in content.effects.iter().enumerate() {
        if effect.can_be_held() && !Model::closes_cycle(&attributes, std::slice::from_ref(effect), true) {
            holdable.push(index);
        }
    }
    (0..KINDS).for_each(|_| add_kind(dice, &mut content, &attributes, &holdable));
    let gift = |dice: &mut Dice, rolled| loop {
        let gift = gift(dice, &content, &holdable, rolled);
        if !Model::closes_cycle(&attributes, &content.effects_of(&gift, &[], None), true) {
            break gift;
        }
    };
    let titles = dice.several(TITLES, TITLES, |dice| gift(dice, false));
    let sets = dice.several(SETS, SETS, |dice| Set {
        tag: dice.maybe(50, tag),
        bonuses: (1 + dice.below(2)..=3).map(|pieces| (pieces, gift(dice, false))).collect(),
    });
    let mut slots = [0, 0, 1, 1].into_iter();
    let items = dice.several(ITEMS, ITEMS, |dice| Item {
        slot: slots.next(),
        tags: vec![],
        affixes: vec![],
        sockets: vec![],
        set: dice.maybe(70, |dice| dice.pick(&[0, 0, 1])),
        requires: dice.maybe(25, |dice| ANYWHERE.lenient(dice)),
        gift: gift(dice, true),
    });
    let abilities = dice.several(ABILITIES, ABILITIES, |dice| abilities::ability(dice, &content));
    let mut content = Content { titles, sets, items, abilities, ..content };
    if content.has_loot() {
        loot::add_to(dice, &mut content, &attributes, &holdable);
    }
    Rc::new(content)
}

/// Names that sort among `names`, just enough for some of those before them to be 64 from some of those after.
fn spares(dice: &mut Dice, names: &[&str]) -> Vec<String> {
    let mut sorted = names.to_vec();
    sorted.sort_unstable();
    let (before, overlap) = (sorted[dice.between(3, 7) as usize], dice.between(2, 7));
    (0..64 - overlap).map(|spare| format!("{before}{spare}")).collect()
}

fn curve(dice: &mut Dice, interpolation: Word) -> Curve {
    let mut x = dice.between(-8, 0);
    let points = dice.several(2, 5, |dice| {
        x += dice.between(1, 7);
        (x.into(), dice.between(-5, 20).into())
    });
    Curve { interpolation, points }
}

/// The next attribute, which on its own entity reads only those before it.
fn attribute(dice: &mut Dice, content: &Content, is_pool: bool) -> Attribute {
    let index = content.attributes.len();
    let place = Place { attributes: index, ..ANYWHERE };
    let bare = |role| Attribute { role, shape: None, min: None, max: None, absent: None };
    let earlier = |dice: &mut Dice| Formula::Read(Read(Who::Own, What::Value(dice.below(index))));
    if index >= ATTRIBUTES.len() - METAS {
        let pools = dice.few(90, |dice| dice.among(content.with_role(Role::is_pool)));
        let fills = !pools.is_empty() && index % 2 == 1 && dice.percent(80);
        return bare(Role::Meta { fills, pools, cue: dice.maybe(50, tag) });
    }
    let absent = dice.maybe(25, amount);
    if is_pool {
        let max = dice.maybe(90, |dice| match dice.below(5) {
            0 => whole(dice.between(5, 30)),
            1 => place.number(dice, 2),
            _ => earlier(dice),
        });
        let policy =
            if max.is_some() { dice.pick(&["clamp", "keep_ratio", "keep_missing"]) } else { "clamp" };
        let start = dice.maybe(30, |dice| whole(dice.between(0, 20)));
        let min =
            dice.maybe(20, |dice| if dice.percent(60) { whole(dice.between(-5, 3)) } else { earlier(dice) });
        return Attribute { min, max, absent, ..bare(Role::Pool { policy, start }) };
    }
    let role = if index >= 2 && content.theme == Theme::Families && dice.percent(30) {
        // Reading the same attribute of kin makes a chain as deep as the family.
        let (relation, of) =
            (dice.below(RELATIONS.len()), if dice.percent(60) { index } else { dice.below(index) });
        let kin = if dice.percent(75) {
            Read(Who::Own, What::Sum(relation, of))
        } else {
            Read(Who::Parent(relation), What::Value(of))
        };
        Role::Derived(call("+", [earlier(dice), Formula::Read(kin)]))
    } else if index < 2 || dice.percent(55) {
        Role::Stored(amount(dice))
    } else {
        Role::Derived(call("+", [earlier(dice), place.number(dice, 2)]))
    };
    let bound = |dice: &mut Dice, usual| if dice.percent(60) { whole(usual) } else { place.number(dice, 1) };
    let shape = dice.maybe(15, |dice| match dice.below(3) {
        0 => call("floor", [Formula::Unshaped]),
        1 => Formula::Curve(dice.below(CURVES), Formula::Unshaped.into()),
        _ => call("+", [Formula::Unshaped, place.number(dice, 1)]),
    });
    let (min, max) = (dice.maybe(20, |dice| bound(dice, 0)), dice.maybe(20, |dice| bound(dice, 25)));
    Attribute { role, shape, min, max, absent }
}

fn add_kind(dice: &mut Dice, content: &mut Content, attributes: &Rc<Content>, holdable: &[usize]) {
    let index = content.kinds.len();
    let extends = dice.among(0..index).filter(|_| dice.percent(40));
    let inherited = content.lineage(extends);
    let mut listed = vec![dice.pick(&["Core", "Aid"]), "Harm", dice.pick(&ATTRIBUTES[..9])];
    listed.retain(|_| dice.percent(85));
    let (mut tags, mut effects) =
        (dice.few(40, |dice| Some(tag(dice))), dice.few(40, |dice| dice.among(holdable.iter().copied())));
    tags.retain(|tag| inherited.iter().all(|kind| !kind.tags.contains(tag)));
    effects.retain(|effect| inherited.iter().all(|kind| !kind.effects.contains(effect)));
    let all_held = inherited.iter().flat_map(|kind| &kind.effects).chain(&effects);
    if Model::closes_cycle(
        attributes,
        &all_held.map(|&held| content.effects[held].clone()).collect::<Vec<_>>(),
        true,
    ) {
        effects.clear();
    }
    let listed = (!listed.is_empty() && dice.percent(75)).then_some(listed);
    content.kinds.push(Kind { extends, attributes: listed, bases: vec![], tags, effects });
    let has = content.attributes_of(Some(index));
    let based =
        dice.few(60, |dice| dice.among(content.with_role(Role::is_stored).filter(|&stored| has[stored])));
    content.kinds[index].bases = based.into_iter().map(|attribute| (attribute, amount(dice))).collect();
}

fn range(dice: &mut Dice, op: Op) -> Range {
    let (min, step) = (
        magnitude(dice, op).min(Fixed::whole(50)).max(Fixed::whole(-50)),
        Fixed::hundredths(dice.pick(&[5, 25, 100])),
    );
    Range { min, max: min.plus(step.times(Fixed::whole(dice.between(1, 4)))), step: dice.maybe(50, |_| step) }
}

fn gift(dice: &mut Dice, content: &Content, holdable: &[usize], rolled: bool) -> Gift {
    let mut compounded = false;
    let stats = dice.several(1, 3, |dice| {
        let attribute = effects::attribute(dice, content, Role::takes_modifiers);
        let mut modifier = ANYWHERE.lasting(dice, attribute);
        // The first two attributes often feed each other, so that wearing two things can close a cycle.
        if dice.percent(15) {
            modifier.attribute = dice.below(2);
            modifier.magnitude =
                call("/", [Formula::Read(Read(Who::Own, What::Value(1 - modifier.attribute))), whole(10)]);
        }
        // Compound stats may be multiplied in advance, which rounds differently, so a list has only one.
        if modifier.op == Op::MultiplyCompound && std::mem::replace(&mut compounded, true) {
            modifier.op = Op::MultiplyAdditive;
        }
        let is_rolled = rolled && dice.percent(40);
        if is_rolled {
            modifier.magnitude = whole(0);
        }
        let counts = Range { min: Fixed::ONE, max: Fixed::whole(3), step: None };
        let range = is_rolled.then(|| range(dice, modifier.op));
        match dice.below(6) {
            0 => Stat::Tag(tag(dice), dice.pick(&[1, 2]), is_rolled.then_some(counts)),
            1 => Stat::Trait(modifier, range),
            _ => Stat::Attribute(modifier, range),
        }
    });
    Gift { stats, effects: dice.few(30, |dice| dice.among(holdable.iter().copied())) }
}
