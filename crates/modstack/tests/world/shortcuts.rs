//! The engine's quick ways give what its general way does.

use modstack::{AttributeId, Entity, ErrorKind, Modifier, Num, Op, Spawn, World, num};

use crate::{spawn, start};

const EXTREMES: [Num; 9] = [
    Num::MIN,
    Num::MAX,
    num!(0),
    num!(-0.000001),
    num!(7.5),
    num!(-3),
    num!(2305843009213),
    num!(-2305843009214),
    num!(768614336404),
];

#[test]
fn scaled_operands_agree_with_the_machine_up_to_saturation() {
    let formulas = [
        "@X * 3 - 1",
        "0.7 * @X + 2",
        "5 - @X * 3",
        "-@X * -4 + 1",
        "2 * @X - 9",
        "-@X * 100 / (100 + @Y)",
        "max(@X - @Y, 0) * 0.5",
        "@X / @Y",
    ];
    for formula in formulas {
        let own = formula.replace('@', "");
        let set = format!("effects.Set.modifiers = [{{ attribute = 'Pool', override = '{own}' }}]");
        let content =
            format!("{set}\n[attributes]\nX = 0\nY = 0\nZ = '{own}'\nPool = {{ pool = true, min = -9e12 }}");
        let (mut world, names, [hero]) = start(&content);
        let query = names.0.query(&formula.replace('@', "hero."), |name| name == "hero").unwrap();
        for (x, y) in EXTREMES.into_iter().flat_map(|x| EXTREMES.map(|y| (x, y))) {
            world.set_base(hero, names.id("Y"), y).unwrap();
            world.set_base(hero, names.id("X"), x).unwrap();
            let expected = world.evaluate(&query, &[hero], &|_| 0).unwrap_or(Num::ZERO);
            assert_eq!(world.value(hero, names.id("Z")).unwrap(), expected, "{own} at {x}, {y}");
            world.apply(names.effect("Set"), hero).unwrap();
            assert_eq!(world.value(hero, names.id("Pool")).unwrap(), expected.max(num!(-9000000000000)));
        }
    }
}

#[test]
fn values_agree_with_explanations_over_mixed_kinds_and_parents() {
    let content = "relations.owner = {}\nattributes = { Gold = 10, Luck = 1 }\nkinds.lucky.attributes = ['Luck']\nkinds.rich.attributes = ['Gold']";
    let (mut world, names, countries @ [_, _]) = start(content);
    let (gold, mut random): (AttributeId, _) = (names.id("Gold"), fastrand::Rng::with_seed(3));
    let kinds = [Spawn::any(), Spawn::of(names.id("rich")), Spawn::of(names.id("lucky"))];
    let mut entities: Vec<_> =
        (0..24).map(|index| world.spawn(kinds[index / 4 % 3].clone()).unwrap()).collect();
    entities.extend(countries.into_iter().chain([Entity::GLOBAL]));
    let (mut values, mut modifiers) = (vec![Num::ZERO; entities.len()], Vec::new());
    for _ in 0..400 {
        let (province, country) = (entities[random.usize(..24)], countries[random.usize(..2)]);
        world.link(province, names.id("owner"), country).unwrap();
        let holder = [province, country, country, Entity::GLOBAL][random.usize(..4)];
        let op = Op::ALL[random.usize(..2).max(random.usize(..12).saturating_sub(6))];
        modifiers.push(world.add_modifier(holder, Modifier::new(gold, op, random.i32(1..4))).unwrap());
        if modifiers.len() > 3 {
            world.remove_modifier(modifiers.swap_remove(random.usize(..3))).unwrap();
        }
        world.values(&entities, gold, &mut values).unwrap();
        let explained: Vec<_> =
            entities.iter().map(|&entity| world.explain(entity, gold).unwrap().value).collect();
        assert_eq!(values, explained);
    }
}

#[test]
fn a_crowd_of_live_and_conditional_modifiers_follows_what_it_reads() {
    let (mut world, names, [lord, witch]) = start(
        r#"
        tags = ["On", "Stunned"]
        relations.owner = {}
        attributes = { Power = 1, Most = 0, Health = { pool = "keep_missing", max = "Most" } }
        [effects.Boon]
        duration = "infinite"
        while = "not has(Stunned)"
        modifiers = [
          { attribute = "Most", add = "level", when = "has(On)" },
          { attribute = "Most", add = "source.Power" },
        ]
        "#,
    );
    let [vassal] = spawn(&mut world);
    world.link(vassal, names.id("owner"), lord).unwrap();
    let boons: Vec<_> =
        (0..100).map(|_| world.apply(names.effect("Boon").source(witch), lord).unwrap().unwrap()).collect();
    let expect = |world: &World, total: i32| {
        for (entity, name) in [(lord, "Most"), (lord, "Health"), (vassal, "Health")] {
            assert_eq!(world.value(entity, names.id(name)).unwrap(), total.into(), "{name}");
        }
        assert_eq!(world.explain(vassal, names.id("Most")).unwrap().value, total.into());
    };
    expect(&world, 100);
    world.add_tag(lord, names.id("On"), 1).unwrap();
    expect(&world, 200);
    world.add_modifier(Entity::GLOBAL, Modifier::add(names.id("Power"), 2)).unwrap();
    expect(&world, 400);
    world.set_level(boons[99], 11).unwrap();
    expect(&world, 410);
    // These are too large for the running sums.
    for (base, total) in [(999_998, 100_000_110), (1_999_998, 200_000_110), (0, 310)] {
        world.set_base(witch, names.id("Power"), base).unwrap();
        expect(&world, total);
    }
    world.add_tag(lord, names.id("Stunned"), 1).unwrap();
    world.set_base(witch, names.id("Power"), 1).unwrap();
    expect(&world, 0);
    world.remove_tag(lord, names.id("Stunned"), 1).unwrap();
    boons[50..].iter().for_each(|&boon| world.remove_effect(boon).unwrap());
    expect(&world, 200);
}

#[test]
fn a_dodge_is_by_the_rules_and_a_missing_source_is_not() {
    let content = "attributes.Luck = 1\neffects.Miss.chance = 0\neffects.Drain.chance = 'source.Luck'";
    let (mut world, names, [hero]) = start(content);
    let kinds = ["Miss", "Drain"].map(|name| world.apply(names.effect(name), hero).unwrap_err().kind());
    assert_eq!(kinds.map(ErrorKind::is_by_the_rules), [true, false]);
}
