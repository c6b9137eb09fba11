use modstack::{Amount, ErrorKind, Spawn, World, num};

use crate::rules;

#[test]
fn a_copy_shows_its_rolls_their_quality_and_its_owners_set() {
    let rules = rules();
    let mut world = World::new(&rules).unwrap();
    let (hero, band) = (world.spawn(Spawn::any()).unwrap(), rules.item("Band").unwrap());
    let copies = [[15, 3], [30, 1]].map(|rolls| world.make_item(band, hero, &rolls.map(Into::into)).unwrap());
    for copy in copies {
        world.equip(copy).unwrap();
    }

    let tooltip = world.item_tooltip(copies[0]).unwrap();
    assert_eq!(
        tooltip.to_string(),
        "Band
  Slot: Ring
  +15% Attack (+10% to +30%, quality 25%)
  +5% Attack
  +3 Armour (+1 to +4, quality 66%)
  Set: Ember (2/3)
    2 pieces (active)
      +7 Armour
    3 pieces (needs 1 more)
      Effect: Cinders
        On taking Damage, with a chance of 25%, to its source: Burning"
    );
    let Amount::Rolled { value, quality, .. } = tooltip.stats().next().unwrap().amount else {
        panic!("{tooltip}")
    };
    assert_eq!((value, quality), (num!(1.15), num!(0.25)));

    world.discard_item(copies[0]).unwrap();
    assert_eq!(world.item_tooltip(copies[0]).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn set_bonuses_light_up_as_pieces_are_worn() {
    let rules = rules();
    let mut world = World::new(&rules).unwrap();
    let (hero, ember) = (world.spawn(Spawn::any()).unwrap(), rules.set("Ember").unwrap());
    for (heading, active_lines) in [("Set bonuses (1/3)", 1), ("Set bonuses (2/3)", 3)] {
        let ring = world.roll_item(rules.item("Band").unwrap(), hero).unwrap();
        world.equip(ring).unwrap();
        let lines = world.item_set_tooltip(hero, ember).unwrap().lines;
        assert_eq!(lines[0].text, heading);
        assert_eq!(lines.iter().filter(|line| line.active).count(), active_lines);
    }
}
