//! The sword swing of `games/arpg` as a native execution, checked blow by blow against the script.
//!
//! Run it with `cargo run -p modstack --example native_swing`.

use std::error::Error;

use modstack::{
    Application, Content, Entity, Event, NativeInputs, NativeOutputs, Num, Op, Rules, Side, Spawn, World, num,
};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg");

/// A native declares what it reads. The engine captures those, with every modifier that the hit brings in.
const NATIVE: &str = r#"
[executions.NativeSwing]
native = true
reads = [
  "has(State.Parrying)", "BlockChance", "Armor", "FireResist",
  "source.CritChance", "source.CritMultiplier", "source.AttackPower", "source.FireDamage",
  "source.Impact", "source.Laceration",
]

[effects.NativeSwing]
tags = ["Attack.Melee"]
cues = ["Cue.Contact"]
execution = "NativeSwing"
"#;

/// Looks the ids up once, and gives the code that runs for each blow.
fn swing(
    rules: &Rules,
) -> Result<impl Fn(&NativeInputs<'_>, &mut NativeOutputs<'_>) + use<>, modstack::Error> {
    let (damage, poise, bleed) =
        (rules.attribute("Damage")?, rules.attribute("Poise")?, rules.attribute("Bleed")?);
    let (parry, block, crit) = (rules.tag("Cue.Parry")?, rules.tag("Cue.Block")?, rules.tag("Cue.Crit")?);
    let staggered = rules.effect("Staggered")?;

    Ok(move |inputs: &NativeInputs<'_>, outputs: &mut NativeOutputs<'_>| {
        let (defender, attacker) = inputs.reads().split_at(4);
        let &[parrying, block_chance, armor, fire_resist] = defender else { return };
        let &[crit_chance, crit_multiplier, power, fire, impact, laceration] = attacker else { return };

        if parrying == Num::ONE {
            outputs.cue(parry, 0);
            outputs.apply(staggered, Side::Source, &[]);
            return;
        }
        let mut force = Num::ONE;
        let blocked = outputs.chance(block_chance);
        if blocked {
            force *= num!(0.5);
            outputs.cue(block, 0);
        }
        if outputs.chance(crit_chance) {
            force *= crit_multiplier;
            outputs.cue(crit, 0);
        }
        // Each product and quotient is rounded, so they are grouped as the script groups them.
        let steel = power * (num!(100) / (num!(100) + armor));
        let flame = fire * (Num::ONE - fire_resist / num!(100));
        outputs.write(Side::Target, damage, Op::Add, (steel + flame) * force);
        outputs.write(Side::Target, poise, Op::Add, -(impact * force));
        if !blocked {
            outputs.write(Side::Target, bleed, Op::Add, laceration);
        }
    })
}

/// What one blow leaves: the defender's health, poise and bleed, and the names of the cues that it fired.
type Blow = ([Num; 3], Vec<String>);

fn duel(mut world: World, [knight, ogre]: [Entity; 2], effect: &str) -> Result<Vec<Blow>, modstack::Error> {
    let (rules, mut blows) = (world.rules().clone(), Vec::new());
    for turn in 0..12 {
        if turn == 2 {
            world.apply(Application::of(rules.effect("Parrying")?), ogre)?;
        }
        world.apply(Application::of(rules.effect(effect)?).source(knight), ogre)?;
        let mut cues = Vec::new();
        for event in world.drain_events() {
            if let Event::CueFired { cue, .. } = event {
                cues.push(rules.name(cue)?.to_owned());
            }
        }
        let value = |name| world.value(ogre, rules.attribute(name)?);
        blows.push(([value("Health")?, value("Poise")?, value("Bleed")?], cues));
        world.advance(1)?;
    }
    Ok(blows)
}

fn main() -> Result<(), Box<dyn Error>> {
    let rules = Content::read(GAME)?.file("native.toml", NATIVE).compile()?;
    let mut world = World::builder(&rules).seed(7).execution("NativeSwing", swing(&rules)?).build()?;
    let knight =
        world.spawn(Spawn::of(rules.kind("warrior")?).base(rules.attribute("CritChance")?, num!(0.4)))?;
    let ogre = Spawn::of(rules.kind("ogre")?).base(rules.attribute("BlockChance")?, num!(0.4));
    let ogre =
        world.spawn(ogre.base(rules.attribute("Vitality")?, 100).base(rules.attribute("Armor")?, 37))?;
    let blade = world.roll_item(rules.item("Ember_Blade")?, knight)?;
    world.equip(blade)?;

    let scripted = duel(world.clone(), [knight, ogre], "SwordSwing")?;
    let native = duel(world, [knight, ogre], "NativeSwing")?;
    println!("{:>12} {:>6} {:>6}  cues", "health", "poise", "bleed");
    for ([health, poise, bleed], cues) in &native {
        println!("{health:>12} {poise:>6} {bleed:>6}  {}", cues.join(" "));
    }

    assert_eq!(native, scripted);
    for branch in ["Cue.Parry", "Cue.Block", "Cue.Crit", "Cue.Haemorrhage"] {
        assert!(
            native.iter().any(|(_, cues)| cues.iter().any(|cue| cue == branch)),
            "no blow fired {branch}"
        );
    }
    println!("The script gives the same numbers.");
    Ok(())
}

#[test]
fn the_native_swing_gives_the_scripts_numbers() {
    main().unwrap();
}
