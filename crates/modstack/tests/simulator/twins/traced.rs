//! A world that traces every hit. It must play as the others do, and its traces must add up to what it wrote.

use modstack::{AttributeRole, Event, HitTrace, Num, Op, Rules, TraceKind, TraceLine};

use super::{Step, Twin, builder};
use crate::content::Content;
use crate::coverage::Feature;
use crate::engine::Subject;

pub struct Traced(Subject);

impl Traced {
    pub fn new(rules: &Rules, content: &Content) -> Traced {
        Traced(Subject::new("traced", builder(rules).trace(true).build().unwrap(), content))
    }
}

impl Twin for Traced {
    fn follow(&mut self, step: &mut Step) {
        self.0.world.trace_hits(0);
        self.0.world.trace_hits(usize::MAX);
        let result = self.0.call(step.action, step.handles).map_err(|error| error.kind());
        let mut events = vec![];
        step.expect_same(&mut self.0, result, |event| events.push(event));

        let hits: Vec<&HitTrace> = self.0.world.hit_traces().collect();
        if hits.is_empty() && events.is_empty() || hits.iter().any(|hit| hit.is_cut) {
            return;
        }
        step.expect_same_hash(&self.0);
        let lines = || hits.iter().flat_map(|hit| &hit.lines);
        expect_every_write(lines(), &events);
        expect_every_amount(lines(), &events);
        for hit in &hits {
            assert!(
                hit.set_off_by.is_none_or(|cause| (hits[0].number..hit.number).contains(&cause)),
                "{hit}"
            );
            (0..hit.lines.len()).for_each(|place| expect_sum(self.0.world.rules(), hit, place));
        }
        let has = |test: fn(&TraceLine) -> bool| lines().any(test);
        step.seen.saw_if(has(|line| line.kind == TraceKind::Absorb), Feature::TracedAbsorb);
        step.seen.saw_if(
            has(|line| line.kind == TraceKind::Trigger && line.before != line.value),
            Feature::TracedIntercept,
        );
        step.seen.saw_if(has(|line| line.explanation.is_some()), Feature::TracedRead);
    }
}

/// The changes are writes that took place, in their order, and leave out none that an effect made.
fn expect_every_write<'a>(lines: impl Iterator<Item = &'a TraceLine>, events: &[Event]) {
    let changes = lines.filter(|line| line.kind == TraceKind::Change);
    let changes = Vec::from_iter(changes.map(|line| (line.entity, line.attribute, line.before, line.value)));
    let writes = events.iter().filter_map(|event| match *event {
        Event::BaseWritten { entity, attribute, before, after, effect, .. } => {
            Some(((Some(entity), Some(attribute), Some(before), Some(after)), effect.is_some()))
        }
        _ => None,
    });
    let (mut traced, mut written) = (changes.iter(), writes.clone());
    for (write, _) in writes.filter(|&(_, is_by_effect)| is_by_effect) {
        assert!(traced.any(|change| *change == write), "no trace has {write:?}");
    }
    for change in &changes {
        assert!(written.any(|(write, _)| write == *change), "{change:?} is traced and was never written");
    }
}

fn expect_every_amount<'a>(lines: impl Iterator<Item = &'a TraceLine>, events: &[Event]) {
    let traced = lines.filter(|line| line.kind == TraceKind::Pools).map(|line| (line.before, line.value));
    let passed = events.iter().filter_map(|event| match *event {
        Event::AmountPassed { amount, absorbed, moved, effect: Some(_), .. } => {
            Some((Some(amount - absorbed), Some(moved)))
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(traced), Vec::from_iter(passed), "the amounts that reached pools");
}

/// A line must follow from those directly beneath it.
fn expect_sum(rules: &Rules, hit: &HitTrace, place: usize) {
    let line = &hit.lines[place];
    let beneath = hit.lines[place + 1..].iter().take_while(|it| it.depth > line.depth);
    let children = beneath.filter(|it| it.depth == line.depth + 1);
    match line.kind {
        TraceKind::Read => {
            if let Some(explanation) = &line.explanation {
                assert_eq!(line.value, Some(explanation.value), "{hit}");
                let changes = || explanation.lines.iter().map(|it| i128::from(it.change.raw()));
                // A change from one end of the range to the other is too large to be a number.
                if changes().all(|change| change.abs() < Num::MAX.raw().into()) {
                    let total = i128::from(explanation.base.raw()) + changes().sum::<i128>();
                    assert_eq!(total, explanation.value.raw().into(), "{hit}");
                }
            }
        }
        TraceKind::Pools => {
            let moved = children.map(|change| (change.value.unwrap() - change.before.unwrap()).abs());
            assert_eq!(Some(moved.sum()), line.value, "{hit}");
        }
        TraceKind::Write(Op::Add | Op::Override)
            if rules.attribute_role(line.attribute.unwrap()).unwrap() == AttributeRole::Meta =>
        {
            let mut amount = line.value;
            for child in children.filter(|it| it.before.is_some()) {
                if let TraceKind::Trigger | TraceKind::Absorb | TraceKind::Pools = child.kind {
                    assert_eq!(child.before, amount, "{hit}");
                    amount = child.value;
                }
            }
        }
        _ => {}
    }
}
