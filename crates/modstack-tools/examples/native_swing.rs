//! The sword swing of `games/arpg` as a native execution, checked blow by blow against the script.
//!
//! Run it with `cargo run -p modstack-tools --example native_swing`. Given arguments it is the `modstack` command with
//! this native in it; add `-- studio games/arpg --layer crates/modstack-tools/examples/native_swing.toml`.

use std::error::Error;
use std::process::ExitCode;

use modstack::{
    Application, Content, Entity, Event, NativeInputs, NativeOutputs, Num, Op, Rules, Side, Spawn, World,
    WorldBuilder, num,
};
use modstack_tools::Tools;

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/arpg");
const NATIVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/native_swing.toml");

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

/// The way to build a world, for the game and the tools alike. The game's own layer is also tested alone.
fn builder(rules: &Rules) -> Result<WorldBuilder, modstack::Error> {
    let builder = World::builder(rules);
    Ok(if rules.effect("NativeSwing").is_ok() {
        builder.execution("NativeSwing", swing(rules)?)
    } else {
        builder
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

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if std::env::args_os().len() > 1 {
        return Ok(Tools::new().world(builder).main());
    }
    compare_with_script().map(|()| ExitCode::SUCCESS)
}

fn compare_with_script() -> Result<(), Box<dyn Error>> {
    let rules = Content::read_layers([GAME, NATIVE])?.compile()?;
    let mut world = builder(&rules)?.seed(7).build()?;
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
    compare_with_script().unwrap();
}

#[test]
fn scenarios_are_played_with_the_native() {
    let (game, both) = (Content::read(GAME).unwrap(), Content::read_layers([GAME, NATIVE]).unwrap());
    let tools = Tools::new().world(builder);
    assert_eq!(tools.test(&both).unwrap(), tools.test(&game).unwrap() + 2);
    assert!(Tools::new().test(&both).unwrap_err().to_string().contains("NativeSwing"));

    let crits = &tools.simulate(&both, "native_crits", 400).unwrap()[0];
    assert!((num!(0.4)..num!(0.6)).contains(&crits.mean), "{crits:?}");
}

#[test]
fn a_hook_is_felt_by_scenarios() {
    let harmless = Tools::new().world(|rules| {
        Ok(builder(rules)?.before_write(rules.attribute("Damage")?, |_| modstack::Verdict::Veto))
    });
    let report = harmless.test(&Content::read_layers([GAME, NATIVE]).unwrap()).unwrap_err().to_string();
    assert!(report.contains("FAILED  native_swing"), "{report}");
}
