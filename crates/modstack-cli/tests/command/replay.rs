//! `run --record` and `replay`

use crate::support::*;

const FIGHT: &str = "seed 4\nspawn hero\nspawn orc\npreview\ndespawn orc\nwait 9\nend\napply Swing to orc from hero\n\
    reload\nrefused derived: set orc.Attack 1\napply Burning to orc\nwait 1.5";

fn recorded() -> Folder {
    let folder = Folder::with_scenario(FIGHT);
    folder.run("run . it --record fight.replay").exits(0);
    folder
}

#[test]
fn a_recording_replays_without_its_previews() {
    recorded().run("replay . fight.replay").exits(0).says(&["8 steps replayed"]);
}

#[test]
fn a_changed_number_is_found_at_the_first_step_that_it_touches() {
    let folder = recorded();
    folder.write("rules.toml", RULES.replace("add = 10", "add = 11"));
    folder
        .run("replay . fight.replay")
        .exits(1)
        .says(&["content has changed", "step 6 differs from the recording: apply Burning to entity 2"]);
}

#[test]
fn what_cannot_be_replayed_or_recorded_is_bad_input() {
    let folder = recorded();
    folder.run("replay . rules.toml").exits(2).says(&["cannot replay rules.toml"]);
    folder.run("replay . missing").exits(2).says(&["cannot replay missing"]);
    folder.run("run . it --record it.toml").exits(2).says(&["part of the content"]);
    folder.write("more.toml", "[attributes]\nLuck = 1\n[scenarios]\nother = 'wait 1'");
    folder.run("replay . fight.replay").exits(2).says(&["other names"]);
    folder.run("run . --record both.replay").exits(2).says(&["one scenario"]);
}

#[test]
fn a_recording_that_reloads_needs_that_content_too() {
    let (folder, patched) = (recorded(), Folder::with_scenario(FIGHT));
    patched.write("rules.toml", RULES.replace("add = 10", "add = 11"));
    let mut world = modstack::World::new(&modstack::Rules::load(folder.path()).unwrap()).unwrap();
    world.start_recording(1);
    world.reload(&modstack::Rules::load(patched.path()).unwrap(), modstack::Misfits::Refuse).unwrap();
    world.advance(1).unwrap();
    folder.write("server.replay", world.recording().unwrap());
    folder.run("replay . server.replay").exits(2).says(&["give that content too"]);
    folder.run(&format!("replay . server.replay --reloaded {}", patched.path().display())).exits(0);
}
