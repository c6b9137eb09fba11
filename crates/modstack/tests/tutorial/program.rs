use modstack::{Application, Event, Rules, World, num};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::load("content")?;
    let attack = rules.attribute("Attack")?;

    let mut world = World::new(&rules)?;
    let ada = world.spawn(rules.kind("knight")?)?;
    let grok = world.spawn(rules.kind("troll")?)?;
    let sword = world.make_item(rules.item("Sword")?, ada, &[num!(6)])?;
    world.equip(sword)?;
    world.apply(Application::of(rules.effect("Rage")?), ada)?;
    println!("{}", world.explain(ada, attack)?);

    world.apply(Application::of(rules.effect("Swing")?).source(ada), grok)?;
    world.advance(6)?;
    for event in world.drain_events() {
        match event {
            Event::AmountPassed { amount, .. } => println!("A hit for {amount}"),
            Event::EffectEnded { effect, .. } => println!("{} wore off", rules.name(effect)?),
            _ => {}
        }
    }
    println!("Attack is {} again", world.value(ada, attack)?);
    Ok(())
}
