//! A world that is seldom read, so that its caches stay out of date for long, and whose time passes in pieces.

use modstack::Rules;

use super::{Step, Twin, builder};
use crate::action::Action;
use crate::content::Content;
use crate::content::names::{ATTRIBUTES, TAGS};
use crate::coverage::Feature;
use crate::dice::Dice;
use crate::engine::Subject;
use crate::fixed::Fixed;

pub struct Shy {
    subject: Subject,
    /// In per cent of the steps.
    reads: usize,
}

impl Shy {
    pub fn new(rules: &Rules, content: &Content, dice: &mut Dice) -> Shy {
        let subject = Subject::new("seldom read", builder(rules).build().unwrap(), content);
        Shy { subject, reads: dice.pick(&[5, 30, 70]) }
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
            let entity = step.dice.pick(&step.model.living);
            if step.dice.percent(20) {
                subject.compare_tag(step.model, step.handles, entity, step.dice.below(TAGS.len()));
            } else {
                subject.compare_attribute(
                    step.model,
                    step.handles,
                    entity,
                    step.dice.below(ATTRIBUTES.len()),
                );
            }
        }
        if step.dice.percent(2) {
            step.expect_same_hash(subject);
            subject.compare_all(step.model, step.handles);
        }
    }
}
