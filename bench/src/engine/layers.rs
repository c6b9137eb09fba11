//! Compiling content that is built up by `extends` and `patch`, beside the same content written out.

use std::fmt::Write;

use modstack::Content;

use crate::measure::Runner;

const DEFINITIONS: usize = 20_000;
/// How many times the last effect of a family extends another.
const STEPS: usize = 10;
/// The layers after the first. Each patches every fiftieth effect.
const LAYERS: usize = 50;
const DEFINITIONS_IN_A_FILE: usize = 200;
const PREAMBLE: &str = "tags = ['Debuff', 'State.Stunned']
attributes = { Health = { pool = true, max = 100 }, Speed = 10, Power = 10 }";

fn in_full(index: usize, duration: usize, slow: usize) -> String {
    format!(
        "[effects.Effect{index}]
tags = ['Debuff']
duration = {duration}
period = 1
requires = 'not has(State.Stunned)'
modifiers = [
  {{ attribute = 'Health', add = '-3 * level - snapshot(source.Power) * 0.1' }},
  {{ attribute = 'Speed', percent = -{slow}, lasting = true }},
]
"
    )
}

/// The files of each layer.
type Texts = Vec<Vec<String>>;

fn files(definition: impl Fn(usize, usize) -> String) -> Vec<String> {
    let file = |first| {
        (first..first + DEFINITIONS_IN_A_FILE).map(|index| definition(index, index % (STEPS + 1))).collect()
    };
    (0..DEFINITIONS).step_by(DEFINITIONS_IN_A_FILE).map(file).chain([PREAMBLE.to_owned()]).collect()
}

/// Each step adds 1 to the duration, and each patch adds 1 to the slow.
fn layered_texts() -> Texts {
    let base = files(|index, step| match step {
        0 => in_full(index, 5, 10),
        _ => format!("[effects.Effect{index}]\nextends = 'Effect{}'\nduration = {{ plus = 1 }}\n", index - 1),
    });
    let patches = (0..LAYERS).map(|layer| {
        let mut text = String::new();
        for index in (layer..DEFINITIONS).step_by(LAYERS) {
            let change = "{ where = { attribute = 'Speed' }, percent = { plus = -1 } }";
            writeln!(text, "[patch.effects.Effect{index}]\nmodifiers.change = [{change}]").unwrap();
        }
        vec![text]
    });
    [base].into_iter().chain(patches).collect()
}

fn written_out_texts() -> Texts {
    vec![files(|index, step| in_full(index, 5 + step, 11 + step))]
}

fn fingerprint(texts: &Texts) -> u64 {
    let add = |content: Content, (index, text): (usize, &String)| content.file(format!("{index}.toml"), text);
    let layers = texts.iter().map(|files| files.iter().enumerate().fold(Content::new(), add));
    layers.reduce(Content::layer).unwrap().compile().unwrap_or_else(|error| panic!("{error}")).fingerprint()
}

fn load(texts: Texts, twin: Texts) -> Runner {
    let expected = fingerprint(&twin);
    Runner::staged(move |meter| {
        let mut found = 0;
        meter.time(|| found = fingerprint(&texts));
        assert_eq!(found, expected);
    })
}

pub fn layered() -> Runner {
    load(layered_texts(), written_out_texts())
}

pub fn written_out() -> Runner {
    load(written_out_texts(), layered_texts())
}
