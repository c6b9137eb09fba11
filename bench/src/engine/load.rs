//! Compiling large content.

use std::fmt::Write;
use std::ops::Range;

use modstack::{Content, EffectId, ItemId};

use crate::job::ATTRIBUTES;
use crate::measure::Runner;

fn preamble() -> String {
    let mut text = String::from("tags = ['Debuff', 'State.Stunned']\n[slots]\nWeapon = 1\n[attributes]\n");
    text.push_str("Health = { pool = true, max = 100 }\n");
    (1..ATTRIBUTES).for_each(|index| writeln!(text, "Stat{index} = 10").unwrap());
    text
}

fn definitions(indices: Range<usize>) -> String {
    let mut text = String::new();
    for index in indices {
        let [first, second] = [index, index + 7].map(|index| 1 + index % (ATTRIBUTES - 1));
        let amount = 1 + index % 97;
        writeln!(
            text,
            "[items.Item{index}]
slot = 'Weapon'
stats = [{{ attribute = 'Stat{first}', add = [{amount}, 100] }}, {{ attribute = 'Stat{second}', percent = 5 }}]
[effects.Effect{index}]
tags = ['Debuff']
duration = 5
period = 1
requires = 'not has(State.Stunned)'
modifiers = [
  {{ attribute = 'Health', add = '-{amount} * level - snapshot(source.Stat{first}) * 0.1' }},
  {{ attribute = 'Stat{second}', percent = -10, lasting = true }},
]"
        )
        .unwrap();
    }
    text
}

/// Compiles `count` items and as many effects from one text in memory.
pub fn load(count: usize) -> Runner {
    compile(vec![preamble() + &definitions(0..count)], count)
}

/// The same, from texts of a hundred items and effects each.
pub fn load_files(count: usize) -> Runner {
    let parts = (0..count).step_by(100).map(|first| definitions(first..count.min(first + 100)));
    compile(parts.chain([preamble()]).collect(), count)
}

fn compile(texts: Vec<String>, count: usize) -> Runner {
    let add = |content: Content, (index, text): (usize, &String)| {
        content.file(format!("{index}.toml"), text.as_str())
    };
    Runner::staged(move |meter| {
        let mut rules = None;
        meter.time(|| rules = Some(texts.iter().enumerate().fold(Content::new(), add).compile()));
        let rules = rules.unwrap().unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((rules.ids::<ItemId>().len(), rules.ids::<EffectId>().len()), (count, count));
    })
}
