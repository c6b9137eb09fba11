//! `diff`

use serde_json::{Value, json};

use crate::support::*;

const BURN: &str = "spawn orc\napply Burning to orc\nwait 10";

/// The folders `old` and `new`, each with [`RULES`] and a scenario `it`.
fn twins(scenario: &str) -> Folder {
    let folder = Folder::empty();
    for side in ["old", "new"] {
        folder.write(&format!("{side}/rules.toml"), RULES);
        folder.write(&format!("{side}/it.toml"), format!("[scenarios]\nit = '''\n{scenario}\n'''\n"));
    }
    folder
}

fn twins_of_game(game: &str) -> Folder {
    let folder = Folder::empty();
    for side in ["old", "new"] {
        copy_folder(&repository().join("games").join(game), &folder.path().join(side));
    }
    folder
}

/// These fields of each object of a type.
fn fields(ran: &Ran, sort: &str, keys: &[&str]) -> Value {
    let objects = ran.objects().into_iter().filter(|object| object["type"] == sort);
    objects.map(|object| keys.iter().map(|key| object[key].clone()).collect::<Value>()).collect()
}

fn changes(folder: &Folder, options: &str) -> Value {
    fields(&folder.run(&format!("diff {options} --runs 0 --json")).exits(1), "change", &["key", "old", "new"])
}

#[test]
fn it_finds_a_planted_nerf_of_five_per_cent() {
    let folder = twins_of_game("arpg");
    folder.edit("new/gear.toml", "add = [30, 40]", "add = [28.5, 38]");
    let ran = folder.run("diff old new --runs 300 --json").exits(1);
    assert_eq!(
        fields(&ran, "change", &["key", "old", "new"]),
        json!([["items.Giantsbane.stats[0].add[0]", 30, 28.5], ["items.Giantsbane.stats[0].add[1]", 40, 38]])
    );
    let objects = ran.objects();
    let time = |scenario: &str| {
        objects.iter().find(|it| it["scenario"] == scenario && it["formula"] == "now").unwrap()
    };
    assert_eq!(time("ember_blade_alone")["verdict"], "same");
    let slower = time("giantsbane_alone");
    assert!(slower["verdict"] == "moved" && slower["low"].as_f64().unwrap() > 0.0, "{slower}");
    for side in ["old", "new"] {
        let alone = folder.run(&format!("sim {side} giantsbane_alone --runs 300 --json")).objects();
        assert_eq!(slower[side], alone[0]["mean"]);
    }
}

#[test]
fn it_finds_nothing_in_an_unchanged_copy() {
    for game in ["arpg", "cards", "strategy"] {
        let ran = twins_of_game(game).run("diff old new --runs 50").exits(0);
        assert_eq!(ran.stdout.lines().count(), 1, "{}", ran.stdout);
        ran.says(&["No changes to definitions.", "0 moved, 0 within noise"]);
    }
}

#[test]
fn the_way_in_which_content_is_written_is_no_change() {
    let folder = twins(&format!("{BURN}\nprint orc.Health"));
    for (from, to) in [
        ("Strength = 10", "Strength = { base = 10.0 }"),
        ("\"Strength * 2\"", "'''Strength*  # doubled\n 2.0'''"),
        ("\"if chance(0.25) { cue(Cue.Crit); target", "'''if chance(.25) {\n  cue(Cue.Crit)\n  target"),
        ("source.Attack }\"", "source.Attack\n}'''"),
        ("[\"Cue.Hit\", \"Cue.Crit\"", "[\"Cue.Crit\", \"Cue\", \"Cue.Hit\""),
        ("period = 1\n", "period = '1'\n"),
        ("[effects.Rage]\nduration = 5", "[effects.Rage]\nextends = 'Brief'"),
        (
            "[slots]",
            "[effects.Brief]\ntemplate = true\nduration = 10\n[patch.effects.Rage]\nduration = { times = 0.5 }\n[slots]",
        ),
    ] {
        folder.edit("new/rules.toml", from, to);
    }
    folder.edit("new/it.toml", "wait 10", "\n  wait   10  # until it is out");
    folder.run("diff old new --runs 10").exits(0).says(&["1 the same"]);
}

