//! `modstack show`

use std::path::PathBuf;

use modstack::*;

use super::flags::{Layers, language};
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::scenario::{names_of, suggestion};

#[derive(clap::Args)]
pub struct Show {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The definition's name
    name: String,
    /// Print any definition as TOML, as it is once extended and patched, with where each key came from
    #[arg(long)]
    source: bool,
    /// Print the tooltip that a player reads, with no formulas, in this language
    #[arg(long, value_parser = language, conflicts_with = "source")]
    lang: Option<String>,
    /// Print the tooltip that a player reads at this level
    #[arg(long, value_name = "N", conflicts_with = "source")]
    level: Option<Num>,
    #[command(flatten)]
    layers: Layers,
}

impl Show {
    pub fn execute(&self, output: &mut Output) -> Outcome {
        let (content, name) = (Content::read_layers(self.layers.after(&self.path))?, self.name.as_str());
        if self.source
            && let Some(text) = content.resolved(name)?
        {
            output.line(text.trim_end());
            return Ok(Status::Fine);
        }
        let rules = Project::check(&content)?.rules;
        if self.source {
            let others = names_of::<KindId>(&rules).chain(names_of::<AttributeId>(&rules));
            let hint = suggestion(name, described(&rules).chain(others)).unwrap_or_default();
            return Err(BadInput::new(format!("no definition is called `{name}`{hint}")));
        }
        if self.lang.is_some() || self.level.is_some() {
            output.line(self.for_player(&rules)?);
            return Ok(Status::Fine);
        }
        // Each table is its own namespace, so one name may stand for several definitions.
        let found = [
            rules.item(name).map(|item| describe_item(&rules, item)),
            rules.affix(name).map(|affix| Ok(rules.affix_tooltip(affix)?.to_string())),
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

    fn for_player(&self, rules: &Rules) -> Outcome<String> {
        let language = self.lang.as_deref().unwrap_or_default();
        let is_akin = |known: &str| known.split('-').next() == language.split('-').next();
        if self.lang.is_some() && !rules.languages().any(is_akin) {
            let known = rules.languages().collect::<Vec<_>>().join(", ");
            return Err(BadInput::new(format!(
                "the content has no translation into `{language}`; it has: {known}"
            )));
        }
        let name = self.name.as_str();
        let found = [
            rules.item(name).map(Topic::of),
            rules.affix(name).map(Topic::of),
            rules.set(name).map(Topic::of),
            rules.title(name).map(Topic::of),
            rules.ability(name).map(Topic::of),
            rules.effect(name).map(Topic::of),
        ];
        let text = |topic: Topic| {
            Ok(rules.describe(self.level.into_iter().fold(topic, Topic::level))?.text_in(language))
        };
        let texts = found.into_iter().flatten().map(text).collect::<Outcome<Vec<_>>>()?;
        if texts.is_empty() { Err(unknown(rules, name)) } else { Ok(texts.join("\n\n")) }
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

/// The names of all that has a tooltip.
fn described(rules: &Rules) -> impl Iterator<Item = &str> {
    names_of::<ItemId>(rules)
        .chain(names_of::<AffixId>(rules))
        .chain(names_of::<SetId>(rules))
        .chain(names_of::<TitleId>(rules))
        .chain(names_of::<AbilityId>(rules))
        .chain(names_of::<EffectId>(rules))
}

fn unknown(rules: &Rules, name: &str) -> BadInput {
    let hint = suggestion(name, described(rules)).unwrap_or_default();
    BadInput::new(format!("no item, affix, set, title, ability or effect is called `{name}`{hint}"))
}
