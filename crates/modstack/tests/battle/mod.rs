//! A game that uses every feature, shared by the tests, the fuzz targets and the check on other platforms.
#![allow(dead_code, reason = "each of those uses a part")]

pub mod chaos;
pub mod golden;
pub mod script;

use modstack::{Content, Num, Op, Rules, Side, Verdict, World, WorldBuilder, num};

/// The content, but for its natives.
pub const CONTENT: &str = include_str!("content.toml");

pub fn rules() -> Rules {
    let content =
        Content::new().file("content.toml", CONTENT).file("natives.toml", include_str!("natives.toml"));
    content.compile().unwrap_or_else(|error| panic!("{error}"))
}

/// A world of [`rules`] with its natives and hooks.
pub fn builder(rules: &Rules) -> WorldBuilder {
    let [damage, knockback, shield] =
        ["Damage", "Knockback", "Shield"].map(|name| rules.attribute(name).unwrap());
    let (crit, heal) = (rules.tag("Cue.Crit").unwrap(), rules.effect("Heal").unwrap());
    let amount = rules.arg("Amount").unwrap();
    World::builder(rules)
        .calculation("Focus", |inputs| (inputs.reads()[0] + inputs.reads()[1]) * inputs.level() / num!(300))
        .execution("Smite", move |inputs, outputs| {
            let &[attack, armor, burning] = inputs.reads() else { unreachable!() };
            let dealt = (attack - armor) * (Num::ONE + burning + outputs.random());
            outputs.write(Side::Target, damage, Op::Add, dealt);
            if outputs.chance(num!(0.5)) {
                outputs.cue(crit, dealt);
                outputs.apply(heal, Side::Source, &[(amount, dealt / num!(4))]);
            }
        })
        .before_write(damage, |write| match write.magnitude {
            slight if slight < Num::ONE => Verdict::Veto,
            heavy if heavy > num!(70) => Verdict::Adjust(num!(70)),
            _ => Verdict::Allow,
        })
        .after_write(knockback, move |_, after| after.write(shield, Op::Add, -after.result()).unwrap())
}
