//! The language reference stays true.

use modstack::Rules;

macro_rules! pages {
    ($($name:literal)*) => { &[$(include_str!(concat!("../../../../docs/", $name, ".md"))),*] };
}

/// The pages whose examples are each complete content.
pub const PAGES: &[&str] = pages!(
    "language" "attributes" "formulas" "modifiers" "effects" "triggers" "scripts" "turns" "gear" "abilities"
    "templates" "tooltips"
);
pub const IMPORTS: &str = include_str!("../../../../docs/imports.md");

fn blocks(page: &'static str, language: &'static str) -> impl Iterator<Item = &'static str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

pub fn block(page: &'static str, language: &'static str) -> &'static str {
    blocks(page, language).next().unwrap()
}

pub fn examples() -> impl Iterator<Item = &'static str> {
    PAGES.iter().flat_map(|page| blocks(page, "toml"))
}

#[test]
fn every_example_compiles_on_its_own() {
    assert!(examples().count() >= 20);
    for example in examples() {
        Rules::parse(example).unwrap();
    }
}

#[cfg(feature = "import")]
#[test]
fn the_examples_of_imported_files_are_read() {
    let import = |list, extension| {
        let name = format!("example.{extension}");
        let content = modstack::Content::new().file("game.toml", format!("import.{list} = ['{name}']"));
        content.file(name, block(IMPORTS, extension)).compile().unwrap()
    };
    import("curves", "csv").curve("Heal.Amount").unwrap();
    import("curves", "json").curve("Fireball.Damage").unwrap();
    import("tags", "ini").tag("State.Stunned").unwrap();
}