#[test]
fn changes_are_key_by_key_once_resolved() {
    let folder = twins(BURN);
    for side in ["old", "new"] {
        folder.write(
            &format!("{side}/more.toml"),
            "[effects.Fury]\nextends = 'Rage'\n[kinds.a]\nbase.Strength = 1\n[kinds.b]\nextends = 'a'\n\
             [effects.Cut]\nrun = '''\nlet a = 1\nlet b = 2\ntarget.Damage += a + b\n'''",
        );
    }
    folder.edit("new/more.toml", "Strength = 1", "Strength = 2");
    folder.edit("new/more.toml", "let b = 2", "cue(Cue.Hit)\nlet b = 3");
    folder.edit("new/rules.toml", "duration = 5", "duration = 4");
    folder.edit(
        "new/rules.toml",
        "{ attribute = \"Damage\", add = 10 }",
        "{ attribute = 'Strength', add = 1 }, { attribute = 'Damage', add = 9 }",
    );
    folder.edit("new/rules.toml", "\"Attack\", multiply_compound = 1.2", "'Strength', multiply_compound = 2");
    folder.edit("new/rules.toml", "period = 0.001", "");
    folder.edit("new/rules.toml", "\"Building\"", "'Ruin'");
    assert_eq!(
        changes(&folder, "old new"),
        json!([
            ["tags.Building", true, null],
            ["tags.Ruin", null, true],
            ["kinds.a.base.Strength", 1, 2],
            ["kinds.b.base.Strength", 1, 2],
            ["effects.Burning.modifiers[0]", null, { "attribute": "Strength", "add": 1 }],
            ["effects.Burning.modifiers[1].add", 10, 9],
            ["effects.Cut.run", null, "cue(Cue.Hit)"],
            ["effects.Cut.run", "let b = 2", "let b = 3"],
            ["effects.Fury.duration", 5, 4],
            ["effects.Rage.duration", 5, 4],
            ["effects.Ticking.period", 0.001, null],
            ["items.Axe.stats[0]", { "attribute": "Attack", "multiply_compound": 1.2 }, null],
            ["items.Axe.stats[0]", null, { "attribute": "Strength", "multiply_compound": 2 }],
        ])
    );
    folder
        .run("diff old new --runs 0")
        .exits(1)
        .says(&["~ effects.Fury.duration: 5 → 4 (-20%)  # new", "rules.toml:21\n"]);
}

#[test]
fn a_cell_of_a_sheet_is_a_key() {
    let folder = twins_of_game("arpg");
    folder.edit(
        "new/items.csv",
        "Iron Sword,Weapon,,AttackPower,add,10",
        "Iron Sword,Weapon,,AttackPower,add,9",
    );
    folder
        .run("diff old new --runs 0")
        .exits(1)
        .says(&["~ items.Iron_Sword.stats[0].add: 10 → 9", "items.csv:3\n"]);
}

#[test]
fn each_side_has_its_own_layers_after_those_of_both() {
    let folder = twins(BURN);
    folder.write("both.toml", "[patch.effects.Rage]\nduration = { times = 2 }");
    folder.write("one.toml", "[patch.effects.Rage]\nduration = { plus = 1 }");
    folder.write("two.toml", "[patch.effects.Rage]\nduration = { plus = 2 }");
    assert_eq!(
        changes(&folder, "old old --old-layer one.toml --new-layer two.toml --layer both.toml"),
        json!([["effects.Rage.duration", 11, 12]])
    );
    folder.run("diff old new --old-layer one.toml --new-layer one.toml").exits(0);
}

#[test]
fn other_draws_with_the_same_odds_are_noise_however_many_lines_print() {
    let throw = "set global.Strength 0\napply Throw to global\nprint global.Strength\n";
    let folder = twins(&throw.repeat(60));
    let dice = |formula| format!("[effects.Throw]\nrun = 'target.Strength += {formula}'");
    folder.write("old/dice.toml", dice("roll(1, 20)"));
    folder.write("new/dice.toml", dice("21 - roll(1, 20)"));
    let with = |threads| folder.run(&format!("diff old new --runs 300 --json --threads {threads}")).exits(1);
    let ran = with(1);
    assert_eq!(fields(&ran, "conclusion", &["moved", "noise"]), json!([[0, 60]]));
    assert_eq!(ran.stdout, with(5).stdout);

    // Each by itself, some would have passed for a change: the deviation of a difference is 11.53.
    let differences = fields(&ran, "movement", &["difference"]);
    let is_large = |it: &Value| it[0].as_f64().unwrap().abs() > 1.97 * 11.53 / 300_f64.sqrt();
    assert!(differences.as_array().unwrap().iter().any(is_large));
}

#[test]
fn a_broken_expect_is_reported_and_hides_no_number() {
    let folder = twins(&format!("{BURN}\nexpect orc.Health == 60\nprint orc.Health"));
    folder.edit("new/rules.toml", "add = 10", "add = 9.5");
    folder.run("diff old new --runs 20").exits(1).says(&[
        "FAILED in NEW, and passes in OLD",
        "it.toml:6: expect orc.Health == 60",
        "orc.Health is 62",
        "moved  orc.Health\n         60 → 62  +2 (+3.3%)  [in every run]",
        "moved  runs that fail\n         0.0% → 100.0%",
    ]);
    folder.run("diff new old --runs 20").exits(1).says(&["passes in NEW, and fails in OLD", "62 → 60"]);
    folder.run("diff new new --runs 20").exits(0).says(&["fails on both sides"]);
}

