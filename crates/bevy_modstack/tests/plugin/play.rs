//! Actors, time, commands, events, cues and mirrors.

use bevy_app::{FixedUpdate, Startup, Update};
use bevy_modstack::modstack::{self, EndReason, ErrorKind, Misfits};

use super::*;

const CONTENT: &str = r#"
tags = ["Cue.Hit.Fire", "Cue.Glow", "Cuesta", "Ready"]
kinds.hero = {}
abilities.Strike = { cooldown = 100, target = ["Burn"] }
abilities.Brew = { cast = "Potion", target = ["Burn"], prepare = ["Burn"] }

[attributes]
Attack = 10
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"], cue = "Cue.Hit.Fire" }

[effects]
Burn = { modifiers = [{ attribute = "Damage", add = 60 }], cues = ["Cuesta"] }
Potion = { duration = 3, grants = ["Ready"], cues = ["Cue.Glow"], modifiers = [{ attribute = "Attack", add = 5 }] }
"#;

fn plugin() -> ModstackPlugin {
    ModstackPlugin::from_rules(Rules::parse(CONTENT).unwrap())
}

/// The first frame only starts Bevy's clock.
fn started(plugin: ModstackPlugin, tick: Duration, set_up: impl FnOnce(&mut App)) -> (App, Entity) {
    let mut app = App::new();
    add_clock(&mut app, tick);
    set_up(app.add_plugins(plugin));
    app.update();
    let hero = app.world_mut().spawn((Actor::of("hero"), Health::default())).id();
    (app, hero)
}

fn game(set_up: impl FnOnce(&mut App)) -> (App, Entity) {
    started(plugin(), Duration::from_millis(250), set_up)
}

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

#[test]
fn despawning_removing_and_replacing_an_actor_clean_up() {
    let (mut app, hero) = game(record::<EffectEnded>);
    let other = app.world_mut().spawn(Actor::any().base("Attack", 3)).id();
    let handle = stats(&app).handle(hero).unwrap();
    assert_eq!((stats(&app).entity(handle), value(&app, other, "Attack")), (Some(hero), num!(3)));

    app.world_mut().entity_mut(other).insert(Actor::any());
    assert_eq!((stats(&app).world().entities().count(), value(&app, other, "Attack")), (2, num!(10)));
    apply(&mut app, "Potion", hero);
    app.world_mut().despawn(hero);
    app.world_mut().entity_mut(other).remove::<Actor>();
    assert_eq!((stats(&app).world().entities().count(), stats(&app).entity(handle)), (0, None));
    app.update();
    let ended = seen::<EffectEnded>(&app);
    assert_eq!((ended.len(), ended[0].entity, ended[0].reason), (1, hero, EndReason::Despawned));
}

#[test]
fn given_rules_are_in_force_at_startup() {
    let (app, _) = game(|app| {
        app.add_systems(Startup, |mut stats: StatsMut| _ = stats.world_mut().spawn(modstack::Spawn::any()));
    });
    assert_eq!(stats(&app).world().entities().count(), 2);
}

#[test]
fn the_clock_keeps_step_with_uneven_ticks() {
    let tick = Duration::from_nanos(16_666_667);
    for (units, expected) in [(1, num!(10)), (24, num!(240.000004)), (0, num!(0))] {
        let (mut app, _) = started(plugin().units_per_second(units), tick, |_| {});
        run(&mut app, 600);
        assert_eq!(stats(&app).world().now(), expected);
    }
}

#[test]
fn systems_order_themselves_around_the_advance() {
    let (mut app, _) = game(|app| {
        let note = |stats: Stats, mut times: ResMut<Seen<Num>>| times.0.push(stats.world().now());
        app.insert_resource(Seen::<Num>(Vec::new())).add_systems(
            FixedUpdate,
            (note.after(ModstackSystems::Advance), note.before(ModstackSystems::Advance)),
        );
    });
    app.update();
    assert_eq!(seen::<Num>(&app), [num!(0), num!(0.25)]);
}

#[test]
fn readers_can_run_in_parallel() {
    fn is_parallel_with_a_reader<M>(app: &mut App, system: impl IntoSystem<(), (), M>) -> bool {
        let reader = IntoSystem::into_system(|_: Stats| {}).initialize(app.world_mut());
        reader.is_compatible(&IntoSystem::into_system(system).initialize(app.world_mut()))
    }
    let (mut app, _) = game(|_| {});
    assert!(is_parallel_with_a_reader(&mut app, |_: Stats| {}));
    assert!(!is_parallel_with_a_reader(&mut app, |_: StatsMut| {}));
}

