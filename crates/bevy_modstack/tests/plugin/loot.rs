//! Affixes, sockets and upgrades.

use bevy_modstack::modstack::{self, Misfits};

use super::*;

const CONTENT: &str = r#"
attributes.Harm = 0
slots = { Hand = 1, Gem = 0 }
affixes.Honed = { pool = "Prefix", stats = [{ attribute = "Harm", add = "level" }] }
items.Axe = { slot = "Hand", affixes.Prefix = 1, sockets.Gem = 1 }
items.Ruby = { slot = "Gem", stats = [{ attribute = "Harm", add = 100 }] }
"#;

#[test]
fn loot_is_crafted_and_passed_between_actors() {
    let (mut app, rules) = (App::new(), Rules::parse(CONTENT).unwrap());
    add_clock(&mut app, Duration::from_millis(250));
    record::<ModstackEvent>(app.add_plugins(ModstackPlugin::from_rules(rules.clone())));
    app.update();
    let [hero, squire] = [(); 2].map(|()| app.world_mut().spawn(Actor::any()).id());
    let (honed, prefix) = (rules.affix("Honed").unwrap(), rules.affix_pool("Prefix").unwrap());

    let mut stats = app.world_mut().resource_mut::<Modstack>();
    let axe = stats.give_item(NewItem::of(rules.item("Axe").unwrap()).level(2), hero).unwrap();
    let ruby = stats.roll_item(rules.item("Ruby").unwrap(), hero).unwrap();
    stats.socket(ruby, axe).unwrap();
    stats.remove_affix(axe, honed).unwrap();
    assert_eq!(stats.add_random_affix(axe, prefix).unwrap(), honed);
    stats.reroll_item(axe, &[(prefix, 0)]).unwrap();
    stats.add_affix(axe, honed).unwrap();
    let parcel = stats.world().export_item(axe).unwrap();
    let (twin, _) = stats.import_item(&parcel, hero, Misfits::Refuse).unwrap();
    stats.unequip(ruby).unwrap();
    stats.upgrade_item(axe, 5).unwrap();
    stats.hand_item(twin, squire).unwrap();
    assert_eq!(stats.items(squire).unwrap().count(), 2);
    [axe, twin].into_iter().for_each(|item| _ = stats.equip(item).unwrap());
    assert_eq!([hero, squire].map(|actor| value(&app, actor, "Harm")), [num!(5), num!(102)]);

    app.update();
    let upgraded = seen::<ModstackEvent>(&app)
        .iter()
        .find(|it| matches!(it.event, modstack::Event::ItemUpgraded { .. }));
    assert_eq!(upgraded.unwrap().entity, Some(hero));
}
