//! Bad input is refused for its cause, and leaves the world as it was.

use modstack::*;

use crate::battle::{self, chaos::Chaos};
use crate::{Names, refusal, spawn, start};

const CONTENT: &str = r#"
tags = ["Wet", "Dry", "Shrine"]
relations.owner = {}
groups.Slow = { weights = [1] }
kinds.rock = { attributes = ["Armor"] }
kinds.troll = { effects = ["Glow"] }
slots.Ring = 1
items.Band = { slot = "Ring", set = "Pair", stats = [{ attribute = "Armor", add = [1, 5] }] }
sets.Pair = { bonuses = [{ pieces = 2, effects = ["Glow"] }] }
titles.Hero = { stats = [{ attribute = "Armor", add = 1 }] }
abilities.Shout = { cooldown = 1 }
effects.Glow = { duration = "infinite", modifiers = [{ attribute = "Armor", add = "arg(Size, 1)" }] }
[attributes]
Armor = 1
Guard = "Armor * 2"
Health = { pool = true, max = 10 }
Damage = { drains = ["Health"] }
"#;

#[track_caller]
fn assert_refused(world: &mut World, command: &Command, expected: ErrorKind) {
    world.drain_events().for_each(drop);
    let before = (world.state_hash(), world.save());
    let error = world.execute(command).expect_err(&format!("{command:?} was carried out"));
    assert_eq!(error.kind(), expected, "{command:?}: {error}");
    assert!((world.state_hash(), world.save()) == before, "{command:?} changed the world");
    assert_eq!(world.drain_events().next(), None, "{command:?}");
}

/// Handles of every sort.
#[derive(Clone, Copy)]
struct Handles {
    entity: Entity,
    effect: EffectHandle,
    modifier: ModifierHandle,
    prepared: PreparedHandle,
    item: ItemHandle,
}

impl Handles {
    fn make(world: &mut World, names: &Names) -> Handles {
        let [entity] = spawn(world);
        Handles {
            entity,
            effect: world.apply(names.effect("Glow"), entity).unwrap().unwrap(),
            modifier: world.add_modifier(entity, Modifier::add(names.id("Armor"), 1)).unwrap(),
            prepared: world.prepare(names.effect("Glow")).unwrap(),
            item: world.roll_item(names.id("Band"), entity).unwrap(),
        }
    }

    fn forged(bits: u64) -> Handles {
        Handles {
            entity: Entity::from_bits(bits),
            effect: EffectHandle::from_bits(bits),
            modifier: ModifierHandle::from_bits(bits),
            prepared: PreparedHandle::from_bits(bits),
            item: ItemHandle::from_bits(bits),
        }
    }
}

/// Commands that each use one of `bad`, and otherwise only what is sound.
fn commands_with_handles(bad: Handles, good: Handles, names: &Names) -> Vec<Command> {
    let Handles { entity, effect, modifier, prepared, item } = bad;
    let (relation, ability, other) = (names.id("owner"), names.id("Shout"), good.entity);
    let mut commands = vec![
        Command::Despawn { entity },
        Command::Link { child: other, relation, parent: entity },
        Command::RemoveModifier { modifier },
        Command::Apply { application: names.effect("Glow").source(entity), target: other },
        Command::Prepare { application: names.effect("Glow").source(entity) },
        Command::Launch { prepared, target: other },
        Command::Launch { prepared: good.prepared, target: entity },
        Command::Release { prepared },
        Command::RemoveEffect { effect },
        Command::RemoveStacks { effect, stacks: 1 },
        Command::SetLevel { effect, level: Num::ONE },
        Command::Equip { item },
        Command::EquipAt { item, position: 0 },
        Command::Unequip { item },
        Command::HandItem { item, to: other },
        Command::HandItem { item: good.item, to: entity },
        Command::DiscardItem { item },
        Command::UseAbility { user: other, ability, target: Some(entity) },
    ];
    commands.extend(commands_with_ids(entity, names));
    commands
}

