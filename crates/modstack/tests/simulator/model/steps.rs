//! What waits for the end of a step, and the queue of follow-ups.

use super::formulas::Frame;
use super::passing::Passing;
use super::triggers::News;
use super::*;
use crate::action::Ending;
use crate::content::Op;

const DEEPEST: u32 = 32;
const MOST_DESCENDANTS: u32 = 10_000;
/// Past these sizes, looking at everything after every write takes too long.
const MOST_INSTANCES: usize = 80;
const MOST_STACKS: usize = 60;
const MOST_PREPARED: usize = 50;

/// The follow-ups of one command or timer.
#[derive(Clone, Default)]
pub struct Chain {
    queue: VecDeque<(Task, Id, Link)>,
    /// That of the current step.
    pub link: Link,
    descendants: Vec<u32>,
    cut: bool,
}

/// The depth of a step, and the follow-up of depth 1 from which it descends.
#[derive(Clone, Copy, Default)]
pub struct Link {
    depth: u32,
    root: usize,
}

#[derive(Clone, Copy)]
pub enum Task {
    Apply(Request),
    Raise {
        tag: usize,
        source: Option<Id>,
    },
    Write {
        attribute: usize,
        op: Op,
        magnitude: Fixed,
        hit: Hit,
    },
    Pass(Passing),
    /// For the instances older than `before`.
    Tell {
        news: News<'static>,
        before: Age,
    },
}

impl Model {
    pub(super) fn queue(&mut self, task: Task, target: Id) {
        let Chain { queue, link, descendants, .. } = &mut self.chain;
        let root = if link.depth == 0 { descendants.len() } else { link.root };
        if link.depth == 0 {
            descendants.push(0);
        }
        queue.push_back((task, target, Link { depth: link.depth + 1, root }));
    }

    /// Finishes a command or a timer.
    pub(super) fn run_chain(&mut self) {
        self.react();
        while !self.gave_up {
            match self.chain.queue.pop_front() {
                Some((task, target, link)) if self.admits(link) => self.do_task(task, target),
                Some(_) => continue,
                None if self.fire_due() => {}
                None => break,
            }
            self.react();
        }
        self.chain = Chain::default();
    }

    /// Makes a follow-up the current step, unless a limit drops it.
    fn admits(&mut self, link: Link) -> bool {
        self.chain.descendants[link.root] += u32::from((2..=DEEPEST).contains(&link.depth));
        let is_within = link.depth <= DEEPEST && self.chain.descendants[link.root] <= MOST_DESCENDANTS;
        if is_within {
            self.chain.link = link;
        } else if !std::mem::replace(&mut self.chain.cut, true) {
            self.seen.saw(Feature::ChainCut);
            self.has_cut_chain = true;
            self.report_fault();
        }
        is_within
    }

    fn do_task(&mut self, task: Task, target: Id) {
        match task {
            Task::Apply(request) => {
                let applied = self.launch(&request, self.prepare(&request), target).is_ok();
                self.seen.saw_if(applied, Feature::FollowUp);
            }
            Task::Raise { tag, source } => {
                self.seen.saw(Feature::RaisedByScript);
                self.raise(target, tag, source);
            }
            Task::Write { attribute, op, magnitude, hit } => {
                self.write(target, attribute, op, magnitude, Some(hit))
            }
            Task::Pass(share) => self.pass_on(share),
            Task::Tell { news, before } => self.tell(target, news, |age| age < before),
        }
    }

    fn react(&mut self) {
        self.work += 1;
        if self.work > self.work_limit
            || self.instances.len() > MOST_INSTANCES
            || self.prepared.iter().flatten().count() > MOST_PREPARED
            || self.instances.iter().any(|instance| instance.stacks.len() > MOST_STACKS)
        {
            self.gave_up = true;
        }
        let (mut executed, mut risen) = (vec![], vec![]);
        while (0..self.instances.len())
            .any(|position| self.reacts(position, &mut executed) || self.fire_rises(position, &mut risen))
        {
        }
        self.ended.clear();
    }

    /// Lets an instance end or resume, and says whether it had to.
    fn reacts(&mut self, position: usize, executed: &mut Vec<Age>) -> bool {
        let instance = &self.instances[position];
        let (effect, age) = (instance.cast.effect.clone(), instance.age);
        if effect.until.as_ref().is_some_and(|until| self.holds(until, &Frame::of(instance))) {
            self.end(position, Ending::Until);
            return true;
        }
        if instance.absorb.is_some_and(|left| left <= Fixed::ZERO) {
            self.end(position, Ending::Absorbed);
            return true;
        }
        let resumes = std::mem::take(&mut self.instances[position].resumed)
            && matches!(effect.resume, Some("reset" | "execute"));
        if resumes {
            self.seen.saw(Feature::ResumeReset);
            self.schedule_tick(position, self.now);
            if effect.resume == Some("execute")
                && !self.instances[position].inhibited
                && !executed.contains(&age)
            {
                self.seen.saw(Feature::ResumeExecute);
                executed.push(age);
                self.execute_instance(position);
            }
        }
        resumes
    }
}
