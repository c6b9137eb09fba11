//! From lines of text to steps, with their blocks matched.

use std::sync::Arc;

use modstack::{ErrorKind, Rules, limits};

use super::grammar::Grammar;
use super::problem::{Mistake, Problem};
use super::script::{Place, Rounds, Script, Step, StepKind};
use super::spaced::respelt;
use super::words::{Parsed, Word, Words};

/// Each unknown name costs a search for the nearest one, so reading stops after this many mistakes.
const PROBLEMS: usize = 100;

/// Scenario commands, and where they stand.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a str,
    pub first_line: usize,
    pub text: &'a str,
}

/// A `repeat` or `preview` whose `end` has not come yet.
struct OpenBlock {
    step: usize,
    if_never_closed: Problem,
}

impl Script {
    /// Adds commands, which may use the names given so far.
    pub fn extended(mut self, rules: &Rules, source: Source) -> Result<Script, Vec<Problem>> {
        let file: Arc<str> = source.file.into();
        let mut blocks: Vec<OpenBlock> = Vec::new();
        let mut problems = Vec::new();

        for (line, whole_line) in (source.first_line..).zip(source.text.lines()) {
            let (code, comment) = whole_line.split_once('#').unwrap_or((whole_line, ""));
            let code = Word { text: code, start: 0 }.trim();
            let words = Words::new(code);
            let Some(verb) = words.peek() else { continue };
            let place = Place { file: file.clone(), line };
            let problem = |mistake: Mistake| Problem {
                place: place.clone(),
                source_line: whole_line.to_owned(),
                mistake,
            };

            let mut grammar = Grammar { rules, names: &mut self.names, words };
            let mut kind = grammar.step().map_err(|mistake| {
                grammar.salvage_name(code.text);
                respelt(&mistake, &whole_line[..code.span().end], rules).unwrap_or(mistake)
            });
            match verb.text {
                "repeat" | "preview" => {
                    let unclosed = verb.mistake(format!("this `{}` has no `end`", verb.text));
                    blocks.push(OpenBlock { step: self.steps.len(), if_never_closed: problem(unclosed) });
                    if blocks.len() == limits::NESTING + 1 {
                        kind = Err(verb.mistake(format!("blocks may be nested {} deep", limits::NESTING)));
                    }
                }
                "end" => match blocks.pop() {
                    Some(block) => kind = kind.map(|_| self.close(block.step)),
                    None => kind = Err(verb.mistake("this `end` closes no `repeat` or `preview`")),
                },
                _ => {}
            }
            match kind {
                Ok(kind) => self.steps.push(Step {
                    place,
                    text: code.text.to_owned(),
                    comment: comment.trim().to_owned(),
                    kind,
                }),
                Err(mistake) => problems.push(problem(mistake)),
            }
            if problems.len() == PROBLEMS {
                return Err(problems);
            }
        }

        problems.extend(blocks.into_iter().take(PROBLEMS).map(|block| block.if_never_closed));
        if problems.is_empty() { Ok(self) } else { Err(problems) }
    }

    /// The same commands for other rules with the same names, since a formula is compiled for one set of rules.
    pub fn for_rules(&self, rules: &Rules) -> Result<Script, Vec<Problem>> {
        let source = Source { file: &self.name, first_line: 1, text: &self.text() };
        let mut script = Script::new(&self.name).extended(rules, source)?;
        for (step, first) in script.steps.iter_mut().zip(&self.steps) {
            (step.place, step.comment) = (first.place.clone(), first.comment.clone());
        }
        Ok(script)
    }

    /// The step that ends the block which begins at `start`.
    fn close(&mut self, start: usize) -> StepKind {
        let here = self.steps.len();
        match self.steps.get_mut(start).map(|step| &mut step.kind) {
            Some(StepKind::Repeat { end, .. }) => {
                *end = here;
                StepKind::EndRepeat { start }
            }
            _ => StepKind::EndPreview,
        }
    }
}

impl Grammar<'_> {
    fn step(&mut self) -> Parsed<StepKind> {
        let verb = self.verb()?;
        let kind = match verb.text {
            "repeat" if self.words.accept("until") => {
                StepKind::Repeat { rounds: Rounds::Until(self.condition()?), end: 0 }
            }
            "repeat" => {
                StepKind::Repeat { rounds: Rounds::Count(self.words.required("a count")?.whole()?), end: 0 }
            }
            "preview" => StepKind::Preview,
            "end" => StepKind::EndPreview,
            "faults" => StepKind::Faults(self.words.required("a count")?.whole()?),
            "refused" => {
                let refused = Some(self.reason()?);
                let verb = self.verb()?;
                StepKind::Do { action: self.action(verb)?, refused }
            }
            _ => StepKind::Do { action: self.action(verb)?, refused: None },
        };
        self.words.finish()?;
        Ok(kind)
    }

    fn reason(&mut self) -> Parsed<ErrorKind> {
        let (rest, usage) = (self.words.take_rest(), self.words.usage);
        let (reason, command) = rest
            .split_once(':')
            .ok_or_else(|| rest.mistake(format!("expected a `:` after the reason; write `{usage}`")))?;
        self.words = Words::new(command);
        self.words.usage = usage;
        let reason = reason.trim();
        let kind = ErrorKind::ALL.iter().find(|kind| kind.as_str() == reason.text);
        kind.copied().ok_or_else(|| reason.unknown("reason", ErrorKind::ALL.iter().map(|kind| kind.as_str())))
    }
}
