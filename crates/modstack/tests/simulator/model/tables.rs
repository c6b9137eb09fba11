//! Lists of effects to apply.

use super::formulas::Frame;
use super::*;
use crate::content::Entry;
use crate::content::formula::Formula;
use crate::content::names::ARGS;

impl Model {
    /// One of an effect's own lists, for an instance or an application with that many stacks.
    pub(super) fn queue_own(
        &mut self,
        list: &[Entry],
        cast: &Cast,
        target: Id,
        stacks: u32,
        origin: Option<Origin>,
    ) {
        let frame = Frame { hit: Some(cast.hit(Some(target))), ..Frame::of_cast(cast, target, stacks) };
        self.queue_list(list, cast.follow_up(origin), target, &frame);
    }

    /// Each entry starts as `usual`, aimed at `recipient`.
    pub(super) fn queue_list(&mut self, list: &[Entry], usual: Request, recipient: Id, frame: &Frame) {
        for entry in list {
            let Some(to) = entry.to.map_or(Some(recipient), |who| self.somebody(who, frame)) else {
                self.seen.saw(Feature::AimedAtNobody);
                continue;
            };
            let source = entry.from.map_or(usual.source, |who| self.somebody(who, frame));
            let tags = entry.tags.iter().copied().chain(usual.tags.iter()).collect();
            for round in 0..self.count(&entry.repeat, frame) {
                self.seen.saw_if(round > 0, Feature::Repeated);
                self.queue_entry(entry, Request { effect: entry.effect, source, tags, ..usual }, to, frame);
            }
        }
    }

    fn queue_entry(&mut self, entry: &Entry, mut request: Request, target: Id, frame: &Frame) {
        if !self.passes(&entry.when, frame) {
            return;
        }
        request.stacks = self.count(&entry.stacks, frame);
        if request.stacks == 0 {
            return;
        }
        request.level = entry.level.as_ref().map_or(request.level, |level| self.once(level, frame));
        request.args = self.with_args(request.args, &entry.args, frame);
        self.seen.saw_if(entry.formulas().next().is_some(), Feature::Table);
        self.queue(Task::Apply(request), target);
    }

    /// A count that is 1 unless it is given.
    fn count(&mut self, count: &Option<Formula>, frame: &Frame) -> u32 {
        count.as_ref().map_or(1, |count| self.once(count, frame).count())
    }

    pub(super) fn with_args(&mut self, mut args: Args, given: &[(usize, Formula)], frame: &Frame) -> Args {
        let mut by_name: Vec<_> = given.iter().collect();
        by_name.sort_by_key(|(arg, _)| ARGS[*arg]);
        by_name.into_iter().for_each(|(arg, value)| args[*arg] = Some(self.once(value, frame)));
        args
    }
}
