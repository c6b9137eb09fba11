//! `modstack ids`. That compilers accept what it writes is checked by `.ci/bindings`.

use std::fs::File;
use std::time::SystemTime;

use crate::support::Folder;

#[test]
fn each_language_gets_its_constants() {
    let folder = Folder::new();
    folder.run("ids . --lang rust").exits(0).says(&["pub const STATE_BURNING: TagId", "pub fn check("]);
    folder
        .run("ids . --lang c")
        .exits(0)
        .says(&["ModstackItemId MODSTACK_ID_ITEM_AXE", "modstack_ids_check("]);
    folder.run("ids . --lang csharp").exits(0).says(&["EffectId Rage =>", "void Check("]);
    folder.run("ids . --lang java").exits(2).says(&["rust, c, csharp"]);
}

#[test]
fn the_file_is_written_only_when_the_names_change() {
    let folder = Folder::new();
    folder.run("ids . --lang c --out ids.h").exits(0);
    assert_eq!(folder.read("ids.h"), folder.run("ids . --lang c").stdout);
    let path = folder.path().join("ids.h");
    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();

    folder.run("ids . --lang c --out ids.h").exits(0);
    folder.write("more.toml", "attributes = { Luck = 'Fate' }");
    folder.run("ids . --lang c --out ids.h").exits(2).says(&["Fate"]);
    assert_eq!(path.metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);

    folder.write("more.toml", "attributes = { Luck = 1 }");
    folder.run("ids . --lang c --out more.toml").exits(2).says(&["part of the content"]);
    folder.run("ids . --lang c --out ids.h").exits(0);
    assert!(folder.read("ids.h").contains("MODSTACK_ID_ATTRIBUTE_LUCK"));
}
