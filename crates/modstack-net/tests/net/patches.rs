//! A server that reloads with its clients connected.

use modstack::{ErrorKind, Misfits, num};
use modstack_net::{MAX_CONTENT, NetError};

use super::*;

const CONTENT: &str = "
    tags = ['Cue.Fast']
    attributes.Speed = { base = 100, replicate = 'all' }
    effects.Haste = { duration = 90, cues = ['Cue.Fast'], modifiers = [{ attribute = 'Speed', percent = 10 }] }
    abilities.Sprint.self = ['Haste']
";

fn game(weather: Weather) -> Game {
    let mut game = Game::of(world_of(CONTENT), weather, Settings::default().patch_clients(true));
    game.cast("Sprint", None).unwrap();
    assert_eq!(game.refusals(), []);
    game
}

fn reload(game: &mut Game, content: &str) -> Rules {
    let rules = Rules::parse(content).unwrap();
    game.session.world.reload(&rules, Misfits::Refuse).unwrap();
    rules
}

fn follow(game: &mut Game, rules: &Rules) {
    game.replica().reload(rules).unwrap();
    game.rules = rules.clone();
    game.session.run(2);
    game.assert_in_step();
}

#[test]
fn a_client_is_sent_new_content_and_carries_on_without_a_flicker() {
    let mut game = game(storm());
    let text = format!("{}\n# {}", CONTENT.replace("= 10 ", "= 50 "), "long ".repeat(20_000));
    let rules = reload(&mut game, &text);
    game.session.authority.offer_content(&rules, text).unwrap();
    game.session.run(10);
    assert_eq!(game.shown(game.hero, "Speed"), Some(num!(110)));
    let needed = game.replica().needed_rules().unwrap().clone();
    assert_eq!(needed.fingerprint, rules.fingerprint());
    follow(&mut game, &Rules::parse(str::from_utf8(&needed.content.unwrap()).unwrap()).unwrap());

    use ReplicaEvent::*;
    let events = game.events();
    let is_one_change = matches!(
        events[..],
        [RulesNeeded { .. }, RulesReloaded { ids_changed: false, .. }, ValueChanged { after, .. }] if after == num!(150)
    );
    assert!(is_one_change, "{events:?}");
}

#[test]
fn new_names_keep_entities_and_refuse_requests_with_old_ids() {
    let mut game = game(delay(40));
    let rules = reload(&mut game, &format!("{CONTENT}\nattributes.Agility = 4"));
    game.session.run(1);
    assert_eq!(game.replica().needed_rules().unwrap().content, None);
    game.cast("Sprint", None).unwrap();
    follow(&mut game, &rules);
    assert_eq!(["Agility", "Speed"].map(|it| game.shown(game.hero, it)), [Some(num!(4)), Some(num!(110))]);

    use ReplicaEvent::*;
    let events = game.events();
    let is_right = matches!(
        events[..],
        [.., CueHidden { .. }, RulesReloaded { ids_changed: true, .. }, CueShown { .. }, Refused { refusal, .. }]
            if refusal == Refusal::Rules(ErrorKind::ForeignId)
    );
    assert!(is_right, "{events:?}");
}

#[test]
fn a_patch_can_make_a_value_secret() {
    let mut game = game(delay(40));
    let rules = reload(&mut game, &CONTENT.replace("'all'", "'none'"));
    game.session.run(1);
    follow(&mut game, &rules);
    assert_eq!([game.hero, game.foe].map(|it| game.shown(it, "Speed")), [None, None]);
}

#[test]
fn only_the_latest_of_several_patches_is_taken() {
    let mut game = game(storm());
    let [first, second] = ["= 20 ", "= 30 "].map(|percent| {
        let rules = reload(&mut game, &CONTENT.replace("= 10 ", percent));
        game.session.run(3);
        rules
    });
    let refusal = NetError::Rules { server: second.fingerprint(), client: first.fingerprint() };
    assert_eq!((game.replica().reload(&first), game.replica().failure()), (Err(refusal), None));
    follow(&mut game, &second);
    assert_eq!(game.shown(game.hero, "Speed"), Some(num!(130)));
}

#[test]
fn a_patch_that_is_taken_back_needs_nothing_of_the_client() {
    let mut game = game(delay(40));
    reload(&mut game, &CONTENT.replace("= 10 ", "= 20 "));
    game.session.run(1);
    game.set(game.foe, "Speed", 7);
    reload(&mut game, CONTENT);
    game.assert_in_step();
    assert_eq!(game.replica().needed_rules(), None);
}

#[test]
fn a_client_that_joins_with_old_content_is_patched_too() {
    let mut game = game(delay(40));
    game.session.authority.connect(0);
    *game.replica() = Replica::new(&Rules::parse("attributes.Old = 1").unwrap());
    game.session.run(2);
    assert_eq!((game.replica().entities().count(), game.replica().failure()), (0, None));
    let rules = game.rules.clone();
    follow(&mut game, &rules);
}

#[test]
fn content_past_the_limit_is_not_offered() {
    let mut game = game(delay(0));
    let offered = game.session.authority.offer_content(&game.rules, vec![0; MAX_CONTENT + 1]);
    assert_eq!(offered, Err(NetError::ContentTooLong));
}
