use modstack::{Amount, Op, StatSubject, num};

use crate::rules;

fn slots(item: &str) -> Vec<String> {
    let rules = rules();
    let mut slots: Vec<_> =
        rules.item_slots(rules.item(item).unwrap()).unwrap().iter().map(ToString::to_string).collect();
    slots.sort();
    slots
}

#[test]
fn multipliers_show_their_distance_from_one_and_flat_values_themselves() {
    let rules = rules();
    assert_eq!(
        rules.item_tooltip(rules.item("Maul").unwrap()).unwrap().to_string(),
        "Maul of Everything
  Slot: Weapon
  Requires Strength >= 5
  +2.5 Attack
  +20% Attack
  +30% Attack
  +500% Move.Speed, compounding
  -50% Move.Speed, compounding
  ÷2 Armour
  -3 Armour, after multipliers
  Wits set to 1
  +(Strength * 2)% Attack when has(State.Wet)
  +(Strength / 2) Armour
  +1 Ability.Dash"
    );
}

#[test]
fn an_item_shows_its_ranges_and_its_set() {
    let rules = rules();
    let tooltip = rules.item_tooltip(rules.item("Band").unwrap()).unwrap();
    assert_eq!(
        tooltip.to_string(),
        "Band
  Slot: Ring
  +10% to +30% Attack
  +5% Attack
  +1 to +4 Armour
  Set: Ember
    2 pieces
      +7 Armour
    3 pieces
      Effect: Cinders
        On taking Damage, with a chance of 25%, to its source: Burning"
    );
    let first = tooltip.stats().next().unwrap();
    assert_eq!(
        (&first.subject, first.op),
        (&StatSubject::Attribute(rules.attribute("Attack").unwrap()), Op::MultiplyAdditive)
    );
    assert!(matches!(first.amount, Amount::Range { min, max, .. } if (min, max) == (num!(1.1), num!(1.3))));
}

#[test]
fn a_trait_says_what_it_means_for_each_class() {
    let rules = rules();
    let tooltip = rules.item_tooltip(rules.item("Charm").unwrap()).unwrap();
    assert_eq!(tooltip.lines[1].text, "+5 Primary");
    let StatSubject::Trait { classes, .. } = &tooltip.stats().next().unwrap().subject else {
        panic!("{tooltip}")
    };
    let class = |tag, attribute| (rules.tag(tag).unwrap(), rules.attribute(attribute).unwrap());
    assert_eq!(classes[..], [class("Class.Mage", "Wits"), class("Class.Warrior", "Strength")]);
}

#[test]
fn stats_collapse_into_slots_by_each_operations_rule() {
    assert_eq!(
        slots("Maul"),
        ["AF_Armor = -3", "A_Attack = 2.5", "D_Armor = 2", "MC_Move.Speed = 3", "M_Attack = 1.5"]
    );
    assert_eq!(slots("Band"), ["A_Armor = 1 to 4", "M_Attack = 1.15 to 1.35"]);
}

#[test]
fn titles_say_which_sort_they_are() {
    let rules = rules();
    let text = |name| rules.title_tooltip(rules.title(name).unwrap()).unwrap().to_string();
    assert_eq!(text("Hero"), "Hero\n  Title\n  +3 Attack");
    assert_eq!(text("Lore"), "Lore\n  Knowledge\n  -12.5% Wits");
}

#[test]
fn effects_show_what_lasts_what_repeats_and_what_follows() {
    let rules = rules();
    let text = |name| rules.effect_tooltip(rules.effect(name).unwrap()).unwrap().to_string();
    assert_eq!(
        text("Burning"),
        "Burning
  Lasts 3
  Until has(State.Wet)
  Stacks up to 3 times
  +10% Move.Speed
  +1 State.Burning
  At once, then every 1
    +(5 * level) Damage
  When it expires: Burning"
    );
    assert_eq!(text("Ward"), "Ward\n  Lasts until removed\n  Absorbs 30 Damage\n  Immune to Debuff");
}

#[test]
fn an_ability_shows_its_price_and_its_effects() {
    let rules = rules();
    assert_eq!(
        rules.ability_tooltip(rules.ability("Smite").unwrap()).unwrap().to_string(),
        "Smite
  Requires not has(State.Wet)
  Costs 5 Health
  Cooldown: 10 / Wits
  On the target: Blow
    Runs Strike
    As if the source had
      +50% Attack"
    );
}
