use modstack::{Application, Rules, Spawn, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::load("content")?;
    let mut world = World::new(&rules)?;
    let hero = world.spawn(Spawn::any())?;
    let sword = world.roll_item(rules.item("Sword")?, hero)?;
    world.equip(sword)?;
    world.apply(Application::of(rules.effect("Potion")?).level(2), hero)?;
    println!("{}", world.explain(hero, rules.attribute("Attack")?)?);
    Ok(())
}
