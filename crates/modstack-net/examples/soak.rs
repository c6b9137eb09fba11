//! Plays the action RPG with many clients over a bad network, in simulated time, and checks what each ends up seeing,
//! and that the server's recording replays.

mod support;

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use support::brawl::Brawl;
use support::link::Weather;
use support::session::TICK;

/// A client that gets nothing done for this long has not been acting throughout.
const LONGEST_LULL: Duration = Duration::from_secs(30);

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=1000))]
    clients: u16,
    /// The share of packets lost in each direction, from 0 to below 1
    #[arg(long, default_value_t = 0.2, value_parser = share)]
    loss: f64,
    /// The delay in each direction. Up to a fifth more is added at random, and 2% of packets come twice
    #[arg(long, default_value_t = 150)]
    latency_ms: u16,
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    seconds: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Reload the server with changed content after this many seconds, with the clients connected
    #[arg(long, value_name = "SECONDS")]
    patch_at: Option<u32>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..1.0).contains(share)).ok_or("expected a number from 0 to below 1")
}

fn soak(
    Options { clients, loss, latency_ms, seconds, seed, patch_at }: Options,
) -> Result<(), Box<dyn Error>> {
    if patch_at.is_some_and(|at| at >= seconds) {
        return Err("--patch-at must be less than --seconds".into());
    }
    let latency = Duration::from_millis(latency_ms.into());
    let mut brawl =
        Brawl::new(clients.into(), Weather { latency, jitter: latency / 5, loss, duplication: 0.02 }, seed)?;
    for tick in 0..seconds * 50 {
        if patch_at.is_some_and(|at| at * 50 == tick) {
            brawl.patch()?;
        }
        brawl.play()?;
    }
    let (down, up) =
        brawl.session.clients.iter().fold((0, 0), |(down, up), it| (down + it.down.bytes, up + it.up.bytes));
    let [down, up] = [down, up].map(|bytes| bytes / u64::from(clients) / u64::from(seconds));

    brawl.settle()?;
    if let Some(idle) =
        brawl.tallies.iter().position(|it| it.confirmed == 0 || TICK * it.longest_lull as u32 > LONGEST_LULL)
    {
        return Err(format!("client {idle} did not act throughout: {:?}", brawl.tallies[idle]).into());
    }
    let (confirmed, rejected) =
        brawl.tallies.iter().fold((0, 0), |sum, it| (sum.0 + it.confirmed, sum.1 + it.rejected));
    let mispredictions: u64 = brawl.session.clients.iter().map(|it| it.replica.mispredictions()).sum();
    println!(
        "{clients} clients played for {seconds} s: {confirmed} requests confirmed, {rejected} rejected, {} deaths",
        brawl.deaths
    );
    let hits: u64 = brawl.tallies.iter().map(|it| it.hits_logged).sum();
    println!(
        "{} casts went through, {} items were picked up, {hits} lines were logged",
        brawl.casts, brawl.pickups
    );
    if let Some(at) = patch_at {
        println!("every client followed the patch at {at} s");
    }
    println!("every client's view equals the server's");
    let (steps, bytes) = brawl.replay()?;
    println!("the server's recording replays: {steps} steps in {bytes} bytes");
    println!("mispredictions: {mispredictions}; bytes per client per second: {down} down, {up} up");
    Ok(())
}

fn main() -> ExitCode {
    soak(Options::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