/// Commands that each use `entity` and an id of `names`.
fn commands_with_ids(entity: Entity, names: &Names) -> Vec<Command> {
    let (attribute, tag, relation) = (names.id("Armor"), names.id("Wet"), names.id("owner"));
    vec![
        Command::Link { child: entity, relation, parent: Entity::GLOBAL },
        Command::Unlink { child: entity, relation },
        Command::SetBase { entity, attribute, base: Num::ONE },
        Command::AddBase { entity, attribute, amount: Num::ONE },
        Command::SetCooldown { user: entity, ability: names.id("Shout"), time: Num::ONE },
        Command::AddTag { entity, tag, count: 1 },
        Command::RemoveTag { entity, tag, count: 1 },
        Command::AddModifier { entity, modifier: Modifier::add(attribute, 1) },
        Command::Apply { application: names.effect("Glow"), target: entity },
        Command::Dispel { entity, effect: names.id("Glow") },
        Command::RemoveOriginFrom { entity, origin: Origin::new(tag, 1) },
        Command::Watch { entity, attribute },
        Command::Unwatch { entity, attribute },
        Command::RollItem { item: names.id("Band"), owner: entity },
        Command::MakeItem { item: names.id("Band"), owner: entity, rolls: vec![Num::ONE] },
        Command::UnlockTitle { entity, title: names.id("Hero") },
        Command::ChooseTitle { entity, title: Some(names.id("Hero")) },
        Command::UseAbility { user: entity, ability: names.id("Shout"), target: None },
    ]
}

/// The refusals of the reads that take `entity` and an id of `names`.
fn reads_with_ids(world: &World, entity: Entity, names: &Names) -> Vec<ErrorKind> {
    let (attribute, tag, relation) = (names.id("Armor"), names.id("Wet"), names.id("owner"));
    vec![
        refusal(world.value(entity, attribute)),
        refusal(world.values(&[entity], attribute, &mut [Num::ZERO])),
        refusal(world.base(entity, attribute)),
        refusal(world.pool_bounds(entity, attribute)),
        refusal(world.explain(entity, attribute)),
        refusal(world.value_for_hit(entity, attribute, &Hit::new())),
        refusal(world.explain_for_hit(entity, attribute, &Hit::new())),
        refusal(world.has_tag(entity, tag)),
        refusal(world.tag_count(entity, tag)),
        refusal(world.parent(entity, relation)),
        refusal(world.children(entity, relation).map(drop)),
        refusal(world.pieces_worn(entity, names.id("Pair"))),
        refusal(world.owns_title(entity, names.id("Hero"))),
        refusal(world.ability_status(entity, names.id("Shout"), None)),
    ]
}

#[test]
fn stale_and_forged_handles_are_refused() {
    let (mut world, names, []) = start(CONTENT);
    let [reused, vacant] = [(); 2].map(|()| Handles::make(&mut world, &names));
    for ended in [vacant, reused] {
        world.despawn(ended.entity).unwrap();
        world.release(ended.prepared).unwrap();
    }
    let good = Handles::make(&mut world, &names);
    let forged = [0, 1, 2, 3, u32::MAX.into(), 999 << 32, 1 << 32 | 1 << 31, u64::MAX].map(Handles::forged);
    for bad in [reused, vacant].into_iter().chain(forged) {
        for command in commands_with_handles(bad, good, &names) {
            assert_refused(&mut world, &command, ErrorKind::Stale);
        }
        let mut refusals = reads_with_ids(&world, bad.entity, &names);
        refusals.extend([
            refusal(world.kind_of(bad.entity)),
            refusal(world.tags(bad.entity)),
            refusal(world.title(bad.entity)),
            refusal(world.attributes_of(bad.entity).map(drop)),
            refusal(world.effects(bad.entity).map(drop)),
            refusal(world.items(bad.entity).map(drop)),
            refusal(world.effect(bad.effect)),
            refusal(world.item(bad.item)),
            refusal(world.item_rolls(bad.item).map(drop)),
            refusal(world.export(bad.entity)),
            refusal(world.what_if(bad.entity, &[])),
            refusal(world.value_for_hit(good.entity, names.id("Armor"), &Hit::new().target(bad.entity))),
        ]);
        assert!(refusals.iter().all(|&kind| kind == ErrorKind::Stale), "{refusals:?}");
    }
}

#[test]
fn no_forged_handle_reaches_what_an_item_or_an_effect_holds() {
    let (mut world, names, [hero]) = start(CONTENT);
    let band = world.make_item(names.id("Band"), hero, &[num!(3)]).unwrap();
    world.equip(band).unwrap();
    let glow = world.apply(names.effect("Glow"), hero).unwrap().unwrap();
    for bits in (0..8).flat_map(|serial| [0, 1, 2, 1 << 31, 1 << 31 | 1].map(|index| serial << 32 | index)) {
        let Handles { effect, modifier, .. } = Handles::forged(bits);
        assert_refused(&mut world, &Command::RemoveModifier { modifier }, ErrorKind::Stale);
        if effect != glow {
            assert_refused(&mut world, &Command::RemoveEffect { effect }, ErrorKind::Stale);
        }
    }
}

