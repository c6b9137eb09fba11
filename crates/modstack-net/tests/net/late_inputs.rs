//! Two ggrs peers whose inputs reach each other late.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};

use ggrs::{InputStatus, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use modstack::{AbilityId, Command, EffectHandle, EffectId, Event, ItemHandle, TagId, TitleId, num};
use modstack_net::ggrs::{Rollback, Saved};

use super::*;

const RULES: &str = r#"
tags = ["Cue.Pop", "Cue.Glow", "Cue.Rage", "Guarded", "Dazed"]
slots = { hand = 1 }
items = { Axe = { slot = "hand" }, Club = { slot = "hand" } }
titles = { Bold = {}, Meek = {} }
attributes = { Might = 10 }

[effects]
Pop = { cues = ["Cue.Pop"] }
Glow = { duration = 100, cues = ["Cue.Glow"], grants = ["Guarded"] }
Daze = { duration = 0.3, grants = ["Dazed"], stacking = { limit = 1 } }
Rage = { duration = 0.5, while = "not has(Dazed)", stacking = { limit = 3 }, cues = ["Cue.Rage"], modifiers = [{ attribute = "Might", add = 1 }] }
Flash = { duration = 0.1, cues = ["Cue.Glow"], grants = ["Guarded"] }

[abilities]
Pop = { self = ["Pop"] }
Glow = { self = ["Glow"] }
Daze = { target = ["Daze"] }
Rage = { self = ["Rage"] }
Flash = { self = ["Flash"] }
"#;

/// The names that an input can stand for. Any other number is no press.
const PRESSES: [&str; 10] = ["", "Pop", "Glow", "Daze", "Rage", "Flash", "Axe", "Club", "Bold", "Meek"];
const FRAME: Num = num!(0.1);

fn press(name: &str) -> u8 {
    PRESSES.iter().position(|&it| it == name).unwrap() as u8
}

#[derive(Debug)]
struct Duel;

impl ggrs::Config for Duel {
    /// A press, and in lockstep a state hash.
    type Input = (u8, u64);
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Saved;
    type Address = usize;
}

#[derive(Default)]
struct Wire {
    turn: u32,
    /// For each peer, its messages with the turns on which they arrive.
    queues: [VecDeque<(u32, Message)>; 2],
}

struct Socket {
    me: usize,
    latency: u32,
    wire: Arc<Mutex<Wire>>,
}

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let wire = &mut *self.wire.lock().unwrap();
        wire.queues[to].push_back((wire.turn + self.latency, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Wire { turn, queues } = &mut *self.wire.lock().unwrap();
        let arrived = std::iter::from_fn(|| queues[self.me].pop_front_if(|(due, _)| due <= turn));
        arrived.map(|(_, message)| (1 - self.me, message)).collect()
    }
}

fn arena() -> World {
    let mut world = world_of(RULES);
    let rules = world.rules().clone();
    for _ in 0..2 {
        let hero = world.spawn(Spawn::any()).unwrap();
        world.watch(hero, rules.attribute("Might").unwrap()).unwrap();
        rules.ids().for_each(|item| _ = world.roll_item(item, hero).unwrap());
        rules.ids::<TitleId>().for_each(|title| world.unlock_title(hero, title).unwrap());
    }
    world.drain_events().for_each(drop);
    world
}

fn decide(world: &World, _: &mut (), inputs: &[((u8, u64), InputStatus)], commands: &mut Vec<Command>) {
    let (rules, heroes) = (world.rules(), world.entities().collect::<Vec<_>>());
    for (player, &((input, _), _)) in inputs.iter().enumerate() {
        let (user, name) = (heroes[player], PRESSES.get(usize::from(input)).unwrap_or(&""));
        if let Ok::<AbilityId, _>(ability) = rules.ability(name) {
            commands.push(Command::UseAbility { user, ability, target: Some(heroes[1 - player]) });
        } else if let Ok(item) = rules.item(name) {
            let item = world.items(user).unwrap().find(|copy| copy.item == item).unwrap().handle;
            commands.push(Command::EquipAt { item, position: 0 });
        } else if let Ok(title) = rules.title(name) {
            commands.push(Command::ChooseTitle { entity: user, title: Some(title) });
        }
    }
}

struct Peer {
    session: P2PSession<Duel>,
    world: World,
    rollback: Rollback,
    events: Vec<Event>,
}

/// Calls `frame` with each peer and its number until both have played `frames` frames.
fn play(
    builder: fn() -> SessionBuilder<Duel>,
    frames: i32,
    frame: impl FnMut(usize, &mut Peer),
) -> [Peer; 2] {
    play_with_latency(5, builder, frames, frame)
}

fn play_with_latency(
    latency: u32,
    builder: fn() -> SessionBuilder<Duel>,
    frames: i32,
    mut frame: impl FnMut(usize, &mut Peer),
) -> [Peer; 2] {
    let wire = Arc::<Mutex<Wire>>::default();
    let mut peers = [0, 1].map(|me| {
        let builder = builder().with_disconnect_timeout(Duration::from_secs(600));
        let builder = builder.add_player(PlayerType::Local, me).unwrap();
        let builder = builder.add_player(PlayerType::Remote(1 - me), 1 - me).unwrap();
        let session = builder.start_p2p_session(Socket { me, latency, wire: wire.clone() }).unwrap();
        Peer { session, world: arena(), rollback: Rollback::new(FRAME), events: Vec::new() }
    });
    for turn in 0..10_000 {
        wire.lock().unwrap().turn = turn;
        peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
        if peers.iter().all(|peer| peer.session.current_state() == SessionState::Running) {
            let playing = peers.iter_mut().enumerate().filter(|(_, it)| it.session.current_frame() < frames);
            playing.for_each(|(me, peer)| frame(me, peer));
        }
        if peers.iter().all(|peer| peer.session.current_frame() == frames) {
            return peers;
        }
    }
    panic!("the peers have stalled");
}

impl Peer {
    /// Returns the new events.
    fn step(&mut self, me: usize, input: impl Fn(usize, i32) -> u8) -> Vec<Event> {
        self.session.add_local_input(me, (input(me, self.session.current_frame()), 0)).unwrap();
        self.rollback
            .handle(self.session.advance_frame().unwrap(), &mut self.world, &mut (), decide)
            .unwrap();
        let events: Vec<_> = self.world.drain_events().collect();
        self.events.extend(&events);
        events
    }

    fn count(&self, test: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| test(event)).count()
    }
}

