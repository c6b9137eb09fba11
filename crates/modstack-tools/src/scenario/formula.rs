//! A formula about a scenario's entities.

use modstack::{Query, Rules};

use super::names::{Names, Slot, Sort};
use super::problem::{Mistake, Problem};
use super::script::Place;
use super::stage::Stage;
use super::words::{Parsed, Word};

#[derive(Clone)]
pub struct Formula {
    pub query: Query,
    /// The slots of the query's names, in its order.
    pub entities: Vec<Slot>,
}

impl Formula {
    /// One that stands outside the scenario, in `file`. A read without a prefix is of `subject`.
    pub fn about(subject: &str, text: &str, file: &str, stage: &Stage) -> Result<Formula, Problem> {
        Formula::compile(stage.world.rules(), stage.names, Some(subject), Word { text, start: 0 }).map_err(
            |mistake| Problem {
                place: Place { file: file.into(), line: 1 },
                source_line: text.to_owned(),
                mistake,
            },
        )
    }

    pub(super) fn compile(
        rules: &Rules,
        names: &Names,
        subject: Option<&str>,
        formula: Word,
    ) -> Parsed<Formula> {
        let is_entity = |name: &str| name != "global" && names.get(Sort::Entity, name).is_some();
        let query = match subject {
            Some(subject) => rules.query_about(subject, formula.text, is_entity),
            None => rules.query(formula.text, is_entity),
        };
        let query = query.map_err(|error| {
            let span = error.span();
            // The engine is never given the list of names, so it cannot offer the nearest.
            let hint = error
                .message()
                .strip_prefix("unknown entity `")
                .and_then(|rest| names.suggestion(Sort::Entity, rest.split_once('`')?.0));
            let message = hint.map_or_else(|| error.to_string(), |hint| format!("{}{hint}", error.message()));
            Mistake { span: formula.start + span.start..formula.start + span.end, message }
        })?;
        let slot = |name: &String| names.find(Sort::Entity, name).map_err(|why| formula.mistake(why));
        Ok(Formula { entities: query.names().iter().map(slot).collect::<Parsed<_>>()?, query })
    }
}
