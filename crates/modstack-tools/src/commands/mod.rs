//! One module for each subcommand.

mod best;
mod check;
mod diff;
mod flags;
mod ids;
mod new;
mod pack;
mod replay;
mod run;
mod schema;
mod show;
mod sim;
mod studio;
mod test;
mod text;

use std::ffi::OsString;

use clap::Parser;

use crate::Tools;
use crate::output::{Outcome, Output};

/// Check, test and balance the numbers in a game.
#[derive(Parser)]
#[command(
    name = "modstack",
    version,
    after_help = "Exit status: 0 fine, 1 a scenario or a comparison failed, 2 bad content or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

pub fn main(tools: &Tools, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut output = Output::new();
    let outcome = Arguments::parse_from(arguments).command.execute(tools, &mut output);
    output.conclude(outcome) as u8
}

#[derive(clap::Subcommand)]
enum Command {
    /// Report errors and warnings in content and its scenarios
    Check(check::Check),
    /// Run every scenario, and report those that fail
    Test(test::Test),
    /// Print the timeline of a scenario
    Run(run::Run),
    /// Print an item, set, title, effect or ability as a tooltip, or any definition's source
    Show(show::Show),
    /// Write or update a translator's file, and report what is missing or stale
    Text(text::Text),
    /// Play a recording again, and name the first step that differs
    Replay(replay::Replay),
    /// Compare two versions of content: what changed, and how the scenarios' numbers moved
    Diff(diff::Diff),
    /// Run a scenario under many seeds, and summarise what it prints
    Sim(sim::Sim),
    /// Explore content in a browser
    Studio(studio::Studio),
    /// Find the items and title with which a formula is largest
    Best(best::Best),
    /// Write a small working project
    New(new::New),
    /// Write every id as a typed constant for Rust, C, C# or GDScript
    Ids(ids::Ids),
    /// Print the JSON Schema of content files, for editors
    Schema(schema::Schema),
    /// Write a layer, with the files that it imports, as one zip file
    Pack(pack::Pack),
}

impl Command {
    fn execute(&self, tools: &Tools, output: &mut Output) -> Outcome {
        match self {
            Command::Check(command) => command.execute(output),
            Command::Test(command) => command.execute(tools, output),
            Command::Run(command) => command.execute(tools, output),
            Command::Show(command) => command.execute(output),
            Command::Text(command) => command.execute(output),
            Command::Replay(command) => command.execute(tools, output),
            Command::Diff(command) => command.execute(tools, output),
            Command::Sim(command) => command.execute(tools, output),
            Command::Studio(command) => command.execute(tools, output),
            Command::Best(command) => command.execute(tools, output),
            Command::New(command) => command.execute(output),
            Command::Ids(command) => command.execute(output),
            Command::Schema(command) => command.execute(output),
            Command::Pack(command) => command.execute(output),
        }
    }
}
