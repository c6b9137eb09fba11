//! A file that has been cut short or mangled gives rules or an error that can be shown.

use crate::import;

const INSERTS: [&str; 12] = ["\"", ",", ";", "\t", "\n", "\r", "é", "(", "\\", "%", "\u{FEFF}", "."];

/// Asserts that `text` is sound, and tries it cut at, without and with a character added at each place.
fn mangle(key: &str, file: &str, text: &str) {
    import(key, file, text).unwrap();
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let inserted = INSERTS.map(|insert| format!("{before}{insert}{rest}"));
        for damaged in
            inserted.into_iter().chain([before.into(), format!("{before}{}", &rest[character.len_utf8()..])])
        {
            if let Err(error) = import(key, file, &damaged) {
                assert!(error.to_string().contains(file), "{damaged:?} gave {error}");
            }
        }
    }
}

#[test]
fn text_files() {
    mangle("curves", "c.csv", "\u{FEFF}---,1,2\r\n\"Épée\",1.5,\r\n");
    mangle("curves", "c.json", r#"[{"Name":"É","1":2}]"#);
    mangle("tags", "t.ini", "GameplayTagList=(Tag=\"É.B\")\n");
    mangle("items", "i.csv", "item;slot;stat;min\nÉ;Ring;Armor;1,5%\n");
}

#[cfg(feature = "xlsx")]
#[test]
fn workbooks() {
    let sound = crate::workbooks::small_workbook();
    let expected = crate::item_lines(&import("items", "i.xlsx", &sound).unwrap());
    for at in (0..sound.len()).step_by(7) {
        assert!(import("items", "i.xlsx", &sound[..at]).is_err(), "cut at {at}");
        let mut flipped = sound.clone();
        flipped[at] ^= 0x10;
        if let Ok(rules) = import("items", "i.xlsx", flipped) {
            assert_eq!(crate::item_lines(&rules), expected, "flipped at {at}");
        }
    }
}
