//! The keys that say what players are shown.

use modstack::{DataValue, Rules, Topic, num};

use crate::{content, refused, rules};

const PLAIN: &str = r#"
[effects.Ward]
duration = "2 * level"
modifiers = [{ attribute = "Armor", add = 5 }, { attribute = "Power", add = -2 }]
[kinds.ogre]
"#;

const WORDED: &str = r#"
labels."Race.Ogre" = { name = "Big folk", description = "Large.", data = { colour = "green" } }
[effects.Ward]
description = "Level { $level }: { $twice } for { $duration }."
figures = { twice = "2 * Power" }
data = { icon = "ward.png", sound = { on = "hum", loud = true }, frames = [3, 4.5] }
duration = "2 * level"
modifiers = [
  { attribute = "Armor", add = 5, hidden = true },
  { attribute = "Power", add = -2, description = "Saps { $amount }." },
]
[kinds.ogre]
description = "Hungry."
"#;

#[test]
fn words_and_translations_are_no_part_of_the_fingerprint() {
    let translated =
        content(&[("game.toml", WORDED), ("de.ftl", "effect-Ward = Schutz\n")]).compile().unwrap();
    assert_eq!(translated.fingerprint(), rules(PLAIN).fingerprint());
    assert_ne!(rules(&WORDED.replace("add = 5", "add = 6")).fingerprint(), rules(PLAIN).fingerprint());
}

#[test]
fn each_change_of_words_changes_their_hash() {
    let changes = [
        ("", ""),
        ("Big", "Huge"),
        ("Large", "Vast"),
        ("hum", "buzz"),
        ("Saps", "Drains"),
        ("Hungry", "Fed"),
    ];
    let mut hashes = std::collections::BTreeSet::from(
        changes.map(|(old, new)| rules(&WORDED.replace(old, new)).wording_hash()),
    );
    hashes.insert(
        content(&[("game.toml", WORDED), ("de.ftl", "kind-ogre = Oger\n")]).compile().unwrap().wording_hash(),
    );
    hashes.insert(rules(&WORDED.replace("add = 5", "add = 6")).wording_hash());
    assert_eq!(hashes.len(), changes.len() + 1);
}

#[test]
fn a_description_reads_its_numbers_and_stands_in_for_a_line() {
    let rules = rules(WORDED);
    let ward = rules.describe(Topic::of(rules.effect("Ward").unwrap()).level(3)).unwrap();
    assert_eq!(ward.to_string(), "Ward\n  Level 3: (2 × Power) for 6.\n  Saps 2.\n  Lasts 6 s");
    assert_eq!(ward.lines[0].phrase.key(), "effect-Ward--description");
    assert_eq!(ward.lines[0].phrase.number("duration").unwrap().max(), num!(6));
    assert_eq!(rules.describe(rules.tag("Race.Ogre").unwrap()).unwrap().to_string(), "Big folk\n  Large.");
    assert_eq!(rules.describe(rules.kind("ogre").unwrap()).unwrap().to_string(), "ogre\n  Hungry.");
}

#[test]
fn data_comes_back_under_dotted_keys() {
    let rules = rules(WORDED);
    let data = rules.describe(rules.effect("Ward").unwrap()).unwrap().data;
    let keys: Vec<_> = data.iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["frames.0", "frames.1", "icon", "sound.loud", "sound.on"]);
    assert_eq!(
        (data.number("frames.1"), data.get("sound.loud")),
        (Some(num!(4.5)), Some(&DataValue::Flag(true)))
    );
    assert_eq!(rules.data(rules.tag("Race.Ogre").unwrap()).unwrap().text("colour"), Some("green"));
}

