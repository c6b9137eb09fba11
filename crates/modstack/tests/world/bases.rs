//! Adding to bases, and the bounds of pools.

use modstack::{ErrorKind, Modifier, Num, num};

use crate::{refusal, start};

const CONTENT: &str = r#"
[attributes]
Gold = 43
MaxHealth = "50 + Gold"
Health = { pool = true, max = "MaxHealth" }
Damage = { drains = ["Health"] }
"#;

#[test]
fn adding_to_a_base_leaves_modifiers_out_of_it() {
    let (mut world, names, [hero]) = start(CONTENT);
    world.add_base(hero, names.id("Health"), -3).unwrap();
    world.add_base(hero, names.id("Damage"), 20).unwrap();
    assert_eq!(world.value(hero, names.id("Health")).unwrap(), num!(70));
    world.add_modifier(hero, Modifier::add(names.id("Gold"), 100)).unwrap();
    world.add_base(hero, names.id("Gold"), -10).unwrap();
    assert_eq!(world.value(hero, names.id("Gold")).unwrap(), num!(133));
    assert_eq!(refusal(world.add_base(hero, names.id("MaxHealth"), 1)), ErrorKind::Derived);
}

#[test]
fn a_pools_bounds_follow_their_formulas() {
    let (mut world, names, [hero]) = start(CONTENT);
    assert_eq!(world.pool_bounds(hero, names.id("Health")).unwrap(), Num::ZERO..=num!(93));
    world.add_modifier(modstack::Entity::GLOBAL, Modifier::add(names.id("Gold"), 7)).unwrap();
    assert_eq!(world.pool_bounds(hero, names.id("Health")).unwrap(), Num::ZERO..=num!(100));
    assert_eq!(refusal(world.pool_bounds(hero, names.id("Gold"))), ErrorKind::Invalid);
}
