//! Who hears of what, and one firing of a trigger.

use super::formulas::Frame;
use super::passing::Passing;
use super::scripts::Actor;
use super::*;
use crate::action::Ending;
use crate::content::{Recipient, Trigger, Word};

/// How often one `rise` trigger may fire after one step.
const MOST_RISES: usize = 32;

/// What a trigger may learn of that which fires it.
#[derive(Clone, Copy, Default)]
pub struct News<'a> {
    pub on: Word,
    pub attribute: Option<usize>,
    pub raised: Option<usize>,
    pub other: Option<Id>,
    pub hit: Option<Hit>,
    pub amount: Fixed,
    pub moved: &'a [(usize, Fixed)],
}

impl Trigger {
    pub(super) fn awaits(&self, news: &News) -> bool {
        (self.on, self.attribute) == (news.on, news.attribute)
            && self.tag.zip(news.raised).is_none_or(|(awaited, raised)| within(raised, awaited))
    }
}

impl Model {
    /// Those of the holder's triggers that await the news, oldest first.
    pub(super) fn listeners(&self, holder: Id, news: &News) -> Vec<(Age, usize, i32)> {
        let mut found = vec![];
        for instance in self.instances_on(holder) {
            let triggers = instance.cast.effect.triggers.iter().enumerate();
            let awaiting = triggers.filter(|(_, trigger)| trigger.awaits(news));
            found.extend(awaiting.map(|(index, trigger)| (instance.age, index, trigger.priority)));
        }
        found
    }

    pub(super) fn tell(&mut self, holder: Id, news: News, hears: impl Fn(Age) -> bool) {
        for (age, index, _) in self.listeners(holder, &news).into_iter().filter(|listener| hears(listener.0))
        {
            self.fire(age, index, news, None);
        }
    }

    /// `hit` has the tags that the application's execution gave it.
    pub(super) fn tell_of_application(&mut self, hit: Hit, target: Id, own: Option<Age>) {
        let news = News { on: "applied", other: hit.source, hit: Some(hit), ..News::default() };
        self.tell(target, news, |age| Some(age) != own);
        if let Some(source) = hit.source {
            self.tell(source, News { on: "applies", other: Some(target), ..news }, |age| Some(age) != own);
        }
    }

    /// Says whether any had turned true. `fired` lists those that have since the step ended.
    pub(super) fn fire_rises(&mut self, position: usize, fired: &mut Vec<(Age, usize)>) -> bool {
        let (effect, age, mut risen) =
            (self.instances[position].cast.effect.clone(), self.instances[position].age, vec![]);
        for (index, trigger) in effect.triggers.iter().enumerate().filter(|(_, trigger)| trigger.on == "rise")
        {
            let instance = &self.instances[position];
            let up =
                !instance.inhibited && trigger.when.iter().all(|when| self.holds(when, &Frame::of(instance)));
            if !std::mem::replace(&mut self.instances[position].triggers[index].risen, up) && up {
                risen.push(index);
            }
        }
        for &index in &risen {
            match fired.iter().filter(|&&earlier| earlier == (age, index)).count() {
                ..MOST_RISES => self.fire(age, index, News { on: "rise", ..News::default() }, None),
                MOST_RISES => self.report_fault(),
                _ => {}
            }
            fired.push((age, index));
        }
        !risen.is_empty()
    }

    pub(super) fn fire(&mut self, age: Age, index: usize, news: News, passing: Option<&mut Passing>) {
        let Some(position) = self.position(age).filter(|&position| !self.instances[position].inhibited)
        else {
            return;
        };
        let instance = self.instances[position].clone();
        let (holder, trigger) = (instance.target, &instance.cast.effect.triggers[index]);
        let with_news = |instance| Frame {
            hit: news.hit,
            subject: news.amount,
            moved: news.moved,
            ..Frame::of(instance)
        };
        let frame = with_news(&instance);
        let recipient = match trigger.to {
            Recipient::Holder => Some(holder),
            Recipient::Other => news.other.filter(|&other| self.is_alive(other)),
            Recipient::Who(who) => self.somebody(who, &frame),
        };
        let Some(recipient) = recipient.filter(|_| self.starts(position, index, &frame)) else { return };
        self.seen.saw_trigger(trigger.on);

        self.is_firing = true;
        let usual = Request { source: Some(holder), ..instance.cast.follow_up(None) };
        let args = self.with_args(Args::default(), &trigger.args, &frame);
        self.queue_list(&trigger.apply, Request { args, ..usual }, recipient, &frame);
        let hit = Hit { source: Some(holder), ..instance.cast.hit(Some(holder)) };
        self.run_script(&trigger.run, &frame, &mut Actor { usual, hit, own: Some(age), scale: 1 }, passing);
        if let Some((count, position)) = trigger.consume.as_ref().zip(self.position(age)) {
            self.seen.saw(Feature::Consumed);
            let afterwards = self.instances[position].clone();
            let count = self.once(count, &with_news(&afterwards)).count();
            self.drop_stacks(position, count as usize, Ending::Removed);
        }
        self.is_firing = false;
    }

    /// Tests a trigger's cooldown, `when` and `chance`, and starts its cooldown if it passes.
    fn starts(&mut self, position: usize, index: usize, frame: &Frame) -> bool {
        let effect = self.instances[position].cast.effect.clone();
        let trigger = &effect.triggers[index];
        if self.now < self.instances[position].triggers[index].rests_until {
            self.seen.saw(Feature::TriggerRested);
            return false;
        }
        if trigger.on != "rise" && !self.passes(&trigger.when, frame) {
            return false;
        }
        let chance = trigger.chance.as_ref().map_or(Fixed::ONE, |chance| self.once(chance, frame));
        if !self.roll_chance(frame.own, chance) {
            return false;
        }
        if let Some(cooldown) = &trigger.cooldown {
            let cooldown = self.once(cooldown, frame);
            self.instances[position].triggers[index].rests_until = self.now.plus(cooldown);
        }
        true
    }
}
