//! C and C# have every command and every event that the listing of the engine's public items has.

use std::fs;

use heck::{ToShoutySnakeCase, ToSnakeCase};

const HEADER: &str = include_str!("../../include/modstack.h");

fn variants(of: &str) -> Vec<&'static str> {
    let prefix = format!("pub modstack::{of}::");
    let items = include_str!("../../../../api/modstack.txt").lines();
    let paths = items.filter_map(|item| item.trim_start_matches("#[non_exhaustive] ").strip_prefix(&prefix));
    paths.filter(|path| !path.contains(": ")).filter_map(|path| path.split('(').next()).collect()
}

#[test]
fn each_command_is_a_function_that_csharp_calls() {
    let sources = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/csharp")).unwrap().map(|it| it.unwrap());
    let csharp: String = sources
        .filter(|file| file.file_name().to_string_lossy().starts_with("World."))
        .map(|file| fs::read_to_string(file.path()).unwrap())
        .collect();
    let commands = variants("Command");
    assert!(commands.contains(&"SocketAt"));
    for command in commands {
        let name = if command == "AddAffixWithRolls" { "AddAffix" } else { command };
        let call = format!("modstack_world_{}(", name.to_snake_case());
        assert!(HEADER.contains(&call), "C lacks `{command}`");
        assert!(csharp.contains(&call), "C# lacks `{command}`");
    }
}

#[test]
fn each_event_has_a_kind_and_is_given_it() {
    let flattening = include_str!("../../src/events.rs").split_once("fn flatten").unwrap().1;
    let events = variants("Event");
    assert!(events.contains(&"ItemRerolled") && events.contains(&"Fault"));
    for event in events {
        let kind = format!("MODSTACK_EVENT_KIND_{} =", event.to_shouty_snake_case());
        assert!(HEADER.contains(&kind), "C lacks `{event}`");
        let arms = [format!("\n        {event} {{"), format!("Engine::{event}(_) =>")];
        assert!(arms.iter().any(|arm| flattening.contains(arm)), "`flatten` skips `{event}`");
    }
}
