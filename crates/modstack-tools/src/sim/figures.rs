//! How means, shares and margins are written, so that the terminal, the pages and `diff` agree.

use modstack::Num;

use super::summary::Summary;

pub(super) fn mean_interval(summary: &Summary, is_condition: bool) -> Option<String> {
    let [low, high] = [summary.mean_low?, summary.mean_high?].map(|end| shown_mean(end.0, is_condition));
    Some(format!("{low} to {high}"))
}

/// A condition's mean is how often it was true.
pub fn shown_mean(mean: Num, is_condition: bool) -> String {
    if is_condition { percentage(mean.to_f64()) } else { short(mean) }
}

/// Only what never happened reads 0%, and only what always did reads 100%.
pub(super) fn percentage(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".to_owned(),
        percent if (99.95..100.0).contains(&percent) => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

/// A difference or a margin, to one place or two digits, whichever says more.
pub fn rough(value: Num) -> String {
    let digits = value.raw().unsigned_abs().max(1).ilog10();
    let scale = Num::from_int(10_i64.pow(digits.saturating_sub(1).min(5)));
    ((value / scale) * scale).to_string()
}

/// Few enough places to take in at a glance.
pub(super) fn short(value: Num) -> String {
    let millionths = match value.abs().raw() {
        ..100_000 => 1,
        100_000..1_000_000 => 1_000,
        _ => 10_000,
    };
    let scale = Num::from_int(millionths);
    ((value / scale) * scale).to_string()
}
