//! The levels, affixes and sockets of copies.

use super::formulas::Frame;
use super::gear::Renewal;
use super::*;
use crate::action::{Craft, Made, Order, Refusal};
use crate::content::formula::{Formula, What};
use crate::content::names::POOLS;
use crate::content::{Gift, Range};

/// An affix on a copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Affixed {
    pub affix: usize,
    pub rolls: Vec<Fixed>,
}

/// A weight with the item's tags in place of its reads.
fn for_item(weight: &Formula, tags: &[usize]) -> Formula {
    let count = |pattern| tags.iter().filter(|&&tag| within(tag, pattern)).count() as u32;
    match weight {
        Formula::Read(Read(_, What::Has(tag))) => Formula::Truth(count(*tag) > 0),
        Formula::Read(Read(_, What::Count(tag))) => Formula::Number(Fixed::whole(count(*tag))),
        Formula::Call(function, all) => {
            Formula::Call(function, all.iter().map(|it| for_item(it, tags)).collect())
        }
        Formula::Curve(curve, x) => Formula::Curve(*curve, for_item(x, tags).into()),
        other => other.clone(),
    }
}

impl Model {
    pub(super) fn copy(&self, copy: usize) -> Result<&ItemCopy, Refusal> {
        self.copies[copy].as_ref().ok_or("stale")
    }

    /// By the name of the slot, then by position.
    pub fn socketed(&self, host: usize) -> Vec<usize> {
        let place = |index: usize| {
            let copy = self.copies[index].as_ref()?;
            let (_, position) = copy.socket.filter(|socket| socket.0 == host)?;
            Some((self.content.items[copy.item].slot, position, index))
        };
        let mut places: Vec<_> = (0..self.copies.len()).filter_map(place).collect();
        places.sort_unstable();
        places.into_iter().map(|place| place.2).collect()
    }

    /// A refusal spends no draw.
    fn keeping_draws<T>(
        &mut self,
        owner: Id,
        attempt: impl FnOnce(&mut Model) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let draws = self.bodies[owner].draws.get();
        attempt(self).inspect_err(|_| self.bodies[owner].draws.set(draws))
    }

    fn rolls_for(&self, gift: &Gift, owner: Id, given: Option<&Vec<Fixed>>) -> Result<Vec<Fixed>, Refusal> {
        let ranges: Vec<Range> = gift.ranges().collect();
        let roll = |range: &Range| range.nth(self.draw(owner, range.outcomes()));
        let rolls = given.cloned().unwrap_or_else(|| ranges.iter().map(roll).collect());
        let fits = |(roll, range): (&Fixed, &Range)| (range.min..=range.max).contains(roll);
        (rolls.len() == ranges.len() && rolls.iter().zip(&ranges).all(fits)).then_some(rolls).ok_or("invalid")
    }

    /// Whether the copy has this affix, or one of its family.
    fn has_kin(&self, copy: &ItemCopy, affix: usize) -> bool {
        let family = |affix: usize| self.content.affixes[affix].family;
        copy.affixes
            .iter()
            .any(|held| held.affix == affix || family(affix).is_some() && family(held.affix) == family(affix))
    }

    fn is_full(&self, copy: &ItemCopy, pool: usize) -> bool {
        let held = copy.affixes.iter().filter(|held| self.content.affixes[held.affix].pool == Some(pool));
        held.count() as u32 >= self.content.items[copy.item].room_in(pool)
    }

    /// Adds that many by weight, or fewer if none is left. A pool's faulty weights are one fault.
    fn draw_affixes(&mut self, copy: &mut ItemCopy, pool: usize, count: u32) {
        let (content, mut faulted) = (self.content.clone(), false);
        let cast = Cast { level: copy.level, ..Cast::plain(Rc::default(), None) };
        let mut weights = vec![];
        for (index, affix) in content.affixes.iter().enumerate().filter(|it| it.1.pool == Some(pool)) {
            let formula = affix.weight.as_ref().map(|it| for_item(it, &content.items[copy.item].tags));
            let weigh = |formula| self.evaluate(&formula, &Frame::of_cast(&cast, GLOBAL, 1), &mut faulted);
            weights.push((index, formula.map_or(Fixed::ONE, weigh).0));
        }
        if faulted {
            self.report_fault();
        }
        for _ in 0..count {
            weights.retain(|&(affix, weight)| weight > 0 && !self.has_kin(copy, affix));
            if weights.is_empty() {
                return self.seen.saw(Feature::PoolRanOut);
            }
            let mut left = self.draw(copy.owner, weights.iter().map(|it| it.1 as u64).sum()) as i64;
            let lands = |it: &&(usize, i64)| {
                left -= it.1;
                left < 0
            };
            let affix = weights.iter().find(lands).expect("the draw is below the total").0;
            let rolls =
                self.rolls_for(&content.affixes[affix].gift, copy.owner, None).expect("they are drawn");
            self.seen.saw_if(weights.len() > 1, Feature::DrawnByWeight);
            copy.affixes.push(Affixed { affix, rolls });
        }
    }

