//! Prints a trace as a table.

use std::fmt;

use super::{HitTrace, TraceKind, TraceLine};
use crate::explain::{Row, entity_number, size, write_rows};
use crate::{Entity, Num};

impl HitTrace {
    /// Displays the table, calling each entity what `name` says.
    pub fn named<'a>(&'a self, name: impl Fn(Entity) -> String + 'a) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.print(f, &name))
    }

    fn print(&self, f: &mut fmt::Formatter<'_>, name: &dyn Fn(Entity) -> String) -> fmt::Result {
        write!(f, "{}", self.rules.display_name(self.effect).unwrap_or_default())?;
        if self.stacks != 1 {
            write!(f, " ×{}", self.stacks)?;
        }
        write!(f, " on {}", name(self.target))?;
        self.source.iter().try_for_each(|&source| write!(f, " from {}", name(source)))?;
        write!(f, ", at time {}", self.time)?;
        let rows: Vec<_> = self.lines.iter().flat_map(|line| line.rows(0, name)).collect();
        write_rows(f, &rows)?;
        if self.is_cut { f.write_str("\n  (the rest is left out)") } else { Ok(()) }
    }
}

impl TraceLine {
    /// What it tells of, in words, calling its entity what `name` says.
    pub fn label(&self, name: impl Fn(Entity) -> String) -> String {
        let (text, Some(entity)) = (&self.text, self.entity) else { return self.text.clone() };
        match self.kind {
            TraceKind::Child | TraceKind::Change => format!("{}.{text}", name(entity)),
            TraceKind::Write(_) => format!("writes {}.{text}", name(entity)),
            TraceKind::Hook => format!("a hook on {}.{text}", name(entity)),
            TraceKind::Trigger => format!("{text} on {} fires", name(entity)),
            TraceKind::Absorb => format!("{text} absorbs"),
            TraceKind::FollowUp => format!("sets off {text} on {}", name(entity)),
            _ => text.clone(),
        }
    }

    /// What it came to, in words: `40`, `+12`, `100 → 88` or `true`.
    pub fn outcome(&self) -> String {
        match (self.kind, self.before, self.value) {
            (TraceKind::Hook, _, None) => "vetoed".to_owned(),
            (_, _, None) => String::new(),
            (_, _, Some(value)) if self.is_condition => (value != Num::ZERO).to_string(),
            (TraceKind::Write(op), _, Some(magnitude)) => size(op, magnitude),
            (TraceKind::Pools, Some(amount), Some(taken)) if taken != amount => {
                format!("{taken} of {amount}")
            }
            (TraceKind::Pools, _, Some(value)) | (_, None, Some(value)) => value.to_string(),
            (_, Some(before), Some(after)) => format!("{before} → {after}"),
        }
    }

    /// Its own row, and those of its explanation unless that is only a base.
    pub(crate) fn rows(&self, depth: u32, name: &dyn Fn(Entity) -> String) -> Vec<Row> {
        let depth = depth + self.depth;
        let draw = self.before.filter(|_| self.kind == TraceKind::Roll);
        let remark = draw.map(|draw| format!("drew {draw}")).unwrap_or_default();
        let label = "  ".repeat(depth as usize) + &self.label(name);
        let mut rows = vec![[label, String::new(), self.outcome(), remark]];
        let is_telling =
            |it: &&crate::Explanation| it.is_absent || it.formula.is_some() || !it.lines.is_empty();
        if let Some(explanation) = self.explanation.as_deref().filter(is_telling) {
            rows.extend(explanation.rows(depth + 1, name));
        }
        rows
    }
}

impl fmt::Display for HitTrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, &|entity| {
            if entity == Entity::GLOBAL { "global".to_owned() } else { entity_number(entity) }
        })
    }
}
