//! Calculations, executions and attribute hooks written in Rust. Each gets a narrow view and cannot re-enter
//! the world.

mod hooks;
mod natives;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use hooks::{AfterWrite, AttributeWrite, Verdict};
pub(crate) use natives::Output;
pub use natives::{NativeInputs, NativeOutputs};

use crate::dense::Dense;
use crate::error::Result;
use crate::index::*;
use crate::{Error, ErrorKind, Num, Rules, Table};

type Calculation = Arc<dyn Fn(&NativeInputs<'_>) -> Num + Send + Sync>;
type Execution = Arc<dyn Fn(&NativeInputs<'_>, &mut NativeOutputs<'_>) + Send + Sync>;
type Before = Arc<dyn Fn(&AttributeWrite) -> Verdict + Send + Sync>;
type After = Arc<dyn Fn(&AttributeWrite, &mut AfterWrite<'_>) + Send + Sync>;

/// By name, so that it outlives a reload.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    pub calculations: BTreeMap<String, Calculation>,
    pub executions: BTreeMap<String, Execution>,
    pub hooks: BTreeMap<String, Hooks>,
}

#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub before: Vec<Before>,
    pub after: Vec<After>,
}

#[derive(Clone)]
pub(crate) enum Native {
    Calculation(Calculation),
    Execution(Execution),
}

/// A registry, addressed by the indices of one set of rules.
#[derive(Clone)]
pub(crate) struct Extensions {
    pub natives: Dense<NativeIx, Native>,
    /// Empty if no attribute has any.
    hooks: Vec<Option<Hooks>>,
}

impl Registry {
    pub fn resolve(&self, rules: &Rules) -> Result<Extensions> {
        let defs = rules.defs();
        let natives = defs.natives.iter().map(|def| {
            let (sort, native) = match def.is_execution {
                true => ("execution", self.executions.get(&*def.name).cloned().map(Native::Execution)),
                false => ("calculation", self.calculations.get(&*def.name).cloned().map(Native::Calculation)),
            };
            native.ok_or_else(|| {
                let name = &def.name;
                let message = format!(
                    "the native {sort} `{name}` has no code; register it with `WorldBuilder::{sort}`"
                );
                Error::text(ErrorKind::MissingNative, message)
            })
        });
        let mut hooks = Vec::new();
        for (name, registered) in &self.hooks {
            let renamed =
                defs.renames.iter().find(|(table, old, _)| *table == Table::Attributes && **old == **name);
            let attribute = match renamed {
                Some(&(_, _, attribute)) => attribute,
                None => rules.attribute(name)?.index,
            };
            hooks.resize(defs.attributes.len(), None);
            hooks[attribute as usize] = Some(registered.clone());
        }
        Ok(Extensions { natives: natives.collect::<Result<_>>()?, hooks })
    }
}

impl Extensions {
    #[inline(always)]
    pub fn hooks(&self, attribute: AttributeIx) -> Option<&Hooks> {
        self.hooks.get(attribute.as_usize())?.as_ref()
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.calculations.keys().chain(self.executions.keys())).finish()
    }
}
