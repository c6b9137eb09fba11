//! Ids and the fingerprint depend only on what content says.

use modstack::{Content, Rules};

use crate::definitions::EVERYTHING;

fn of(text: &str) -> u64 {
    Rules::parse(text).unwrap().fingerprint()
}

#[test]
fn it_is_the_same_in_every_release() {
    assert_eq!(of(EVERYTHING), 0xe36a1d7af145f03e);
}

#[test]
fn files_and_order_make_no_difference() {
    let whole = Rules::parse(EVERYTHING).unwrap();
    let parts: Vec<_> = EVERYTHING.split("\n\n").collect();
    let reversed: Vec<_> = parts[..1].iter().chain(parts[1..].iter().rev()).copied().collect();
    let split = parts
        .iter()
        .rev()
        .enumerate()
        .fold(Content::new(), |content, (n, part)| content.file(format!("{n}.toml"), part));
    for rules in [Rules::parse(&reversed.join("\n")).unwrap(), split.compile().unwrap()] {
        assert_eq!(rules.fingerprint(), whole.fingerprint());
        assert_eq!(rules.effect("Venom").unwrap(), whole.effect("Venom").unwrap());
    }
}

#[test]
fn spelling_and_layout_make_no_difference() {
    for (old, new) in [
        ("\n", "\r\n"),
        ("[settings]", "# a comment\n[scenarios]\ns = 'wait 1'\n[settings]"),
        (" # before armour", "\n\n  # another comment"),
        ("Might * curve", "Might\u{A0}*curve"),
        ("0x10", "{ base = 16.0 }"),
        ("1_000.000_000_5", "1.000000001e3"),
        ("[\"Hit\"]", "'Hit'"),
        ("\"Class.Mage\", \"Class.Sage\"", "'Class.Sage', 'Class', 'Class.Mage'"),
        ("limit = 3, at_limit = \"deny\"", "at_limit = 'deny', limit = 3"),
    ] {
        assert!(EVERYTHING.contains(old));
        assert_eq!(of(&EVERYTHING.replace(old, new)), of(EVERYTHING), "{new}");
    }
}

#[test]
fn any_change_of_meaning_does() {
    for (old, new) in [
        ("= 0.5", "= 0.500001"),
        ("Might * curve", "Might + curve"),
        ("[1, 0.5]", "[0.5, 1]"),
        ("inherit = false", "inherit = true"),
        ("\"Tier.1\"]\n\n[settings]", "\"Tier.1\", \"Tier.2\"]\n[settings]"),
        ("\nMight =", "\nForce ="),
        ("Alchemy", "Botany"),
        ("[renames.attributes]", "[renames.attributes]\nSinew = 'Stat.Might'"),
    ] {
        assert_ne!(of(&EVERYTHING.replace(old, new)), of(EVERYTHING), "{new}");
    }
}