#[test]
fn a_press_that_is_first_seen_in_a_replay_raises_its_events_once() {
    let input = |player, frame| if (player, frame) == (1, 10) { press("Glow") } else { 0 };
    let [local, remote] = play(SessionBuilder::new, 30, |me, peer| _ = peer.step(me, input));
    assert!(local.rollback.rollbacks() > 0);
    let mut screen = Screen::of(&arena());
    local.events.iter().for_each(|&event| screen.follow(event));
    assert_eq!((screen.cues.len(), screen), (1, Screen::of(&remote.world)));
    assert_eq!(local.count(|event| matches!(event, Event::TagGained { .. })), 1);
}

#[test]
fn a_replay_does_not_repeat_what_was_right() {
    let input = |player, frame| match (player, frame) {
        (1, 10) => press("Daze"),
        (0, 11 | 13) => press("Pop"),
        _ => 0,
    };
    let [local, _] = play(SessionBuilder::new, 30, |me, peer| _ = peer.step(me, input));
    assert!(local.rollback.rollbacks() > 0);
    assert_eq!(local.count(|event| matches!(event, Event::CueFired { .. })), 2);
}

#[test]
fn a_cue_that_was_shown_on_a_wrong_guess_is_hidden() {
    // The button is guessed to stay down.
    let input = |player, frame| if (player, frame) == (1, 10) { press("Glow") } else { 0 };
    let [local, _] = play(SessionBuilder::new, 30, |me, peer| _ = peer.step(me, input));
    let shown = local.count(|event| matches!(event, Event::CueShown { .. }));
    assert!(shown > 1, "nothing was guessed wrongly");
    assert_eq!(local.count(|event| matches!(event, Event::CueHidden { .. })), shown - 1);
}

/// What a game shows that goes by events alone. It refuses an event that does not follow from the earlier ones.
#[derive(Debug, Default, PartialEq)]
struct Screen {
    /// With their stacks, and whether they are inhibited.
    effects: BTreeMap<EffectHandle, (EffectId, Option<Entity>, u32, bool)>,
    cues: BTreeSet<(EffectHandle, TagId)>,
    tags: BTreeSet<(Entity, TagId)>,
    might: BTreeMap<Entity, Num>,
    hands: BTreeMap<Entity, ItemHandle>,
    titles: BTreeMap<Entity, Option<TitleId>>,
}

