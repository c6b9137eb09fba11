//! Play allocates nothing: never in a fixed-capacity world, and not in a growing one once it has warmed up.

#[path = "../battle/mod.rs"]
mod battle;
mod loot;
#[path = "../melee/mod.rs"]
mod melee;

use std::collections::HashSet;
use std::hint::black_box;
use std::mem::discriminant;

use battle::chaos::Chaos;
use modstack::*;

/// How often `play` allocates on this thread, and its result.
fn counted<T>(play: impl FnOnce() -> T) -> (u64, T) {
    let mut result = None;
    let allocations = allocation_counter::measure(|| result = Some(play())).count_total;
    (allocations, result.unwrap())
}

fn read_everything(world: &World) -> Result<(), Error> {
    let rules = world.rules();
    for entity in world.entities() {
        let hit = Hit::new().effect(rules.effect("Fireball")?).source(entity).target(entity);
        for attribute in world.attributes_of(entity)? {
            world.values(&[entity], attribute, &mut [Num::ZERO])?;
            black_box([world.base(entity, attribute)?, world.value_for_hit(entity, attribute, &hit)?]);
        }
        black_box(world.effects(entity)?.count() + world.children(entity, rules.relation("army")?)?.count());
        black_box(world.items(entity)?.flat_map(|copy| world.item_rolls(copy.handle).unwrap()).count());
        black_box(world.ability_status(entity, rules.ability("Cast")?, None)?);
        black_box(
            world.tag_count(entity, rules.tag("State")?)? + world.pieces_worn(entity, rules.set("Ember")?)?,
        );
    }
    black_box((world.state_hash(), world.changed_since(0)?.count(), world.next_timer()));
    Ok(())
}

/// What the runs have shown to happen, so that a feature cannot pass by never being used.
#[derive(Default)]
struct Seen {
    commands: HashSet<std::mem::Discriminant<Command>>,
    events: HashSet<std::mem::Discriminant<Event>>,
    refusals: HashSet<ErrorKind>,
}

fn brawl(rules: &Rules, capacity: Capacity, seed: u64, steps: u32, seen: &mut Seen) {
    let builder = battle::builder(rules).seed(seed).trace(true).track_changes(true);
    let mut world = builder.capacity(capacity).event_limit(60).build().unwrap();
    let (mut chaos, mut snapshot, mut events) =
        (Chaos::new(seed, 10), Snapshot::default(), Vec::with_capacity(61));
    world.snapshot(&mut snapshot);
    for step in 0..steps {
        let command = chaos.command(&world);
        let (allocations, outcome) = counted(|| {
            let outcome = world.execute(&command);
            events.extend(world.drain_events());
            match step % 200 {
                150 => world.snapshot(&mut snapshot),
                199 => world.restore(&snapshot).unwrap(),
                turn if turn % 25 == 0 => read_everything(&world).unwrap(),
                _ => {}
            }
            outcome
        });
        assert_eq!(allocations, 0, "seed {seed}, step {step}: {command:?} gave {outcome:?}");
        seen.events.extend(events.drain(..).map(|event| discriminant(&event)));
        match outcome {
            Ok(outcome) => {
                chaos.remember(outcome);
                seen.commands.insert(discriminant(&command));
            }
            Err(error) => _ = seen.refusals.insert(error.kind()),
        }
    }
}

#[test]
fn a_fixed_world_never_allocates() {
    let (rules, mut seen) = (battle::rules(), Seen::default());
    brawl(&rules, Capacity::new(24), 0, 20_000, &mut seen);
    let cramped = [
        Capacity::new(3),
        Capacity::new(8).effects(20),
        Capacity::new(8).modifiers(15).items(4).prepared(1),
        Capacity::new(8).details(60),
        Capacity::new(8).follow_ups(1),
    ];
    (1..).zip(cramped).for_each(|(seed, capacity)| brawl(&rules, capacity, seed, 4_000, &mut seen));

    assert_eq!(seen.commands.len(), 36, "some sort of command never succeeded");
    assert_eq!(seen.events.len(), 23, "some event but `RulesReloaded` was never raised");
    let unseen: Vec<_> =
        ErrorKind::ALL.iter().filter(|kind| !seen.refusals.contains(kind)).map(|it| it.as_str()).collect();
    assert_eq!(
        unseen,
        ["foreign_id", "unknown_name", "missing_native", "corrupt", "incompatible", "missing_target"]
    );
}

#[test]
fn the_scripted_battle_allocates_nothing_from_the_first_call_even_after_a_load_or_in_a_clone() {
    let builder = battle::builder(&battle::rules()).track_changes(true).capacity(Capacity::new(8));
    let fresh = builder.build().unwrap();
    let mut loaded = fresh.clone();
    loaded.load(&fresh.save(), Misfits::Refuse).unwrap();
    for mut world in [fresh.clone(), loaded, fresh] {
        let fight = || battle::script::fight(&mut world, |world| read_everything(world).unwrap()).unwrap();
        assert_eq!(counted(fight).0, 0);
    }
}

