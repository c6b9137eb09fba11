//! The server of a duel over UDP. Start it, then the `client` example once for each of the players 1 and 2.
//!
//! The code of both ends is in `support/udp.rs`.

mod support;

use std::process::ExitCode;

use clap::Parser;
use support::udp;

#[derive(Parser)]
struct Options {
    /// Where to listen, which the tokens tell the clients. Port 0 takes any free one
    #[arg(long, default_value = "127.0.0.1:0")]
    bind: std::net::SocketAddr,
    #[command(flatten)]
    duel: udp::Duel,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = udp::serve(&options.duel, options.bind);
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