#[test]
fn ids_from_other_rules_are_refused() {
    let (mut world, names, [hero]) = start(CONTENT);
    let other = Names::of(&format!("{CONTENT}Zeal = 1"));
    let (glow, armor, origin) =
        (|| names.effect("Glow"), names.id("Armor"), Origin::new(other.id("Shrine"), 1));
    let mut commands = commands_with_ids(hero, &other);
    let applications = [glow().tag(other.id("Wet")), glow().arg(other.id("Size"), 1), glow().origin(origin)];
    commands.extend(applications.map(|application| Command::Apply { application, target: hero }));
    let modifiers = [Modifier::add(armor, 1).group(other.id("Slow")), Modifier::add(armor, 1).origin(origin)];
    commands.extend(modifiers.map(|modifier| Command::AddModifier { entity: hero, modifier }));
    let spawns = [Spawn::of(other.id("rock")), Spawn::any().base(other.id("Armor"), 1)];
    commands.extend(spawns.map(|spawn| Command::Spawn { spawn: Box::new(spawn) }));
    commands.push(Command::RemoveOrigin { origin });
    for bits in [0, u64::MAX, armor.to_bits() + 4, armor.to_bits() | u64::from(u32::MAX)] {
        commands.push(Command::SetBase {
            entity: hero,
            attribute: AttributeId::from_bits(bits),
            base: Num::ONE,
        });
        assert_eq!(refusal(world.value(hero, AttributeId::from_bits(bits))), ErrorKind::ForeignId);
    }
    commands.iter().for_each(|command| assert_refused(&mut world, command, ErrorKind::ForeignId));
    assert!(reads_with_ids(&world, hero, &other).iter().all(|&kind| kind == ErrorKind::ForeignId));
}

#[test]
fn an_id_forged_past_the_named_effects_does_not_reach_a_generated_one() {
    let (mut world, names, [hero]) = start(CONTENT);
    let application = Application::of(EffectId::from_bits(names.id::<EffectId>("Glow").to_bits() + 1));
    assert_refused(&mut world, &Command::Apply { application, target: hero }, ErrorKind::ForeignId);
}

#[test]
fn senseless_arguments_are_refused() {
    use ErrorKind::{Capacity, Cycle, Derived, Invalid, NoDuration};
    let (mut world, names, []) = start(CONTENT);
    let Handles { entity, item, .. } = Handles::make(&mut world, &names);
    let rock = world.spawn(Spawn::of(names.id("rock"))).unwrap();
    world.advance(5).unwrap();
    let [armor, guard, health, damage] = ["Armor", "Guard", "Health", "Damage"].map(|name| names.id(name));
    let spawn = |spawn| Command::Spawn { spawn: Box::new(spawn) };
    let modify = |modifier| Command::AddModifier { entity, modifier };
    let make =
        |rolls: &[Num]| Command::MakeItem { item: names.id("Band"), owner: entity, rolls: rolls.to_vec() };
    for (command, expected) in [
        (Command::Advance { time: num!(-0.000001) }, Invalid),
        (Command::Advance { time: Num::MIN }, Invalid),
        (Command::Advance { time: Num::MAX }, Capacity),
        (Command::AdvanceUntil { time: num!(4), timer_limit: 9 }, Invalid),
        (Command::Despawn { entity: Entity::GLOBAL }, Invalid),
        (Command::Link { child: Entity::GLOBAL, relation: names.id("owner"), parent: entity }, Cycle),
        (Command::SetBase { entity, attribute: guard, base: Num::ONE }, Derived),
        (Command::SetBase { entity: rock, attribute: health, base: Num::ONE }, Invalid),
        (Command::Apply { application: names.effect("Glow").stacks(0), target: entity }, Invalid),
        (Command::EquipAt { item, position: 1 }, Invalid),
        (Command::EquipAt { item, position: u32::MAX }, Invalid),
        (spawn(Spawn::any().base(guard, 1)), Derived),
        (spawn(Spawn::any().base(damage, 1)), Invalid),
        (spawn(Spawn::of(names.id("rock")).base(health, 1)), Invalid),
        (modify(Modifier::add(health, 1)), Invalid),
        (modify(Modifier::add(damage, 1)), Invalid),
        (modify(Modifier::add(armor, 1).duration(0)), NoDuration),
        (make(&[]), Invalid),
        (make(&[num!(1), num!(1)]), Invalid),
        (make(&[num!(0.999999)]), Invalid),
        (make(&[num!(5.000001)]), Invalid),
    ] {
        assert_refused(&mut world, &command, expected);
    }
    assert_eq!(refusal(world.values(&[entity, rock], armor, &mut [Num::ZERO])), Invalid);
}

