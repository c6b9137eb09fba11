//! Entities that arrive with their parents.

use modstack::*;

use crate::patches::{apply, start};
use crate::scene::value;

const CONTENT: &str = "relations = { guild = {}, master = { inherit = false } }
    effects.Banner = { duration = 'infinite', modifiers = [{ attribute = 'MaxHp', add = 100 }] }
    effects.Die.modifiers = [{ attribute = 'Deaths', add = 1 }]
    effects.Mortal = { duration = 'infinite', triggers = [{ on = 'depleted', attribute = 'Hp', apply = 'Die' }] }
    effects.Proud = { duration = 'infinite', modifiers = [{ attribute = 'Fame', add = 'sum(guild, Glory)' }] }
    effects.Vain = { duration = 'infinite', modifiers = [{ attribute = 'Glory', add = 'guild.Fame' }] }
    kinds = { anyone = {}, fan.effects = ['Vain'] }
    [attributes]
    MaxHp = 100\nDeaths = 0\nFame = 0\nGlory = 0
    Hp = { pool = 'keep_missing', max = 'MaxHp' }
    Mp = { pool = 'clamp', max = 'MaxHp' }
    Loyalty = { pool = 'clamp', max = 'master.MaxHp' }";

/// A world with a guild that has Banner, and a member of it that has logged out with 80 Hp and 180 Mp.
fn logged_out() -> (World, (RelationId, Entity), Vec<u8>) {
    let (mut world, guild) = start(CONTENT);
    let rules = world.rules().clone();
    apply(&mut world, "Banner", guild, guild);
    let membership = (rules.relation("guild").unwrap(), guild);
    let hero = world.spawn_linked(Spawn::any(), &[membership]).unwrap();
    apply(&mut world, "Mortal", hero, hero);
    for (pool, amount) in [("Hp", 80), ("Mp", 180)] {
        world.set_base(hero, rules.attribute(pool).unwrap(), amount).unwrap();
    }
    let exported = world.export(hero).unwrap();
    world.despawn(hero).unwrap();
    world.drain_events().for_each(drop);
    (world, membership, exported)
}

#[test]
fn an_import_with_its_parents_has_the_pools_that_it_left_with() {
    let (mut world, membership, exported) = logged_out();
    let (hero, _) = world.import_linked(&exported, &[membership], Misfits::Refuse).unwrap();
    assert_eq!(["Hp", "Mp"].map(|pool| value(&world, hero, pool)), [num!(80), num!(180)]);
    assert_eq!(world.drain_events().collect::<Vec<_>>(), []);
    world.validate().unwrap();
}

#[test]
fn an_import_alone_depletes_nothing() {
    let (mut world, _, exported) = logged_out();
    let (hero, _) = world.import(&exported, Misfits::Refuse).unwrap();
    assert_eq!(["Hp", "Deaths"].map(|name| value(&world, hero, name)), [num!(0); 2]);
    assert_eq!(world.drain_events().collect::<Vec<_>>(), []);
}

#[test]
fn a_pet_spawned_with_its_master_starts_full_and_replays() {
    let (mut world, (_, master), _) = logged_out();
    let parents = vec![(world.rules().relation("master").unwrap(), master)];
    let mut recorder = Recorder::new(&world);
    let outcome = recorder.execute(&mut world, &Command::SpawnLinked { spawn: Spawn::any().into(), parents });
    let Ok(Outcome::Entity(pet)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(value(&world, pet, "Loyalty"), num!(200));
    assert_eq!(Replay::from_bytes(&recorder.to_bytes()).unwrap().run(&mut world).unwrap(), None);
}

#[test]
fn parents_that_cannot_be_had_refuse_the_arrival() {
    let (mut world, membership @ (by, guild), _) = logged_out();
    let fan = world.rules().kind("fan").unwrap();
    let gone = world.spawn(fan).unwrap();
    let exported = world.export(gone).unwrap();
    world.despawn(gone).unwrap();
    apply(&mut world, "Proud", guild, guild);
    let before = world.state_hash();
    let cases: [(&[_], _); 3] = [
        (&[membership], ErrorKind::Cycle),
        (&[membership, membership], ErrorKind::Invalid),
        (&[(by, gone)], ErrorKind::Stale),
    ];
    for (parents, kind) in cases {
        assert_eq!(world.spawn_linked(fan, parents).unwrap_err().kind(), kind);
        assert_eq!(world.import_linked(&exported, parents, Misfits::Drop).unwrap_err().kind(), kind);
        assert_eq!(world.state_hash(), before);
        world.validate().unwrap();
    }
}