#[test]
fn words_are_inherited_and_patched_like_other_keys() {
    let game = r#"
        effects.Base = { template = true, duration = 4, description = "For { $duration }.", data = { a = 1, b = 2 } }
        effects.Long = { extends = "Base", duration = 9, data = { b = 3 } }
        kinds = { beast = { description = "Wild." }, wolf = { extends = "beast" } }
    "#;
    let patch = modstack::Content::new().file("mod.toml", "patch.effects.Long.data.a = { plus = 4 }");
    let rules = content(&[("game.toml", game)]).layer(patch).compile().unwrap();
    let long = rules.describe(rules.effect("Long").unwrap()).unwrap();
    assert_eq!(long.to_string(), "Long\n  For 9.\n  Lasts 9 s");
    assert_eq!([long.data.number("a"), long.data.number("b")], [Some(num!(5)), Some(num!(3))]);
    assert_eq!(rules.describe(rules.kind("wolf").unwrap()).unwrap().to_string(), "wolf\n  Wild.");
}

#[test]
fn mistakes_are_errors_at_their_place() {
    let cases = [
        (r#"effects.A = { duration = 1, description = "For { $‸duraton }." }"#, "did you mean `$duration`"),
        (r#"effects.A = { description = "For { $‸duration }." }"#, "unknown variable `$duration`"),
        (r#"effects.A = { description = "For { ‸level }." }"#, "a variable is written `{ $level }`"),
        (r#"effects.A = { description = "A ‸} brace." }"#, "closes nothing"),
        (r#"effects.A = { figures = { heal = "2 * ‸Powr" } }"#, "Power"),
        (r#"abilities.A = { figures = { heal = "‸stacks" } }"#, "a figure"),
        ("[effects.A]\ndescription = '''\nOne.\nTwo { $‸two }.'''", "unknown variable `$two`"),
        (r#"attributes.Luck = { shown = ‸"precent" }"#, "percent"),
        (r#"labels.‸Orge = "Ogre""#, "Orge"),
        (r#"settings.language = ‸"Deutsch!""#, "no language tag"),
    ];
    cases.into_iter().for_each(|(text, message)| refused(&[("game.toml", text)], message));
}

#[test]
fn markup_and_braces_stay_as_typed() {
    let rules = rules(
        r#"
        effects.Odd = { name = "<b>{ $level }</b>", duration = "infinite", description = "One\n[b]two[/b] & <i>" }
        abilities.Cast.target = ["Odd"]
        "#,
    );
    let cast = rules.describe(rules.ability("Cast").unwrap()).unwrap();
    assert_eq!(cast.to_string(), "Cast\n  Applies <b>{ $level }</b>:\n    One\n    [b]two[/b] & <i>");
}

#[test]
fn the_schema_has_the_keys() {
    let schema = modstack::Content::schema();
    for key in ["description", "figures", "data", "details", "hidden", "shown", "labels", "time_unit"] {
        assert!(schema.contains(&format!("\"{key}\": {{")), "{key}");
    }
    assert!(Rules::parse("traits.Main.description = 'Power'").is_err());
}

#[cfg(feature = "import")]
#[test]
fn a_sheet_gives_words_and_data() {
    let import = ("game.toml", r#"import.rows = [{ file = "effects.csv", into = "effects" }]"#);
    let from_sheet = |sheet| content(&[import, ("effects.csv", sheet)]).compile().unwrap();
    let rules = from_sheet(
        "name,duration,description,data.icon,data.range\nWard,4,\"For { $duration }, no more.\",ward.png,7\n",
    );
    let ward = rules.describe(rules.effect("Ward").unwrap()).unwrap();
    assert_eq!(ward.to_string(), "Ward\n  For 4, no more.\n  Lasts 4 s");
    assert_eq!((ward.data.text("icon"), ward.data.number("range")), (Some("ward.png"), Some(num!(7))));
    assert_eq!(rules.fingerprint(), from_sheet("name,duration\nWard,4\n").fingerprint());
}

#[test]
fn a_wrong_assignment_in_a_trigger_is_told_what_to_write() {
    for (run, advice) in [("‸X += amount", "`var(X)`"), ("‸amount -= 1", "`taking`")] {
        let trigger = format!("{{ on = 'taken', attribute = 'Damage', run = '{run}' }}");
        let text = format!("effects.A = {{ duration = 2, vars = {{ X = 0 }}, triggers = [{trigger}] }}");
        refused(&[("game.toml", &text)], advice);
    }
}
