//! What the add-on does in the editor: names in the inspector, warnings on nodes, and content in exports.

mod export;
mod plugin;

use std::cell::RefCell;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use modstack::{AttributeId, AttributeRole, KindId, Rules};

use crate::files::{Finding, Sources};
use crate::host;
use crate::types;

type Compiled = Result<Rules, Vec<Finding>>;

thread_local! {
    /// The inspector asks again for each property of each node.
    static KNOWN: RefCell<Vec<(Sources, Compiled)>> = const { RefCell::new(Vec::new()) };
}

/// How many lists of layers are remembered. Typing a path makes one for each letter.
const REMEMBERED: usize = 8;

/// The rules of these layers as their files are now, and those files.
fn compiled(roots: Vec<String>) -> (Compiled, Vec<String>) {
    KNOWN.with_borrow_mut(|known| {
        let found =
            known.iter().position(|(sources, _)| sources.roots() == roots).map(|place| known.remove(place));
        let (sources, rules) = found.filter(|(sources, _)| !sources.have_changed()).unwrap_or_else(|| {
            let mut sources = Sources::new(roots);
            let rules = sources.compile().map(|(checked, _)| checked.rules().clone());
            (sources, rules)
        });
        let answer = (rules.clone(), sources.files().map(str::to_owned).collect());
        known.insert(0, (sources, rules));
        known.truncate(REMEMBERED);
        answer
    })
}

/// Has the inspector offer the content's names for an actor's properties.
pub fn offer_names(property: &mut PropertyInfo, kind: &str, roots: impl FnOnce() -> Vec<String>) {
    let name = property.property_name.to_string();
    let Some((Ok(rules), _)) = matches!(&*name, "kind" | "bases" | "watched").then(|| compiled(roots()))
    else {
        return;
    };
    let attributes = |is_wanted: fn(AttributeRole) -> bool| {
        let of_kind = rules.kind(kind).and_then(|kind| rules.kind_attributes(kind)).map(Vec::from_iter);
        let all = of_kind.unwrap_or_else(|_| rules.ids::<AttributeId>().collect());
        let wanted = all.into_iter().filter(|&id| rules.attribute_role(id).is_ok_and(is_wanted));
        Vec::from_iter(wanted.filter_map(|id| rules.name(id).ok())).join(",")
    };
    // The hint of a collection is that of its elements: their type, their own hint, and its text.
    let choice =
        |sort: VariantType, names: String| format!("{}/{}:{names}", sort.ord, PropertyHint::ENUM.ord());
    let (hint, text) = match &*name {
        "kind" => {
            let kinds = rules.ids::<KindId>().filter_map(|id| rules.name(id).ok());
            (PropertyHint::ENUM_SUGGESTION, Vec::from_iter(kinds).join(","))
        }
        "bases" => {
            let stored = attributes(|role| matches!(role, AttributeRole::Stored | AttributeRole::Pool));
            (
                PropertyHint::TYPE_STRING,
                format!("{};{}:", choice(VariantType::STRING_NAME, stored), VariantType::FLOAT.ord),
            )
        }
        _ => (
            PropertyHint::TYPE_STRING,
            choice(VariantType::STRING, attributes(|role| role != AttributeRole::Meta)),
        ),
    };
    property.hint_info = PropertyHintInfo { hint, hint_string: GString::from(&text) };
}

pub fn content_warnings(roots: Vec<String>) -> PackedStringArray {
    let (rules, files) = compiled(roots);
    let errors = rules.err().unwrap_or_default().into_iter().filter(|it| it.is_error).map(|it| it.summary());
    let is_imported = |file: &&String| {
        file.to_lowercase().ends_with(".csv")
            && !file.match_indices('/').any(|(end, _)| is_ignored(&file[..end]))
    };
    let sheets = files.iter().filter(|file| file.starts_with("res://")).find(is_imported).map(|file| {
        format!("Godot imports {file} as a translation. Put an empty file named .gdignore in the content's folder.")
    });
    errors.chain(sheets).map(|text| GString::from(&text)).collect()
}

fn is_ignored(folder: &str) -> bool {
    std::path::Path::new(&host::on_disk(&format!("{folder}/.gdignore"))).exists()
}

pub fn actor_warnings(
    roots: Vec<String>,
    kind: &str,
    bases: &types::Dictionary,
    watched: &PackedStringArray,
) -> PackedStringArray {
    // Content that does not load is the world's warning.
    let Ok(rules) = compiled(roots).0 else { return PackedStringArray::new() };
    let kind = rules.kind(kind).err().filter(|_| !kind.is_empty());
    let names = bases.0.keys_shared().map(|key| key.stringify()).chain(watched.to_vec());
    let attributes = names.filter_map(|name| rules.attribute(&name.to_string()).err());
    kind.into_iter().chain(attributes).map(|error| GString::from(&error.to_string())).collect()
}
