//! Confidence intervals.

use distrs::{Normal, StudentsT};

/// How often an interval may miss.
pub const RISK: f64 = 0.05;

/// Half the width of Student's interval for an estimate from `count` independent runs, of which there are at least 2.
pub fn margin(standard_error: f64, count: u64, risk: f64) -> f64 {
    standard_error * StudentsT::ppf(1.0 - risk / 2.0, (count - 1) as f64)
}

/// Wilson's interval for a share, which keeps a width when something never happened, or always did.
pub fn of_share(share: f64, count: u64) -> [f64; 2] {
    let weight = Normal::ppf(1.0 - RISK / 2.0, 0.0, 1.0).powi(2) / count as f64;
    let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
    [-margin, margin].map(|margin| (share + weight / 2.0 + margin) / (1.0 + weight))
}
