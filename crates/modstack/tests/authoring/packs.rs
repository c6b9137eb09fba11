//! A layer as one zip file.

use std::io::{Cursor, Write};

use modstack::limits;
use zip::write::SimpleFileOptions;

use crate::*;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn refusal(pack: &[u8]) -> String {
    Content::new().file("mod.zip", pack).compile().unwrap_err().to_string()
}

#[cfg(feature = "import")]
#[test]
fn a_pack_is_its_folder_with_its_name_and_its_imports() {
    let content = Content::new()
        .root("mods/frost")
        .file("mods/frost/a.toml", "import.curves = ['../tables/c.csv']\npatch.attributes.A0.times = 2")
        .file("mods/tables/c.csv", "Name,1\nChill,5");
    let pack = content.pack().unwrap();
    assert_eq!(pack, content.pack().unwrap());
    let packed = Content::new().file("frost-1.2.bytes", &pack);
    assert!(packed.imports().is_empty());
    let rules = layered(&[""]).layer(packed).compile().unwrap();
    assert!(rules.layers().eq(["l0", "frost"]));
    let written = layered(&["curves.Chill = [[1, 5]]\npatch.attributes.A0 = 20"]);
    assert_eq!(rules.fingerprint(), written.compile().unwrap().fingerprint());
}

#[test]
fn a_folder_zipped_by_hand_is_a_pack() {
    let pack = zipped(&[
        ("x\\a.toml", b"attributes.B = 1"),
        ("__MACOSX/x/._a.toml", b"\0"),
        ("x/README.md", b"Hello"),
    ]);
    let checked = Content::new().file("mods/by-hand.zip", &pack).check().unwrap();
    assert!(checked.rules().layers().eq(["by-hand"]));
    assert_eq!(
        checked.warnings().iter().map(Diagnostic::file).collect::<Vec<_>>(),
        ["mods/by-hand.zip/x/a.toml"]
    );
    let beside_others = Content::new().file("a.toml", "").file("backup.zip", &pack);
    assert!(beside_others.compile().unwrap().attribute("B").is_err());
}

#[test]
fn broken_content_is_not_packed() {
    for (text, words) in
        [("effects.E.duraton = 1", "unknown key"), ("import.curves = ['gone.csv']", "cannot import")]
    {
        assert!(Content::new().file("a.toml", text).pack().unwrap_err().to_string().contains(words));
    }
}

#[test]
fn a_packs_paths_stay_inside_it() {
    for name in ["../a.toml", "x/../../a.toml", "/a.toml", "C:\\a.toml"] {
        assert!(refusal(&zipped(&[(name, b"")])).contains("leads out of the pack"), "{name}");
    }
    assert!(refusal(&zipped(&[("a.toml", b""), ("./a.toml", b"")])).contains("two files"));
    let content = Content::new().file("mod.zip", zipped(&[("a.toml", b"import.curves = ['../c.csv']")]));
    assert!(
        content.file("c.csv", "Name,1\nC,5").compile().unwrap_err().to_string().contains("outside the pack")
    );
}

#[test]
fn a_damaged_pack_is_an_error_or_gives_the_same_rules() {
    let content = Content::new().file("a.toml", COMMON);
    let (pack, fingerprint) = (content.pack().unwrap(), content.compile().unwrap().fingerprint());
    assert!(refusal(&pack[..pack.len() / 2]).contains("not a readable pack"));
    assert!(refusal(&zipped(&[("a.txt", b"")])).contains("no .toml files"));
    for at in 0..pack.len() {
        let mut damaged = pack.clone();
        damaged[at] ^= 0x55;
        let rules = Content::new().file("mod.zip", damaged).compile();
        assert!(rules.ok().is_none_or(|rules| rules.fingerprint() == fingerprint), "byte {at}");
    }
}

#[test]
fn what_a_pack_unpacks_to_is_limited() {
    let mut archive =
        zip::ZipWriter::new_append(Cursor::new(zipped(&[("a.toml", &vec![0; limits::FILE_BYTES + 1])])))
            .unwrap();
    for index in 0..limits::PACK_BYTES / limits::FILE_BYTES {
        archive.deep_copy_file("a.toml", &format!("{index}.toml")).unwrap();
    }
    assert!(refusal(&archive.finish().unwrap().into_inner()).contains("may unpack to at most 256 MiB"));
}

/// `modstack pack` wrote it, of a patch, a curve table and a translation. It is never written again.
#[cfg(all(feature = "import", feature = "fluent"))]
#[test]
fn the_first_form_of_a_pack_opens_whole() {
    let pack = Content::new().file("renamed.bytes", include_bytes!("fixtures/pack-1.zip"));
    let rules = layered(&[""]).layer(pack).compile().unwrap();
    assert!(rules.layers().eq(["l0", "frost"]));
    let (world, frost) = (modstack::World::new(&rules).unwrap(), rules.attribute("Frost").unwrap());
    let values = [rules.attribute("A0").unwrap(), frost].map(|it| world.value(modstack::Entity::GLOBAL, it));
    assert_eq!(values.map(|value| value.unwrap().to_string()), ["20", "30"]);
    assert_eq!(rules.describe(frost).unwrap().name_in("de"), "Kälte");
}
