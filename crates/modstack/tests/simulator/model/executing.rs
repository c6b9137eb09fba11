//! One execution of an effect: its modifiers, scripts and cues.

use super::formulas::{Frame, Sight};
use super::scripts::Actor;
use super::values::Part;
use super::*;
use crate::content::Modifier;

impl Model {
    /// Returns its hit, unless it is inhibited.
    pub(super) fn execute_instance(&mut self, position: usize) -> Option<Hit> {
        if self.abandons_cast(position) || self.instances[position].inhibited {
            return None;
        }
        let instance = self.instances[position].clone();
        let hit = self.execute(
            &instance.cast,
            instance.target,
            instance.count(),
            instance.origin(),
            Some(instance.age),
        );
        instance.cast.usage.iter().for_each(|usage| self.pulse(usage));
        Some(hit)
    }

    /// Returns its hit, with the tags that its scripts have added.
    pub(super) fn execute(
        &mut self,
        cast: &Cast,
        target: Id,
        stacks: u32,
        origin: Option<Origin>,
        own: Option<Age>,
    ) -> Hit {
        let (effect, hit) = (&cast.effect, cast.hit(Some(target)));
        let frame = Frame { hit: Some(hit), sight: Sight::Everyone, ..Frame::of_cast(cast, target, stacks) };
        let parts: Vec<_> =
            effect.executed.iter().map(|one| self.work_out(one, &frame, cast.scale(stacks))).collect();
        for (modifier, part) in effect.executed.iter().zip(parts) {
            if let Some(part) = part {
                self.write(target, modifier.attribute, part.op, part.magnitude, Some(hit));
            }
        }
        let mut actor = Actor { usual: cast.follow_up(origin), hit, own, scale: cast.scale(stacks) };
        for script in &effect.scripts {
            let variables = own.map_or(frame.variables, |own| self.as_it_last_was(own).cast.variables);
            let frame = Frame { hit: Some(actor.hit), variables, ..frame };
            let scoped = effect.scoped.iter();
            let scoped: Vec<_> =
                scoped.filter_map(|(joins, one)| Some((*joins, self.work_out(one, &frame, 1)?))).collect();
            self.run_script(script, &Frame { scoped: &scoped, ..frame }, &mut actor, None);
        }
        for &tag in &effect.cues {
            self.happenings.push(Happening::Cue { tag, target, source: cast.source, amount: Fixed::ZERO });
        }
        actor.hit
    }

    fn work_out(&mut self, modifier: &Modifier, frame: &Frame, stacks: u32) -> Option<Part> {
        self.passes(&modifier.when, &Frame { sight: Sight::Plain, ..*frame })
            .then(|| Part::new(modifier, self.once(&modifier.magnitude, frame), stacks))
    }
}
