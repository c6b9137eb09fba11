//! Faults that must stay mended, and slips that are easy to make.

use modstack::{ErrorKind, Event, KindId, num};

use crate::{refusal, start};

#[test]
fn an_expired_handle_does_not_name_the_next_instance_in_its_place() {
    let (mut world, names, [hero]) = start("effects.Haste = { duration = 2 }");
    let first = world.apply(names.effect("Haste"), hero).unwrap().unwrap();
    world.advance(2).unwrap();
    let second = world.apply(names.effect("Haste"), hero).unwrap().unwrap();
    assert_eq!(refusal(world.remove_effect(first)), ErrorKind::Stale);
    assert_eq!(world.effect(second).unwrap().remaining, Some(num!(2)));
}

#[test]
fn removing_a_tag_leaves_what_the_kind_gives() {
    let (mut world, names, []) = start("tags = ['Goblin']\nkinds.goblin.tags = ['Goblin']");
    let (imp, goblin) = (world.spawn(names.id::<KindId>("goblin")).unwrap(), names.id("Goblin"));
    world.add_tag(imp, goblin, 2).unwrap();
    world.remove_tag(imp, goblin, 5).unwrap();
    assert_eq!(world.tag_count(imp, goblin).unwrap(), 1);
}

#[test]
fn a_pool_emptied_by_a_cost_names_no_source() {
    let (mut world, names, [mage]) =
        start("attributes.Mana = { pool = true, max = 5 }\nabilities.Zap.cost.Mana = 5");
    world.use_ability(mage, names.id("Zap"), None).unwrap();
    assert!(world.drain_events().any(|event| matches!(event, Event::Depleted { source: None, .. })));
}

#[test]
fn entities_live_in_content_that_has_no_attributes() {
    let (world, _, [hero]) = start("");
    assert!(world.contains(hero) && world.contains(modstack::Entity::GLOBAL));
}
