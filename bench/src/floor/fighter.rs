//! One fighter of `games/arpg` as a struct of millionths, which rounds and rolls as modstack does.

use super::{ONE, fixed};

/// The most doses of poison that a fighter can have.
pub const MOST_DOSES: usize = 5;

/// A product of amounts that are not negative.
pub fn times(a: i64, b: i64) -> i64 {
    (a * b + ONE / 2) / ONE
}

/// A quotient of such amounts.
pub fn over(a: i64, b: i64) -> i64 {
    (a * ONE + b / 2) / b
}

/// Gear is folded into the numbers, and times are frames.
#[derive(Default)]
pub struct Fighter {
    pub health: i64,
    pub max_health: i64,
    pub shield: i64,
    pub poise: i64,
    pub max_poise: i64,
    pub bleed: i64,
    pub mana: i64,
    pub max_mana: i64,
    pub stamina: i64,

    unbuffed_attack_power: i64,
    unbuffed_spell_power: i64,
    pub attack_power: i64,
    pub spell_power: i64,
    pub crit_chance: i64,
    pub crit_multiplier: i64,
    pub fire_damage: i64,
    pub impact: i64,
    pub laceration: i64,

    pub armor: i64,
    pub block_chance: i64,
    pub fire_resist: i64,
    pub poison_resist: i64,
    pub move_speed: i64,

    /// When each dose ends, soonest first.
    pub dose_ends: [u32; MOST_DOSES],
    pub doses: usize,
    pub poisoner: u32,
    pub poison_ticks_at: u32,
    pub buff_ends: u32,
    pub is_buffed: bool,
    pub is_staggered: bool,
    pub is_parrying: bool,
    pub is_venomous: bool,
    dice: u64,
}

/// SplitMix64.
fn scramble(input: u64) -> u64 {
    let rounds = [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)];
    let start = input.wrapping_add(0x9E37_79B9_7F4A_7C15);
    rounds.into_iter().fold(start, |bits, (shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor))
}

impl Fighter {
    /// A geared warrior if `number` is even, and a ranger if it is odd.
    pub fn new(number: u64) -> Fighter {
        let (strength, intelligence, vitality, armor, crit_percent) =
            if number.is_multiple_of(2) { (15, 5, 15, 25, 5) } else { (10, 10, 10, 0, 15) };
        let (max_health, max_mana) = (fixed(50 + vitality * 10), fixed(20 + intelligence * 4));
        // modstack seeds each entity's draws with its handle, and this is that of a new world's nth spawn.
        let handle = (number + 2) << 32 | (number + 1);
        let mut fighter = Fighter {
            health: max_health,
            max_health,
            poise: fixed(50),
            max_poise: fixed(50),
            mana: max_mana,
            max_mana,
            stamina: fixed(100),
            unbuffed_attack_power: fixed(strength * 2 + 10),
            unbuffed_spell_power: fixed(intelligence * 2),
            crit_chance: fixed(crit_percent) / 100,
            crit_multiplier: fixed(175) / 100,
            impact: fixed(10),
            laceration: fixed(20),
            poison_resist: fixed(50),
            is_venomous: true,
            dice: scramble(scramble(handle)),
            ..Fighter::default()
        };
        let (mail, viper_pieces) = (18 + fighter.draw(7) as i32, 4 + 3 + 3);
        fighter.armor = fixed(armor + mail + viper_pieces);
        fighter.set_buffed(false);
        fighter.set_doses(0);
        fighter
    }

    fn draw(&mut self, outcomes: i64) -> i64 {
        let bits = scramble(self.dice);
        self.dice = self.dice.wrapping_add(1);
        ((u128::from(bits) * outcomes as u128) >> 64) as i64
    }

    /// A certain outcome uses no draw.
    pub fn rolls_under(&mut self, chance: i64) -> bool {
        chance > 0 && (chance >= ONE || self.draw(ONE) < chance)
    }

    /// Also updates what the buff raises.
    pub fn set_buffed(&mut self, is_buffed: bool) {
        let factor = if is_buffed { fixed(110) / 100 } else { ONE };
        self.is_buffed = is_buffed;
        self.attack_power = times(self.unbuffed_attack_power, factor);
        self.spell_power = times(self.unbuffed_spell_power, factor);
    }

    /// Also updates its speed, of which the mail and each dose take 5%. The treads add a half.
    pub fn set_doses(&mut self, doses: usize) {
        self.doses = doses;
        self.move_speed = times(fixed(5), ONE - (1 + doses as i64) * (ONE / 20)) + ONE / 2;
    }
}
