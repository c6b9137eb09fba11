//! One scenario under many seeds: a single run, and the sharing of many among threads.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use modstack::{Num, Rules};
use rayon::prelude::*;

use crate::output::Outcome;
use crate::scenario::{Failure, Note, Observer, Script, Settings, Stage, play};

/// How many runs for each thread [`in_order`] holds the results of at once.
const HELD_PER_THREAD: u64 = 128;

/// Plays a scenario for what it prints.
pub struct Runner<'a> {
    rules: &'a Rules,
    script: &'a Script,
    settings: Settings,
    /// The step of each `print` line.
    steps: Vec<usize>,
    /// Once it is set, each run ends where it stands.
    is_stopped: Option<&'a AtomicBool>,
}

/// How one run ended.
pub struct Ending {
    pub failure: Option<Box<Failure>>,
    /// Whether it failed with all its steps or timers spent.
    pub is_at_limit: bool,
    /// Whether it played on after a false `expect` or a wrong count of faults.
    pub has_mismatch: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        rules: &'a Rules,
        script: &'a Script,
        settings: Settings,
        is_stopped: Option<&'a AtomicBool>,
    ) -> Runner<'a> {
        Runner { rules, script, settings, steps: script.prints().map(|(step, _)| step).collect(), is_stopped }
    }

    pub fn print_count(&self) -> usize {
        self.steps.len()
    }

    /// `printed` gets each value with the place of its line among the `print` lines, and may end the run.
    pub fn run(&self, seed: u64, printed: impl FnMut(usize, Num) -> ControlFlow<()>) -> Outcome<Ending> {
        let settings = Settings { seed: Some(seed), ..self.settings.clone() };
        let mut listener = Listener { runner: self, printed, has_mismatch: false };
        let played = play(self.rules, self.script, &settings, &mut listener)?;
        let has_mismatch = listener.has_mismatch;
        Ok(Ending { failure: played.failure, is_at_limit: played.is_at_limit, has_mismatch })
    }
}

struct Listener<'r, F> {
    runner: &'r Runner<'r>,
    printed: F,
    has_mismatch: bool,
}

impl<F: FnMut(usize, Num) -> ControlFlow<()>> Observer for Listener<'_, F> {
    fn note(&mut self, _: &Stage, note: Note) -> ControlFlow<()> {
        self.has_mismatch |= matches!(note, Note::Mismatch(_));
        if let Note::Printed { step, value, .. } = note
            && let Ok(line) = self.runner.steps.binary_search(&step)
        {
            (self.printed)(line, value)?;
        }
        let is_stopped = self.runner.is_stopped.is_some_and(|it| it.load(Relaxed));
        if is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Does `runs` on the threads of the current rayon pool, each of which keeps a share of the results.
///
/// Also gives the lowest run that halts, whatever the threads do: runs are handed out in order, and each that is
/// begun is finished. None is begun after a halt, but the shares may hold a few later ones.
pub fn in_shares<S: Send, H: Send>(
    runs: Range<u64>,
    empty_share: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, u64) -> Result<(), H> + Sync,
) -> (Vec<S>, Option<(u64, H)>) {
    let (next, end) = (AtomicU64::new(runs.start), AtomicU64::new(runs.end));
    let work = |_| {
        let mut share = empty_share();
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= end.load(Relaxed) {
                return (share, None);
            } else if let Err(halt) = run(&mut share, number) {
                end.fetch_min(number, Relaxed);
                return (share, Some((number, halt)));
            }
        }
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let (shares, halts): (Vec<_>, Vec<_>) = threads.map(work).unzip();
    (shares, halts.into_iter().flatten().min_by_key(|halt| halt.0))
}

/// The same for the runs below `count`, whose results `take` gets in order, up to the first that halts.
pub fn in_order<T: Send, H: Send>(
    count: u64,
    run: impl Fn(u64) -> Result<T, H> + Sync,
    mut take: impl FnMut(T),
) -> Result<(), H> {
    let held = HELD_PER_THREAD * rayon::current_num_threads() as u64;
    for first in (0..count).step_by(held as usize) {
        let keep = |share: &mut Vec<_>, number| run(number).map(|result| share.push((number, result)));
        let (shares, halt) = in_shares(first..count.min(first + held), Vec::new, keep);
        let end = halt.as_ref().map_or(count, |halt| halt.0);
        let mut results: Vec<_> = shares.into_iter().flatten().filter(|result| result.0 < end).collect();
        results.sort_by_key(|result| result.0);
        results.into_iter().for_each(|result| take(result.1));
        halt.map_or(Ok(()), |halt| Err(halt.1))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_up_to_the_lowest_halt_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for (first_halt, expected) in [(0, Err(0)), (1_500, Err(1_500)), (3_000, Ok(()))] {
                let mut taken = Vec::new();
                let run = |number| if number < first_halt { Ok(number) } else { Err(number) };
                assert_eq!(pool.install(|| in_order(3_000, run, |number| taken.push(number))), expected);
                assert!(taken.into_iter().eq(0..first_halt));
            }
        }
    }
}
