//! Follow-ups that never landed for want of an arg or a source. Their refusal fails no command.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use modstack::{ErrorKind, Event};

use crate::scenario::{Note, Observer, Stage};

#[derive(Default)]
pub struct LostFollowUps {
    /// The line and the text of the command that is being played.
    command: (usize, String),
    file: String,
    /// By command, effect and reason, so that a loop gives one warning.
    counts: BTreeMap<((usize, String), String, &'static str), u64>,
}

impl Observer for LostFollowUps {
    fn note(&mut self, stage: &Stage, note: Note) -> ControlFlow<()> {
        match note {
            Note::Command(step) => {
                self.command.0 = step.place.line;
                self.command.1.clone_from(&step.text);
                (*step.place.file).clone_into(&mut self.file);
            }
            Note::Event(&Event::EffectRefused {
                effect,
                reason: reason @ (ErrorKind::MissingArg | ErrorKind::MissingSource),
                ..
            }) => {
                let key = (self.command.clone(), stage.name(effect).to_owned(), reason.as_str());
                *self.counts.entry(key).or_default() += 1;
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl LostFollowUps {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.counts.iter().map(|(((line, command), effect, reason), &count)| {
            let times = if count == 1 { String::new() } else { format!(" {count} times") };
            format!(
                "warning: {}:{line}: {command}\n  the follow-up `{effect}` was refused{times} (`{reason}`)",
                self.file
            )
        })
    }
}
