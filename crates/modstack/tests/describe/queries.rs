use modstack::{AttributeRole, ErrorKind, Replicate, Rules, num};

use crate::rules;

#[test]
fn attributes_say_what_they_are_and_who_sees_them() {
    let rules = rules();
    let id = |name| rules.attribute(name).unwrap();
    assert_eq!(
        ["Attack", "MaxHealth", "Health", "Damage"].map(|name| rules.attribute_role(id(name)).unwrap()),
        [AttributeRole::Stored, AttributeRole::Derived, AttributeRole::Pool, AttributeRole::Meta]
    );
    assert_eq!(
        ["Health", "Attack", "Armor"].map(|name| rules.replication(id(name)).unwrap()),
        [Replicate::All, Replicate::Owner, Replicate::None]
    );
    let of_a_post: Vec<_> = rules.kind_attributes(rules.kind("post").unwrap()).unwrap().collect();
    assert_eq!(of_a_post, ["Damage", "Health", "MaxHealth", "Strength"].map(id));
}

#[test]
fn curves_can_be_read_outside_formulas() {
    let rules = rules();
    let ramp = rules.curve("Ramp").unwrap();
    assert_eq!(rules.curve_points(ramp).unwrap(), [(num!(1), num!(10)), (num!(5), num!(30))]);
    assert_eq!(rules.curve_at(ramp, num!(2)).unwrap(), num!(15));
}

#[test]
fn gear_says_where_it_goes_and_what_it_rolls() {
    let rules = rules();
    let (band, ring) = (rules.item("Band").unwrap(), rules.slot("Ring").unwrap());
    assert_eq!((rules.slot_of(band).unwrap(), rules.slot_positions(ring).unwrap()), (ring, 2));
    assert_eq!(rules.set_of(band).unwrap(), Some(rules.set("Ember").unwrap()));
    assert_eq!(rules.set_of(rules.item("Maul").unwrap()).unwrap(), None);

    let ranges: Vec<_> = rules.roll_ranges(band).unwrap().collect();
    let ends: Vec<_> = ranges.iter().map(|range| [range.min, range.max, range.step]).collect();
    assert_eq!(ends, [[num!(10), num!(30), num!(5)], [num!(1), num!(4), num!(1)]]);
    assert_eq!(
        [10, 15, 30, 99].map(|roll| ranges[0].quality(roll.into())),
        [num!(0), num!(0.25), num!(1), num!(1)]
    );
}

#[test]
fn titles_and_effects_say_what_sort_they_are() {
    let rules = rules();
    assert_eq!(
        ["Hero", "Lore"].map(|name| rules.is_knowledge(rules.title(name).unwrap()).unwrap()),
        [false, true]
    );
    let tags: Vec<_> = rules.effect_tags(rules.effect("Burning").unwrap()).unwrap().collect();
    assert_eq!(tags, [rules.tag("Debuff.Fire").unwrap()]);
}

#[test]
fn an_id_from_other_rules_is_an_error() {
    let band = rules().item("Band").unwrap();
    let other = Rules::parse("slots.Head = 1\nitems.Hat = { slot = 'Head' }").unwrap();
    assert_eq!(other.slot_of(band).unwrap_err().kind(), ErrorKind::ForeignId);
    assert_eq!(other.item_tooltip(band).unwrap_err().kind(), ErrorKind::ForeignId);
}
