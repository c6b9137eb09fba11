//! Content in memory, in a file and in a folder.

use std::fs;

use modstack::{Content, Rules};
use tempfile::TempDir;

use crate::definitions::EVERYTHING;
use crate::errors_of;

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_string_a_file_and_a_folder_give_the_same_rules() {
    let (first, second) = EVERYTHING.split_at(EVERYTHING.find("[slots]").unwrap());
    let others = [("notes.txt", "?"), ("._a.toml", "?"), (".git/x.toml", "?"), ("whole.txt", EVERYTHING)];
    let folder = folder(&[&[("a.toml", first), ("deep/er/b.TOML", second)][..], &others].concat());
    let expected = Rules::parse(EVERYTHING).unwrap().fingerprint();
    assert_eq!(Rules::load(folder.path().join("whole.txt")).unwrap().fingerprint(), expected);
    let checked = Content::read(folder.path()).unwrap().check().unwrap();
    assert_eq!(checked.rules().fingerprint(), expected);
    assert_eq!(checked.files(), [folder.path().join("a.toml"), folder.path().join("deep/er/b.TOML")]);
}

#[test]
fn byte_order_marks_are_understood() {
    let marked = format!("\u{FEFF}{EVERYTHING}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let rules = Content::new().file("a.toml", bytes).compile().unwrap();
        assert_eq!(rules.fingerprint(), Rules::parse(EVERYTHING).unwrap().fingerprint());
    }
}

#[test]
fn other_encodings_are_refused_at_the_first_bad_byte() {
    for (bytes, place) in [(&b"[titles.T]\nname = 'Caf\xE9'"[..], (2, 12)), (b"t\0a\0g\0s\0", (1, 2))] {
        let errors = errors_of(&Content::new().file("a.toml", bytes));
        assert!(
            matches!(&errors[..], [only] if only.message().contains("UTF-8") && (only.line(), only.column()) == place)
        );
    }
}

#[test]
fn finding_no_content_is_an_error() {
    let folder = folder(&[("notes.txt", "")]);
    assert!(Rules::load(folder.path()).unwrap_err().to_string().contains("no .toml files"));
    let missing = Rules::load(folder.path().join("missing.toml")).unwrap_err().to_string();
    assert!(missing.contains("cannot read") && missing.contains("missing.toml"));
    assert!(errors_of(&Content::new().file("rules.txt", ""))[0].message().contains("there is no content"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    use std::os::unix::fs::symlink;
    let (inside, outside) =
        (folder(&[("sub/a.toml", "[attributes]\nA = 1")]), folder(&[("b.toml", "[attributes]\nB = 'A'")]));
    let link = |target: &std::path::Path, name| symlink(target, inside.path().join(name)).unwrap();
    link(inside.path(), "sub/loop");
    link(&inside.path().join("sub"), "again");
    link(&inside.path().join("sub/a.toml"), "same.toml");
    link(outside.path(), "outside");
    link("nowhere".as_ref(), "dangling");
    link("itself".as_ref(), "itself");
    assert_eq!(Content::read(inside.path()).unwrap().check().unwrap().files().len(), 2);

    link("nowhere".as_ref(), "lost.toml");
    assert!(Rules::load(inside.path()).unwrap_err().to_string().contains("lost.toml"));
}

#[test]
#[cfg(target_os = "linux")]
fn two_files_that_would_get_one_name_are_an_error() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let assert_refused = |folder: &TempDir| {
        let error = Content::read(folder.path()).unwrap_err().to_string();
        assert!(error.contains("would both be called"), "{error}");
    };
    assert_refused(&folder(&[("a/b.toml", ""), ("a\\b.toml", "")]));
    let import = "import.curves = ['c.csv']";
    assert_refused(&folder(&[
        ("a/b/x.toml", import),
        ("a/b/c.csv", ""),
        ("a\\b/y.toml", import),
        ("a\\b/c.csv", ""),
    ]));

    let odd = folder(&[]);
    fs::write(odd.path().join(OsStr::from_bytes(b"\xFE.toml")), "attributes.A = 1").unwrap();
    assert!(Rules::load(odd.path()).unwrap().attribute("A").is_ok());
    fs::write(odd.path().join(OsStr::from_bytes(b"\xFF.toml")), "attributes.B = 1").unwrap();
    assert_refused(&odd);
}
