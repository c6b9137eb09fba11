//! Layers: their names, their order, and what they may do to one another.

use std::fs;

use modstack::limits;

use crate::*;

const BASE: &str = "effects.E = { duration = 4, stacking.limit = 2, tags = ['T0'] }";

fn clashes(texts: &[&str]) -> Vec<Diagnostic> {
    let checked = layered(texts).check().unwrap();
    checked.warnings().iter().filter(|warning| !warning.message().contains("unused")).cloned().collect()
}

#[test]
fn mistakes_between_layers_say_what_to_do() {
    error(&[BASE, "effects.‸E = {}"], "write `[patch.effects.E]`");
    error(&[BASE, "patch.effects.‸Unheard = {}"], "add `optional = true`");
    error(&["patch.effects.‸E = {}", BASE], "is of the layer `l1`, which must come before `l0`");
    error(&[BASE, "layer.needs = [‸'l2']", ""], "must come before it");
    error(
        &[BASE, "layer.needs = [‸'frost']\neffects.F.on_apply = ['OfFrost']"],
        "`l1` needs `frost`, which is not loaded",
    );
    error(&[BASE, "layer.name = ‸'l0'"], "two layers are called `l0`");
    for (text, words) in [("patch.effects.E = {}", "patched twice"), ("layer.needs = []", "only one file")] {
        let error = layered(&[BASE, text]).file("other.toml", text).compile().unwrap_err();
        assert!(
            error.diagnostics()[0].file() == "l1/other.toml" && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[test]
fn an_optional_patch_of_nothing_and_a_tag_declared_again_are_harmless() {
    let texts = [BASE, "tags = ['T0']\npatch.effects.Gone = { optional = true, duration = 1 }"];
    assert_same(&texts, BASE);
    assert!(clashes(&texts).is_empty());
}

#[test]
fn replacing_what_a_stranger_has_patched_is_warned_of() {
    let patch = |keys: &str| format!("patch.effects.E = {{ {keys} }}\n");
    for (first, second) in [
        ("duration = 1", "‸duration = 2"),
        ("stacking.limit.plus = 1", "unset = [‸'stacking']"),
        ("tags.append = ['T1']", "‸tags = []"),
    ] {
        let texts = [BASE, &patch(first), &patch(second)];
        assert_only(&clashes(&texts), &texts, "which `l1` has patched");
        assert!(
            clashes(&[
                BASE,
                &patch(first),
                "layer.needs = ['l1']",
                &(patch(second) + "layer.needs = ['l2']")
            ])
            .is_empty()
        );
    }
    assert!(
        clashes(&[
            BASE,
            &patch("duration = 1, tags = []"),
            &patch("duration.times = 2, tags.append = ['T1'], chance = 1")
        ])
        .is_empty()
    );
}

#[test]
fn rules_know_their_layers_and_which_defined_a_name() {
    let added = "layer.name = 'frost'\ntags = ['T0', 'Cold.Deep']\neffects.F = { extends = 'E', duration = 'arg(Size)' }";
    let rules = layered(&[BASE, added, "patch.effects.F.chance = 1"]).compile().unwrap();
    assert!(rules.layers().eq(["l0", "frost", "l2"]));
    assert_eq!(["E", "F"].map(|name| rules.layer_of(rules.effect(name).unwrap()).unwrap()), ["l0", "frost"]);
    assert_eq!(["T0", "Cold"].map(|name| rules.layer_of(rules.tag(name).unwrap()).unwrap()), ["l0", "frost"]);
    assert_eq!(rules.layer_of(rules.arg("Size").unwrap()).unwrap(), "frost");
}

#[test]
fn there_is_a_limit_to_layers() {
    assert!(layered(&[""; limits::LAYERS]).compile().is_ok());
    assert!(
        layered(&[""; limits::LAYERS + 1]).compile().unwrap_err().to_string().contains("at most 1000 layers")
    );
}

#[cfg(feature = "import")]
#[test]
fn layers_from_bytes_may_use_the_same_file_names() {
    let layer = |curve| {
        Content::new().file("a.toml", "import.curves = ['c.csv']").file("c.csv", format!("Name,1\n{curve},5"))
    };
    let rules = layer("First").layer(layer("Second")).compile().unwrap();
    assert_eq!(rules.layer_of(rules.curve("Second").unwrap()).unwrap(), "layer2");
    assert_eq!(
        layer("First").layer(layer("First")).compile().unwrap_err().diagnostics()[0].file(),
        "layer2/c.csv"
    );
}

#[cfg(feature = "import")]
#[test]
fn only_the_first_layer_imports_from_outside_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [base, later, outside] = ["base.toml", "mod", "mod.csv"].map(|name| folder.path().join(name));
    fs::create_dir(&later).unwrap();
    fs::write(&base, "").unwrap();
    fs::write(&outside, "Name,1\nSecret,5").unwrap();
    let mut paths = vec!["../mod.csv", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, later.join("link.csv")).unwrap();
        paths.push("link.csv");
    }
    for path in paths {
        fs::write(later.join("a.toml"), format!("import.curves = ['{path}']")).unwrap();
        assert!(Content::read(&later).unwrap().compile().unwrap().curve("Secret").is_ok());
        let joined = Content::read(&base).unwrap().layer(Content::read(&later).unwrap());
        for content in [joined, Content::read_layers([&base, &later]).unwrap()] {
            assert!(
                content.compile().unwrap_err().to_string().contains("outside the layer's folder"),
                "{path}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_later_layer_does_not_follow_a_link_to_other_content() {
    let folder = tempfile::tempdir().unwrap();
    let [base, later] = ["base", "mod"].map(|name| folder.path().join(name));
    [&base, &later].map(fs::create_dir).into_iter().for_each(Result::unwrap);
    fs::write(base.join("a.toml"), "").unwrap();
    std::os::unix::fs::symlink(&base, later.join("folder")).unwrap();
    std::os::unix::fs::symlink(base.join("a.toml"), later.join("a.toml")).unwrap();
    assert!(Content::read(&later).is_ok());
    let error = Content::read_layers([&base, &later]).unwrap_err();
    let is_outside = |error: &&Diagnostic| error.message().contains("outside the layer's folder");
    assert_eq!(error.diagnostics().iter().filter(is_outside).count(), 2, "{error}");
}
