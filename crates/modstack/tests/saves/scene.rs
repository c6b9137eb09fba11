//! A world that holds one of everything that a save keeps.

use modstack::*;

pub const CONTENT: &str = include_str!("fixtures/format-1.toml");

pub fn rules() -> Rules {
    Rules::parse(CONTENT).unwrap()
}

/// The content with each pair's first text replaced by its second.
pub fn edited(edits: &[(&str, &str)]) -> Rules {
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "the content has no `{from}`");
        text.replace(from, to)
    };
    Rules::parse(&edits.iter().fold(CONTENT.to_owned(), edit)).unwrap()
}

pub struct Scene {
    pub world: World,
    pub recorder: Recorder,
    pub guild: Entity,
    pub hero: Entity,
    pub burning: EffectHandle,
    pub bolt: PreparedHandle,
    pub ring: ItemHandle,
    pub blessing: ModifierHandle,
}

macro_rules! made {
    ($variant:ident, $outcome:expr) => {
        match $outcome {
            Outcome::$variant(handle) => handle,
            other => panic!("unexpected {other:?}"),
        }
    };
}

/// At time 2: the hero has Vitality 10 + 4 + 6, 195 of 200 Health, and Power (10 + 3 + 2 × 3) × 1.6 + 1 = 31.4.
pub fn scene() -> Scene {
    let rules = rules();
    let mut world = World::builder(&rules).seed(7).build().unwrap();
    let mut recorder = Recorder::new(&world);
    let mut run = |command| recorder.execute(&mut world, &command).unwrap();
    let of = |name| Application::of(rules.effect(name).unwrap());
    let (power, event) = (rules.attribute("Power").unwrap(), rules.tag("Event").unwrap());

    let mut spawn = |spawn| made!(Entity, run(Command::Spawn { spawn: Box::new(spawn) }));
    let (passer_by, guild) = (spawn(Spawn::any()), spawn(Spawn::any()));
    let (hero, witch) = (spawn(Spawn::of(rules.kind("hero").unwrap())), spawn(Spawn::any().base(power, 20)));
    run(Command::Link { child: hero, relation: rules.relation("guild").unwrap(), parent: guild });
    let modifier = Modifier::percent(power, 10)
        .duration(20)
        .origin(Origin::new(event, 3))
        .group(rules.group("Slow").unwrap());
    let blessing = made!(Modifier, run(Command::AddModifier { entity: guild, modifier }));

    let item = rules.item("Band").unwrap();
    let rings = [[4, 20, 1], [6, 30, 2]].map(|rolls| {
        let ring =
            made!(Item, run(Command::MakeItem { item, owner: hero, rolls: rolls.map(Num::from).to_vec() }));
        run(Command::Equip { item: ring });
        ring
    });
    run(Command::RollItem { item, owner: hero });
    let title = rules.title("Hero").unwrap();
    run(Command::UnlockTitle { entity: hero, title });
    run(Command::ChooseTitle { entity: hero, title: Some(title) });

    run(Command::Apply { application: of("Ward"), target: hero });
    let application = of("Burning")
        .source(witch)
        .tag(rules.tag("Damage.Fire").unwrap())
        .arg(rules.arg("Bonus").unwrap(), 5);
    let burning = made!(Effect, run(Command::Apply { application: application.context(9), target: hero }));
    run(Command::Apply { application: of("Ward"), target: guild });
    let bolt = made!(Prepared, run(Command::Prepare { application: of("Bolt").source(witch) }));
    run(Command::Despawn { entity: witch });
    run(Command::Despawn { entity: passer_by });
    run(Command::Advance { time: num!(1) });
    run(Command::Apply { application: of("Frenzy").stacks(2).origin(Origin::new(event, 4)), target: hero });
    run(Command::Apply { application: of("Frenzy"), target: guild });
    run(Command::AddTag { entity: guild, tag: rules.tag("State.Stunned").unwrap(), count: 2 });
    run(Command::UseAbility { user: hero, ability: rules.ability("Zap").unwrap(), target: Some(guild) });
    run(Command::Watch { entity: guild, attribute: rules.attribute("Might").unwrap() });
    run(Command::Advance { time: num!(1) });
    world.drain_events().for_each(drop);
    Scene { world, recorder, guild, hero, burning, bolt, ring: rings[0], blessing }
}

pub fn value(world: &World, entity: Entity, name: &str) -> Num {
    world.value(entity, world.rules().attribute(name).unwrap()).unwrap()
}

pub fn effect_names(world: &World, entity: Entity) -> Vec<&str> {
    world.effects(entity).unwrap().map(|active| world.rules().name(active.effect).unwrap()).collect()
}

pub fn loaded(rules: &Rules, save: &[u8], misfits: Misfits) -> Result<(World, LoadReport), Error> {
    let mut world = World::new(rules)?;
    let report = world.load(save, misfits)?;
    Ok((world, report))
}
