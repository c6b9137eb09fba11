//! What the content holds, whichever scenario is open.

use modstack::*;
use serde_json::{Value, json};

use crate::output::{BadInput, Outcome};
use crate::report::Exact;
use crate::scenario::Script;

const CURVE_SAMPLES: i128 = 240;

pub fn describe(rules: &Rules, scenarios: &[Script], warnings: &[String]) -> Outcome<Value> {
    /// Those whose display name is not their name.
    fn renamed<I: Id>(rules: &Rules) -> impl Iterator<Item = (&str, &str)> {
        let names = rules.ids::<I>().filter_map(|id| rules.name(id).ok().zip(rules.display_name(id).ok()));
        names.filter(|(name, display)| name != display)
    }
    let displays = renamed::<EffectId>(rules)
        .chain(renamed::<AbilityId>(rules))
        .chain(renamed::<ItemId>(rules))
        .chain(renamed::<AffixId>(rules))
        .chain(renamed::<TitleId>(rules))
        .chain(renamed::<AttributeId>(rules));
    let items = rules.ids::<ItemId>().map(|item| {
        let slot = rules.optional_slot_of(item)?.map(|slot| rules.display_name(slot)).transpose()?;
        Ok(json!({ "name": rules.name(item)?, "display": rules.display_name(item)?, "slot": slot }))
    });
    let curves = rules
        .ids::<CurveId>()
        .map(|id| Ok(json!({ "name": rules.name(id)?, "display": rules.display_name(id)? })));
    let printing = scenarios.iter().filter(|script| script.prints().next().is_some());
    Ok(json!({
        "scenarios": scenarios.iter().map(|script| &script.name).collect::<Vec<_>>(),
        "printing": printing.map(|script| &script.name).collect::<Vec<_>>(),
        "items": items.collect::<Outcome<Vec<_>>>()?,
        "curves": curves.collect::<Outcome<Vec<_>>>()?,
        "displays": displays.collect::<Vec<_>>(),
        "warnings": warnings,
    }))
}

/// Both numbers are text, which keeps every digit.
pub fn curve_at(rules: &Rules, (name, x): (String, String)) -> Outcome<Value> {
    let x: Num = x.trim().parse().map_err(|error| BadInput(format!("Cannot read `{x}`: {error}")))?;
    Ok(json!(rules.curve_at(rules.curve(&name)?, x)?.to_string()))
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
