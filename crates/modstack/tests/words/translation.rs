//! Fluent files, and a translator's round trip.

use modstack::{Content, Rules, Topic};

use crate::{content, refused};

const GAME: &str = r#"
[effects.Ward]
description = "Holds for { $duration }."
duration = "level"
modifiers = [{ attribute = "Armor", add = 2.5 }]
"#;

const GERMAN: &str = "\
effect-Ward = Schutz
effect-Ward--description = Hält { $duration ->
    [one] eine Sekunde
   *[other] { $duration } Sekunden
}.
attribute-Armor = Rüstung
";

fn ward(rules: &Rules, level: i32, language: &str) -> String {
    rules.describe(Topic::of(rules.effect("Ward").unwrap()).level(level)).unwrap().text_in(language)
}

fn german() -> Content {
    content(&[("game.toml", GAME), ("text/de.ftl", GERMAN)])
}

#[test]
fn a_translation_has_plurals_a_decimal_mark_and_fallback() {
    let rules = german().file("de-CH.ftl", "decimal-mark = .\neffect-Ward = Schirm\n").compile().unwrap();
    assert_eq!(rules.languages().collect::<Vec<_>>(), ["en", "de", "de-CH"]);
    assert_eq!(ward(&rules, 1, "de"), "Schutz\n  Hält eine Sekunde.\n  +2,5 Rüstung\n  Lasts 1 s");
    assert_eq!(ward(&rules, 3, "de_AT.UTF-8"), "Schutz\n  Hält 3 Sekunden.\n  +2,5 Rüstung\n  Lasts 3 s");
    assert_eq!(ward(&rules, 3, "de-CH"), "Schirm\n  Hält 3 Sekunden.\n  +2.5 Rüstung\n  Lasts 3 s");
    assert_eq!(ward(&rules, 3, "fr"), "Ward\n  Holds for 3.\n  +2.5 Armor\n  Lasts 3 s");
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let saved = format!("\u{feff}{}", GERMAN.replace('\n', "\r\n"));
    let rules = content(&[("game.toml", GAME), ("DE.FTL", &saved)]).compile().unwrap();
    assert_eq!(ward(&rules, 2, "de"), ward(&german().compile().unwrap(), 2, "de"));
}

#[test]
fn a_later_layer_translates_and_outdates() {
    let layered = |name, text| german().layer(Content::new().file(name, text)).compile().unwrap();
    let translated = layered("de.ftl", "effect-Ward = Bann\n");
    assert!(ward(&translated, 1, "de").starts_with("Bann\n  Hält eine"));
    assert_eq!(translated.fingerprint(), german().compile().unwrap().fingerprint());
    let reworded = layered("mod.toml", "patch.effects.Ward.description = 'Shatters.'");
    assert!(ward(&reworded, 1, "de").starts_with("Schutz\n  Shatters."));
}

#[cfg(feature = "pack")]
#[test]
fn a_pack_keeps_its_translations() {
    let rules = Content::new().file("game.zip", german().pack().unwrap()).compile().unwrap();
    assert!(ward(&rules, 1, "de").starts_with("Schutz\n"));
}

#[test]
fn a_broken_line_is_an_error_at_its_place() {
    let cases = [
        ("effect-Ward = Schutz\neffect-Ward--description = { $‸dauer }\n", "unknown variable `$dauer`"),
        ("cost = Kostet { $‸amont }\n", "did you mean `$amount`"),
        ("effect-Ward = Schutz ‸}\n", "closes nothing"),
        ("effect-Ward = A\n‸effect-Ward = B\n", "defined twice"),
        ("effect-Ward = { ‸effect-Ward }\n", "refers to itself"),
        ("effect-Ward = { ‸DATETIME($x) }\n", "the only function"),
    ];
    cases.into_iter().for_each(|(text, message)| refused(&[("game.toml", GAME), ("de.ftl", text)], message));
}

#[test]
fn messages_that_multiply_each_other_are_refused() {
    let doubling = (0..40).map(|nth| format!("m{nth} = {{ m{0} }}{{ m{0} }}\n", nth + 1));
    let text = format!("effect-Ward = {{ m0 }}\n{}m40 = x\n", doubling.collect::<String>());
    let error = content(&[("game.toml", GAME), ("de.ftl", &text)]).compile().unwrap_err().to_string();
    assert!(error.contains("with all that it refers to"), "{error}");
}

#[test]
fn a_revision_finds_what_is_missing_stale_and_unused() {
    let revise = |game: &str, text: &str| {
        content(&[("game.toml", game), ("de.ftl", text)])
            .compile()
            .unwrap()
            .revise_translation("de", text)
            .unwrap()
    };
    let first = revise(GAME, GERMAN);
    let is_missing = |id: &str| first.missing().iter().any(|missing| missing == id);
    assert!(is_missing("attribute-Power") && is_missing("cost") && !is_missing("effect-Ward"));
    let file = first.text().to_owned() + first.blanks();
    assert_eq!(revise(GAME, &file), first);

    let reworded = GAME.replace("Holds", "Stands");
    let second = revise(&reworded, &file);
    assert_eq!(second.stale(), ["effect-Ward--description"]);
    assert_eq!(revise(&reworded, second.text()).stale(), second.stale());
    assert_eq!(revise("", &file).unused(), ["effect-Ward", "effect-Ward--description"]);

    let misspelt = "effect-Wrad = Schutz\nhelper = Macht\nattribute-Power = { helper }\n";
    assert_eq!(revise(GAME, misspelt).unused(), ["effect-Wrad"]);
}

#[test]
fn the_manuals_translation_fits_its_content() {
    let page = include_str!("../../../../docs/tooltips.md");
    let block = |fence| page.split(fence).nth(1).unwrap().split("```").next().unwrap();
    let rules =
        Content::new().file("game.toml", block("```toml")).file("de.ftl", block("```ftl")).compile().unwrap();
    assert_eq!(
        rules.describe(rules.effect("Hex").unwrap()).unwrap().lines_in("de").collect::<Vec<_>>()[..3],
        ["6 Sekunden lang, insgesamt (the source's Power).", "Um 2% leichter zu treffen.", "Verleiht Cursed"]
    );
}