impl Screen {
    fn of(world: &World) -> Screen {
        let (mut screen, rules) = (Screen::default(), world.rules());
        for entity in world.entities() {
            for it in world.effects(entity).unwrap() {
                screen.effects.insert(it.handle, (it.effect, it.source, it.stacks, it.inhibited));
                let cue = match rules.name(it.effect).unwrap() {
                    "Glow" | "Flash" => "Cue.Glow",
                    "Rage" if !it.inhibited => "Cue.Rage",
                    _ => continue,
                };
                screen.cues.insert((it.handle, rules.tag(cue).unwrap()));
            }
            let tags = rules.ids().filter(|&tag| world.has_tag(entity, tag).unwrap());
            screen.tags.extend(tags.map(|tag| (entity, tag)));
            screen.might.insert(entity, world.value(entity, rules.attribute("Might").unwrap()).unwrap());
            let worn = world.items(entity).unwrap().filter(|copy| copy.position.is_some());
            screen.hands.extend(worn.map(|copy| (entity, copy.handle)));
            screen.titles.insert(entity, world.title(entity).unwrap());
        }
        screen
    }

    fn follow(&mut self, event: Event) {
        use std::mem::replace;
        let follows = match event {
            Event::EffectApplied { handle: Some(handle), effect, source, stacks, .. } => {
                self.effects.insert(handle, (effect, source, stacks, false)).is_none()
            }
            Event::EffectStacked { handle, before, after, .. } => {
                self.effects.get_mut(&handle).is_some_and(|it| replace(&mut it.2, after) == before)
            }
            Event::EffectInhibited { handle, .. } => {
                self.effects.get_mut(&handle).is_some_and(|it| !replace(&mut it.3, true))
            }
            Event::EffectResumed { handle, .. } => {
                self.effects.get_mut(&handle).is_some_and(|it| replace(&mut it.3, false))
            }
            Event::EffectEnded { handle, effect, .. } => {
                self.effects.remove(&handle).is_some_and(|it| it.0 == effect)
            }
            Event::CueShown { handle, cue, .. } => self.cues.insert((handle, cue)),
            Event::CueHidden { handle, cue, .. } => self.cues.remove(&(handle, cue)),
            Event::TagGained { entity, tag, .. } => self.tags.insert((entity, tag)),
            Event::TagLost { entity, tag, .. } => self.tags.remove(&(entity, tag)),
            Event::ValueChanged { entity, before, after, .. } => {
                self.might.insert(entity, after) == Some(before)
            }
            Event::Equipped { entity, item, .. } => self.hands.insert(entity, item).is_none(),
            Event::Unequipped { entity, item, .. } => self.hands.remove(&entity) == Some(item),
            Event::TitleChanged { entity, before, after, .. } => {
                self.titles.insert(entity, after) == Some(before)
            }
            _ => true,
        };
        assert!(follows, "{event:?} does not follow from {self:#?}");
    }
}

const FRAMES: i32 = 150;

/// The last frames have no press, so the guesses end up right.
fn mashing(seed: u64) -> impl Fn(usize, i32) -> u8 + Copy {
    move |player, frame| {
        let pressed = fastrand::Rng::with_seed(seed << 32 | (frame as u64) << 1 | player as u64).u8(..14);
        if frame < FRAMES - 20 { pressed } else { 0 }
    }
}

fn sessions() -> impl Iterator<Item = (u64, fn() -> SessionBuilder<Duel>)> {
    let sparse: fn() -> _ = || SessionBuilder::new().with_sparse_saving_mode(true);
    (0..6).zip([SessionBuilder::new, sparse].into_iter().cycle())
}

#[test]
fn after_every_frame_the_events_add_up_to_the_world() {
    for (seed, builder) in sessions() {
        let mut screens = [(); 2].map(|()| Screen::of(&arena()));
        let [first, second] = play(builder, FRAMES, |me, peer| {
            peer.step(me, mashing(seed)).into_iter().for_each(|event| screens[me].follow(event));
            assert_eq!(screens[me], Screen::of(&peer.world));
        });
        assert!(first.rollback.rollbacks() > 50);
        assert_eq!(first.world.state_hash(), second.world.state_hash());
    }
}

