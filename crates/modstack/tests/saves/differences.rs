use modstack::*;

use crate::scene::*;

fn after(change: impl FnOnce(&mut Scene, &Rules)) -> (Difference, Entity) {
    let (before, mut changed) = (scene().world, scene());
    change(&mut changed, before.rules());
    assert_ne!(before.state_hash(), changed.world.state_hash());
    (before.diff(&changed.world).unwrap(), changed.hero)
}

#[test]
fn a_diff_names_the_entity_and_the_attribute_tag_or_effect() {
    let rules = rules();
    let (mana, event) = (rules.attribute("Mana").unwrap(), rules.tag("Event").unwrap());
    let (difference, hero) = after(|scene, _| scene.world.set_base(scene.hero, mana, 39).unwrap());
    assert_eq!((difference.entity, difference.attribute), (Some(hero), Some(mana)));
    assert_eq!(difference.to_string(), "entity 3: the base of `Mana` is 40 in one and 39 in the other");

    let (difference, hero) = after(|scene, _| scene.world.add_tag(scene.hero, event, 1).unwrap());
    assert_eq!((difference.entity, difference.tag), (Some(hero), Some(event)));

    let (difference, hero) = after(|scene, _| scene.world.set_level(scene.burning, 2).unwrap());
    assert_eq!((difference.entity, difference.effect), (Some(hero), Some(rules.effect("Burning").unwrap())));
}

#[test]
fn the_hash_covers_what_no_value_shows() {
    assert_eq!(after(|scene, _| scene.world.set_seed(8)).0.entity, None);
    assert!(
        after(|scene, _| scene.world.release(scene.bolt).unwrap()).0.to_string().contains("prepared `Bolt`")
    );
    let spawned_and_gone = after(|scene, _| {
        let entity = scene.world.spawn(Spawn::any()).unwrap();
        scene.world.despawn(entity).unwrap();
    });
    assert_eq!(spawned_and_gone.0.to_string(), "they would give out different handles");
}

#[test]
fn the_hash_leaves_out_reads_and_watches() {
    let Scene { mut world, hero, .. } = scene();
    let (before, power) = (world.state_hash(), world.rules().attribute("Power").unwrap());
    world.watch(hero, power).unwrap();
    world.explain(hero, power).unwrap();
    assert_eq!(world.state_hash(), before);
}
