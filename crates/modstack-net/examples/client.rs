//! One player of a duel over UDP. Start the `server` example first.
//!
//! The code of both ends is in `support/udp.rs`.

mod support;

use std::process::ExitCode;

use clap::Parser;
use support::udp;

#[derive(Parser)]
struct Options {
    /// Which player to be
    #[arg(default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=udp::PLAYERS))]
    player: u64,
    #[command(flatten)]
    duel: udp::Duel,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = udp::fight(&options.duel, options.player);
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
