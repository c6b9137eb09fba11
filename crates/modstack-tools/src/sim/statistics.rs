//! A simulation's results as the library gives them.

use modstack::Num;

use super::Results;

/// What one `print` line gave over all the runs. A condition counts as 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// What it prints.
    pub formula: String,
    /// The comment on its line.
    pub label: String,
    /// How many values it printed.
    pub samples: u64,
    /// Their mean.
    pub mean: Num,
    /// Their standard deviation.
    pub sd: Num,
    /// The smallest.
    pub min: Num,
    /// The smallest that half of them do not exceed.
    pub median: Num,
    /// The largest.
    pub max: Num,
}

impl Results {
    pub fn statistics(&self) -> Vec<Statistics> {
        let reached =
            self.prints.iter().filter_map(|print| Some((print, print.rows.first()?.summary.as_ref()?)));
        reached
            .map(|(print, summary)| Statistics {
                formula: print.formula.clone(),
                label: print.label.clone(),
                samples: summary.samples,
                mean: summary.mean.0,
                sd: summary.sd.0,
                min: summary.min.0,
                median: summary.p50.0,
                max: summary.max.0,
            })
            .collect()
    }
}
