//! Times modstack beside its peers and beside hand-written arrays.

mod allocator;
mod catalog;
mod engine;
mod fight;
mod floor;
mod job;
mod measure;
#[cfg(feature = "peers")]
mod peers;
mod report;

use std::error::Error;
use std::process::ExitCode;

use catalog::Group;

const USAGE: &str = "\
Usage: modstack-bench [OPTIONS] [WORKLOAD or GROUP]...

  --json                 one object a line
  --markdown             the table in Markdown
  --once IMPLEMENTATION  run a fixed number of operations, for a profiler:
                         valgrind --tool=callgrind --toggle-collect='*measure::profiled*' ...
  --list                 the groups and their workloads";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let [json, markdown, list] = ["--json", "--markdown", "--list"].map(|flag| arguments.contains(flag));
    let once: Option<String> = arguments.opt_value_from_str("--once")?;
    let names: Vec<_> = arguments.finish().iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let groups = select(catalog::groups(), &names)?;

    if list {
        for group in &groups {
            let mut workloads: Vec<_> = group.entries.iter().map(|entry| entry.workload.as_str()).collect();
            workloads.dedup();
            println!("{}: {}", group.name, workloads.join(" "));
        }
    } else if let Some(implementation) = once {
        let entries = groups.iter().flat_map(|group| &group.entries);
        let entries: Vec<_> = entries.filter(|entry| entry.implementation == implementation).collect();
        if entries.is_empty() {
            return Err(format!("none of these workloads has an implementation `{implementation}`").into());
        }
        for entry in entries {
            println!("{} {implementation}: {} operations", entry.workload, measure::once(entry));
        }
    } else {
        let mut report = report::Report::start(match (json, markdown) {
            (true, true) => return Err("choose one of --json and --markdown".into()),
            (true, _) => report::Format::Json,
            (_, true) => report::Format::Markdown,
            _ => report::Format::Text,
        });
        groups.iter().for_each(|group| report.add(&measure::interleaved(&group.entries)));
        report.finish();
    }
    Ok(())
}

/// Keeps the workloads and groups that are named, or all if none is.
fn select(mut groups: Vec<Group>, names: &[String]) -> Result<Vec<Group>, String> {
    let has = |group: &Group, name: &String| {
        group.name == name || group.entries.iter().any(|entry| entry.workload == *name)
    };
    if let Some(name) = names.iter().find(|name| !groups.iter().any(|group| has(group, name))) {
        return Err(format!("there is no workload, group or option `{name}`; see --list and --help"));
    }
    for group in &mut groups {
        if !names.is_empty() && !names.iter().any(|name| name == group.name) {
            group.entries.retain(|entry| names.contains(&entry.workload));
        }
    }
    groups.retain(|group| !group.entries.is_empty());
    Ok(groups)
}
