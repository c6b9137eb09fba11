//! `sim`

use serde_json::json;

use crate::support::*;

const ONE_SWING: &str = "spawn hero Strength=5\nspawn orc\napply Swing to orc from hero\n\
    print 100 - orc.Health # damage\nprint cues(Cue.Crit) > 0";

#[test]
fn a_summary_is_of_the_runs_with_seeds_from_0() {
    let folder = Folder::with_scenario(&format!("seed 99\n{ONE_SWING}"));
    let damage = |seed| folder.run(&format!("run . it --quiet --seed {seed}")).objects()[0].as_f64().unwrap();
    let total: f64 = (0..20).map(damage).sum();
    assert!(total > 200.0 && total < 400.0, "some swings, but not all, are critical");

    let summary =
        &folder.run("sim . it --runs 20 --json").exits(0).says(&["`seed` lines are skipped"]).objects()[0];
    assert_eq!(summary["mean"].as_f64(), Some(total / 20.0));
    let fields = ["type", "formula", "label", "runs", "min", "max"].map(|key| &summary[key]);
    assert_eq!(json!(fields), json!(["summary", "100 - orc.Health", "damage", 20, 10, 20]));
}

#[test]
fn a_chance_comes_out_as_often_as_it_should() {
    let summaries = Folder::with_scenario(ONE_SWING).run("sim . it --runs 4000 --json").exits(0).objects();
    assert!((summaries[1]["mean"].as_f64().unwrap() - 0.25).abs() < 0.021);
    assert_eq!(json!([summaries[0]["p50"], summaries[0]["p95"]]), json!([10, 20]));
}

#[test]
fn the_means_interval_is_students_for_a_number_and_wilsons_for_a_condition() {
    let folder = Folder::with_scenario(&format!("{ONE_SWING}\nprint orc.Health == 0"));
    let summaries = folder.run("sim . it --runs 30 --json").exits(0).objects();
    let figure = |print: usize, key: &str| summaries[print][key].as_f64().unwrap();
    // Tables give t = 2.045 for 29 degrees of freedom, and 0.1135 as Wilson's upper end for none in 30.
    let margin = 2.045 * figure(0, "sd") / 29_f64.sqrt();
    assert!(margin > 1.0 && (figure(0, "mean_high") - figure(0, "mean") - margin).abs() < 0.001);
    assert!((figure(0, "mean") - figure(0, "mean_low") - margin).abs() < 0.001);
    assert!(figure(2, "mean_low") == 0.0 && (figure(2, "mean_high") - 0.1135).abs() < 0.0001);
    assert!(folder.run("sim . it --runs 1 --json").exits(0).objects()[0]["mean_low"].is_null());
}

#[test]
fn printing_a_value_again_does_not_narrow_its_interval() {
    let folder = Folder::with_scenario(&format!("{ONE_SWING}\nrepeat 50\nprint 100 - orc.Health\nend"));
    let summaries = folder.run("sim . it --runs 40 --json").exits(0).objects();
    assert_eq!(summaries[2]["samples"], 2000);
    assert_eq!(summaries[2]["mean_high"], summaries[0]["mean_high"]);
}

#[test]
fn threads_make_no_difference() {
    let folder = Folder::with_scenario(ONE_SWING);
    let with = |threads| folder.run(&format!("sim . it --runs 500 --threads {threads}")).exits(0);
    assert_eq!(with(1).says(&["damage: 100 - orc.Health", "█", "% of the time"]).stdout, with(7).stdout);
}

#[test]
fn vary_replaces_the_base_at_spawn_and_gives_a_row_for_each_value() {
    let folder = Folder::with_scenario("spawn hero Strength=5\nprint hero.Attack + global.Strength");
    let rows = |vary| {
        let objects = folder.run(&format!("sim . it --runs 2 --json --vary {vary}")).exits(0).objects();
        json!(objects.iter().map(|row| [&row["value"], &row["mean"]]).collect::<Vec<_>>())
    };
    assert_eq!(rows("hero.Strength=-1..0.2:0.5"), json!([[-1, 8], [-0.5, 9], [0, 10]]));
    assert_eq!(rows("global.Strength=1..2:1"), json!([[1, 11], [2, 12]]));
}

#[test]
fn bad_options_name_their_cause() {
    let folder = Folder::with_scenario(ONE_SWING);
    for (options, cause) in [
        ("--runs 0", "--runs"),
        ("--threads 0", "--threads"),
        ("--vary hero.Strength", "FROM..TO:STEP"),
        ("--vary heor.Strength=1..2:1", "did you mean `hero`?"),
        ("--vary hero.Attack=1..2:1", "follows a formula"),
        ("--vary hero.Strength=1..2:0", "STEP must be above 0"),
        ("--vary hero.Strength=2..1:1", "below FROM"),
        ("--vary hero.Strength=0..9000000000:0.001", "the limit is 1000"),
        ("--csv rules.toml", "part of the content"),
        ("--runs 1 --html no/such/folder.html", "cannot write"),
    ] {
        folder.run(&format!("sim . it {options}")).exits(2).says(&[cause]);
    }
    Folder::with_scenario("wait 1").run("sim . it").exits(2).says(&["no `print` line"]);
}

#[test]
fn the_lowest_failing_seed_is_reported() {
    let folder = Folder::with_scenario(&format!("{ONE_SWING}\nexpect cues(Cue.Crit) == 0"));
    let lowest = (0..).find(|seed| folder.run(&format!("run . it --seed {seed}")).status == 1).unwrap();
    folder.run("sim . it --threads 4").exits(1).says(&[&format!("with seed {lowest}\n"), "it.toml:8"]);
}

#[test]
fn lines_in_loops_are_counted_each_time_and_unreached_ones_are_said_to_be() {
    let folder = Folder::with_scenario("repeat 3\nwait 1\nprint now\nend\nrepeat 0\nprint 5\nend");
    folder.run("sim . it --runs 10").exits(0).says(&["printed 30 times", "mean 2 ", "never printed"]);
}

#[test]
fn text_stays_text_in_the_spreadsheet_and_the_page() {
    let folder = Folder::with_scenario("print -max(2, 1) # </script><b>hi");
    folder.run("sim . it --runs 3 --csv out.csv --html out.html").exits(0);
    assert_eq!(
        folder.read("out.csv"),
        "\u{feff}formula,label,runs,samples,mean,sd,min,p5,p25,p50,p75,p95,max,mean_low,mean_high\n\
         \"'-max(2, 1)\",</script><b>hi,3,3,-2,0,-2,-2,-2,-2,-2,-2,-2,-2,-2\n"
    );
    let page = folder.read("out.html");
    assert!(page.contains("\\u003c/script>\\u003cb>hi") && !page.contains("<b>hi"));
}