#[test]
fn events_reach_observers_and_readers_with_bevy_entities() {
    let (mut app, hero) = game(|app| {
        record::<Depleted>(app);
        app.insert_resource(Seen::<AmountPassed>(Vec::new())).add_systems(
            Update,
            |mut hits: MessageReader<AmountPassed>, mut seen: ResMut<Seen<AmountPassed>>| {
                seen.0.extend(hits.read())
            },
        );
    });
    let foe = app.world_mut().spawn(Actor::any()).id();
    app.world_mut()
        .entity_mut(foe)
        .observe(|it: On<Depleted>, mut commands: Commands| commands.entity(it.entity).despawn());
    let burn = application(&app, "Burn");
    command(&mut app, foe, |foe| _ = foe.apply_effect(burn.clone()).apply_effect_from(hero, burn));
    app.update();

    let hits: Vec<_> =
        seen::<AmountPassed>(&app).iter().map(|hit| (hit.entity, hit.source, hit.amount)).collect();
    assert_eq!(hits, [(foe, None, num!(60)), (foe, Some(hero), num!(60))]);
    assert_eq!(seen::<Depleted>(&app).iter().map(|it| it.source).collect::<Vec<_>>(), [Some(hero)]);
    assert_eq!(stats(&app).world().entities().count(), 1);
}

#[test]
fn an_effect_is_announced_from_start_to_end() {
    let (mut app, hero) = game(|app| {
        record::<EffectApplied>(app);
        record::<TagGained>(app);
        record::<TagLost>(app);
        record::<ValueChanged>(app);
        record::<ModstackEvent>(app);
    });
    let attack = stats(&app).rules().attribute("Attack").unwrap();
    command(&mut app, hero, |hero| _ = hero.with_stats(move |stats, hero| stats.watch(hero, attack)));
    apply(&mut app, "Potion", hero);
    run(&mut app, 11);
    assert_eq!(
        (seen::<EffectApplied>(&app).len(), seen::<TagGained>(&app).len(), seen::<TagLost>(&app).len()),
        (1, 1, 0)
    );
    app.update();
    assert_eq!(seen::<TagLost>(&app)[0].entity, hero);
    assert_eq!(
        seen::<ValueChanged>(&app).iter().map(|it| it.after).collect::<Vec<_>>(),
        [num!(15), num!(10)]
    );
    assert!(seen::<ModstackEvent>(&app).iter().all(|it| it.entity == Some(hero)));
}

