//! `modstack show`

use std::path::PathBuf;

use modstack::*;

use super::flags::Layers;
use crate::output::{BadInput, Outcome, Output, Status};
use crate::project::Project;
use crate::scenario::suggestion;

#[derive(clap::Args)]
pub struct Show {
    /// A content file, a folder of them, or a pack
    path: PathBuf,
    /// The definition's name
    name: String,
    /// Print any definition as TOML, as it is once extended and patched, with where each key came from
    #[arg(long)]
    source: bool,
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
            let others = names::<KindId>(&rules).chain(names::<AttributeId>(&rules));
            let hint = suggestion(name, described(&rules).chain(others)).unwrap_or_default();
            return Err(BadInput::new(format!("no definition is called `{name}`{hint}")));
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

fn names<I: Id>(rules: &Rules) -> impl Iterator<Item = &str> {
    rules.ids::<I>().filter_map(|id| rules.name(id).ok())
}

/// The names of all that has a tooltip.
fn described(rules: &Rules) -> impl Iterator<Item = &str> {
    names::<ItemId>(rules)
        .chain(names::<AffixId>(rules))
        .chain(names::<SetId>(rules))
        .chain(names::<TitleId>(rules))
        .chain(names::<AbilityId>(rules))
        .chain(names::<EffectId>(rules))
}

fn unknown(rules: &Rules, name: &str) -> BadInput {
    let hint = suggestion(name, described(rules)).unwrap_or_default();
    BadInput::new(format!("no item, affix, set, title, ability or effect is called `{name}`{hint}"))
}
