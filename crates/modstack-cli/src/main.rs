//! The `modstack` command.

mod commands;
mod output;
mod project;
mod report;
mod scenario;
mod sim;
mod studio;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// Check, test and balance the numbers in a game.
#[derive(Parser)]
#[command(
    name = "modstack",
    version,
    after_help = "Exit status: 0 fine, 1 a scenario failed, 2 bad content or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let mut output = output::Output::new();
    let outcome = Arguments::parse().command.execute(&mut output);
    ExitCode::from(output.conclude(outcome) as u8)
}
