//! Plays random commands on random content, and checks the engine after each against a naive model that
//! shares no code with it. Now and then a copy of the world meets an edited copy of the content.
//!
//! `fuzz/simulate` makes a long run on all cores. A short one, from a seed of your choice:
//!
//! ```text
//! SIMULATOR_SEED=1000 SIMULATOR_STEPS=50000 cargo test -p modstack --test simulator agrees -- --nocapture
//! ```
//!
//! A run is a series of episodes with consecutive seeds. A failure prints the seed of its episode, with the
//! content and the commands as a scenario that ends by expecting the model's values. A fault that needs a twin's
//! reads, rewinds or timer limit shows only under the seed. `SIMULATOR_SCRIPTS` is the number of episodes whose
//! scenarios the test of scripts plays.
#![cfg(all(feature = "save", feature = "fluent"))]
#![allow(unexpected_cfgs, reason = "only fuzz/simulator, which builds these files too, has `mimalloc`")]

mod action;
#[allow(dead_code, reason = "the battle uses the rest")]
#[path = "../battle/chaos.rs"]
mod chaos;
mod content;
mod coverage;
mod dice;
mod engine;
mod episode;
mod fixed;
mod generate;
mod model;
mod script;
mod twins;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

use coverage::Coverage;
use dice::Dice;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A run this long must reach all but the rarest features. One that repeats a failure need not reach any.
const USUAL_STEPS: u64 = 8_000;
const RAREST: usize = 12;
/// A run this long must reach every one.
const LONG_STEPS: u64 = 200_000;
/// A run goes on after a failure to find a shorter one, until it has this many.
const MOST_FAILURES: usize = 20;

fn setting(name: &str, default: u64) -> u64 {
    let parse =
        |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is `{text}`, not a whole number"));
    std::env::var(name).map_or(default, parse)
}

fn message_of(panic: &dyn Any) -> &str {
    panic.downcast_ref::<String>().map_or("see the panic above", String::as_str)
}

#[test]
fn the_engine_agrees_with_the_model() {
    let (first_seed, length) = (setting("SIMULATOR_SEED", 0), setting("SIMULATOR_STEPS", USUAL_STEPS));
    let seen = Rc::new(Coverage::new());
    let (mut steps, mut episodes, mut failures) = (0, 0, vec![]);
    let (mut cut_short, start) = (0, Instant::now());
    while failures.len() < MOST_FAILURES && steps < length {
        let seed = first_seed.wrapping_add(episodes);
        let (mut dice, mut history) = (Dice::new(seed), vec![]);
        let content = generate::content(&mut dice);
        match catch_unwind(AssertUnwindSafe(|| episode::run(dice, &content, &seen, &mut history))) {
            Ok(end) => cut_short += u64::from(end.gave_up),
            Err(panic) => {
                let report = format!("{}\n{}", script::file(&content, &history), message_of(&*panic));
                eprintln!("seed {seed} fails at step {}, after {steps} steps", history.len());
                failures.push((history.len(), seed, report));
            }
        }
        steps += history.len().max(1) as u64;
        episodes += 1;
    }
    if let Some((step, seed, report)) = failures.iter().min() {
        let count = failures.len();
        panic!(
            "{report}\n\n{count} of {episodes} episodes failed; repeat this one, to step {step}, with SIMULATOR_SEED={seed} SIMULATOR_STEPS=1"
        );
    }
    println!("{steps} steps in {episodes} episodes, of which {cut_short} outgrew the model and ended early");
    println!("{:.0} steps a second\n{}", steps as f64 / start.elapsed().as_secs_f64(), seen.summary());
    let may_miss = match length {
        LONG_STEPS.. => 0,
        USUAL_STEPS.. => RAREST,
        _ => usize::MAX,
    };
    assert!(seen.missed().len() <= may_miss, "the run seldom or never reached {:?}", seen.missed());
}
