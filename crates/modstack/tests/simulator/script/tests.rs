//! Printed scenarios really replay their episodes.

use std::rc::Rc;

use modstack::Rules;

use super::{player, scenario};
use crate::coverage::{Coverage, Feature};
use crate::dice::Dice;
use crate::{episode, generate, setting};

const USUAL_EPISODES: u64 = 10;
/// How far the test goes in search of a rare command.
const EXTRA_EPISODES: u64 = 200;
/// Forms that no feature stands for.
const RARE_FORMS: [&str; 4] = ["\nfind ", "\nlaunch shot", " inherit=false", " as nothing"];

#[test]
fn scenarios_replay_every_sort_of_action() {
    let (seen, mut unseen_forms) = (Rc::new(Coverage::new()), RARE_FORMS.to_vec());
    let episodes = setting("SIMULATOR_SCRIPTS", USUAL_EPISODES);
    for seed in 0..episodes + EXTRA_EPISODES {
        let (mut dice, mut history, doings) = (Dice::new(seed), vec![], Rc::new(Coverage::new()));
        let content = generate::content(&mut dice);
        let world = episode::run(dice, &content, &doings, &mut history).world;
        let text = scenario(&content, &history);
        let played = player::play(world.rules(), &text).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
        assert_eq!(played.state_hash(), world.state_hash(), "seed {seed} replays to another state");

        history.iter().for_each(|entry| seen.saw_outcome(&entry.action, entry.result));
        unseen_forms.retain(|form| !text.contains(form));
        if seed + 1 >= episodes && unseen_forms.is_empty() && unseen_commands(&seen).is_empty() {
            return;
        }
    }
    panic!("no scenario has {unseen_forms:?} {:?}", unseen_commands(&seen));
}

fn unseen_commands(seen: &Coverage) -> Vec<Feature> {
    Feature::COMMANDS.iter().copied().filter(|&command| seen.count(command) == 0).collect()
}

const RULES: &str = r#"
attributes.Gold = 10
effects.Wage = { duration = "infinite", period = 1, execute_on_apply = false, modifiers = [{ attribute = "Gold", add = "level" }] }
"#;

fn outcome(text: &str) -> Result<(), String> {
    player::play(&Rules::parse(RULES).unwrap(), &format!("spawn hero\n{text}")).map(drop)
}

#[test]
fn a_scenario_fails_on_another_value() {
    assert_eq!(outcome("add hero.Gold 5\nexpect hero.Gold == 15"), Ok(()));
    assert!(outcome("add hero.Gold 5\nexpect hero.Gold == 10").unwrap_err().contains("hero.Gold is 15"));
}

#[test]
fn find_and_fire_take_one_of_several() {
    let text = "apply Wage to hero\napply Wage to hero\nfind Wage on hero at 2 as second\nlevel second 5\n\
        fire\nexpect hero.Gold == 11 and now == 1\nfire\nexpect hero.Gold == 16 and now == 1";
    assert_eq!(outcome(text), Ok(()));
}

#[test]
fn commands_say_what_they_lack() {
    for (text, cause) in [
        ("fire", "no timer is set"),
        ("apply Wage to hero\nfind Wage on hero at 2 as second", "`hero` has 1 of `Wage`, so none is at 2"),
        ("modify hero.Gold add=1 inherit=maybe", "expected one of: true, false"),
    ] {
        let message = outcome(text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
