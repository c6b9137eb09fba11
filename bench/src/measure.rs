//! Takes short samples of several implementations in turn, so that a machine's noise falls on all alike.

use std::time::{Duration, Instant};

use crate::allocator;
use crate::catalog::Entry;

/// Shorter than a scheduler's time slice, so that most samples run undisturbed.
const SAMPLE: Duration = Duration::from_micros(500);
/// The time that each entry adds to its group's sampling.
const BUDGET: Duration = Duration::from_millis(300);
/// Samples taken however slow they are.
const FEWEST_SAMPLES: usize = 3;

/// Adds up the time and allocations of the parts of a round that count.
#[derive(Default)]
pub struct Meter {
    time: Duration,
    deducted: Duration,
    allocations: u64,
    is_profiled: bool,
}

impl Meter {
    /// Measures `work` by this thread's processor time, which stands still while another program runs.
    pub fn time(&mut self, mut work: impl FnMut()) {
        let allocations = allocator::allocations();
        let (wall, processor) = (Instant::now(), cpu_time::ThreadTime::now());
        self.run(&mut work);
        // Windows counts processor time in steps far longer than a sample.
        self.time += if cfg!(windows) { wall.elapsed() } else { processor.elapsed() };
        self.allocations += allocator::allocations() - allocations;
    }

    /// Takes off the time of `work`, which is what would have been done anyway.
    pub fn deduct(&mut self, work: impl FnMut()) {
        let mut other = Meter::default();
        other.time(work);
        self.deducted += other.time;
    }

    /// Measures work on other threads by the wall clock. `work` returns how often they allocated.
    pub fn time_threads(&mut self, mut work: impl FnMut() -> u64) {
        let (start, mut allocations) = (Instant::now(), 0);
        self.run(&mut || allocations = work());
        self.time += start.elapsed();
        self.allocations += allocations;
    }

    fn run(&self, work: &mut dyn FnMut()) {
        if self.is_profiled { profiled(work) } else { work() }
    }
}

/// Gives a profiler one symbol that holds the measured work and none of the set-up.
#[inline(never)]
fn profiled(work: &mut dyn FnMut()) {
    work();
    std::hint::black_box("not a tail call");
}

type Rounds = Box<dyn FnMut(usize, &mut Meter)>;

/// One implementation of a workload, set up and ready. It panics if a result is wrong.
pub enum Runner {
    /// Runs any number of rounds of `operations` each.
    Timed { operations: usize, run: Rounds },
    /// The bytes that an entity takes.
    Weighed(f64),
}

impl Runner {
    /// `run` is given the number of rounds, and tells the meter what to measure.
    pub fn metered(operations: usize, run: impl FnMut(usize, &mut Meter) + 'static) -> Runner {
        Runner::Timed { operations, run: Box::new(run) }
    }

    /// All of `round` is measured.
    pub fn repeat(operations: usize, mut round: impl FnMut() + 'static) -> Runner {
        Runner::metered(operations, move |rounds, meter| meter.time(|| (0..rounds).for_each(|_| round())))
    }

    /// Each round is one long operation, with set-up or checks that are not measured.
    pub fn staged(mut round: impl FnMut(&mut Meter) + 'static) -> Runner {
        Runner::metered(1, move |rounds, meter| (0..rounds).for_each(|_| round(meter)))
    }

    /// Weighs what `build` returns, spare capacity included.
    pub fn weigh<T>(entities: usize, build: impl FnOnce() -> T) -> Runner {
        let before = allocator::bytes_held();
        let _built = std::hint::black_box(Box::new(build()));
        Runner::Weighed((allocator::bytes_held() - before) as f64 / entities as f64)
    }
}

/// What an entry costs.
#[derive(Clone, Copy)]
pub enum Cost {
    /// For one operation: the median time, and the mean number of allocations.
    Time { ns: f64, allocations: f64 },
    /// For one entity.
    Bytes(f64),
}

impl Cost {
    /// Nanoseconds or bytes.
    pub fn amount(self) -> f64 {
        match self {
            Cost::Time { ns: amount, .. } | Cost::Bytes(amount) => amount,
        }
    }
}

struct Sampler {
    runner: Runner,
    rounds: usize,
    times: Vec<f64>,
    allocations: u64,
}

impl Sampler {
    /// Warms the runner up, and finds how many rounds fill a sample.
    fn new(mut runner: Runner) -> Sampler {
        let mut rounds = 1;
        if let Runner::Timed { run, .. } = &mut runner {
            let mut time = |rounds| {
                let mut meter = Meter::default();
                run(rounds, &mut meter);
                meter.time
            };
            // A cold round is slow, but one this slow fills a sample when warm too.
            if time(1) < BUDGET {
                while time(rounds) < SAMPLE {
                    rounds *= 2;
                }
            }
        }
        Sampler { runner, rounds, times: Vec::new(), allocations: 0 }
    }

    fn sample(&mut self) {
        let Runner::Timed { operations, run } = &mut self.runner else { return };
        if self.rounds > 1 {
            // The last implementation has left its own data in the caches.
            run(1, &mut Meter::default());
        }
        let mut meter = Meter::default();
        run(self.rounds, &mut meter);
        self.times.push(
            meter.time.saturating_sub(meter.deducted).as_nanos() as f64 / (self.rounds * *operations) as f64,
        );
        self.allocations += meter.allocations;
    }

    fn cost(mut self) -> Cost {
        match self.runner {
            Runner::Weighed(bytes) => Cost::Bytes(bytes),
            Runner::Timed { operations, .. } => {
                self.times.sort_by(f64::total_cmp);
                let operations = self.times.len() * self.rounds * operations;
                Cost::Time {
                    ns: self.times[self.times.len() / 2],
                    allocations: self.allocations as f64 / operations as f64,
                }
            }
        }
    }
}

/// Measures the entries side by side.
pub fn interleaved(entries: &[Entry]) -> Vec<(&Entry, Cost)> {
    let mut samplers: Vec<_> = entries.iter().map(|entry| Sampler::new((entry.set_up)())).collect();
    let is_timed = |sampler: &&Sampler| matches!(sampler.runner, Runner::Timed { .. });
    let end = Instant::now() + BUDGET * samplers.iter().filter(is_timed).count() as u32;
    let fewest = entries.iter().map(|entry| entry.samples).fold(FEWEST_SAMPLES, usize::max);
    let mut samples = 0;
    while samples < fewest || Instant::now() < end {
        samplers.iter_mut().for_each(Sampler::sample);
        samples += 1;
    }
    entries.iter().zip(samplers.into_iter().map(Sampler::cost)).collect()
}

/// Runs one round to warm up and a fixed number under [`profiled`]. Returns the operations in those.
pub fn once(entry: &Entry) -> usize {
    let Runner::Timed { operations, mut run } = (entry.set_up)() else { return 0 };
    run(1, &mut Meter::default());
    run(entry.profiled_rounds, &mut Meter { is_profiled: true, ..Meter::default() });
    entry.profiled_rounds * operations
}
