//! Scenario commands in a world that is a game's own. Its time and its events are left to the game.

use modstack::{Entity, Outcome, Rules, World};

use super::names::{Slot, Sort};
use super::parse::Source;
use super::script::{Action, Script, Step, StepKind};
use super::settings::{Limits, Settings};
use super::stage::Stage;

/// The names that earlier commands have used or given.
pub struct Visitor {
    script: Script,
    things: Vec<Outcome>,
}

/// A stage owns its world, so the game's is lent to it, and given back even if a native panics.
struct Loan<'a> {
    stage: Stage<'a>,
    home: &'a mut World,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut self.stage.world, self.home);
    }
}

impl Visitor {
    pub fn new() -> Visitor {
        Visitor { script: Script::new("console"), things: Vec::new() }
    }

    /// Carries out `text`, in which the names of `known` may be used, and gives a line for the log for each command.
    /// A mistake anywhere stops all of it, and a refusal stops the rest.
    pub fn run(
        &mut self,
        world: &mut World,
        text: &str,
        known: Vec<(String, Entity)>,
        log: &mut Vec<String>,
    ) -> Result<(), String> {
        let mut script = Script { steps: Vec::new(), ..self.script.clone() };
        let known: Vec<_> =
            known.iter().map(|(name, it)| (script.names.declare(Sort::Entity, name), *it)).collect();
        let source = Source { file: "console", first_line: 1, text };
        let script = script.extended(world.rules(), source).map_err(|problems| problems[0].to_string())?;
        let actions = script.steps.iter().map(allowed_action).collect::<Result<Vec<_>, _>>()?;

        let empty = Rules::parse("").map_err(|error| error.to_string())?;
        let stand_in = World::new(&empty).map_err(|error| error.to_string())?;
        let mut loan =
            Loan { stage: Stage::new(std::mem::replace(world, stand_in), &script.names), home: world };
        let stage = &mut loan.stage;
        (0..).zip(&self.things).for_each(|(slot, &thing)| stage.bind(Slot(slot), thing));
        known.into_iter().for_each(|(slot, entity)| stage.bind(slot, Outcome::Entity(entity)));
        let outcome = script.steps.iter().zip(actions).try_for_each(|(step, action)| {
            let told = match action {
                Action::Print(formula) => {
                    stage.evaluate(formula, &formula.query).map(|it| format!(" = {it}"))
                }
                _ => stage.act(action, &Settings::new(Limits::DEFAULT)).map(|()| String::new()),
            };
            let told = told
                .map_err(|it| format!("{}\n  this was refused (`{}`): {}", step.text, it.kind, it.message))?;
            log.push(step.text.clone() + &told);
            Ok(())
        });
        self.things = (0..script.names.count()).map(|slot| stage.thing(Slot(slot))).collect();
        self.script.names = script.names.clone();
        outcome
    }
}

fn allowed_action(step: &Step) -> Result<&Action, String> {
    use Action::{Describe, Expect, Explain, ExplainHit, Fire, Reload, Wait};
    match &step.kind {
        StepKind::Do { action, refused: None }
            if !matches!(
                action,
                Wait(_) | Fire | Reload | Expect(_) | Describe(_) | Explain { .. } | ExplainHit { .. }
            ) =>
        {
            Ok(action)
        }
        _ => Err(format!(
            "{}\n  a running game takes only `print`, and commands that change it at once",
            step.text
        )),
    }
}
