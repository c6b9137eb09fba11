//! Seeded commands of every sort, for any rules. Many of them are refused.

use modstack::*;

const OPS: [Op; 6] =
    [Op::Add, Op::MultiplyAdditive, Op::DivideAdditive, Op::MultiplyCompound, Op::AddFinal, Op::Override];
/// Handles of each sort that are kept to choose from.
const RECENT: usize = 24;

#[derive(Clone)]
pub struct Chaos {
    state: u64,
    /// It spawns no more once the world has this many entities.
    population: usize,
    is_extreme: bool,
    modifiers: Vec<ModifierHandle>,
    prepared: Vec<PreparedHandle>,
}

impl Chaos {
    pub fn new(seed: u64, population: usize) -> Chaos {
        Chaos { state: seed, population, is_extreme: false, modifiers: Vec::new(), prepared: Vec::new() }
    }

    /// Makes some of its numbers and counts the largest, smallest or most awkward that there are.
    pub fn extreme(self) -> Chaos {
        Chaos { is_extreme: true, ..self }
    }

    /// Makes up a command and carries it out.
    pub fn step(&mut self, world: &mut World) -> Result<Outcome, Error> {
        let command = self.command(world);
        world.execute(&command).inspect(|&outcome| self.remember(outcome))
    }

    pub fn remember(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Modifier(handle) => self.modifiers.push(handle),
            Outcome::Prepared(handle) => self.prepared.push(handle),
            _ => {}
        }
    }

    pub fn command(&mut self, world: &World) -> Command {
        loop {
            if let Some(command) = self.attempt(world) {
                return command;
            }
        }
    }

    /// `None` if the world or its rules have nothing for the command that came up.
    fn attempt(&mut self, world: &World) -> Option<Command> {
        let rules = world.rules();
        let (entity, other) = (self.entity(world), self.entity(world));
        let count = 1 + self.below(3) as u32;
        if self.prepared.len() > RECENT {
            return Some(Command::Release { prepared: self.prepared.remove(0) });
        }
        if self.modifiers.len() > RECENT {
            return Some(Command::RemoveModifier { modifier: self.modifiers.remove(0) });
        }
        Some(match self.below(74) {
            0..=2 if world.entities().count() < self.population => {
                let mut spawn = self.id(rules).filter(|_| count > 1).map_or(Spawn::any(), Spawn::of);
                if let Some(attribute) = self.id(rules).filter(|_| self.below(4) == 0) {
                    spawn = spawn.base(attribute, self.number(30));
                }
                Command::Spawn { spawn: Box::new(spawn) }
            }
            3 if count == 1 => Command::Despawn { entity },
            4..=6 => Command::Link { child: entity, relation: self.id(rules)?, parent: other },
            7 => Command::Unlink { child: entity, relation: self.id(rules)? },
            8..=10 => Command::SetBase { entity, attribute: self.id(rules)?, base: self.number(30) },
            11 => Command::AddTag { entity, tag: self.id(rules)?, count: self.count(1) },
            12..=14 => Command::RemoveTag { entity, tag: self.pick(world.tags(entity).ok()?)?.0, count },
            15..=16 => Command::AddModifier { entity, modifier: self.modifier(rules)? },
            17 => Command::RemoveModifier { modifier: self.pick(self.modifiers.clone())? },
            18..=37 => Command::Apply { application: self.application(rules, other)?, target: entity },
            38 => Command::Prepare { application: self.application(rules, other)? },
            39..=40 => Command::Launch { prepared: self.pick(self.prepared.clone())?, target: entity },
            41..=43 => Command::RemoveEffect { effect: self.instance(world, entity)? },
            44 => Command::RemoveStacks { effect: self.instance(world, entity)?, stacks: self.count(count) },
            45 => Command::SetLevel { effect: self.instance(world, entity)?, level: count.into() },
            46 => Command::Dispel { entity, effect: self.id(rules)? },
            47 => Command::RemoveOrigin { origin: self.origin(rules)? },
            48 => Command::RemoveOriginFrom { entity, origin: self.origin(rules)? },
            49..=53 => Command::Advance { time: self.modest_number(1) },
            54 => Command::AdvanceUntil { time: world.now() + self.number(2), timer_limit: 5 },
            55 => Command::Watch { entity, attribute: self.id(rules)? },
            56 => Command::Unwatch { entity, attribute: self.id(rules)? },
            57..=58 => Command::RollItem { item: self.id(rules)?, owner: entity },
            59 => {
                let model = self.pick(world.items(other).ok()?)?;
                let rolls = world.item_rolls(model.handle).ok()?.collect();
                Command::MakeItem { item: model.item, owner: entity, rolls }
            }
            60..=61 => Command::Equip { item: self.item(world, entity)? },
            62 => Command::EquipAt { item: self.item(world, entity)?, position: count - 1 },
            63 => Command::Unequip { item: self.item(world, entity)? },
            64 => Command::HandItem { item: self.item(world, entity)?, to: other },
            65..=66 => Command::DiscardItem { item: self.item(world, entity)? },
            67 => Command::UnlockTitle { entity, title: self.id(rules)? },
            68 => Command::ChooseTitle { entity, title: self.id(rules).filter(|_| count > 1) },
            69..=70 => Command::UseAbility { user: entity, ability: self.id(rules)?, target: Some(other) },
            71 => Command::SetSeed { seed: self.below(1 << 32) },
            72 => Command::AddBase { entity, attribute: self.id(rules)?, amount: self.number(30) },
            73 => Command::SetCooldown { user: entity, ability: self.id(rules)?, time: self.number(3) },
            _ => return None,
        })
    }

    fn application(&mut self, rules: &Rules, source: Entity) -> Option<Application> {
        let mut application = Application::of(self.id(rules)?).context(self.below(4));
        let options = self.below(1 << 12);
        let wants = |bits: u64| options & bits != 0;
        if wants(0b111) {
            application = application.source(source);
        }
        if wants(1 << 3) {
            application = application.level(self.number(3));
        }
        if !wants(0b11 << 4) {
            let stacks = 1 + self.below(4) as u32;
            application = application.stacks(self.count(stacks));
        }
        if let Some(tag) = self.id(rules).filter(|_| !wants(0b11 << 6)) {
            application = application.tag(tag);
        }
        if let Some(origin) = self.origin(rules).filter(|_| wants(1 << 8)) {
            application = application.origin(origin);
        }
        for arg in rules.ids().take(4).filter(|_| wants(0b11 << 9)) {
            application = application.arg(arg, self.number(20));
        }
        Some(application)
    }

    fn modifier(&mut self, rules: &Rules) -> Option<Modifier> {
        let modifier = Modifier::new(self.id(rules)?, self.pick(OPS)?, self.number(2));
        Some(match self.below(6) {
            0 => modifier.group(self.id(rules)?),
            1 => modifier.origin(self.origin(rules)?),
            2 => modifier.inherit(false).priority(1),
            3 | 4 => modifier.duration(self.number(5)),
            _ => modifier,
        })
    }

    fn origin(&mut self, rules: &Rules) -> Option<Origin> {
        Some(Origin::new(rules.ids().next()?, self.below(4)))
    }

    fn entity(&mut self, world: &World) -> Entity {
        self.pick(world.entities()).filter(|_| self.below(40) > 0).unwrap_or(Entity::GLOBAL)
    }

    fn instance(&mut self, world: &World, entity: Entity) -> Option<EffectHandle> {
        Some(self.pick(world.effects(entity).ok()?)?.handle)
    }

    fn item(&mut self, world: &World, owner: Entity) -> Option<ItemHandle> {
        Some(self.pick(world.items(owner).ok()?)?.handle)
    }

    fn id<I: Id>(&mut self, rules: &Rules) -> Option<I> {
        self.pick(rules.ids())
    }

    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<T> = choices.into_iter().collect();
        let place = self.below(choices.len() as u64) as usize;
        choices.into_iter().nth(place)
    }

    fn count(&mut self, usual: u32) -> u32 {
        self.extreme_among([0, 1_000_000, 1 << 31, u32::MAX - 1, u32::MAX]).unwrap_or(usual)
    }

    fn number(&mut self, most: u64) -> Num {
        let extremes = [i64::MIN, -1 << 62, -1_000_000, -1, 0, 1, 1 << 40, 1 << 62, i64::MAX];
        self.extreme_among(extremes).map_or_else(|| self.modest_number(most), Num::from_raw)
    }

    fn extreme_among<T>(&mut self, extremes: impl IntoIterator<Item = T>) -> Option<T> {
        (self.is_extreme && self.below(3) == 0).then(|| self.pick(extremes))?
    }

    /// Up to `most`, in thousandths.
    fn modest_number(&mut self, most: u64) -> Num {
        Num::from_raw(self.below(most * 1_000) as i64 * 1_000)
    }

    /// A generator of its own, since the golden hash must not move with a library's version.
    fn below(&mut self, end: u64) -> u64 {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.state >> 32) * end) >> 32
    }
}
