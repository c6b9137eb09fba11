//! The slots into which an item's stats collapse.

use std::fmt;

use super::Amount;
use crate::definitions::RollDef;
use crate::error::Result;
use crate::formula::{Binary, Expr};
use crate::{AttributeId, ItemId, Num, Op, Rules};

/// One modifier of the effect generated for an item: all its plain stats of one attribute and operation.
///
/// It displays as its key and its magnitude, such as `M_Attack = 1.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatSlot {
    /// `A_`, `M_`, `D_`, `MC_` or `AF_`, then the attribute's name. It stays the same when stats are added.
    pub key: String,
    /// The attribute.
    pub attribute: AttributeId,
    /// The operation.
    pub op: Op,
    /// The smallest magnitude that rolls and the wearer's class can give it.
    pub min: Num,
    /// The largest.
    pub max: Num,
}

impl fmt::Display for StatSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ref key, min, max, .. } = *self;
        write!(f, "{key} = {}", if min == max { Amount::Fixed(min) } else { Amount::Range { min, max } })
    }
}

impl Rules {
    /// The slots of the effect generated for `item`.
    pub fn item_slots(&self, item: ItemId) -> Result<Vec<StatSlot>> {
        let def = &self.defs().items[self.index_of(item)?];
        let modifiers =
            self.defs().effects[def.gives.generated].lasting.iter().take(def.gives.slots as usize);
        let slots = modifiers.filter_map(|modifier| {
            let name = self.defs().names.of(modifier.attribute);
            let (min, max) = extremes(&modifier.magnitude.expr, &def.gives.rolls)?;
            let key = format!("{}_{name}", key_prefix(modifier.op)?);
            Some(StatSlot { key, attribute: self.id_at(modifier.attribute), op: modifier.op, min, max })
        });
        Ok(slots.collect())
    }
}

fn key_prefix(op: Op) -> Option<&'static str> {
    match op {
        Op::Add => Some("A"),
        Op::MultiplyAdditive => Some("M"),
        Op::DivideAdditive => Some("D"),
        Op::MultiplyCompound => Some("MC"),
        Op::AddFinal => Some("AF"),
        Op::Override => None,
    }
}

/// The least and the most that a slot's magnitude comes to. It is made of numbers and rolls alone.
fn extremes(expr: &Expr, rolls: &[RollDef]) -> Option<(Num, Num)> {
    match expr {
        Expr::Const(value) => Some((*value, *value)),
        Expr::Roll(nth) => rolls.get(*nth as usize).map(|roll| (roll.min, roll.max)),
        Expr::If(parts) => {
            let (then, otherwise) = (extremes(&parts[1], rolls)?, extremes(&parts[2], rolls)?);
            Some((then.0.min(otherwise.0), then.1.max(otherwise.1)))
        }
        Expr::Binary(operator, operands) => {
            let combine: fn(Num, Num) -> Num = match operator {
                Binary::Add => |a, b| a + b,
                Binary::Subtract => |a, b| a - b,
                Binary::Multiply => |a, b| a * b,
                Binary::Divide => |a, b| a / b,
                _ => return None,
            };
            let (a, b) = (extremes(&operands[0], rolls)?, extremes(&operands[1], rolls)?);
            let corners = [combine(a.0, b.0), combine(a.0, b.1), combine(a.1, b.0), combine(a.1, b.1)];
            corners.into_iter().min().zip(corners.into_iter().max())
        }
        _ => None,
    }
}
