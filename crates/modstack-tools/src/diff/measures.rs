//! The numbers that are compared in one scenario.

use std::collections::{BTreeMap, VecDeque};

use modstack::Num;
use modstack::tooling::canonical_code;

use super::paired::Paired;
use super::{Measure, Sides, Subject};
use crate::report::Exact;
use crate::sim::Tally;

/// What one side did under one seed.
pub struct Observed {
    /// For each `print` line.
    pub printed: Vec<Tally>,
    pub has_failed: bool,
}

pub struct Measures {
    prints: Vec<Print>,
    failing: Paired,
}

struct Print {
    subject: Subject,
    /// Its place among the `print` lines of each side.
    places: Sides<usize>,
    /// The values of one run depend on each other, so a run gives only their mean.
    value: Paired,
    times: Paired,
}

impl Measures {
    pub fn new(prints: [&[Subject]; 2]) -> Measures {
        let print = |places: Sides<usize>| {
            let subject = [1, 0].into_iter().find_map(|side| Some(prints[side][places[side]?].clone()));
            Print {
                subject: subject.unwrap_or_default(),
                places,
                value: Paired::default(),
                times: Paired::default(),
            }
        };
        Measures { prints: matched(prints).into_iter().map(print).collect(), failing: Paired::default() }
    }

    pub fn add(&mut self, runs: &Sides<Observed>) {
        let whole = |count: u64| Num::from_int(count as i64);
        self.failing.add(runs.each_ref().map(|run| Some(whole(run.as_ref()?.has_failed.into()))));
        for print in &mut self.prints {
            let tallies = [0, 1].map(|side| Some(runs[side].as_ref()?.printed[print.places[side]?]));
            print.value.add(tallies.map(|tally| Some(Exact::of_raw(tally?.mean()?).0)));
            print.times.add(tallies.map(|tally| Some(whole(tally?.count))));
        }
    }

    /// Every line's value, and of the rest, what differs.
    pub fn finish(self) -> Vec<(Subject, Paired)> {
        let mut measures = Vec::new();
        for Print { subject, value, times, .. } in self.prints {
            let of_times = Subject { measure: Measure::TimesPrinted, is_condition: false, ..subject.clone() };
            measures.extend([(subject, value), (of_times, times)]);
        }
        measures.push((
            Subject { measure: Measure::Failing, is_condition: true, ..Subject::default() },
            self.failing,
        ));
        measures.retain(|(subject, paired)| subject.measure == Measure::Value || paired.differs());
        measures
    }
}

/// Pairs the lines, in order: those with the same formula and title, then the same title, then the same formula.
fn matched([old, new]: [&[Subject]; 2]) -> Vec<Sides<usize>> {
    let keys: [fn(&Subject) -> Option<String>; 3] = [
        |print| Some(format!("{}#{}", canonical_code(&print.formula), print.label)),
        |print| Some(print.label.clone()).filter(|label| !label.is_empty()),
        |print| Some(canonical_code(&print.formula)),
    ];
    let (mut partners, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for key in keys {
        let mut free = BTreeMap::<_, VecDeque<_>>::new();
        for (place, print) in old.iter().enumerate().filter(|&(place, _)| !is_taken[place]) {
            key(print).into_iter().for_each(|key| free.entry(key).or_default().push_back(place));
        }
        for (partner, print) in partners.iter_mut().zip(new).filter(|(partner, _)| partner.is_none()) {
            *partner = key(print).and_then(|key| free.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&place| is_taken[place] = true);
        }
    }
    let removed = (0..old.len()).filter(|&place| !is_taken[place]).map(|place| [Some(place), None]);
    partners.into_iter().enumerate().map(|(place, partner)| [partner, Some(place)]).chain(removed).collect()
}
