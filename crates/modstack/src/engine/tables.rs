//! Queues lists of effects whose entries have formulas.

use super::Engine;
use super::write::Cause;
use crate::definitions::{ApplicationDef, Applications};
use crate::fault::Trouble;
use crate::index::*;
use crate::read::{Context, Hit};
use crate::state::{Capture, Request};
use crate::{Num, limits};

impl Engine<'_> {
    /// Queues one of an effect's own lists. Its formulas read the stacks of `own`, if there is such an instance.
    #[inline(always)]
    pub(super) fn follow_list(
        &mut self,
        list: &Applications,
        from: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        if !list.is_empty() {
            self.follow_listed(list, from, target, own);
        }
    }

    /// The same before a write has ended, so that the list comes ahead of what the write's depletions set off.
    #[inline(always)]
    pub(super) fn follow_list_within_write(
        &mut self,
        list: &Applications,
        from: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        // Tables read the world, which has to catch up first.
        if !list.tables().is_empty() {
            self.follow_changes(&Cause::NOBODY);
        }
        self.follow_list(list, from, target, own);
    }

    #[inline(never)]
    fn follow_listed(
        &mut self,
        list: &Applications,
        from: &Request,
        target: EntityIx,
        own: Option<InstanceIx>,
    ) {
        if list.tables().is_empty() {
            return self.follow(list, from, target);
        }
        let hit = Hit::of(from, Some(target));
        let mut context = Context::applying(from, Some(target)).seeing(Some(&hit));
        context.stacks = own.map_or(from.stacks, |own| self.last_stacks(own));
        self.follow_within(list, &[], from, target, &context);
    }

    /// Queues a list whose formulas are evaluated in `context`. Its entries start from `from`, aimed at `target`,
    /// and are all given `tags`.
    pub fn follow_within(
        &mut self,
        list: &Applications,
        tags: &[TagIx],
        from: &Request,
        target: EntityIx,
        context: &Context<'_>,
    ) {
        if list.tables().is_empty() {
            let tags = tags.iter().map(|&tag| (Capture::Tag(tag), Num::ZERO));
            return list.iter().for_each(|&effect| self.follow_with(effect, 1, from, target, tags.clone()));
        }
        for table in list.tables() {
            let Some(target) = table.to.map_or(Some(target), |who| self.evaluator().somebody(who, context))
            else {
                continue;
            };
            let source = table.from.map_or(from.source, |who| self.evaluator().somebody(who, context));
            let repeats = table.repeat.as_ref().map_or(1, |repeat| self.once(repeat, context).to_count());
            let work = 1 + table.formulas().map(|formula| formula.code.steps() / 4).sum::<usize>() as u32;
            for _ in 0..repeats.min(limits::REPEATS) {
                if !self.afford(table.effect, work) {
                    return;
                }
                self.follow_table(
                    table,
                    tags,
                    Request { effect: table.effect, source, ..*from },
                    target,
                    context,
                );
            }
        }
    }

    fn follow_table(
        &mut self,
        table: &ApplicationDef,
        tags: &[TagIx],
        mut request: Request,
        target: EntityIx,
        context: &Context<'_>,
    ) {
        if !self.allows(&table.when, context) {
            return;
        }
        request.stacks = table.stacks.as_ref().map_or(1, |stacks| self.once(stacks, context).to_count());
        if request.stacks == 0 {
            return;
        }
        request.level = table.level.as_ref().map_or(request.level, |level| self.once(level, context));
        let more = (table.args.len() + table.tags.len() + tags.len()) as u32;
        let Some(args) = self.state.captures.copy(request.captures, more, |it| matches!(it, Capture::Arg(_)))
        else {
            return self.fault(Trouble::Capacity { effect: table.effect.get() });
        };
        request.captures = args;
        for (arg, formula) in &table.args {
            let value = self.once(formula, context);
            self.state.captures.set(&mut request.captures, Capture::Arg(*arg), value);
        }
        for &tag in table.tags.iter().chain(tags) {
            self.state.captures.set(&mut request.captures, Capture::Tag(tag), Num::ZERO);
        }
        self.queue_follow_up(request, target);
    }
}
