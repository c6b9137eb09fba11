//! A world of fixed capacity. It keeps in step until it is full, and then must refuse cleanly.

use modstack::{Capacity, ErrorKind, Rules, World};

use super::{Step, Twin};
use crate::action::Happening;
use crate::content::Content;
use crate::coverage::Feature;
use crate::dice::Dice;
use crate::engine::Subject;

/// More than a step with this many predicted events may overrun the world's buffer.
const MOST_HAPPENINGS: usize = 100;
/// The args and tags of more follow-ups than this, all waiting at once, may fill even a roomy world's details.
const MOST_WORK: usize = 200;

pub struct Limited {
    /// `None` once it has parted from the others.
    subject: Option<Subject>,
    is_roomy: bool,
    work_so_far: usize,
}

impl Limited {
    pub fn new(rules: &Rules, content: &Content, dice: &mut Dice) -> Limited {
        let is_roomy = dice.percent(60);
        let mut room = |roomy: u32| if is_roomy { roomy } else { dice.between(2, (roomy / 4).into()) as u32 };
        let capacity = Capacity::new(room(32))
            .effects(room(128))
            .modifiers(room(512))
            .items(room(32))
            .affixes(room(128))
            .prepared(room(64))
            .details(room(2_048));
        let world = World::builder(rules).capacity(capacity).event_limit(2_000).build().unwrap();
        Limited { subject: Some(Subject::new("fixed-capacity", world, content)), is_roomy, work_so_far: 0 }
    }
}

impl Twin for Limited {
    fn follow(&mut self, step: &mut Step) {
        let Some(mut subject) = self.subject.take().filter(|_| step.happenings.len() <= MOST_HAPPENINGS)
        else {
            return;
        };
        let work = step.model.work - std::mem::replace(&mut self.work_so_far, step.model.work);
        // A runaway can fill any world, and always ends in a fault.
        if self.is_roomy && !step.model.has_cut_chain && work <= MOST_WORK {
            step.repeat(&mut subject, drop);
        } else {
            let before = subject.world.state_hash();
            let result = subject.call(step.action, step.handles).map_err(|error| error.kind());
            if result == Err(ErrorKind::Capacity) && result != step.result {
                step.seen.saw(Feature::FullWorld);
                return assert_eq!(
                    subject.world.state_hash(),
                    before,
                    "a refusal for capacity changed the world"
                );
            }
            assert_eq!(result, step.result, "the fixed-capacity world answers otherwise than the first");
            // A follow-up that finds no room is a fault, after which the worlds differ.
            let happenings = subject.happenings(step.handles, drop);
            if happenings != step.happenings {
                return assert!(
                    happenings.contains(&Happening::Fault),
                    "the fixed-capacity world parted silently"
                );
            }
        }
        if step.dice.percent(2) {
            step.expect_same_hash(&subject);
            subject.compare_all(step.model, step.handles);
        }
        self.subject = Some(subject);
    }
}
