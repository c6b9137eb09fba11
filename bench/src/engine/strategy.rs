//! Countries and their provinces, at scale.

use modstack::{Application, Modifier, Num, Op, Rules, Spawn, World};

use super::{compile, drain, game, sweep};
use crate::job::SCATTER;
use crate::measure::Runner;

/// One month of the strategy game.
pub fn month() -> Runner {
    const COUNTRIES: usize = 500;
    const PROVINCES: usize = 50_000;
    const CHANGES: usize = 1_000;
    let rules = compile(&game("strategy"));
    let (mut world, owner) = (World::new(&rules).unwrap(), rules.relation("owner").unwrap());
    let [production, development, overextension, tax, income] =
        ["Production", "Development", "Overextension", "Tax", "Income"]
            .map(|name| rules.attribute(name).unwrap());
    let effect = |name| Application::of(rules.effect(name).unwrap());
    let terrains = ["plains", "hills", "coast"].map(|name| rules.kind(name).unwrap());
    let countries: Vec<_> =
        (0..COUNTRIES).map(|_| world.spawn(rules.kind("country").unwrap()).unwrap()).collect();
    for &country in &countries {
        for name in ["Monarchy", "Agriculture", "Navigation"] {
            world.apply(effect(name), country).unwrap();
        }
        // The game is balanced for small realms: a hundred provinces would all revolt and pay nothing.
        world.add_modifier(country, Modifier::new(overextension, Op::Override, 30).inherit(false)).unwrap();
    }
    let spawn = |index: usize| {
        let province =
            world.spawn(Spawn::of(terrains[index % 3]).base(development, 5 + (index % 11) as i32)).unwrap();
        world.link(province, owner, countries[index % COUNTRIES]).unwrap();
        world.apply(effect(["Farm", "Market"][index / COUNTRIES % 2]), province).unwrap();
        drain(&mut world);
        province
    };
    let provinces: Vec<_> = (0..PROVINCES).map(spawn).collect();

    let (mut handles, mut incomes, mut next) = (Vec::with_capacity(CHANGES), vec![Num::ZERO; COUNTRIES], 0);
    Runner::staged(move |meter| {
        meter.time(|| {
            handles.drain(..).for_each(|handle| world.remove_modifier(handle).unwrap());
            for change in 0..CHANGES {
                next += SCATTER;
                let holder = if change % 10 == 0 {
                    countries[next / 10 % COUNTRIES]
                } else {
                    provinces[next % PROVINCES]
                };
                handles.push(world.add_modifier(holder, Modifier::percent(production, 10)).unwrap());
            }
            world.advance(1).unwrap();
            world.values(&countries, income, &mut incomes).unwrap();
            drain(&mut world);
        });
        let checked = world.now().to_int() as usize % COUNTRIES;
        let owned: Vec<_> = provinces.iter().copied().skip(checked).step_by(COUNTRIES).collect();
        assert_eq!(incomes[checked].raw(), sweep(&world, &owned, tax));
        assert!(incomes.iter().all(|&income| income > Num::ZERO));
    })
}

/// Builds a realm with `towns` towns, a hundred to a province. Each new province gets a modifier that its towns
/// inherit, and then the realm's sum of sums is read.
pub fn provinces(towns: usize) -> Runner {
    const TOWNS_EACH: usize = 100;
    let rules = Rules::parse(
        "relations.liege = {}
        effects.Canal = { duration = 'infinite', modifiers = [{ attribute = 'Toll', add = 2 }] }
        [attributes]
        Toll = 3
        Revenue = 'sum(liege, Toll)'
        Treasury = 'sum(liege, Revenue)'",
    )
    .unwrap_or_else(|error| panic!("{error}"));
    let (liege, canal) = (rules.relation("liege").unwrap(), rules.effect("Canal").unwrap());
    let treasury = rules.attribute("Treasury").unwrap();
    Runner::staged(move |meter| {
        let mut world = World::new(&rules).unwrap();
        let realm = world.spawn(Spawn::any()).unwrap();
        meter.time(|| {
            for built in 1..=towns / TOWNS_EACH {
                let province = world.spawn(Spawn::any()).unwrap();
                world.link(province, liege, realm).unwrap();
                for _ in 0..TOWNS_EACH {
                    let town = world.spawn(Spawn::any()).unwrap();
                    world.link(town, liege, province).unwrap();
                }
                world.apply(Application::of(canal), province).unwrap();
                let tolls = Num::from_int((built * TOWNS_EACH * (3 + 2)) as i64);
                assert_eq!(world.value(realm, treasury).unwrap(), tolls);
                drain(&mut world);
            }
        });
    })
}
