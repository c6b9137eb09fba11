//! The cookbook's page and its files agree, and each recipe can be copied by itself.

use std::collections::BTreeMap;
use std::fs;

use crate::support::*;

const BASICS: &str = "basics.toml";

fn files() -> BTreeMap<String, String> {
    let entries = fs::read_dir(repository().join("games/cookbook")).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap()))
        .collect()
}

#[test]
fn the_page_shows_every_file_whole() {
    let page = fs::read_to_string(repository().join("docs/cookbook.md")).unwrap();
    let mut files = files();
    for rest in page.split("```toml\n").skip(1) {
        let (heading, shown) = rest.split_once("```").unwrap().0.split_once('\n').unwrap();
        let name = heading.strip_prefix("# games/cookbook/").expect("a block starts with its file's name");
        assert_eq!(files.remove(name).as_deref(), Some(shown), "{name}");
    }
    assert!(files.is_empty(), "not in the page: {:?}", files.keys());
}

#[test]
fn each_recipe_passes_with_the_basics_alone() {
    let mut recipes = files();
    let basics = recipes.remove(BASICS).unwrap();
    assert!(recipes.len() >= 20);
    for (name, recipe) in recipes {
        let folder = Folder::empty();
        folder.write(BASICS, &basics);
        folder.write(&name, recipe);
        folder.run("test .").exits(0).says(&["1 passed, 0 failed"]);
    }
}

#[test]
fn the_recipes_give_no_warnings() {
    ran(&mut modstack(&repository(), "check games/cookbook")).exits(0).says(&[" 0 warnings"]);
    assert_eq!(ran(&mut modstack(&repository(), "test games/cookbook")).exits(0).stderr, "");
}