#[test]
fn a_growing_world_allocates_only_while_it_warms_up() {
    let mut world = battle::builder(&battle::rules()).track_changes(true).build().unwrap();
    let mut snapshot = Snapshot::default();
    let mut battles = |count| {
        for _ in 0..count {
            let rewind = |world: &mut World| {
                world.snapshot(&mut snapshot);
                world.advance(1).unwrap();
                world.restore(&snapshot).unwrap();
            };
            battle::script::fight(&mut world, rewind).unwrap();
            read_everything(&world).unwrap();
            while let Some(entity) = { world.entities().next() } {
                world.despawn(entity).unwrap();
            }
            world.drain_events().for_each(drop);
        }
    };
    assert_ne!(counted(|| battles(100)).0, 0);
    assert_eq!(counted(|| battles(100)).0, 0);
}

#[test]
fn many_attributes_pass_through_entities_with_several_parents() {
    let attributes: String = (0..40).map(|number| format!("A{number} = 0\n")).collect();
    let rules =
        Rules::parse(&format!("relations = {{ liege = {{}}, region = {{}} }}\n[attributes]\n{attributes}"))
            .unwrap();
    let mut world = World::builder(&rules).capacity(Capacity::new(5)).build().unwrap();
    let line @ [serf, .., duke, king] = [(); 5].map(|()| world.spawn(Spawn::any()).unwrap());
    for pair in line[..4].windows(2) {
        rules.ids().for_each(|relation| world.link(pair[0], relation, pair[1]).unwrap());
    }
    for attribute in rules.ids() {
        world.add_modifier(king, Modifier::add(attribute, 1)).unwrap();
        world.watch(serf, attribute).unwrap();
    }
    assert_eq!(counted(|| world.link(duke, rules.relation("liege").unwrap(), king).unwrap()).0, 0);
    assert_eq!(world.drain_events().len(), 40);
}

/// A search for cycles remembers each value that it visits, so its memory shows how far it went.
#[test]
#[cfg(feature = "save")]
fn effects_that_nobody_has_cost_nothing_for_each_entity() {
    let bytes = |effects: usize, entities: u32| {
        let mut content = "attributes.Hp = 1\nkinds.unit.attributes = ['Hp']\n".to_owned();
        for n in 0..effects {
            content += &format!(
                "attributes.A{n} = 1\neffects.E{n} = {{ duration = 1, modifiers = [{{ attribute = 'A{n}', add = 'source.A{n} * 0.1' }}] }}\n"
            );
        }
        let rules = Rules::parse(&content).unwrap();
        let mut world = World::new(&rules).unwrap();
        (0..entities).for_each(|_| _ = world.spawn(rules.kind("unit").unwrap()).unwrap());
        allocation_counter::measure(|| _ = world.reload(&rules, Misfits::Refuse).unwrap()).bytes_total
    };
    let for_more_entities = |effects| bytes(effects, 4_000) - bytes(effects, 2_000);
    assert!(for_more_entities(200) < 2 * for_more_entities(0));
}

#[test]
fn a_link_searches_no_siblings_for_a_cycle_that_needs_an_effect_nobody_has() {
    let rules = Rules::parse(
        "relations.owner = {}
        attributes = { Trade = 5, Morale = 10, Income = 'sum(owner, Trade)' }
        effects.Wealth = { duration = 'infinite', while = 'Income > 10', modifiers = [{ attribute = 'Morale', add = 1 }] }
        effects.Brave = { duration = 'infinite', while = 'Morale > 15', modifiers = [{ attribute = 'Trade', add = 1 }] }",
    )
    .unwrap();
    let (mut world, owner) = (World::new(&rules).unwrap(), rules.relation("owner").unwrap());
    let [country, last] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
    (0..2_000).for_each(|_| _ = world.spawn_linked(Spawn::any(), &[(owner, country)]).unwrap());
    world.apply(Application::of(rules.effect("Wealth").unwrap()), country).unwrap();
    // A copy's buffers are empty.
    let mut world = world.clone();
    let used = allocation_counter::measure(|| world.link(last, owner, country).unwrap()).bytes_total;
    assert!(used < 4_000, "{used}");
}

#[test]
fn variables_clocks_and_triggers_with_scripts_allocate_nothing() {
    melee_allocates_nothing(melee::rules());
}

#[test]
fn charges_casts_and_prepared_effects_allocate_nothing() {
    melee_allocates_nothing(melee::casting_rules());
}

fn melee_allocates_nothing(rules: Rules) {
    let roomy = || Capacity::new(8);
    for (seed, capacity) in
        (0..).zip([roomy(), roomy().effects(12), roomy().details(40), roomy().follow_ups(2)])
    {
        let mut world =
            World::builder(&rules).capacity(capacity).trace(true).event_limit(60).build().unwrap();
        let mut melee = melee::Melee(seed);
        for step in 0..3_000 {
            let command = melee.command(&world);
            let (allocations, _) = counted(|| {
                _ = world.execute(&command);
                for (user, ability) in world.entities().zip(rules.ids()) {
                    black_box((
                        world.ability_status(user, ability, None).unwrap(),
                        world.ability_costs(user, ability, None).unwrap().last(),
                    ));
                }
                if step % 3 == 0 {
                    black_box(world.drain_timed_events().last());
                }
            });
            assert_eq!(allocations, 0, "seed {seed}, step {step}: {command:?}");
        }
    }
}
