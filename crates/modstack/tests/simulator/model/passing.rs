//! An amount's way through a meta attribute: triggers that change it, absorbs, pools, and triggers that hear of it.

use super::formulas::Frame;
use super::triggers::News;
use super::*;
use crate::content::Role;

#[derive(Clone, Copy)]
pub struct Passing {
    pub entity: Id,
    pub meta: usize,
    pub hit: Option<Hit>,
    pub left: Fixed,
    pub absorbed: Fixed,
    has_changed_entity: bool,
    has_changed_attribute: bool,
    meets_dealing: bool,
}

/// In the order in which they go on a tie of priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Dealing,
    Taking,
    Absorb,
}

impl Passing {
    pub fn whole(entity: Id, meta: usize, amount: Fixed, hit: Option<Hit>) -> Passing {
        Passing {
            entity,
            meta,
            hit,
            left: amount,
            absorbed: Fixed::ZERO,
            has_changed_entity: false,
            has_changed_attribute: false,
            meets_dealing: true,
        }
    }

    /// A share of nothing yet that goes elsewhere, if one may.
    pub fn redirected(&self, entity: Id, meta: usize) -> Option<Passing> {
        let (moves, converts) = (entity != self.entity, meta != self.meta);
        let repeats = moves && self.has_changed_entity || converts && self.has_changed_attribute;
        ((moves || converts) && !repeats).then(|| Passing {
            has_changed_entity: moves || self.has_changed_entity,
            has_changed_attribute: converts || self.has_changed_attribute,
            meets_dealing: converts,
            ..Passing::whole(entity, meta, Fixed::ZERO, None)
        })
    }

    fn news(&self, stage: Stage) -> News<'static> {
        let (on, other) = match stage {
            Stage::Dealing => ("dealing", Some(self.entity)),
            _ => ("taking", self.hit.and_then(|hit| hit.source)),
        };
        let hit = self.hit.map(|hit| Hit { target: Some(self.entity), ..hit });
        News { on, attribute: Some(self.meta), other, hit, amount: self.left, ..News::default() }
    }
}

impl Model {
    pub(super) fn pass_on(&mut self, mut passing: Passing) {
        for (_, stage, age, index) in self.turns(&passing) {
            match stage {
                _ if passing.left == Fixed::ZERO => break,
                Stage::Absorb => self.absorb(age, &mut passing),
                _ => self.fire(age, index, passing.news(stage), Some(&mut passing)),
            }
        }
        let amount = passing.left.plus(passing.absorbed);
        self.seen.saw_if(amount == Fixed::ZERO, Feature::NothingPassed);
        if amount > Fixed::ZERO {
            self.deliver(passing, amount);
        }
    }

    /// What an amount will meet, in order.
    fn turns(&self, passing: &Passing) -> Vec<(i32, Stage, Age, usize)> {
        let dealer = passing.hit.and_then(|hit| hit.source).filter(|_| passing.meets_dealing);
        let mut turns = vec![];
        for (holder, stage) in
            [(dealer, Stage::Dealing), (passing.hit.map(|_| passing.entity), Stage::Taking)]
        {
            let listeners =
                holder.into_iter().flat_map(|holder| self.listeners(holder, &passing.news(stage)));
            turns.extend(listeners.map(|(age, index, priority)| (-priority, stage, age, index)));
        }
        for instance in self.instances_on(passing.entity) {
            let absorb =
                instance.cast.effect.absorbs.as_ref().filter(|absorb| absorb.attribute == passing.meta);
            turns.extend(absorb.map(|absorb| (-absorb.priority, Stage::Absorb, instance.age, 0)));
        }
        turns.sort();
        turns
    }

    fn absorb(&mut self, age: Age, passing: &mut Passing) {
        let Some(position) = self.position(age) else { return };
        let instance = self.instances[position].clone();
        let (room, frame) =
            (instance.absorb.unwrap_or_default(), Frame { hit: passing.hit, ..Frame::of(&instance) });
        let taken = room.min(passing.left);
        if !instance.inhibited
            && taken > Fixed::ZERO
            && instance.cast.effect.absorbs.iter().all(|absorb| self.passes(&absorb.when, &frame))
        {
            self.seen.saw(Feature::Absorb);
            self.instances[position].absorb = Some(room.minus(taken));
            (passing.left, passing.absorbed) = (passing.left.minus(taken), passing.absorbed.plus(taken));
        }
    }

    fn deliver(&mut self, Passing { entity, meta, hit, mut left, .. }: Passing, amount: Fixed) {
        let content = self.content.clone();
        let Role::Meta { fills, ref pools, cue } = content.attributes[meta].role else {
            unreachable!("only a meta attribute passes amounts on")
        };
        self.happenings.push(Happening::Passed {
            entity,
            attribute: meta,
            amount,
            absorbed: amount.minus(left),
        });
        let (mut moved, mut emptied) = (vec![], vec![]);
        // All the pools change in one write, so each keeps to the bounds that it had before.
        let bounds: Vec<_> = pools.iter().map(|&pool| self.bounds(entity, pool)).collect();
        for (&pool, bounds) in pools.iter().zip(bounds) {
            let old = self.base(entity, pool, None);
            let wanted = if fills { old.plus(left) } else { old.minus(left) };
            emptied.extend(self.store_in_pool(entity, pool, wanted, bounds));
            let change = Fixed::saturated((self.base(entity, pool, None).wide() - old.wide()).abs());
            self.seen.saw_if(change > Fixed::ZERO, if fills { Feature::Filled } else { Feature::Drained });
            left = left.minus(change);
            moved.push((pool, change));
        }
        emptied.extend(self.follow());
        let source = hit.and_then(|hit| hit.source);
        self.happenings.extend(cue.map(|tag| Happening::Cue { tag, target: entity, source, amount }));
        if hit.is_some() {
            let news = News {
                on: "taken",
                attribute: Some(meta),
                other: source,
                hit,
                amount,
                moved: &moved,
                raised: None,
            };
            self.tell(entity, news, |_| true);
            if let Some(source) = source {
                self.tell(source, News { on: "dealt", other: Some(entity), ..news }, |_| true);
            }
        }
        self.announce(emptied, hit);
    }
}