/// How often each one-off event occurs.
fn tally(events: impl IntoIterator<Item = Event>) -> BTreeMap<String, i32> {
    let mut counts = BTreeMap::new();
    for event in events {
        if let Event::CueFired { .. }
        | Event::AbilityUsed { .. }
        | Event::EffectApplied { handle: None, .. } = event
        {
            *counts.entry(format!("{event:?}")).or_default() += 1;
        }
    }
    counts
}

#[test]
fn the_one_off_events_less_the_mispredicted_ones_are_those_that_happened() {
    for (seed, builder) in sessions() {
        let (mut world, mut commands) = (arena(), Vec::new());
        for frame in 0..FRAMES {
            let inputs = [0, 1].map(|player| ((mashing(seed)(player, frame), 0), InputStatus::Confirmed));
            decide(&world, &mut (), &inputs, &mut commands);
            commands.drain(..).for_each(|command| _ = world.execute(&command));
            world.advance(FRAME).unwrap();
        }
        let real: Vec<_> = world.drain_events().collect();

        // The first peer asks for its mispredictions on every frame, and the second only every hundredth.
        let mut wrong = [Vec::new(), Vec::new()];
        let peers = play(builder, FRAMES, |me, peer| {
            peer.step(me, mashing(seed));
            if me == 0 || peer.session.current_frame() % 100 == 0 {
                wrong[me].extend(peer.rollback.drain_mispredicted());
            }
        });
        for (mut peer, mut wrong) in peers.into_iter().zip(wrong) {
            wrong.extend(peer.rollback.drain_mispredicted());
            assert!(!wrong.is_empty());
            assert_eq!(tally(peer.events), tally(real.iter().copied().chain(wrong)));
        }
    }
}

#[test]
fn events_that_the_game_has_not_read_outlast_a_rollback() {
    let [mut local, _] = play(SessionBuilder::new, FRAMES, |me, Peer { session, world, rollback, .. }| {
        session.add_local_input(me, (mashing(0)(me, session.current_frame()), 0)).unwrap();
        rollback.handle(session.advance_frame().unwrap(), world, &mut (), decide).unwrap();
    });
    let mut screen = Screen::of(&arena());
    local.world.drain_events().for_each(|event| screen.follow(event));
    assert_eq!(screen, Screen::of(&local.world));
}

#[test]
fn frames_that_reach_the_timer_limit_end_alike_on_both_peers() {
    let mut errors = 0;
    let [first, second] = play(SessionBuilder::new, FRAMES, |me, Peer { session, world, rollback, .. }| {
        if session.current_frame() == 0 {
            *rollback = Rollback::new(FRAME).timer_limit(1);
        }
        session.add_local_input(me, (mashing(0)(me, session.current_frame()), 0)).unwrap();
        if let Err(error) = rollback.handle(session.advance_frame().unwrap(), world, &mut (), decide) {
            assert_eq!(error.kind(), modstack::ErrorKind::Capacity);
            errors += 1;
        }
    });
    assert!(errors > 0);
    assert_eq!(first.world.state_hash(), second.world.state_hash());
}

/// The manual's way: each input carries the state hash of the frame in which it was made.
#[test]
fn in_lockstep_hashes_among_the_inputs_reveal_a_desync() {
    let lockstep = || SessionBuilder::new().with_max_prediction_window(0).with_input_delay(2);
    let mut first_desync = [None; 2];
    // With latency, ggrs in lockstep waits for resends, which go by the real clock.
    play_with_latency(0, lockstep, 30, |me, Peer { session, world, rollback, .. }| {
        let frame = session.current_frame();
        if (me, frame) == (1, 20) {
            world.set_seed(99);
        }
        session.add_local_input(me, (mashing(0)(me, frame), world.state_hash())).unwrap();
        let check = |world: &World, game: &mut (), inputs: &[((u8, u64), InputStatus)], commands: &mut _| {
            if inputs[0].0.1 != inputs[1].0.1 {
                first_desync[me].get_or_insert(frame);
            }
            decide(world, game, inputs, commands);
        };
        rollback.handle(session.advance_frame().unwrap(), world, &mut (), check).unwrap();
    });
    assert_eq!(first_desync, [Some(22); 2]);
}
