//! Seeded commands for content that uses variables, clocks, and triggers with scripts.

use modstack::*;

pub fn rules() -> Rules {
    Rules::parse(include_str!("melee.toml")).unwrap_or_else(|error| panic!("{error}"))
}

/// The same commands play this too, with more uses of abilities.
#[allow(dead_code, reason = "the golden battle does without it")]
pub fn casting_rules() -> Rules {
    Rules::parse(include_str!("casting.toml")).unwrap_or_else(|error| panic!("{error}"))
}

pub struct Melee(pub u64);

impl Melee {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    fn pick<T>(&mut self, all: impl Iterator<Item = T>) -> Option<T> {
        let mut all: Vec<_> = all.collect();
        (!all.is_empty()).then(|| all.swap_remove(self.below(all.len())))
    }

    pub fn command(&mut self, world: &World) -> Command {
        let spawn = || Command::Spawn { spawn: Box::new(Spawn::any()) };
        if world.entities().count() < 3 {
            spawn()
        } else {
            self.attempt(world).unwrap_or(Command::Advance { time: num!(0.25) })
        }
    }

    fn attempt(&mut self, world: &World) -> Option<Command> {
        let rules = world.rules();
        let (entity, other) = (self.pick(world.entities())?, self.pick(world.entities())?);
        let source = (self.below(5) > 0).then_some(other);
        let effect = self.pick(world.effects(entity).ok()?).map(|active| active.handle);
        let (origin, halves) =
            (Origin::new(rules.tag("Boon").ok()?, 1), Num::from(self.below(5) as u32) / num!(2));
        if rules.tag("Casting").is_ok() && self.below(5) < 2 {
            let ability = self.pick(rules.ids())?;
            return Some(match self.below(12) {
                0 => Command::CancelCast { user: entity, ability: source.map(|_| ability) },
                1 => Command::SetCooldown { user: entity, ability, time: halves },
                2..5 => Command::Advance { time: halves },
                _ => {
                    let targets = (0..self.below(4)).filter_map(|_| self.pick(world.entities())).collect();
                    Command::UseAbilityOn { user: entity, ability, targets, context: self.below(3) as u64 }
                }
            });
        }
        Some(match self.below(100) {
            0..52 => {
                let plain = Application::of(self.pick(rules.ids())?).stacks(1 + self.below(3) as u32);
                let application = source.into_iter().fold(plain, Application::source);
                let application = if self.below(4) == 0 { application.origin(origin) } else { application };
                Command::Apply { application, target: entity }
            }
            52..70 => Command::Raise { entity, tag: self.pick(rules.ids())?, source },
            70..77 => Command::Advance { time: halves },
            77..80 => Command::AdvanceUntil { time: world.now() + halves, timer_limit: 1 },
            80..83 => Command::SetRemaining { effect: effect?, remaining: halves },
            83..85 => Command::RemoveStacks { effect: effect?, stacks: 1 },
            85 => Command::SetLevel { effect: effect?, level: halves },
            86 => Command::RemoveOrigin { origin },
            87 => Command::Despawn { entity },
            88..91 => Command::Link { child: entity, relation: self.pick(rules.ids())?, parent: other },
            91 => Command::Unlink { child: entity, relation: self.pick(rules.ids())? },
            92..94 => {
                Command::SetBase { entity, attribute: self.pick(rules.ids())?, base: halves * num!(20) }
            }
            94..96 => Command::UseAbility { user: entity, ability: self.pick(rules.ids())?, target: source },
            96 => Command::RollItem { item: self.pick(rules.ids())?, owner: entity },
            _ => Command::Equip { item: self.pick(world.items(entity).ok()?)?.handle },
        })
    }
}
