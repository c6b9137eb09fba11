//! A world of which only a few random values are read, so that its caches are partly filled or long out of date,
//! and whose time passes in pieces.

use modstack::Rules;

use super::{Step, Twin, builder};
use crate::action::Action;
use crate::content::Content;
use crate::content::names::TAGS;
use crate::coverage::Feature;
use crate::dice::Dice;
use crate::engine::Subject;
use crate::fixed::Fixed;
use crate::generate::reads::{self, Batch};

pub struct Shy {
    subject: Subject,
    /// In per cent of the steps.
    reads: usize,
}

impl Shy {
    pub fn new(rules: &Rules, content: &Content, dice: &mut Dice) -> Shy {
        let subject = Subject::new("seldom read", builder(rules).build().unwrap(), content);
        Shy { subject, reads: dice.pick(&[5, 30, 50, 70, 80]) }
    }
}

impl Twin for Shy {
    fn follow(&mut self, step: &mut Step) {
        let subject = &mut self.subject;
        match *step.action {
            Action::Advance(mut left) if left > Fixed::ZERO => {
                step.seen.saw(Feature::SplitStep);
                for _ in 0..=step.dice.below(3) {
                    let piece = Fixed(step.dice.between(0, left.0));
                    subject.call(&Action::Advance(piece), step.handles).unwrap();
                    left = left.minus(piece);
                }
                let result = subject.call(&Action::Advance(left), step.handles).map_err(|error| error.kind());
                step.expect_same(subject, result, drop);
            }
            _ => step.repeat(subject, drop),
        }
        while step.dice.percent(self.reads) {
            read_something(subject, step);
        }
        if step.dice.percent(2) {
            step.expect_same_hash(subject);
            subject.compare_all(step.model, step.handles);
        }
    }
}

fn read_something(subject: &Subject, step: &mut Step) {
    let Step { model, handles, dice, seen, .. } = step;
    seen.saw(Feature::PartialRead);
    let entity = dice.pick(&model.living);
    match dice.below(10) {
        0 | 1 => subject.compare_tag(model, handles, entity, dice.below(TAGS.len())),
        2 => {
            seen.saw(Feature::BatchPartlyRead);
            Batch::pick(dice, model).compare(
                subject.name,
                &subject.world,
                &subject.ids,
                model,
                handles,
                seen,
            );
        }
        3 => subject.compare_in_hit(
            model,
            handles,
            entity,
            reads::attribute(dice, model, true),
            reads::hit(dice, model),
        ),
        _ => subject.compare_attribute(model, handles, entity, reads::attribute(dice, model, false)),
    }
}
