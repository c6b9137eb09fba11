//! Random templates, heirs and patches have the fingerprint of the same content written out.
//!
//! Each step is made twice: as TOML, and as a change to a plain value that is then printed in full.

use std::fmt::Write;

use fastrand::Rng;

use crate::*;

const LAYERS: usize = 4;

#[derive(Clone, Default)]
struct Effect {
    duration: Option<Size>,
    limit: Option<i64>,
    tags: Option<Vec<usize>>,
    /// Each an attribute and what is added to it.
    modifiers: Option<Vec<(usize, Size)>>,
}

#[derive(Clone)]
enum Size {
    Number(i64),
    Formula(String),
}

impl Size {
    fn random(random: &mut Rng) -> Size {
        if random.bool() {
            Size::Number(random.i64(1..9))
        } else {
            Size::Formula(format!("level + {}", random.u8(..)))
        }
    }

    fn toml(&self) -> String {
        match self {
            Size::Number(number) => number.to_string(),
            Size::Formula(formula) => format!("'{formula}'"),
        }
    }

    fn scale(&mut self, times: i64, plus: i64) -> String {
        match self {
            Size::Number(number) => *number = *number * times + plus,
            Size::Formula(formula) => *formula = format!("({formula}) * {times} + {plus}"),
        }
        format!("{{ times = {times}, plus = {plus} }}")
    }
}

fn list<T>(entries: &[T], toml: impl Fn(&T) -> String) -> String {
    format!("[{}]", entries.iter().map(toml).collect::<Vec<_>>().join(", "))
}

fn tag(tag: &usize) -> String {
    format!("'T{tag}'")
}

fn modifier((attribute, size): &(usize, Size)) -> String {
    format!("{{ attribute = 'A{attribute}', add = {} }}", size.toml())
}

impl Effect {
    /// Changes it at random, and returns the keys that say so.
    fn step(&mut self, random: &mut Rng) -> String {
        let (mut keys, mut unset) = (String::new(), Vec::new());
        match (&mut self.duration, random.u8(0..3)) {
            (Some(size), 0) => {
                _ = writeln!(keys, "duration = {}", size.scale(random.i64(1..3), random.i64(0..4)))
            }
            (Some(_), 1) => {}
            (duration, _) => {
                _ = writeln!(keys, "duration = {}", duration.insert(Size::random(random)).toml())
            }
        }
        match (&mut self.limit, random.u8(0..4)) {
            (Some(limit), 0) => (*limit, _) = (*limit + 2, writeln!(keys, "stacking.limit.plus = 2")),
            (Some(_), 1) => (self.limit, _) = (None, unset.push("stacking")),
            (limit, 2) => _ = writeln!(keys, "stacking = {{ limit = {} }}", limit.insert(random.i64(1..5))),
            _ => {}
        }
        let new = random.usize(0..3);
        match (&mut self.tags, random.u8(0..5)) {
            (Some(tags), 0) if tags.contains(&new) => {
                tags.retain(|&tag| tag != new);
                _ = writeln!(keys, "tags.remove = [{}]", tag(&new));
            }
            (Some(_), 1) => (self.tags, _) = (None, unset.push("tags")),
            (tags, 2) => _ = writeln!(keys, "tags = {}", list(tags.insert(vec![new]), tag)),
            (tags, 3) => {
                (_, _) =
                    (tags.get_or_insert_default().push(new), writeln!(keys, "tags.append = [{}]", tag(&new)))
            }
            _ => {}
        }
        if let Some(modifiers) = &mut self.modifiers {
            if let Some(&(gone, _)) = random.choice(modifiers.iter()).filter(|_| random.u8(0..3) == 0) {
                modifiers.retain(|modifier| modifier.0 != gone);
                _ = writeln!(keys, "modifiers.remove = [{{ attribute = 'A{gone}' }}]");
            }
            if let Some(&(changed, _)) = random.choice(modifiers.iter()).filter(|_| random.bool()) {
                let (times, plus) = (random.i64(1..3), random.i64(0..4));
                let edits: Vec<_> = modifiers
                    .iter_mut()
                    .filter(|it| it.0 == changed)
                    .map(|it| it.1.scale(times, plus))
                    .collect();
                _ = writeln!(
                    keys,
                    "modifiers.change = [{{ where.attribute = 'A{changed}', add = {} }}]",
                    edits[0]
                );
            }
        }
        if random.bool() {
            let new = (random.usize(0..3), Size::random(random));
            _ = writeln!(keys, "modifiers.append = [{}]", modifier(&new));
            self.modifiers.get_or_insert_default().push(new);
        }
        if !unset.is_empty() {
            _ = writeln!(keys, "unset = {unset:?}");
        }
        keys
    }

    fn toml(&self) -> String {
        let keys = [
            self.duration.as_ref().map(|size| format!("duration = {}\n", size.toml())),
            self.limit.map(|limit| format!("stacking.limit = {limit}\n")),
            self.tags.as_ref().map(|tags| format!("tags = {}\n", list(tags, tag))),
            self.modifiers.as_ref().map(|modifiers| format!("modifiers = {}\n", list(modifiers, modifier))),
        ];
        keys.into_iter().flatten().collect()
    }
}

#[test]
fn merged_content_has_the_fingerprint_of_the_same_content_written_out() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let (mut layers, mut written_out) = (vec![String::new(); LAYERS], String::new());
        let (mut effects, mut real) = (Vec::<(String, Effect)>::new(), Vec::new());
        for index in 0..random.usize(1..12) {
            // Names in no order, so that a parent may sort after its heir.
            let (name, layer) = (format!("{}{index}", random.char('B'..='S')), random.usize(0..LAYERS));
            let parent = random.choice(&effects).filter(|_| random.u8(0..4) > 0);
            let extends = parent.map(|parent| format!("extends = '{}'\n", parent.0)).unwrap_or_default();
            let (mut effect, is_template) =
                (parent.map(|parent| parent.1.clone()).unwrap_or_default(), random.u8(0..3) == 0);
            layers[layer] +=
                &format!("[effects.{name}]\ntemplate = {is_template}\n{extends}{}", effect.step(random));
            for text in &mut layers[layer..] {
                if random.bool() {
                    *text += &format!("[patch.effects.{name}]\n{}", effect.step(random));
                }
            }
            if !is_template {
                written_out += &format!("[effects.{name}]\n{}", effect.toml());
                real.push(name.clone());
            }
            effects.push((name, effect));
        }
        let layers: Vec<_> = layers.iter().map(String::as_str).collect();
        assert_same(&layers, &written_out);
        if seed % 10 == 0 {
            let shown = real.iter().map(|name| layered(&layers).resolved(name).unwrap().unwrap());
            assert_same(&layers, &shown.collect::<String>());
        }
    }
}