    fn rolled(&mut self, item: usize, owner: Id, order: &Order) -> Result<ItemCopy, Refusal> {
        let definition = self.content.items[item].clone();
        if order.counts.iter().any(|&(pool, count)| count > definition.room_in(pool)) {
            return Err("invalid");
        }
        let (level, rolls) = (order.level, self.rolls_for(&definition.gift, owner, order.rolls.as_ref())?);
        let mut copy = ItemCopy { item, owner, level, rolls, affixes: vec![], position: None, socket: None };
        let mut pools = definition.affixes;
        pools.sort_by_key(|listed| POOLS[listed.pool]);
        for listed in pools {
            let count = match order.counts.iter().find(|given| given.0 == listed.pool) {
                Some(given) => given.1,
                None if listed.fewest == listed.most => listed.most,
                None => listed.fewest + self.draw(owner, (listed.most - listed.fewest + 1).into()) as u32,
            };
            if count > 0 {
                self.draw_affixes(&mut copy, listed.pool, count);
            }
        }
        Ok(copy)
    }

    pub(super) fn give(&mut self, item: usize, owner: Id, order: &Order) -> Result<Made, Refusal> {
        let copy = self.rolled(item, owner, order)?;
        self.copies.push(Some(copy));
        Ok(Made::Copy(self.copies.len() - 1))
    }

    pub(super) fn craft(&mut self, index: usize, craft: &Craft) -> Result<Made, Refusal> {
        let (mut copy, content) = (self.copy(index)?.clone(), self.content.clone());
        let (owner, is_worn) = (copy.owner, self.counts_as_worn(&copy));
        let (mut made, mut renewal) = (Made::Nothing, Renewal::Nothing);
        self.keeping_draws(owner, |model| {
            match *craft {
                Craft::Upgrade(level) => {
                    model.upgrade(index, level);
                    return Ok(made);
                }
                Craft::Add { affix, ref rolls } => {
                    let rolls = model.rolls_for(&content.affixes[affix].gift, owner, rolls.as_ref())?;
                    let is_full = content.affixes[affix].pool.is_some_and(|pool| model.is_full(&copy, pool));
                    if is_full || model.has_kin(&copy, affix) {
                        return Err("requirement");
                    }
                    copy.affixes.push(Affixed { affix, rolls });
                }
                Craft::Draw { pool } if model.is_full(&copy, pool) => return Err("requirement"),
                Craft::Draw { pool } => {
                    let before = copy.affixes.len();
                    model.draw_affixes(&mut copy, pool, 1);
                    made = Made::Count(copy.affixes.get(before).ok_or("requirement")?.affix as u32);
                }
                Craft::Remove { affix } => {
                    copy.affixes
                        .remove(copy.affixes.iter().position(|it| it.affix == affix).ok_or("invalid")?);
                }
                Craft::Reroll { ref counts } => {
                    let order = Order { level: copy.level, rolls: None, counts: counts.clone() };
                    ItemCopy { rolls: copy.rolls, affixes: copy.affixes, .. } =
                        model.rolled(copy.item, owner, &order)?;
                    renewal = Renewal::RollsAndAffixes(index);
                }
                Craft::RerollStats => {
                    copy.rolls = model.rolls_for(&content.items[copy.item].gift, owner, None)?;
                    for held in &mut copy.affixes {
                        held.rolls = model.rolls_for(&content.affixes[held.affix].gift, owner, None)?;
                    }
                    renewal = Renewal::Rolls(index);
                }
            }
            model.redress_if(is_worn, owner, renewal, |model| model.copies[index] = Some(copy.clone()))?;
            model.seen.saw_if(is_worn, Feature::CraftedWhileWorn);
            Ok(made)
        })
    }

    fn upgrade(&mut self, index: usize, level: Fixed) {
        self.copies[index].iter_mut().for_each(|copy| copy.level = level);
        for instance in
            self.instances.iter_mut().filter(|it| it.held_by.and_then(Holder::copy) == Some(index))
        {
            self.seen.saw_if(instance.cast.effect.name.is_some(), Feature::HeldEffectUpgraded);
            instance.cast.level = level;
        }
        self.settle();
    }

    pub(super) fn socket(&mut self, index: usize, host: usize, asked: Option<u32>) -> Result<Made, Refusal> {
        let (copy, outer, content) =
            (self.copy(index)?.clone(), self.copy(host)?.clone(), self.content.clone());
        let item = &content.items[copy.item];
        let positions = content.items[outer.item].sockets_for(item.slot);
        if asked.unwrap_or(0) >= positions || copy.owner != outer.owner || !item.sockets.is_empty() {
            return Err("invalid");
        }
        self.check_free_and_allowed(&copy)?;
        let occupant = |position| {
            let is_there = |it: &ItemCopy| {
                it.socket == Some((host, position)) && content.items[it.item].slot == item.slot
            };
            self.copies.iter().position(|it| it.as_ref().is_some_and(is_there))
        };
        let position = asked.or((0..positions).find(|&position| occupant(position).is_none())).unwrap_or(0);
        let replaced = occupant(position);
        self.redress_if(outer.position.is_some(), copy.owner, Renewal::Nothing, |model| {
            replaced.into_iter().for_each(|replaced| model.place(replaced, None, None));
            model.place(index, None, Some((host, position)));
        })?;
        self.seen.saw_if(replaced.is_some(), Feature::GemReplaced);
        self.seen.saw_if(outer.position.is_some(), Feature::SocketedWhileWorn);
        Ok(replaced.map_or(Made::Nothing, Made::Replaced))
    }

    /// Takes a copy off or out, and returns it with what is in its sockets.
    pub(super) fn loosen(&mut self, copy: usize) -> Result<Vec<usize>, Refusal> {
        self.take_off(copy)?;
        let inner = self.socketed(copy);
        self.seen.saw_if(!inner.is_empty(), Feature::WentWithHost);
        Ok([vec![copy], inner].concat())
    }
}
