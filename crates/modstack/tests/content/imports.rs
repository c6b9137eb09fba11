//! `[import]`: paths, and how a sheet's names meet the content's.

use modstack::{Content, Num, Rules};

use crate::files::folder;
use crate::{errors_of, with_common};

fn with_sheet(more: &str, rows: &str) -> Content {
    with_common(&format!("{more}\n[import]\nitems = ['items.csv']"))
        .file("items.csv", format!("item,slot,stat,op,min,max\n{rows}"))
}

#[test]
fn a_sheet_says_the_same_as_typed_items() {
    let traits = "[traits.Main]\n'Class.Mage' = 'Attack'";
    let sheet =
        with_sheet(traits, "Iron Sword, hand ,ATTACK,percent,10,20\n,,main,,2,\n,,state.stunned,,1,2");
    let typed = with_common(&format!(
        "{traits}\n[items.Iron_Sword]\nname = 'Iron Sword'\nslot = 'Hand'\nstats = [
            {{ attribute = 'Attack', percent = [10, 20] }},
            {{ trait = 'Main', add = 2 }},
            {{ tag = 'State.Stunned', count = [1, 2] }},
        ]"
    ));
    assert_eq!(sheet.compile().unwrap().fingerprint(), typed.compile().unwrap().fingerprint());
}

#[test]
fn a_sheets_errors_name_row_and_column() {
    for (more, row, words, cell) in [
        ("", "A,Hand,Atack,,1,", "did you mean `Attack`", "row 2, column C"),
        ("", "A,Foot,Attack,,1,", "unknown slot `Foot`", "row 2, column B"),
        ("", "A,Hand,health,,1,", "a pool", "row 2, column C"),
        ("", "A,Hand,State,percent,1,", "can only be `add`", "row 2, column D"),
        ("", "A,Hand,State,,1,2.5", "whole number", "row 2, column F"),
        (
            "tags = ['attack']",
            "A,Hand,Attack,,1,",
            "could mean the attribute `Attack` or the tag",
            "column C",
        ),
        ("[items.A]\nslot = 'Hand'", "A,Hand,Attack,,1,", "defined twice", "row 2, column A"),
        ("[items.a]\nslot = 'Hand'", "A,Hand,Attack,,1,", "defined twice", "row 2, column A"),
    ] {
        let errors = errors_of(&with_sheet(more, row));
        let [only] = &errors[..] else { panic!("{row}: {errors:?}") };
        assert!(only.message().contains(words) && only.to_string().contains(cell), "{only}");
        assert_eq!((only.file(), only.line()), ("items.csv", 2));
    }
}

#[test]
fn paths_are_relative_to_the_importing_file() {
    let files = [
        (
            "rules/a.toml",
            "[import]\ncurves = [{ file = '..\\data\\c.csv', interpolation = 'step' }]\ntags = ['./t.ini']",
        ),
        ("data/c.csv", "Name,0,10\nFire Damage,1,3"),
        ("rules/t.ini", "+GameplayTagList=(Tag=\"A.B\",DevComment=\"\")"),
    ];
    let in_memory = files.iter().fold(Content::new(), |content, (name, text)| content.file(name, text));
    assert_eq!(in_memory.imports(), ["data/c.csv", "rules/t.ini"]);
    let folder = folder(&files);
    let on_disk = Content::read(folder.path().join("rules")).unwrap();
    drop(folder);
    for content in [in_memory, on_disk] {
        let checked = content.check().unwrap();
        let rules = checked.rules();
        assert_eq!(rules.curve_at(rules.curve("Fire_Damage").unwrap(), Num::from_int(5)).unwrap(), Num::ONE);
        assert!(rules.tag("A.B").is_ok() && checked.warnings().is_empty() && checked.files().len() == 3);
    }
}

#[test]
fn a_missing_import_is_one_error_at_its_path() {
    let text = "[attributes]\nA = 'curve(Imported, 1)'\n[import]\ncurves = [‸'gone.csv']";
    crate::error(text, "cannot import `gone.csv`");
    let folder = folder(&[("a.toml", &text.replace(crate::HERE, ""))]);
    crate::assert_only(Rules::load(folder.path()).unwrap_err().diagnostics(), text, "cannot import");
}

#[test]
fn a_table_is_imported_once() {
    let text = "[import]\ncurves = ['c.csv', ‸'./c.csv']";
    crate::assert_only(&errors_of(&with_common(text).file("c.csv", "Name,0\nC,1")), text, "imported twice");
}