#[test]
fn a_full_table_refuses_and_has_room_again_once_something_goes() {
    let names = Names::of(CONTENT);
    let full = |capacity: Capacity| {
        let mut world = World::builder(&names.0).capacity(capacity).build().unwrap();
        let handles = Handles::make(&mut world, &names);
        world.unlock_title(handles.entity, names.id("Hero")).unwrap();
        (world, handles)
    };
    let (_, Handles { entity, effect, modifier, prepared, item }) = full(Capacity::new(2));
    let apply = Command::Apply { application: names.effect("Glow"), target: entity };
    let modify = Command::AddModifier { entity, modifier: Modifier::add(names.id("Armor"), 1) };
    let title = Command::ChooseTitle { entity, title: Some(names.id("Hero")) };
    let troll = Command::Spawn { spawn: Box::new(Spawn::of(names.id("troll"))) };
    let lasting = [apply, Command::Equip { item }, title, troll.clone()];
    let roll = Command::RollItem { item: names.id("Band"), owner: entity };
    let prepare = Command::Prepare { application: names.effect("Glow") };
    for (capacity, commands, relief) in [
        (Capacity::new(1), &[troll][..], Command::Despawn { entity }),
        (Capacity::new(2).effects(1), &lasting, Command::RemoveEffect { effect }),
        (Capacity::new(2).modifiers(2), &lasting, Command::RemoveModifier { modifier }),
        (Capacity::new(2).modifiers(2), &[modify], Command::RemoveEffect { effect }),
        (Capacity::new(2).items(1), &[roll], Command::DiscardItem { item }),
        (Capacity::new(2).prepared(1), &[prepare], Command::Release { prepared }),
    ] {
        for command in commands {
            let (mut world, _) = full(capacity.clone());
            assert_refused(&mut world, command, ErrorKind::Capacity);
            world.execute(&relief).unwrap();
            world.execute(command).unwrap_or_else(|error| panic!("{command:?} in {capacity:?}: {error}"));
        }
    }
}

#[test]
fn an_entity_wider_than_the_kinds_allowed_for_is_refused() {
    let names = Names::of(CONTENT);
    let capacity = Capacity::new(1).kinds([names.id("rock")]);
    let mut world = World::builder(&names.0).capacity(capacity).build().unwrap();
    assert_refused(&mut world, &Command::Spawn { spawn: Box::new(Spawn::any()) }, ErrorKind::Capacity);
    world.spawn(Spawn::of(names.id("rock"))).unwrap();
}

#[test]
fn an_absurd_capacity_is_refused_before_anything_is_reserved() {
    let names = Names::of(CONTENT);
    for capacity in
        [Capacity::new(u32::MAX), Capacity::new(1).details(u32::MAX), Capacity::new(1).effects(u32::MAX)]
    {
        assert_eq!(refusal(World::builder(&names.0).capacity(capacity).build()), ErrorKind::Capacity);
    }
}

#[test]
fn no_refusal_in_a_cramped_battle_changes_anything() {
    let (rules, mut full) = (battle::rules(), 0);
    for seed in 0..12 {
        let capacity = match seed % 4 {
            0 => Capacity::new(4).details(20 + seed * 5),
            1 => Capacity::new(4).effects(12 + seed).items(3),
            2 => Capacity::new(4).modifiers(6 + seed).follow_ups(1),
            _ => Capacity::new(3).prepared(2).details(45),
        };
        let mut world = battle::builder(&rules).capacity(capacity).build().unwrap();
        let mut chaos = Chaos::new(seed.into(), 5);
        for _ in 0..600 {
            let (command, before) = (chaos.command(&world), world.state_hash());
            match world.execute(&command) {
                Ok(outcome) => chaos.remember(outcome),
                Err(error) if matches!(error.kind(), ErrorKind::Chance | ErrorKind::Overflow) => {}
                Err(_) if matches!(command, Command::AdvanceUntil { .. }) => {}
                Err(error) => {
                    full += u32::from(error.kind() == ErrorKind::Capacity);
                    assert_eq!(world.state_hash(), before, "seed {seed}: {command:?}: {error}");
                }
            }
        }
    }
    assert!(full > 500, "the worlds ran full only {full} times");
}