#[test]
fn runs_that_are_cut_short_on_one_side_leave_the_others_paired() {
    let folder = twins("spawn orc\napply Rage to orc\nprint orc.Attack");
    folder.edit("new/rules.toml", "duration = 5", "duration = 5\nchance = 0.8");
    let fails = |seed: &u64| folder.run(&format!("run new it --seed {seed}")).status == 1;
    let failing: Vec<_> = (0..60).filter(fails).collect();
    assert!(failing[0] > 0, "its own seed passes");
    let ran = folder.run("diff old new --runs 60 --json").exits(1);
    assert_eq!(
        fields(&ran, "movement", &["measure", "verdict", "pairs"]),
        json!([
            ["value", "same", 60 - failing.len()],
            ["times_printed", "moved", 60],
            ["failing", "moved", 60]
        ])
    );
    folder.run("diff old new --runs 60").says(&[&format!("fails under the seed {} in NEW", failing[0])]);
}

#[test]
fn a_line_may_be_reached_many_times_or_never() {
    let folder = twins(
        "spawn orc\nrepeat until orc.Strength >= 13\nadd orc.Strength 1\nprint orc.Strength\nend\n\
         repeat 0\nprint 0\nend\nrepeat until orc.Attack > 30\nadd orc.Strength 9\nprint 7\nend",
    );
    folder.edit("new/rules.toml", "Strength = 10", "Strength = 8");
    folder.edit("new/rules.toml", "Strength * 2", "Strength * 3");
    let ran = folder.run("diff old new --runs 20 --json").exits(1);
    assert_eq!(
        fields(&ran, "movement", &["formula", "measure", "verdict", "old", "new", "pairs"]),
        json!([
            ["orc.Strength", "value", "moved", 12, 11, 20],
            ["orc.Strength", "times_printed", "moved", 3, 5, 20],
            ["0", "value", "same", null, null, 0],
            ["7", "value", "alone", 7, null, 0],
            ["7", "times_printed", "moved", 1, 0, 20],
        ])
    );
}

#[test]
fn scenarios_and_lines_may_be_on_one_side_only() {
    let folder = twins("print 1 # first\nprint 2\nprint 3");
    folder.edit(
        "new/it.toml",
        "print 1 # first\nprint 2\nprint 3",
        "print 4\nprint 2 # titled\nprint 5 # first",
    );
    folder.write("old/more.toml", "[scenarios]\ngone = 'print 8'");
    folder.write("new/more.toml", "[scenarios]\nfresh = 'print 9'");
    let ran = folder.run("diff old new --runs 20 --json").exits(1);
    assert_eq!(
        fields(&ran, "movement", &["scenario", "verdict", "old", "new"]),
        json!([
            ["fresh", "alone", null, 9],
            ["gone", "alone", 8, null],
            ["it", "alone", null, 4],
            ["it", "same", 2, 2],
            ["it", "moved", 1, 5],
            ["it", "alone", 3, null],
        ])
    );
    let ran = folder.run("diff old new --runs 20 --scenario gone").exits(1);
    assert!(!ran.says(&["+ scenarios.fresh", "gone\n  is only in OLD"]).stdout.contains("only in NEW"));
}

#[test]
fn a_scenario_that_no_longer_ends_is_not_played_under_every_seed() {
    let folder = twins("spawn orc\nrepeat until orc.Health == 0\napply Swing to orc from orc\nend\nprint 1");
    folder.edit("new/rules.toml", "Strength = 10", "Strength = 0");
    folder.run("diff old new --runs 1000000000 --max-steps 500").exits(1).says(&[
        "FAILED in NEW",
        "stopped after 0 seeds",
        "limit of 500 steps",
    ]);
}

#[test]
fn text_stays_text_in_markdown_and_the_terminal() {
    let folder = twins("print global.Strength # <img src=x> *a*");
    folder.edit(
        "new/rules.toml",
        "Strength = 10",
        "Strength = { base = 9, name = \"`|<b>\\n# \\u001b[2J\" }",
    );
    let page = folder.run("diff old new --runs 20 --markdown").exits(1).says(&[
        "| `attributes.Strength.base` | `10` | `9` | -10% |",
        "| **moved** | `<img src=x> *a*: global.Strength` | 10 | 9 |",
        "&#96;&#124;&#60;b&#62;",
    ]);
    assert!(!page.stdout.contains("<b>") && !page.stdout.contains("\n# "));
    assert!(!folder.run("diff old new --runs 0").stdout.contains('\u{1b}'));
}

#[test]
fn trouble_is_status_2_and_names_the_side() {
    let folder = twins(BURN);
    folder.run("diff old missing").exits(2).says(&["NEW does not load", "missing"]);
    folder.run("diff old new --scenario its").exits(2).says(&["did you mean `it`?"]);
    folder.run("diff old new --json --markdown").exits(2);
    folder.write("new/native.toml", "[calculations.Luck]\nnative = true");
    folder.run("diff old new").exits(2).says(&["`--runs 0` compares the definitions"]);
    folder.run("diff old new --runs 0").exits(1).says(&["+ calculations.Luck"]);
    folder.edit("old/rules.toml", "Strength * 2", "Strenght * 2");
    folder.run("diff old new").exits(2).says(&["OLD does not load", "did you mean `Strength`?"]);
}
