//! Faults that must stay mended, and slips that are easy to make.

use modstack::{ErrorKind, num};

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
