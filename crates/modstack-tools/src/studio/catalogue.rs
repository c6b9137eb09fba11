//! What the content holds, whichever scenario is open.

use modstack::{CurveId, Id, ItemId, Num, Rules};
use serde_json::{Value, json};

use crate::output::Outcome;
use crate::project::Project;
use crate::report::Exact;

const CURVE_SAMPLES: i128 = 240;

pub fn describe(project: &Project) -> Outcome<Value> {
    fn named<I: Id>(rules: &Rules) -> Outcome<Vec<Value>> {
        rules
            .ids::<I>()
            .map(|id| Ok(json!({ "name": rules.name(id)?, "display": rules.display_name(id)? })))
            .collect()
    }
    Ok(json!({
        "scenarios": project.scenarios.iter().map(|script| &script.name).collect::<Vec<_>>(),
        "items": named::<ItemId>(&project.rules)?,
        "curves": named::<CurveId>(&project.rules)?,
        "warnings": project.warnings,
    }))
}

/// The curve's points, and the engine's own values between them and a little beyond.
pub fn curve(rules: &Rules, name: &str) -> Outcome<Value> {
    let curve = rules.curve(name)?;
    let points = rules.curve_points(curve)?;
    let mut xs: Vec<Num> = points.iter().map(|point| point.0).collect();
    if let (Some(first), Some(last)) = (xs.first().copied(), xs.last().copied()) {
        let width = if first == last {
            Num::ONE.raw().into()
        } else {
            i128::from(last.raw()) - i128::from(first.raw())
        };
        let margin = CURVE_SAMPLES / 20;
        let raw_xs = (-margin..=CURVE_SAMPLES + margin)
            .map(|index| i128::from(first.raw()) + width * index / CURVE_SAMPLES);
        xs.extend(raw_xs.filter_map(|raw| raw.try_into().ok()).map(Num::from_raw));
    }
    // The instant before each point shows where a step falls.
    xs.extend(points.iter().map(|point| point.0 - Num::from_raw(1)));
    xs.sort();
    xs.dedup();
    let samples = xs.into_iter().map(|x| Ok([Exact(x), Exact(rules.curve_at(curve, x)?)]));
    Ok(json!({
        "points": points.iter().map(|&(x, y)| [Exact(x), Exact(y)]).collect::<Vec<_>>(),
        "samples": samples.collect::<Outcome<Vec<_>>>()?,
    }))
}
