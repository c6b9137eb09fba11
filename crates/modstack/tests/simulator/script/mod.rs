//! An episode as a scenario, which `modstack test` plays.

mod commands;
mod player;
mod tests;

use std::collections::BTreeSet;
use std::rc::Rc;

use modstack::Entity;

use crate::action::{Age, Happening, Made, entity_name};
use crate::content::Content;
use crate::content::names::{self, ATTRIBUTES, TAGS};
use crate::coverage::Coverage;
use crate::episode::History;
use crate::fixed::Fixed;
use crate::model::{Instance, Model};

/// The content, with a scenario of the actions that ends by expecting the model's values.
pub fn file(content: &Rc<Content>, history: &History) -> String {
    format!("{content}\n[scenarios]\nfailure = {0}\n{1}\n{0}\n", "'".repeat(3), scenario(content, history))
}

/// Plays the actions on a new model, which knows what the lines between the commands must say.
fn scenario(content: &Rc<Content>, history: &History) -> String {
    let mut model = Model::new(content.clone(), Rc::new(Coverage::new()), Entity::GLOBAL.to_bits());
    let mut unnamed: BTreeSet<Age> = history.iter().filter_map(|entry| entry.action.instance()).collect();
    let mut lines = vec![];
    for entry in history {
        model.next_entity_bits = entry.next_entity_bits;
        let (now, result) = (model.now, model.perform(&entry.action));
        lines.push(entry.action.line(now, result, &model));
        let faults = model.happenings.iter().filter(|&&happening| happening == Happening::Fault).count();
        lines.extend((faults > 0).then(|| format!("faults {faults}")));
        if let Ok(Made::Instance(age)) = result {
            unnamed.remove(&age);
        }
        // No command names what a follow-up, a kind or gear applies, and it may be gone by the time it is used.
        let found = model.instances.iter().filter(|instance| unnamed.remove(&instance.age));
        lines.extend(found.filter_map(|instance| find(&model, instance)));
    }
    lines.extend(expectations(&model));
    lines.join("\n")
}

fn find(model: &Model, instance: &Instance) -> Option<String> {
    let &Instance { age, target, ref cast, .. } = instance;
    let mut alike = model.instances_on(target).filter(|other| other.cast.effect.name == cast.effect.name);
    let (effect, position) = (names::effect(cast.effect.name?), alike.position(|other| other.age == age)?);
    Some(format!("find {effect} on {} at {} as h{age}", entity_name(target), position + 1))
}

fn expectations(model: &Model) -> Vec<String> {
    let mut lines = vec![expect("now", model.now)];
    for &id in &model.living {
        let entity = entity_name(id);
        for (attribute, name) in ATTRIBUTES.iter().enumerate() {
            lines.push(expect(&format!("base({entity}.{name})"), model.base(id, attribute, None)));
            lines.push(expect(&format!("{entity}.{name}"), model.value(id, attribute, None)));
        }
        for (tag, name) in TAGS.iter().enumerate() {
            lines.push(expect(&format!("{entity}.count({name})"), Fixed::whole(model.tag_count(id, tag))));
        }
        for ability in 0..model.content.abilities.len() {
            let name = names::ability(ability);
            lines.push(expect(&format!("{entity}.cooldown({name})"), model.cooldown(id, ability)));
            lines
                .push(expect(&format!("{entity}.charges({name})"), Fixed::whole(model.charges(id, ability))));
        }
    }
    lines
}

fn expect(read: &str, value: Fixed) -> String {
    match value {
        // A formula cannot spell the least number, because it negates a positive one.
        Fixed(i64::MIN) => format!("expect {read} < -{}", Fixed::LARGEST),
        _ => format!("expect {read} == {value}"),
    }
}
