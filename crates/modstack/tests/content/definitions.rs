//! What valid content comes to.

use modstack::{AttributeId, Content, Replicate, Rules, TagId};

pub const EVERYTHING: &str = include_str!("everything.toml");

fn names(rules: &Rules, ids: impl Iterator<Item = AttributeId>) -> Vec<&str> {
    ids.map(|id| rules.name(id).unwrap()).collect()
}

#[test]
fn tags_imply_their_parents() {
    let rules = Rules::parse("tags = ['A.B.C', 'A_', 'A.D', 'AB']").unwrap();
    let within = |tag: &TagId| rules.tag_is_within(*tag, rules.tag("A").unwrap()).unwrap();
    let beneath: Vec<_> = rules.ids::<TagId>().filter(within).map(|tag| rules.name(tag).unwrap()).collect();
    assert_eq!(beneath, ["A", "A.B", "A.B.C", "A.D"]);
}

#[test]
fn a_kind_has_what_it_lists_extends_reads_and_drains() {
    let rules = Rules::parse(EVERYTHING).unwrap();
    let of = |kind| names(&rules, rules.kind_attributes(rules.kind(kind).unwrap()).unwrap());
    assert_eq!(of("creature"), ["Damage", "Health", "พลังชีวิต"]);
    assert_eq!(of("mage"), ["Damage", "Health", "Stat.Might", "Stat.Wit", "พลังชีวิต"]);
}

#[test]
fn replication_defaults_to_the_owner() {
    let rules = Rules::parse(EVERYTHING).unwrap();
    let found = ["Stat.Might", "Stat.Wit", "Damage"]
        .map(|name| rules.replication(rules.attribute(name).unwrap()).unwrap());
    assert_eq!(found, [Replicate::Owner, Replicate::All, Replicate::None]);
}

#[test]
fn a_name_key_is_for_display() {
    let rules = Rules::parse(EVERYTHING).unwrap();
    assert_eq!(rules.display_name(rules.effect("Swing").unwrap()).unwrap(), "Heavy swing");
    assert_eq!(rules.display_name(rules.slot("Ring").unwrap()).unwrap(), "Finger");
    assert_eq!(rules.display_name(rules.effect("Venom").unwrap()).unwrap(), "Venom");
}

#[test]
fn plain_stats_collapse_into_slots() {
    let rules = Rules::parse(EVERYTHING).unwrap();
    let slots = rules.item_slots(rules.item("Band").unwrap()).unwrap();
    assert_eq!(
        slots.iter().map(|slot| slot.key.as_str()).collect::<Vec<_>>(),
        ["A_Stat.Might", "M_Stat.Wit"]
    );
}

#[test]
fn scenarios_keep_their_text_place_and_order() {
    let content = Content::new()
        .file("b.toml", "[scenarios]\nfirst = 'wait 1'")
        .file("a.toml", "[scenarios]\n'z z' = '''\nwait 2\n'''\n\ny = '''wait 3'''");
    let checked = content.check().unwrap();
    let found: Vec<_> =
        checked.scenarios().iter().map(|s| (s.name(), s.text(), s.file(), s.line())).collect();
    assert_eq!(
        found,
        [("z z", "wait 2\n", "a.toml", 3), ("y", "wait 3", "a.toml", 6), ("first", "wait 1", "b.toml", 2)]
    );
}
