//! A review as one JSON object a line.

use modstack::tooling::{Resolved, ResolvedValue};
use serde::{Serialize, Serializer};

use super::paired::{Movement, Verdict};
use super::{Review, Subject};
use crate::output::Output;
use crate::report::{Exact, Record as RunRecord};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "each is written as soon as it is made")]
enum Record<'a> {
    Change {
        key: &'a str,
        old: Option<Value<'a>>,
        new: Option<Value<'a>>,
        old_place: Option<&'a str>,
        new_place: Option<&'a str>,
    },
    Scenario {
        name: &'a str,
        old_passes: Option<bool>,
        new_passes: Option<bool>,
        old_failure: Option<RunRecord<'a>>,
        new_failure: Option<RunRecord<'a>>,
        runs: u64,
        broken_seed: Option<u64>,
        stopped_by: Option<RunRecord<'a>>,
    },
    Movement {
        scenario: &'a str,
        #[serde(flatten)]
        subject: &'a Subject,
        #[serde(flatten)]
        movement: &'a Movement,
    },
    Conclusion {
        is_different: bool,
        changes: usize,
        moved: usize,
        noise: usize,
        same: usize,
    },
}

struct Value<'a>(&'a Resolved);

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.value {
            ResolvedValue::Flag(flag) => flag.serialize(serializer),
            ResolvedValue::Number(number) => Exact(*number).serialize(serializer),
            ResolvedValue::Text(text) | ResolvedValue::Code(text) => text.serialize(serializer),
            ResolvedValue::List(entries) => serializer.collect_seq(entries.iter().map(Value)),
            ResolvedValue::Table(keys) => {
                serializer.collect_map(keys.iter().map(|key| (&key.key, Value(key))))
            }
        }
    }
}

pub fn write_json(review: &Review, output: &mut Output) {
    for change in &review.changes {
        let sides = change.sides.each_ref().map(Option::as_ref);
        let [old, new] = sides.map(|side| side.map(Value));
        let [old_place, new_place] = sides.map(|side| Some(side?.place.as_str()).filter(|it| !it.is_empty()));
        output.json(&Record::Change { key: &change.key, old, new, old_place, new_place });
    }
    for scenario in &review.scenarios {
        let (name, endings) = (&scenario.name, scenario.endings.each_ref().map(Option::as_ref));
        let [old_passes, new_passes] = endings.map(|ending| ending.map(Result::is_ok));
        let [old_failure, new_failure] =
            endings.map(|ending| Some(RunRecord::from(&**ending?.as_ref().err()?)));
        let (runs, stopped_by) = (scenario.runs, scenario.stopped_by.as_deref().map(RunRecord::from));
        output.json(&Record::Scenario {
            name,
            old_passes,
            new_passes,
            old_failure,
            new_failure,
            runs,
            broken_seed: scenario.broken_seed,
            stopped_by,
        });
        for (subject, movement) in &scenario.measures {
            output.json(&Record::Movement { scenario: name, subject, movement });
        }
    }
    let [moved, noise, same] =
        [Verdict::Moved, Verdict::Noise, Verdict::Same].map(|verdict| review.count(verdict));
    let (is_different, changes) = (review.is_different(), review.changes.len());
    output.json(&Record::Conclusion { is_different, changes, moved, noise, same });
}
