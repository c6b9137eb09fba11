//! Prints an explanation as a table.

use std::fmt;

use super::{Explanation, ExplanationLine, LineKind, LineStatus};
use crate::{Entity, Num, Op};

/// Label, size, change, and remarks.
pub(crate) type Row = [String; 4];

impl Explanation {
    /// Displays the table, calling each holder but `global` what `name` says.
    pub fn named<'a>(&'a self, name: impl Fn(Entity) -> String + 'a) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.print(f, &name))
    }

    fn print(&self, f: &mut fmt::Formatter<'_>, name: &dyn Fn(Entity) -> String) -> fmt::Result {
        let attribute = self.rules.display_name(self.attribute).unwrap_or_default();
        write!(f, "{attribute} {}", self.value)?;
        write_rows(f, &self.rows(0, name))
    }

    pub(crate) fn rows(&self, depth: u32, name: &dyn Fn(Entity) -> String) -> Vec<Row> {
        let attribute = self.rules.display_name(self.attribute).unwrap_or_default();
        let (label, remark) = match self.is_absent {
            true => ("Absent", "the entity lacks this attribute".to_owned()),
            false => ("Base", self.formula.clone().unwrap_or_default()),
        };
        let mut rows: Vec<Row> = vec![[label.to_owned(), String::new(), self.base.to_string(), remark]];
        rows.extend(self.parts.iter().flat_map(|part| part.rows(1, name)));
        for lines in self.lines.chunk_by(|a, b| a.kind == b.kind) {
            let mut indent = "";
            if let LineKind::Modifier(op) = lines[0].kind
                && let Some(&(_, total)) = self.totals.iter().find(|(totalled, _)| *totalled == op)
                && lines.len() > 1
            {
                rows.push([
                    format!("{attribute} {}", size(op, total)),
                    String::new(),
                    String::new(),
                    String::new(),
                ]);
                indent = "  ";
            }
            rows.extend(lines.iter().map(|line| self.row(line, indent, name)));
        }
        rows.iter_mut().for_each(|row| row[0].insert_str(0, &"  ".repeat(depth as usize)));
        rows
    }

    fn row(&self, line: &ExplanationLine, indent: &str, name: &dyn Fn(Entity) -> String) -> Row {
        let (label, size) = match line.kind {
            LineKind::Modifier(op) if line.stacks > 1 => {
                (format!("{} ×{}", line.label, line.stacks), size(op, line.magnitude))
            }
            LineKind::Modifier(op) => (line.label.clone(), size(op, line.magnitude)),
            LineKind::Base => ("Base formula".to_owned(), String::new()),
            LineKind::Hidden => (line.label.clone(), String::new()),
            LineKind::Shape => ("Shaped".to_owned(), format!("to {}", line.magnitude)),
            LineKind::Max => ("At most".to_owned(), line.magnitude.to_string()),
            LineKind::Min => ("At least".to_owned(), line.magnitude.to_string()),
        };
        let holder = (line.holder != self.entity).then(|| {
            format!(
                "from {}",
                if line.holder == Entity::GLOBAL { "global".to_owned() } else { name(line.holder) }
            )
        });
        let origin = line.origin.map(|origin| {
            format!("{}:{}", self.rules.name(origin.tag()).unwrap_or_default(), origin.number())
        });
        let reason = match line.status {
            LineStatus::Active => None,
            LineStatus::Inhibited => Some("inactive: inhibited"),
            LineStatus::Condition => Some("inactive: its condition is false"),
            LineStatus::Hit => Some("inactive: only in certain hits"),
            LineStatus::Outranked => Some("inactive: outranked in its group"),
            LineStatus::Overridden => Some("inactive: overridden"),
            LineStatus::Fault => Some("fault: a division by zero or the like gave 0"),
        };
        let counts = line.status == LineStatus::Active || line.change != Num::ZERO;
        let remarks: Vec<_> = [holder, origin, reason.map(str::to_owned)].into_iter().flatten().collect();
        [
            format!("{indent}{label}"),
            size,
            if counts { format!("{:+}", line.change) } else { String::new() },
            remarks.join(", "),
        ]
    }
}

/// Starts each row on a new line.
pub(crate) fn write_rows(f: &mut fmt::Formatter<'_>, rows: &[Row]) -> fmt::Result {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(200);
    let (labels, sizes, changes) = (width(0), width(1), width(2));
    for [label, size, change, remarks] in rows {
        write!(
            f,
            "\n{}",
            format!("  {label:labels$}  {size:>sizes$}  {change:>changes$}  {remarks}").trim_end()
        )?;
    }
    Ok(())
}

pub(crate) fn entity_number(entity: Entity) -> String {
    format!("entity {}", entity.index())
}

pub(crate) fn size(op: Op, magnitude: Num) -> String {
    match op {
        Op::Add => format!("{magnitude:+}"),
        Op::MultiplyAdditive => format!("{:+}%", (magnitude - Num::ONE) * Num::from_int(100)),
        Op::DivideAdditive => format!("÷{magnitude}"),
        Op::MultiplyCompound => format!("×{magnitude}"),
        Op::AddFinal => format!("then {magnitude:+}"),
        Op::Override => format!("= {magnitude}"),
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, &entity_number)
    }
}
