//! The fighters of `games/arpg`, as modstack and the floor both offer them, so that one workload drives either.

pub mod event;
pub mod twins;
pub mod workloads;

/// A fighter's numbers that can differ from another's or change. The names are those of the attributes.
#[derive(Clone, Copy, Debug)]
pub enum Stat {
    Health,
    MaxHealth,
    Poise,
    Bleed,
    Mana,
    Stamina,
    AttackPower,
    SpellPower,
    Armor,
    MoveSpeed,
}

impl Stat {
    /// In the order of their discriminants.
    pub const ALL: [Stat; 10] = {
        use Stat::*;
        [Health, MaxHealth, Poise, Bleed, Mana, Stamina, AttackPower, SpellPower, Armor, MoveSpeed]
    };
}

/// Fighters, numbered from 0 as they enlist. Amounts are in millionths.
pub trait Army: 'static {
    /// What it takes to remove a buff.
    type Buff;

    /// Adds a warrior if its number is even and a ranger if it is odd. It wears an iron sword, chain mail, and the
    /// three pieces of the Viper set that make each hit poison.
    fn enlist(&mut self);
    /// Applies `SwordSwing`.
    fn swing(&mut self, attacker: usize, defender: usize);
    /// Applies stacks of `Poison`.
    fn poison(&mut self, source: usize, target: usize, doses: u32);
    /// Has a fighter apply `Emboldened` to itself.
    fn embolden(&mut self, fighter: usize) -> Self::Buff;
    /// Ends it early.
    fn remove(&mut self, buff: Self::Buff);
    /// Reads a value.
    fn value(&self, fighter: usize, stat: Stat) -> i64;
    /// Sets a pool, to an amount that sets off no trigger.
    fn set(&mut self, fighter: usize, pool: Stat, amount: i64);
    /// Whether it has both `Poison` and `Emboldened`.
    fn is_poisoned_and_buffed(&self, fighter: usize) -> bool;
    /// Advances a sixtieth of a second.
    fn advance(&mut self);
    /// Looks at each waiting event.
    fn read_events(&mut self);
}
