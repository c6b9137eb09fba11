//! Work that is avoided, counted by a native calculation, and reads from many threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use modstack::{Command, Entity, ErrorKind, Modifier, Num, World, num};

use crate::{Names, refusal, spawn};

const PROVINCES: usize = 200;

struct Realm {
    world: World,
    names: Names,
    country: Entity,
    provinces: [Entity; PROVINCES],
    calls: Arc<AtomicU32>,
}

impl Realm {
    /// Each province has been read once.
    fn new() -> Realm {
        let names = Names::of(
            r#"
            relations.owner = {}
            calculations.Counted = { native = true, reads = ["Tax"] }
            attributes = { Tax = 10, Unrest = 0, Yield = "calc(Counted)", Income = "sum(owner, Yield)" }
            effects.Festival = { duration = "level" }
            "#,
        );
        let calls = Arc::new(AtomicU32::new(0));
        let counter = calls.clone();
        let builder = World::builder(&names.0).calculation("Counted", move |inputs| {
            counter.fetch_add(1, Ordering::Relaxed);
            inputs.reads()[0] * num!(2)
        });
        let mut world = builder.build().unwrap();
        let ([country], provinces) = (spawn(&mut world), spawn(&mut world));
        provinces.iter().for_each(|&province| world.link(province, names.id("owner"), country).unwrap());
        let realm = Realm { world, names, country, provinces, calls };
        assert_eq!(realm.read(country, "Income"), 4_000);
        assert_eq!(realm.calls(), PROVINCES as u32);
        realm
    }

    fn read(&self, entity: Entity, attribute: &str) -> i64 {
        self.world.value(entity, self.names.id(attribute)).unwrap().to_int()
    }

    fn raise(&mut self, entity: Entity, attribute: &str) {
        self.world.add_modifier(entity, Modifier::add(self.names.id(attribute), 1)).unwrap();
    }

    /// Since this was last asked.
    fn calls(&self) -> u32 {
        self.calls.swap(0, Ordering::Relaxed)
    }
}

#[test]
fn a_value_is_not_worked_out_again_while_its_inputs_stand() {
    let mut realm = Realm::new();
    realm.raise(realm.provinces[0], "Unrest");
    realm.raise(realm.country, "Unrest");
    realm.world.advance(5).unwrap();
    assert_eq!((realm.read(realm.provinces[0], "Yield"), realm.read(realm.country, "Income")), (20, 4_000));
    assert_eq!(realm.calls(), 0);
}

#[test]
fn a_change_on_a_country_or_on_global_leaves_provinces_until_they_are_read() {
    let mut realm = Realm::new();
    realm.raise(realm.country, "Tax");
    realm.raise(Entity::GLOBAL, "Tax");
    assert_eq!(realm.calls(), 0);
    assert_eq!([(); 2].map(|()| realm.read(realm.provinces[7], "Yield")), [24, 24]);
    assert_eq!(realm.calls(), 1);
}

#[test]
fn only_a_watched_province_reacts_at_once() {
    let mut realm = Realm::new();
    realm.world.watch(realm.provinces[7], realm.names.id("Yield")).unwrap();
    realm.raise(realm.country, "Tax");
    assert_eq!((realm.calls(), realm.world.drain_events().len()), (1, 1));
}

#[test]
fn a_sum_follows_one_child_without_revisiting_the_rest() {
    let mut realm = Realm::new();
    let ([first, second, third, ..], owner) = (realm.provinces, realm.names.id("owner"));
    realm.raise(first, "Tax");
    assert_eq!((realm.read(realm.country, "Income"), realm.calls()), (4_002, 1));
    realm.world.unlink(second, owner).unwrap();
    realm.world.despawn(third).unwrap();
    assert_eq!(realm.read(realm.country, "Income"), 3_962);
    assert!(realm.calls() <= 2);
    realm.world.link(second, owner, realm.country).unwrap();
    assert_eq!(realm.read(realm.country, "Income"), 3_982);
    assert!(realm.calls() <= 1);
}

#[test]
fn a_what_if_on_one_province_leaves_the_others_alone() {
    let mut realm = Realm::new();
    let (entity, attribute) = (realm.provinces[0], realm.names.id("Tax"));
    let changes =
        realm.world.what_if(entity, &[Command::SetBase { entity, attribute, base: num!(11) }]).unwrap();
    assert_eq!((changes.len(), realm.read(realm.country, "Income")), (2, 4_000));
    assert!(realm.calls() <= 2);
}

#[test]
fn advancing_fires_only_the_timers_that_are_due() {
    let Realm { mut world, names, provinces, .. } = Realm::new();
    for (level, province) in (1..).zip(provinces) {
        world.apply(names.effect("Festival").level(Num::from_int(level)), province).unwrap();
    }
    world.advance(3).unwrap();
    assert_eq!((world.timers_fired(), world.next_timer()), (3, Some(num!(4))));
    assert_eq!(refusal(world.advance_until(10, 2)), ErrorKind::Capacity);
    assert_eq!((world.timers_fired(), world.now()), (5, num!(5)));
    world.advance_until(10, 5).unwrap();
    assert_eq!((world.timers_fired(), world.now()), (10, num!(10)));
}

#[test]
fn threads_that_race_to_refill_the_caches_all_read_the_new_values() {
    let mut realm = Realm::new();
    for tax in 11..40 {
        realm.raise(realm.country, "Tax");
        let read_all = || {
            let mut yields = [Num::ZERO; PROVINCES];
            assert_eq!(realm.read(realm.country, "Income"), 2 * tax * PROVINCES as i64);
            realm.world.values(&realm.provinces, realm.names.id("Yield"), &mut yields).unwrap();
            assert_eq!(yields, [Num::from_int(2 * tax); PROVINCES]);
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(read_all)));
    }
}