#[test]
fn a_cue_handler_gets_the_tags_beneath_its_own() {
    type Heard = Seen<(&'static str, String, bool)>;
    let (mut app, hero) = game(|app| {
        app.insert_resource::<Heard>(Seen(Vec::new()));
        for tag in ["Cue", "Cue.Hit"] {
            app.add_cue_handler(tag, move |In(cue): In<Cue>, stats: Stats, mut heard: ResMut<Heard>| {
                let name = stats.rules().name(cue.cue).unwrap().to_owned();
                heard.0.push((tag, name, matches!(cue.phase, CuePhase::Hidden(_))));
            });
        }
    });
    apply(&mut app, "Burn", hero);
    apply(&mut app, "Potion", hero);
    run(&mut app, 12);
    let heard: Vec<_> =
        app.world().resource::<Heard>().0.iter().map(|it| (it.0, it.1.as_str(), it.2)).collect();
    let expected = [
        ("Cue", "Cue.Hit.Fire", false),
        ("Cue.Hit", "Cue.Hit.Fire", false),
        ("Cue", "Cue.Glow", false),
        ("Cue", "Cue.Glow", true),
    ];
    assert_eq!(heard, expected);
}

#[test]
fn a_mirror_counts_as_changed_only_when_it_is() {
    let (mut app, hero) = game(|app| {
        app.mirror_attribute("Health", |health: &mut Health, value| health.0 = value)
            .insert_resource(Seen::<Num>(Vec::new()))
            .add_systems(Update, |changed: Query<&Health, Changed<Health>>, mut seen: ResMut<Seen<Num>>| {
                seen.0.extend(changed.iter().map(|health| health.0));
            });
    });
    run(&mut app, 3);
    apply(&mut app, "Burn", hero);
    run(&mut app, 3);
    assert_eq!(seen::<Num>(&app), [num!(100), num!(40)]);
}

#[test]
fn casts_and_what_they_prepare_are_events() {
    let (mut app, hero) = game(|app| {
        record::<Cast>(app);
        record::<EffectPrepared>(app);
    });
    let foes = [(); 2].map(|()| app.world_mut().spawn(Actor::any()).id());
    let brew = stats(&app).rules().ability("Brew").unwrap();
    command(&mut app, hero, |hero| {
        hero.use_ability(brew, None).cancel_cast(None).use_ability_on(brew, foes.to_vec(), 7);
    });
    assert_eq!(stats(&app).casts(hero).unwrap().count(), 1);
    run(&mut app, 13);

    let phases: Vec<_> = seen::<Cast>(&app).iter().map(|cast| (cast.phase, cast.context)).collect();
    let (started, cancelled) = (CastPhase::Started(num!(3)), CastPhase::Interrupted(EndReason::Removed));
    assert_eq!(phases, [(started, 0), (cancelled, 0), (started, 7), (CastPhase::Finished, 7)]);
    let prepared: Vec<_> = seen::<EffectPrepared>(&app).iter().map(|it| (it.entity, it.target)).collect();
    assert_eq!(prepared, [(hero, Some(foes[0]))]);
    assert_eq!(foes.map(|foe| value(&app, foe, "Health")), [num!(40); 2]);
}

#[test]
fn refusals_are_events_and_not_panics() {
    let (mut app, hero) = game(record::<Refused>);
    let strike = stats(&app).rules().ability("Strike").unwrap();
    command(&mut app, hero, |hero| _ = hero.use_ability(strike, None).use_ability(strike, None));
    let misspelt = app.world_mut().spawn(Actor::of("herro")).id();
    apply(&mut app, "Burn", misspelt);
    let handle = stats(&app).handle(hero).unwrap();
    let twin = app.world_mut().spawn(Actor::existing(handle)).id();
    app.world_mut().despawn(twin);

    let refused: Vec<_> = seen::<Refused>(&app).iter().map(|it| (it.entity, it.error.kind())).collect();
    let expected = [
        (hero, ErrorKind::Cooldown),
        (misspelt, ErrorKind::UnknownName),
        (misspelt, ErrorKind::Stale),
        (twin, ErrorKind::Invalid),
    ];
    assert_eq!(refused, expected);
    assert_eq!(value(&app, hero, "Health"), num!(40));
}

#[test]
fn actors_take_over_the_entities_of_a_save() {
    let (mut app, hero) = game(record::<EffectEnded>);
    apply(&mut app, "Potion", hero);
    let (save, handle) = (stats(&app).world().save(), stats(&app).handle(hero).unwrap());
    app.world_mut().resource_mut::<Modstack>().load(&save, Misfits::Refuse).unwrap();
    let loaded = app.world_mut().spawn(Actor::existing(handle)).id();
    // `Commands` despawn late, and must not take the loaded entity along.
    app.world_mut().despawn(hero);
    assert_eq!(value(&app, loaded, "Attack"), num!(15));
    run(&mut app, 12);
    assert_eq!(seen::<EffectEnded>(&app).iter().map(|it| it.entity).collect::<Vec<_>>(), [loaded]);
}

#[test]
fn a_tick_ends_at_the_timer_limit_and_says_why() {
    let content = "kinds.hero = {}\neffects.Start = { duration = 0.000001, on_expire = ['Start'] }";
    let plugin = ModstackPlugin::from_rules(Rules::parse(content).unwrap()).timer_limit(100);
    let (mut app, hero) = started(plugin, Duration::from_millis(250), record::<TickCutShort>);
    apply(&mut app, "Start", hero);
    run(&mut app, 2);
    assert_eq!((stats(&app).world().timers_fired(), stats(&app).world().now()), (200, num!(0.0002)));
    let cuts = seen::<TickCutShort>(&app);
    assert_eq!((cuts.len(), cuts[0].error.kind()), (2, ErrorKind::Capacity));
    assert!(cuts[0].error.to_string().contains("`Start`"), "{cuts:?}");

    app.world_mut().despawn(hero);
    run(&mut app, 1);
    assert_eq!((seen::<TickCutShort>(&app).len(), stats(&app).world().now()), (2, num!(0.2502)));
}

#[test]
fn a_raising_moves_an_actors_clock() {
    let content = "tags = ['Turn']\nkinds.hero = {}\neffects.Dazed = { duration = 1, clock = 'Turn' }";
    let rules = Rules::parse(content).unwrap();
    let turn = rules.tag("Turn").unwrap();
    let (mut app, hero) = started(ModstackPlugin::from_rules(rules), Duration::from_millis(250), |_| {});
    apply(&mut app, "Dazed", hero);
    run(&mut app, 8);
    assert_eq!(stats(&app).effects(hero).unwrap().count(), 1);
    app.world_mut().resource_mut::<Modstack>().raise(hero, turn, None).unwrap();
    assert_eq!(stats(&app).effects(hero).unwrap().count(), 0);
}
