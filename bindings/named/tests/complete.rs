//! The layer has every command and every event of the engine.

use heck::ToSnakeCase;
use modstack::{Command, Event, Num, Rules};
use modstack_named::{Value, calls, event_as_value};
use serde::de::DeserializeOwned;
use serde_reflection::{Samples, Tracer, TracerConfig};

/// A value of each variant, with every optional field present, and the variant's name in snake case.
fn variants<T: DeserializeOwned + std::fmt::Debug>(rules: &Rules) -> Vec<(String, T)> {
    let mut tracer = Tracer::new(TracerConfig::default().record_samples_for_structs(true));
    let mut samples = Samples::new();
    macro_rules! sample {
        ($($lookup:ident)*) => { $(tracer.trace_value(&mut samples, &rules.$lookup("A").unwrap()).unwrap();)* };
    }
    sample!(attribute tag effect title ability arg affix);
    let name = |value: &T| format!("{value:?}").split([' ', '(']).next().unwrap().to_snake_case();
    tracer.trace_type::<T>(&samples).unwrap().1.into_iter().map(|value| (name(&value), value)).collect()
}

fn rules() -> Rules {
    let content = r#"
        tags = ["A"]
        attributes.A = 0
        effects.A.modifiers = [{ attribute = "A", add = "arg(A)" }]
        titles.A = {}
        abilities.A = {}
        affixes.A.pool = "A"
    "#;
    Rules::parse(content).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_command_is_a_call_or_an_option_of_one() {
    let commands = variants::<Command>(&rules());
    assert!(commands.iter().any(|(name, _)| name == "socket_at"));
    for (command, _) in &commands {
        let (name, option) = match command.as_str() {
            "add_affix_with_rolls" => ("add_affix", Some("rolls")),
            "equip_at" => ("equip", Some("position")),
            "make_item" => ("give_item", Some("rolls")),
            "raise" => ("raise_event", None),
            "remove_origin_from" => ("remove_origin", Some("entity")),
            "roll_item" => ("give_item", None),
            "socket_at" => ("socket", Some("position")),
            "spawn_linked" => ("spawn", Some("parents")),
            same => (same, None),
        };
        let call =
            calls().find(|call| call.name == name).unwrap_or_else(|| panic!("no call for `{command}`"));
        assert!(option.is_none_or(|option| call.parameters.contains(&option)), "no option for `{command}`");
    }
}

#[test]
fn each_event_is_a_dictionary_whose_keys_are_distinct() {
    let rules = rules();
    let events = variants::<Event>(&rules);
    assert!(events.iter().any(|(name, _)| name == "item_rerolled"));
    for (name, event) in events {
        let value = event_as_value(Num::ONE, &event, &rules);
        let Ok(Value::Map(entries)) = &value else { panic!("`{name}` gives {value:?}") };
        assert_eq!(entries[1], ("event".to_owned(), Value::Name(name)));
        assert!(entries[2..].iter().all(|(key, _)| key != "time" && key != "event"), "{entries:?}");
    }
}
