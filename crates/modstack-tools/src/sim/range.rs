//! `FROM..TO:STEP`

use std::fmt;
use std::ops::RangeInclusive;

use modstack::Num;

use super::histogram::round_width_above;
use crate::report::Exact;

const VALUES: i128 = 1_000;
const ONE: i128 = Num::ONE.raw() as i128;

/// The whole numbers that a key takes, if it takes no others.
type Whole<'a> = Option<&'a RangeInclusive<i64>>;

/// In millionths.
#[derive(Clone, Copy)]
struct Range {
    from: i128,
    to: i128,
    step: i128,
}

/// The values of the range `text`, which follows `name=`. The error offers the nearest range that is right.
pub fn values(name: &str, text: &str, whole: Whole) -> Result<Vec<Num>, String> {
    Range::read(text).and_then(|range| range.values(whole)).map_err(|why| {
        let meant = Range::guess(text).map(|range| range.mended(whole));
        match meant.filter(|range| range.values(whole).is_ok()) {
            Some(range) => format!("{why}; did you mean `{name}={range}`?"),
            None => why,
        }
    })
}

impl Range {
    fn read(text: &str) -> Result<Range, String> {
        let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
        let (from, to) = ends.split_once("..").ok_or("a range is FROM..TO:STEP, such as 10..30:5")?;
        Ok(Range { from: raw(from)?, to: raw(to)?, step: raw(step)? })
    }

    /// Also understands the ways in which other languages, and people, write a range.
    fn guess(text: &str) -> Option<Range> {
        let separators = ["...", "..", "…", "–", "=", ":", ";", ",", "to", "step", "by", "[", "]"];
        let spaced = separators.iter().fold(text.to_owned(), |text, separator| text.replace(separator, " "));
        let words = spaced.split_whitespace().flat_map(|word| match word.rsplit_once('-') {
            Some((from, to)) if raw(from).is_ok() => vec![from, to],
            _ => vec![word],
        });
        match words.map(|word| raw(word).ok()).collect::<Option<Vec<_>>>()?[..] {
            [only] => Some(Range { from: only, to: only, step: ONE }),
            [from, to] => Some(Range { from, to, step: ONE }),
            [from, to, step] => Some(Range { from, to, step }),
            _ => None,
        }
    }

    fn mended(self, whole: Whole) -> Range {
        let (mut from, mut to) = (self.from.min(self.to), self.from.max(self.to));
        let mut step = if self.step == 0 { ONE } else { self.step.abs() };
        if let Some(whole) = whole {
            let rounded = |raw: i128| (raw + ONE / 2).div_euclid(ONE);
            [from, to] = [from, to]
                .map(|end| rounded(end).clamp((*whole.start()).into(), (*whole.end()).into()) * ONE);
            step = rounded(step).max(1) * ONE;
        }
        if (to - from) / step >= VALUES {
            step = round_width_above((to - from) / VALUES);
        }
        Range { from, to, step }
    }

    fn values(self, whole: Whole) -> Result<Vec<Num>, String> {
        let Range { from, to, step } = self;
        if step <= 0 {
            return Err("STEP must be above 0".to_owned());
        }
        if to < from {
            return Err("TO is below FROM".to_owned());
        }
        let count = (to - from) / step + 1;
        if count > VALUES {
            return Err(format!("that is {count} values, and the limit is {VALUES}, so take a larger STEP"));
        }
        let values: Vec<_> = (0..count).map(|index| Exact::of_raw(from + index * step).0).collect();
        if let Some(whole) = whole
            && let Some(wrong) = values.iter().find(|it| it.floor() != **it || !whole.contains(&it.to_int()))
        {
            return Err(format!(
                "it takes whole numbers from {} to {}, not {wrong}",
                whole.start(),
                whole.end()
            ));
        }
        Ok(values)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", Exact::of_raw(self.from).0, Exact::of_raw(self.to).0)?;
        if self.step == ONE { Ok(()) } else { write!(f, ":{}", Exact::of_raw(self.step).0) }
    }
}

fn raw(text: &str) -> Result<i128, String> {
    let number: Num = text.trim().parse().map_err(|error| format!("cannot read `{text}`: {error}"))?;
    Ok(number.raw().into())
}
