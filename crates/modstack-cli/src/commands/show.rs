//! `modstack show`

use std::path::PathBuf;

use modstack::*;

use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::scenario::suggestion;

#[derive(clap::Args)]
pub struct Show {
    /// A content file, or a folder of them
    path: PathBuf,
    /// The definition's name
    name: String,
}

impl Show {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let rules = Project::load(&self.path)?.rules;
        let name = self.name.as_str();
        // Each table is its own namespace, so one name may stand for several definitions.
        let found = [
            rules.item(name).map(|item| describe_item(&rules, item)),
            rules.set(name).map(|set| Ok(rules.item_set_tooltip(set)?.to_string())),
            rules.title(name).map(|title| Ok(rules.title_tooltip(title)?.to_string())),
            rules.ability(name).map(|ability| Ok(rules.ability_tooltip(ability)?.to_string())),
            rules.effect(name).map(|effect| Ok(rules.effect_tooltip(effect)?.to_string())),
        ];
        let texts = found.into_iter().flatten().collect::<Result<Vec<String>, Error>>()?;
        if texts.is_empty() {
            return Err(unknown(&rules, name));
        }
        output.line(texts.iter().map(|text| text.trim_end()).collect::<Vec<_>>().join("\n\n"));
        Ok(Status::Fine)
    }
}

fn describe_item(rules: &Rules, item: ItemId) -> Result<String, Error> {
    let mut text = rules.item_tooltip(item)?.to_string().trim_end().to_owned();
    let slots = rules.item_slots(item)?;
    if !slots.is_empty() {
        text.push_str("\n\nGenerated slots:");
    }
    text.extend(slots.iter().map(|slot| format!("\n  {slot}")));
    Ok(text)
}

fn unknown(rules: &Rules, name: &str) -> BadInput {
    fn names<I: Id>(rules: &Rules) -> impl Iterator<Item = &str> {
        rules.ids::<I>().filter_map(|id| rules.name(id).ok())
    }
    let known = names::<ItemId>(rules)
        .chain(names::<SetId>(rules))
        .chain(names::<TitleId>(rules))
        .chain(names::<AbilityId>(rules))
        .chain(names::<EffectId>(rules));
    let hint = suggestion(name, known).unwrap_or_default();
    BadInput::new(format!("no item, set, title, ability or effect is called `{name}`{hint}"))
}
