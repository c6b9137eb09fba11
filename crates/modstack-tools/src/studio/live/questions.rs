//! The page's questions, as jobs for the game. What needs no world is done on the server's thread.

use std::task::Poll;

use modstack::Rules;
use serde_json::{Value, json};

use super::{Game, Link, Watch};
use crate::output::{BadInput, Outcome};
use crate::report::{Exact, Scene};
use crate::studio::explanation::History;
use crate::studio::http::Answers;
use crate::studio::request::{Asked, parse};
use crate::studio::take::absent;
use crate::studio::timeline::ENTITIES;
use crate::studio::{catalogue, explanation, hits, sheet};

/// Entities that a search looks at in one frame.
const SEARCHED_PER_FRAME: usize = 500;
const COMMAND_BYTES: usize = 4_096;

impl Answers for Link {
    fn answer(&self, question: &str, body: &[u8]) -> Outcome<Option<Value>> {
        let rules = || self.ask(|game, _| Ok::<Rules, _>(game.world.rules().clone()));
        let asked = || parse::<Asked>(body);
        Ok(Some(match question {
            "version" => self.ask(|_, watch| Ok(json!(watch.version)))?,
            "project" => {
                let (rules, version, allows_commands) = self.ask(|game, watch| {
                    Ok((game.world.rules().clone(), watch.version, watch.allows_commands))
                })?;
                let (content, game) =
                    (catalogue::describe(&rules, &[], &[])?, json!({ "allows_commands": allows_commands }));
                json!({ "version": version, "path": "a running game", "errors": null, "content": content, "game": game })
            }
            "curve" => catalogue::curve(&rules()?, &parse::<String>(body)?)?,
            "curve_at" => catalogue::curve_at(&rules()?, parse(body)?)?,
            "timeline" => {
                let names = asked()?.also;
                let (recording, rules) = self.ask(move |game, watch| {
                    watch.look_at(game, &names);
                    Ok((watch.recording.clone(), game.world.rules().clone()))
                })?;
                recording.to_timeline(&rules)
            }
            "entities" => json!(self.ask_slowly(search(asked()?.search.to_lowercase()))?),
            "moment" => {
                let name = asked()?.entity;
                self.ask(move |game, _| sheet::describe(game, &name))?
            }
            "hit" => {
                let number = asked()?.hit;
                self.ask(move |game, _| hits::report(game, number))?
            }
            "explain" => {
                let Asked { entity, attribute, .. } = asked()?;
                self.ask(move |game, _| {
                    let entity = game.find(&entity).ok_or_else(|| absent(&entity))?;
                    explanation::report(
                        game,
                        entity,
                        game.world.rules().attribute(&attribute)?,
                        &History::default(),
                    )
                })?
            }
            "command" => {
                let text = asked()?.command;
                json!(self.ask(move |game, watch| command(game, watch, &text))?)
            }
            _ => return Ok(None),
        }))
    }
}

fn search(wanted: String) -> impl FnMut(&mut Game, &mut Watch) -> Poll<Outcome<Vec<String>>> {
    let (mut next, mut found) = (0, Vec::new());
    move |game, _| {
        let entities: Vec<_> = game.world.entities_from(next).take(SEARCHED_PER_FRAME).collect();
        let names = entities.iter().map(|&entity| game.name_of(entity));
        found.extend(names.filter(|name| name.to_lowercase().contains(&wanted)).take(ENTITIES - found.len()));
        if let Some(last) = entities.get(SEARCHED_PER_FRAME - 1).filter(|_| found.len() < ENTITIES) {
            next = last.index() + 1;
            return Poll::Pending;
        }
        found.extend("global".contains(&wanted).then(|| "global".to_owned()));
        found.truncate(ENTITIES);
        Poll::Ready(Ok(std::mem::take(&mut found)))
    }
}

fn command(game: &mut Game, watch: &mut Watch, text: &str) -> Outcome<()> {
    if !watch.allows_commands {
        return Err(BadInput::new("the game does not allow commands"));
    }
    if text.len() > COMMAND_BYTES {
        return Err(BadInput::new(format!(
            "a running game takes {COMMAND_BYTES} bytes of commands at a time"
        )));
    }
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let known = words.filter_map(|word| Some((word.to_owned(), game.find(word)?))).collect();
    let mut done = Vec::new();
    let outcome = watch.visitor.run(game.world, text, known, &mut done);
    done.into_iter().for_each(|line| watch.log(Exact(game.world.now()), "command", line, None));
    outcome.map_err(BadInput)
}
