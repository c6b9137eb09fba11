//! Things that content did in play which have no meaning.

use crate::dense::NONE;
use crate::{Rules, Table, limits};

/// A division by zero, an endless chain of follow-ups or the like. Play goes on; the content needs mending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fault {
    cause: Trouble,
    /// Sites and generated effects have no ids, so a fault is tied to exactly the rules that raised it.
    fingerprint: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Trouble {
    Formula {
        site: u32,
    },
    Native {
        site: u32,
    },
    /// The chain's first follow-up, and its last few with `NONE` before them.
    Chain {
        first: u32,
        last: [u32; 4],
        too_deep: bool,
    },
    Capacity {
        effect: u32,
    },
}

impl Fault {
    pub(crate) fn new(rules: &Rules, cause: Trouble) -> Fault {
        Fault { cause, fingerprint: rules.fingerprint() }
    }

    /// Says what happened, naming the formula with its file and line, or the chain of effects.
    pub fn describe(&self, rules: &Rules) -> String {
        let described = (rules.fingerprint() == self.fingerprint).then(|| self.describe_in(rules)).flatten();
        described.unwrap_or_else(|| "a fault under other rules".to_owned())
    }

    fn describe_in(&self, rules: &Rules) -> Option<String> {
        let defs = rules.defs();
        let effect =
            |index: u32| defs.names.table(Table::Effects).get(index as usize).map(|entry| &*entry.name);
        Some(match self.cause {
            Trouble::Formula { site } => {
                let site = defs.sites.get(site as usize)?;
                let text =
                    if site.text.contains('\n') { String::new() } else { format!(", `{}`,", site.text) };
                format!(
                    "{}:{}: {}{text} divides by zero or takes a root, logarithm or power outside its domain",
                    site.file, site.line, site.key
                )
            }
            Trouble::Native { site } => format!(
                "{} used an id from other rules, wrote to a derived attribute or gave more than {} outputs",
                defs.sites.get(site as usize)?.key,
                limits::NATIVE_OUTPUTS
            ),
            Trouble::Chain { first, last, too_deep } => {
                let last: Vec<_> =
                    last.into_iter().filter(|&index| index != NONE).filter_map(effect).collect();
                let limit = match too_deep {
                    true => format!("depth {}", limits::FOLLOW_UP_DEPTH),
                    false => format!("{} follow-ups", limits::FOLLOW_UPS),
                };
                format!(
                    "a chain of follow-ups was cut at {limit}: {} → … → {}",
                    effect(first)?,
                    last.join(" → ")
                )
            }
            Trouble::Capacity { effect: index } => {
                format!("the world had no room for the follow-up {}", effect(index)?)
            }
        })
    }
}
