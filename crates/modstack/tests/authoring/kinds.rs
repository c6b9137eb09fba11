//! Kinds, whose plain lists add to their parent's.

use crate::*;

const PARENT: &str = "[kinds]\np = { tags = ['T0'], attributes = ['Health', 'Resist'], base = { A0 = 4, 'Resist.Fire' = 1 } }\n";

/// The attributes of the kind `k`.
fn attributes(text: &str) -> Vec<String> {
    let rules = layered(&[text]).compile().unwrap();
    let held = rules.kind_attributes(rules.kind("k").unwrap()).unwrap();
    held.map(|attribute| rules.name(attribute).unwrap().to_owned()).collect()
}

#[test]
fn a_plain_list_in_a_patch_replaces_only_the_kinds_own_part() {
    let kind = |keys: &str| format!("{PARENT}k = {{ extends = 'p', {keys} }}");
    assert_same(&[&kind("tags = ['T1']"), "patch.kinds.k.tags = ['T2']"], &kind("tags = ['T2']"));
    assert_same(
        &[&kind("tags.remove = ['T0']"), "patch.kinds.k.tags = ['T2']"],
        &format!(
            "{PARENT}k = {{ tags = ['T0', 'T2'], attributes = ['Health', 'Resist'], base = {{ A0 = 4, 'Resist.Fire' = 1 }} }}"
        ),
    );
}

#[test]
fn a_base_is_changed_over_the_parents_or_else_the_attributes_own() {
    assert_same(
        &["[kinds]\np = { template = true, base.A0 = 4, tags = ['T0'] }
           k = { extends = 'p', tags = ['T1'], base = { A0.times = 2, A1.plus = 1, 'Resist.Fire'.plus = 3 } }"],
        "kinds.k = { tags = ['T0', 'T1'], base = { A0 = 8, A1 = 21, 'Resist.Fire' = 3 } }",
    );
    error(&["kinds.k.base.Health = ‸{ times = 2 }"], "nothing here");
    error(&["kinds.k.base.‸A9 = { times = 2 }"], "unknown attribute `A9`");
}

#[test]
fn edits_of_attributes_act_on_what_the_list_stands_for() {
    assert_same(
        &[&format!(
            "{PARENT}k = {{ extends = 'p', attributes = {{ remove = ['Resist.Fire', 'Health'], append = ['A2'] }} }}"
        )],
        &format!("{PARENT}k = {{ tags = ['T0'], attributes = ['A0', 'A2', 'Resist.Cold'], base.A0 = 4 }}"),
    );
    assert_eq!(attributes("kinds.k.attributes.remove = ['Resist', 'A1']"), ["A0", "A2", "Health"]);
    let child = |keys| {
        attributes(&format!(
            "[kinds]\np.attributes.remove = ['Resist', 'A0', 'Health']\nk = {{ extends = 'p', {keys} }}"
        ))
    };
    assert_eq!(child("attributes = ['Health']"), ["A0", "A1", "A2", "Health"]);
    assert_eq!(child("attributes.append = ['Health']"), ["A0", "A1", "A2", "Health"]);
    assert_eq!(child("unset = ['attributes'], attributes = ['A1']"), ["A1"]);
}

#[test]
fn an_attribute_may_stay_while_one_beneath_it_goes() {
    let text = |removed| {
        format!("attributes.Resist = 0\nkinds.k.attributes.remove = ['Health', 'A0', 'A1', 'A2', {removed}]")
    };
    assert_eq!(attributes(&text("'Resist.Fire'")), ["Resist", "Resist.Cold"]);
    let covering = "attributes.Resist = 0\nkinds.k.attributes = ['Resist', 'Resist.Cold']".to_owned();
    let [without, with] =
        [text("'Resist.Fire'"), covering].map(|text| layered(&[text]).compile().unwrap().fingerprint());
    assert_ne!(without, with);
}

#[test]
fn removing_what_is_needed_or_is_not_there_is_an_error() {
    error(&[PARENT, "patch.kinds.p.attributes.remove = [‸'A0']"], "because `Health` needs it");
    error(
        &[
            "kinds.k.attributes = ['A0']",
            "patch.kinds.k.attributes = { remove = [‸'A0'], append = ['Health'] }",
        ],
        "`Health` needs it",
    );
    error(&[PARENT, "patch.kinds.p.attributes.remove = [‸'A2']"], "does not have `A2`");
    error(&[PARENT, "patch.kinds.p.attributes.remove = [‸'Helth']"], "did you mean `Health`?");
    error(&["[kinds]\na = { extends = 'b', tags.append = ['T0'] }\nb.extends = ‸'a'"], "a cycle: a → b → a");
}
