//! From names in content to identifiers that Rust, C, C# and GDScript accept.

use std::collections::BTreeMap;

use unicode_ident::{is_xid_continue, is_xid_start};
use xxhash_rust::xxh3::xxh3_64;

/// `Cue.XPGain` as `CUE_XP_GAIN`.
pub(super) fn upper_snake(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spelt = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let ends_an_acronym = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let follows_a_word = letters[..at].last().is_some_and(|last| {
            last.is_lowercase() || ends_an_acronym && (last.is_uppercase() || last.is_numeric())
        });
        if letter.is_uppercase() && follows_a_word {
            spelt.push('_');
        }
        spelt.extend(if letter == '.' { '_' } else { letter }.to_uppercase());
    }
    portable(&spelt)
}

/// `Cue.ring_of_fire` as `CueRingOfFire`.
pub(super) fn pascal(name: &str) -> String {
    let mut spelt = String::new();
    for mut word in name.split(['.', '_']).map(str::chars) {
        spelt.extend(word.next().into_iter().flat_map(char::to_uppercase));
        spelt.extend(word);
    }
    portable(&spelt)
}

/// Writes the code of each character that one of the compilers refuses, such as `½`. C# takes none past U+FFFF.
fn portable(spelt: &str) -> String {
    let mut identifier = String::new();
    for letter in spelt.chars() {
        let fits_here = if identifier.is_empty() { is_xid_start(letter) } else { is_xid_continue(letter) };
        if fits_here && (letter.is_ascii() || letter.is_alphabetic() && letter.len_utf16() == 1) {
            identifier.push(letter);
        } else {
            identifier += &format!("U{:04X}", u32::from(letter));
        }
    }
    identifier
}

/// An identifier for each name. Every party to a clash gets a suffix, so that adding a name can break a build
/// but never hands an old identifier to a new definition.
pub(super) fn distinct(names: &[(&str, u64)], spell: fn(&str) -> String, reserved: &[&str]) -> Vec<String> {
    let spelt: Vec<String> = names.iter().map(|(name, _)| spell(name)).collect();
    let mut uses = BTreeMap::<&str, u32>::new();
    for identifier in spelt.iter().map(String::as_str).chain(reserved.iter().copied()) {
        *uses.entry(identifier).or_default() += 1;
    }
    let identifier = |((name, _), spelt): (&(&str, u64), &String)| match uses[spelt.as_str()] {
        1 => spelt.clone(),
        _ => format!("{spelt}_{:08X}", xxh3_64(name.as_bytes()) as u32),
    };
    names.iter().zip(&spelt).map(identifier).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_spelt_as_each_language_expects() {
        for (name, snake, camel) in [
            ("MaxHealth", "MAX_HEALTH", "MaxHealth"),
            ("Cue.XPGain", "CUE_XP_GAIN", "CueXPGain"),
            ("Ring_of_Fury", "RING_OF_FURY", "RingOfFury"),
            ("Tier2Bonus", "TIER2_BONUS", "Tier2Bonus"),
            ("class", "CLASS", "Class"),
            ("Größe", "GRÖSSE", "Größe"),
            ("攻撃力", "攻撃力", "攻撃力"),
            ("Half½", "HALFU00BD", "HalfU00BD"),
            ("𠮷", "U20BB7", "U20BB7"),
        ] {
            assert_eq!((&*upper_snake(name), &*pascal(name)), (snake, camel));
        }
    }

    #[test]
    fn a_clash_leaves_nobody_the_plain_identifier() {
        let two = distinct(&[("Max.Health", 0), ("MaxHealth", 0), ("Mana", 0)], upper_snake, &[]);
        let three = distinct(&[("Max.Health", 0), ("MaxHealth", 0), ("max_health", 0)], upper_snake, &[]);
        assert!(two[0].starts_with("MAX_HEALTH_") && two[1].starts_with("MAX_HEALTH_") && two[0] != two[1]);
        assert_eq!(two[2], "MANA");
        assert_eq!(two[..2], three[..2]);
        assert!(distinct(&[("Equals", 0)], pascal, &["Equals"])[0].starts_with("Equals_"));
    }
}
