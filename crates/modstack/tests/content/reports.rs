//! How errors are gathered and shown.

use modstack::{Content, Rules, Severity};

use crate::{error, errors_of};

#[test]
fn an_error_looks_like_a_compilers() {
    let error = Rules::parse("[attributes]\nVitality = 10\nMaxHealth = \"Vitalty * 10\"\n").unwrap_err();
    let expected = "\
error: unknown attribute `Vitalty`; did you mean `Vitality`?
 --> content.toml:3:14
  |
3 | MaxHealth = \"Vitalty * 10\"
  |              ^^^^^^^ in attributes.MaxHealth";
    assert_eq!(error.to_string(), expected);
    assert_eq!(error.diagnostics()[0].severity(), Severity::Error);
}

#[test]
fn one_run_reports_every_error_in_order() {
    let first = "colour = 1\n[attributes]\nA = 'B'\nB = 'A'\nC = 'Missing'\nD = 1e20\nE = 1";
    let second = "[effects.X]\nduration = 1\nmodifiers = [{ attribute = 'E', add = 'E' }]\ngrants = ['T']";
    let errors =
        errors_of(&Content::new().file("c.toml", "= 1").file("b.toml", second).file("a.toml", first));
    let places: Vec<_> = errors.iter().map(|error| format!("{}:{}", error.file(), error.line())).collect();
    assert_eq!(places, ["a.toml:1", "a.toml:3", "a.toml:5", "a.toml:6", "b.toml:1", "b.toml:4", "c.toml:1"]);
}

#[test]
fn names_from_a_file_that_does_not_parse_are_not_called_unknown() {
    let content = Content::new()
        .file("a.toml", "[attributes]\nStrength = 1\nLuck = \n")
        .file("b.toml", "[attributes]\nCarry = 'Strength + Luck + Missing'");
    let messages: Vec<_> = errors_of(&content).iter().map(|error| error.message().to_owned()).collect();
    assert_eq!(messages.len(), 2, "{messages:?}");
    assert!(messages[0].contains("not valid TOML") && messages[1].contains("`Missing`"));
}

#[test]
fn a_syntax_error_is_reported_once() {
    error("[attributes]\nA = 'B + 1‸\nB = 2\nC = 3", "not valid TOML");
    error(
        "[effects.E]\nmodifiers = [\n  { attribute = 'Attack', add = 1 }\n  ‸{ attribute = 'Attack', add = 2 },\n]",
        "TOML",
    );
    error("[attributes]\nA = ‸Attack * 2\nB = 1", "quote");
    error("[effects.E]\nduration = ‸infinite", "in quotes");
    error("[attributes]\nA = ‸“B”", "curly");
    error("[attributes]\nGr‸öße = 1", "in quotes");
    assert_eq!(errors_of(&Content::new().file("a.toml", "[attributes]\nA = 1,5\nB = 20%")).len(), 2);
}

#[test]
fn a_name_defined_twice_shows_both_places() {
    let two_files =
        Content::new().file("a.toml", "[attributes]\nA = 1").file("b.toml", "\n[attributes]\nA = 1");
    let text = two_files.compile().unwrap_err().to_string();
    assert!(
        text.contains("a.toml:2:1") && text.contains("b.toml:3:1") && text.contains("defined twice"),
        "{text}"
    );

    for (text, first) in [
        ("[attributes]\nA = 1\nB = 2\n‸\"A\" = 3", "2 | A = 1"),
        ("[effects.E]\nduration = 1\n[titles.E]\n[effects.‸E]\nduration = 2", "1 | [effects.E]"),
    ] {
        error(text, "is defined twice");
        let shown = Rules::parse(&text.replace(crate::HERE, "")).unwrap_err().to_string();
        assert!(shown.contains(first) && shown.contains("first defined here"), "{shown}");
    }
}

#[test]
fn settings_renames_and_scenarios_are_also_defined_once() {
    let attribute = Content::new().file("c.toml", "[attributes]\nA = 1");
    for text in ["[settings]\ntitle_cooldown = 1", "[renames.attributes]\nOld = 'A'", "[scenarios]\ns = ''"] {
        let errors = errors_of(&attribute.clone().file("a.toml", text).file("b.toml", text));
        assert!(matches!(&errors[..], [only] if only.file() == "b.toml" && only.message().contains("twice")));
    }
}

#[test]
fn thousands_of_errors_on_one_line_are_all_kept_but_not_all_shown() {
    let entries: Vec<_> = (0..5_000).map(|n| format!("'É{n:04}'=true")).collect();
    let error = Rules::parse(&format!("attributes = {{ {} }}", entries.join(", "))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 5_000);
    assert_eq!(error.diagnostics()[4_999].column(), 15 + 4_999 * 14 + 9);
    assert!(error.diagnostics()[4_999].to_string().contains("content.toml:1:70010"));
    let text = error.to_string();
    assert!(text.len() < 300_000 && text.ends_with("and 4000 more errors"));
}

#[test]
fn each_error_in_one_script_has_its_own_place() {
    let script = r#"[executions]
X = """
\tlet x = b
\tlet y = b
\tlet z = b""""#;
    let errors = errors_of(&Content::new().file("a.toml", script));
    let places: Vec<_> = errors.iter().map(|error| (error.line(), error.column())).collect();
    assert_eq!(places, [(3, 11), (4, 11), (5, 11)]);
}

#[test]
fn no_cut_of_valid_content_panics() {
    let text = crate::definitions::EVERYTHING;
    let refused = text.char_indices().step_by(3).filter_map(|(at, cut)| {
        let errors = Content::new()
            .file("a.toml", [&text[..at], &text[at + cut.len_utf8()..]].concat())
            .check()
            .err()?;
        assert!(errors.to_string().starts_with("error: "));
        Some(at)
    });
    assert!(refused.count() > text.len() / 6);
}
