//! What fails a scenario, and what the report says.

use crate::support::*;

#[track_caller]
fn failure(scenario: &str, options: &str) -> Ran {
    let ran = Folder::with_scenario(scenario).run(&format!("test . {options}")).exits(1);
    assert!(ran.stdout.ends_with("\n0 passed, 1 failed\n"));
    ran
}

#[test]
fn a_false_expect_shows_its_place_both_sides_and_the_explanation() {
    failure("spawn hero\napply Rage to hero\nexpect hero.Attack == hero.Strength * 2", "").says(&[
        "it.toml:5: expect hero.Attack == hero.Strength * 2",
        "hero.Attack is 30",
        "hero.Strength * 2 is 20",
        "Rage",
        "+50%",
    ]);
}

#[test]
fn refusals_must_be_announced_with_the_right_reason() {
    failure("spawn hero\nset hero.Attack 1", "").says(&["it.toml:4", "refused (`derived`)"]);
    failure("spawn hero\nrefused stale: set hero.Attack 1", "").says(&["refused as `derived`, not `stale`"]);
    failure("spawn hero\nrefused derived: set hero.Strength 1", "").says(&["should have been refused"]);
}

#[test]
fn faults_must_be_accounted_for_exactly() {
    let broken = "spawn hero\napply Broken to hero\nwait 1";
    failure(broken, "").says(&["it.toml:4", "accounts for 1 fault", "Broken"]);
    failure(&format!("{broken}\nfaults 2"), "").says(&["it.toml:6", "expected 2 faults, not 1"]);
    Folder::with_scenario(&format!("{broken}\nfaults 1\nfaults 0")).run("test .").exits(0);
}

#[test]
fn a_fault_in_a_formula_of_the_scenario_fails_it() {
    failure("print 1 / now\nfaults 1", "").says(&["it.toml:3"]);
    failure("expect 1 / now == 0", "").says(&["it.toml:3"]);
    failure("repeat until 1 / now == 0\nend", "").says(&["it.toml:3"]);
}

#[test]
fn a_repeat_that_never_ends_meets_the_step_limit() {
    let endless = "spawn hero\nrepeat until hero.Health == 0\nrepeat 2\nwait 1\nend\nend";
    failure(endless, "--max-steps 1000").says(&["it.toml:4", "limit of 1000 steps", "hero.Health is 100"]);
    failure("repeat 18446744073709551615\nend", "").says(&["limit of 5000000 steps"]);
}

#[test]
fn the_timer_limit_spans_waits_previews_and_reloads() {
    let scenario = "apply Ticking to global\npreview\nwait 0.4\nend\nwait 0.4\nreload\nwait 0.2";
    Folder::with_scenario(scenario).run("test . --max-timers 1000").exits(0);
    failure(scenario, "--max-timers 999").says(&["it.toml:9", "limit of 999 timers"]);
}

#[test]
fn test_warns_of_follow_ups_that_lacked_an_arg_or_a_source_and_still_passes() {
    let folder = Folder::with_scenario(
        "spawn a\nrepeat 3\napply Fuse to a\nend\nwait 2\napply Fuse to a from a arg.N=1\nwait 2",
    );
    folder.write(
        "fuse.toml",
        "effects.Fuse = { duration = 1, on_apply = ['Fizz', 'Dud'], on_expire = ['Bang'] }\n\
         effects.Dud.requires = false\n\
         effects.Fizz.modifiers = [{ attribute = 'Damage', add = 'arg(N)' }]\n\
         effects.Bang.modifiers = [{ attribute = 'Damage', add = 'source.Attack' }]",
    );
    let ran = folder.run("test .").exits(0).says(&["1 passed, 0 failed"]);
    assert_eq!(
        ran.stderr,
        "warning: it.toml:5: apply Fuse to a\n  the follow-up `Fizz` was refused 3 times (`missing_arg`)\n\
         warning: it.toml:7: wait 2\n  the follow-up `Bang` was refused 3 times (`missing_source`)\n"
    );
}

#[test]
fn a_name_typed_as_several_words_gets_its_spelling() {
    for (line, typed, name) in [
        ("give Ember Blade to a as it", "Ember Blade", "Ember_Blade"),
        ("give \"King's Old Axe\" to a as it", "King's Old Axe", "King_s_Old_Axe"),
        ("give Axe of Woe to a as it", "Axe of Woe", "Axe_of_Woe"),
        ("tag a Zone.Hub-D1", "Zone.Hub-D1", "Zone.Hub_D1"),
        ("set a.Max Mana 5", "Max Mana", "Max_Mana"),
        ("expect a.wears(Ember Blade)", "Ember Blade", "Ember_Blade"),
    ] {
        let folder = Folder::with_scenario(&format!("spawn a\n{line}"));
        let items = ["Ember_Blade", "King_s_Old_Axe", "Axe_of_Woe"]
            .map(|item| format!("items.{item}.slot = 'Hand'\n"));
        folder.write(
            "more.toml",
            format!("tags = ['Zone.Hub_D1']\nattributes.Max_Mana = 1\n{}", items.concat()),
        );
        folder.run("check .").exits(2).says(&[&format!("write `{typed}` as `{name}`")]);
    }
}
