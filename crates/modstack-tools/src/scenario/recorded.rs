//! A save or a replay as a script, and names for entities that no scenario has named.

use std::sync::Arc;

use modstack::*;

use super::names::Sort;
use super::script::{Action, Place, Script, Step, StepKind};
use super::settings::Settings;
use super::stage::{Refusal, Stage};

/// Some of a file's history: perhaps its save, and then commands.
#[derive(Default)]
pub struct Recorded {
    save: Option<Vec<u8>>,
    commands: Vec<Command>,
}

/// A file as a script, with what the reader should know of it.
pub struct Opened {
    pub script: Script,
    pub warnings: Vec<String>,
}

/// `label` or else its kind, and its index: `ogre_12`.
pub fn numbered_name(world: &World, entity: Entity, label: Option<&str>) -> String {
    if entity == Entity::GLOBAL {
        return "global".to_owned();
    }
    let kind = || world.rules().name(world.kind_of(entity).ok()??).ok();
    let label =
        label.filter(|label| label.starts_with(char::is_alphabetic)).or_else(kind).unwrap_or("entity");
    let letters = label.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '_' });
    letters.collect::<String>() + "_" + &entity.index().to_string()
}

impl Opened {
    /// A replay's steps before the last `most_steps` become part of the first.
    pub fn new(
        file: &str,
        bytes: &[u8],
        rules: &Rules,
        settings: &Settings,
        most_steps: usize,
    ) -> Result<Opened, Error> {
        let (mut world, mut warnings) = (settings.new_world(rules)?, Vec::new());
        let replay = Replay::is_one(bytes).then(|| Replay::from_bytes(bytes)).transpose()?;
        if let Some(divergence) = replay.as_ref().map(|replay| replay.run(&mut world)).transpose()?.flatten()
        {
            warnings.push(format!("{file}: {divergence}\nFrom there on, this is what the content does now."));
        }
        let save = replay.as_ref().map_or(bytes, Replay::save);
        let report = world.load(save, Misfits::Drop)?;
        warnings.extend(report.misfits().iter().map(|misfit| format!("{file}: {misfit}")));

        let mut script = Script::new(file);
        world
            .entities()
            .for_each(|entity| _ = script.names.declare(Sort::Entity, &numbered_name(&world, entity, None)));
        let mut steps =
            vec![(format!("open {file}"), Recorded { save: Some(save.to_vec()), commands: Vec::new() })];
        let (mut timers_left, mut is_quiet) = (settings.limits.max_timers, false);
        let first_break = replay.as_ref().and_then(Replay::first_break);
        warnings.extend(first_break.map(|step| {
            format!("{file}: the game loads, imports or reloads after step {step}, and the rest is left out")
        }));
        for command in replay.iter().flat_map(Replay::commands).take(first_break.unwrap_or(usize::MAX)) {
            let (command, fired) = (limited(command, &world, timers_left), world.timers_fired());
            let mut text = command.in_words(rules, |entity| numbered_name(&world, entity, None));
            if let Ok(Outcome::Entity(entity)) = world.execute(&command) {
                let name = numbered_name(&world, entity, None);
                script.names.declare(Sort::Entity, &name);
                text = format!("spawn {name}");
            }
            let fired = world.timers_fired() - fired;
            timers_left = timers_left.saturating_sub(fired);
            drop(world.drain_events());
            // A game lets time pass every frame, and in most of them nothing happens.
            let passes_time = matches!(command, Command::AdvanceUntil { .. });
            match steps.last_mut().filter(|_| is_quiet && passes_time) {
                Some(step) => (step.0, _) = (text, step.1.commands.push(command)),
                None => steps.push((text, Recorded { save: None, commands: vec![command] })),
            }
            is_quiet = passes_time && fired == 0;
        }
        let early = steps.len().saturating_sub(most_steps);
        if early > 0 {
            let commands = steps.drain(1..=early).flat_map(|step| step.1.commands).collect();
            steps[0].1.commands = commands;
            warnings.push(format!("{file}: it is long, so its first {early} steps are part of opening it"));
        }
        let file: Arc<str> = file.into();
        script.steps.extend((1..).zip(steps).map(|(line, (text, recorded))| Step {
            place: Place { file: file.clone(), line },
            text,
            comment: String::new(),
            kind: StepKind::Do { action: Action::Recorded(Arc::new(recorded)), refused: None },
        }));
        Ok(Opened { script, warnings })
    }
}

/// The same command, unable to fire more than so many timers.
fn limited(command: &Command, world: &World, most: u64) -> Command {
    match *command {
        Command::Advance { time } => Command::AdvanceUntil { time: world.now() + time, timer_limit: most },
        Command::AdvanceUntil { time, timer_limit } => {
            Command::AdvanceUntil { time, timer_limit: timer_limit.min(most) }
        }
        _ => command.clone(),
    }
}

impl Stage<'_> {
    /// Commands that were refused when they were recorded are refused again, and that is no failure.
    pub(super) fn act_as_recorded(&mut self, recorded: &Recorded) -> Result<(), Refusal> {
        if let Some(save) = &recorded.save {
            self.world.load(save, Misfits::Drop)?;
            Vec::from_iter(self.world.entities()).into_iter().for_each(|entity| self.bind_numbered(entity));
        }
        for command in &recorded.commands {
            if let Ok(Outcome::Entity(entity)) = self.execute(command) {
                self.bind_numbered(entity);
            }
            if recorded.save.is_some() {
                drop(self.world.drain_events());
            }
        }
        Ok(())
    }

    fn bind_numbered(&mut self, entity: Entity) {
        if let Some(slot) = self.names.get(Sort::Entity, &numbered_name(&self.world, entity, None)) {
            self.bind(slot, Outcome::Entity(entity));
        }
    }
}
