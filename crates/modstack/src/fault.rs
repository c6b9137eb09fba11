//! Things that content did in play which have no meaning.

use crate::index::{EffectIx, Ix, SiteIx};
use crate::{Rules, Table, limits};

/// A division by zero, an endless chain of follow-ups or the like. Play goes on; the content needs mending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fault {
    cause: Trouble,
    /// Sites and generated effects have no ids, so a fault is tied to exactly the rules that raised it.
    fingerprint: u64,
}

/// Events can be stored and sent, so it holds plain numbers, and new variants go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Trouble {
    Formula {
        site: u32,
    },
    Native {
        site: u32,
    },
    /// The chain's first follow-up, and its last few, each as its [`effect_number`].
    Chain {
        first: u32,
        last: [u32; 4],
        too_deep: bool,
    },
    Capacity {
        effect: u32,
    },
    Work {
        first: u32,
        last: [u32; 4],
    },
    Piled {
        effect: u32,
        has_ended: bool,
    },
    Rises {
        effect: u32,
    },
}

/// No effect has the number that stands for none.
pub(crate) fn effect_number(effect: Option<EffectIx>) -> u32 {
    effect.map_or(u32::MAX, Ix::get)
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
        let effect = |index: u32| defs.names.table(Table::Effects).get(index).map(|entry| &*entry.name);
        let chain = |first: u32, last: [u32; 4]| {
            let last: Vec<_> = last.into_iter().filter_map(effect).collect();
            Some(format!("{} → … → {}", effect(first)?, last.join(" → ")))
        };
        Some(match self.cause {
            Trouble::Formula { site } => {
                let site = defs.sites.get(SiteIx::new(site))?;
                let text =
                    if site.text.contains('\n') { String::new() } else { format!(", `{}`,", site.text) };
                format!(
                    "{}:{}: {}{text} divides by zero or takes a root, logarithm or power outside its domain",
                    site.file, site.line, site.key
                )
            }
            Trouble::Native { site } => format!(
                "{} used an id from other rules, wrote to a derived attribute or gave more than {} outputs",
                defs.sites.get(SiteIx::new(site))?.key,
                limits::NATIVE_OUTPUTS
            ),
            Trouble::Chain { first, last, too_deep } => {
                let limit = match too_deep {
                    true => format!("depth {}", limits::FOLLOW_UP_DEPTH),
                    false => format!("{} follow-ups", limits::FOLLOW_UPS),
                };
                format!("a chain of follow-ups was cut at {limit}: {}", chain(first, last)?)
            }
            Trouble::Work { first, last } => format!(
                "one command or timer set off more than the work limit allows, so the rest was dropped and the \
                 instances that it had piled up were ended: {}",
                chain(first, last)?
            ),
            Trouble::Piled { effect: index, has_ended } => format!(
                "follow-ups have piled up as many instances of {} as the pile limit allows, so {}; give it `stacking`",
                effect(index)?,
                if has_ended { "those on one entity were ended" } else { "one more was dropped" }
            ),
            Trouble::Rises { effect: index } => format!(
                "a `rise` trigger of {} kept turning true again, and was stopped after {} firings",
                effect(index)?,
                limits::RISES
            ),
            Trouble::Capacity { effect: index } => {
                format!("the world had no room for the follow-up {}", effect(index)?)
            }
        })
    }
}
