//! `--layer` in every command, packs, and what editors are given.

use crate::support::*;

const DOUBLED: &str = "patch.attributes.Strength.times = 2\nscenarios.it = 'print global.Strength'";

fn modded() -> Folder {
    let folder = Folder::empty();
    folder.write("game/rules.toml", RULES);
    folder.write("game/it.toml", "scenarios.it = 'expect global.Strength == 10'");
    folder.write("mod/mod.toml", format!("effects.Gift = {{}}\n{DOUBLED}"));
    folder
}

#[test]
fn test_plays_each_layers_scenarios_on_the_layers_up_to_it_and_run_takes_the_last() {
    let folder = modded();
    folder.run("test game --layer mod").exits(0).says(&["ok      game: it", "ok      mod: it", "2 passed"]);
    assert_eq!(folder.run("run game it -q --layer mod").exits(0).stdout, "20\n");
}

#[test]
fn every_command_takes_a_folder_or_its_pack_as_a_layer() {
    let folder = modded();
    folder.run("pack mod -o mod/mod.toml").exits(2).says(&["is part of the content"]);
    folder.run("pack mod -o v2.zip").exits(0);
    folder.run("pack game -o game.pack").exits(0);
    for layers in ["game --layer mod", "game.pack --layer v2.zip"] {
        folder.run(&format!("check {layers}")).exits(0).says(&["1 scenario"]);
        folder.run(&format!("test {layers}")).exits(0).says(&["ok      game: it", "ok      mod: it"]);
        folder.run(&format!("show {layers} Strength --source")).exits(0).says(&["base = 20", "mod.toml:2"]);
        folder.run(&format!("ids {layers} --lang rust")).exits(0).says(&["GIFT"]);
        folder.run(&format!("schema {layers}")).exits(0).says(&["\"Gift\""]);
        folder.run(&format!("sim {layers} it --runs 2")).exits(0).says(&["20"]);
        folder.run(&format!("run {layers} it --record it.replay")).exits(0);
        assert_eq!(folder.run(&format!("replay {layers} it.replay")).exits(0).stderr, "");
    }
    folder.run("run game.pack it --record game.pack").exits(2).says(&["is part of the content"]);
    folder.run("show game Strenght --source").exits(2).says(&["did you mean `Strength`?"]);
    folder.run("check game --layer mod --layer nowhere").exits(2).says(&["nowhere"]);
}

#[test]
fn the_watcher_follows_layers_and_packs() {
    let folder = modded();
    folder.write("other/a.toml", "patch.attributes.Strength.plus = 1");
    folder.run("pack other -o other.zip").exits(0);
    let running = folder.start("run game it --layer mod --layer other.zip --watch");
    running.line_with("= 21");
    folder.write("mod/mod.toml", DOUBLED.replace('2', "3"));
    running.line_with("= 31");
    folder.write("other/a.toml", "patch.attributes.Strength.plus = 2");
    folder.run("pack other -o other.zip").exits(0);
    running.line_with("= 32");
}

#[test]
fn check_gives_errors_and_warnings_as_json_with_their_spans() {
    let folder = modded();
    let found = |text: &str, status| {
        folder.write("mod/mod.toml", text);
        let ran = folder.run("check game --layer mod --json").exits(status);
        assert_eq!(ran.stderr, "");
        let it = ran.objects().into_iter().find(|it| it["file"] == "mod/mod.toml").unwrap();
        ["severity", "line", "column", "end_line", "end_column", "key"]
            .map(|key| it[key].to_string().replace('"', ""))
            .join(" ")
    };
    assert_eq!(
        found("\npatch.effects.Rage.duration = '1 + Strenght'", 2),
        "error 2 36 2 44 effects.Rage.duration"
    );
    assert_eq!(found("attributes.Idle = 1", 0), "warning 1 12 1 16 attributes.Idle");
    assert_eq!(found("scenarios.it = '''\nspawn é\napply Rag to é'''", 2), "error 3 7 3 10 null");
}
