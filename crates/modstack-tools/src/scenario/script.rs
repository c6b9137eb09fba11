//! A scenario with every name resolved.

use std::fmt;
use std::sync::Arc;

use modstack::*;

use super::formula::Formula;
use super::names::{Names, Slot};
use super::recorded::Recorded;

/// The steps are one flat list and blocks are jumps, so no depth of nesting can overflow the stack.
#[derive(Clone)]
pub struct Script {
    pub name: String,
    pub steps: Vec<Step>,
    pub names: Names,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<str>,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone)]
pub struct Step {
    pub place: Place,
    /// The line without its comment and padding.
    pub text: String,
    pub comment: String,
    pub kind: StepKind,
}

impl Step {
    pub fn begins_preview(&self) -> bool {
        matches!(self.kind, StepKind::Preview)
    }

    pub fn ends_preview(&self) -> bool {
        matches!(self.kind, StepKind::EndPreview)
    }
}

#[derive(Clone)]
pub enum StepKind {
    Do { action: Action, refused: Option<ErrorKind> },
    Faults(u64),
    Repeat { rounds: Rounds, end: usize },
    EndRepeat { start: usize },
    Preview,
    EndPreview,
}

#[derive(Clone)]
pub enum Rounds {
    Count(u64),
    Until(Formula),
}

/// An application whose source is known only once the scenario runs.
#[derive(Clone)]
pub struct PendingApplication {
    pub application: Box<Application>,
    pub source: Option<Slot>,
}

/// A change to a copy of an item.
#[derive(Clone)]
pub enum Craft {
    Upgrade(Num),
    Add(AffixId, Option<Vec<Num>>),
    Draw(AffixPoolId),
    Remove(AffixId),
    Reroll(Vec<(AffixPoolId, u32)>),
    RerollStats,
}

impl Craft {
    pub fn command(&self, item: ItemHandle) -> Command {
        match self.clone() {
            Craft::Upgrade(level) => Command::UpgradeItem { item, level },
            Craft::Add(affix, None) => Command::AddAffix { item, affix },
            Craft::Add(affix, Some(rolls)) => Command::AddAffixWithRolls { item, affix, rolls },
            Craft::Draw(pool) => Command::AddRandomAffix { item, pool },
            Craft::Remove(affix) => Command::RemoveAffix { item, affix },
            Craft::Reroll(counts) => Command::RerollItem { item, affixes: counts },
            Craft::RerollStats => Command::RerollStats { item },
        }
    }
}

#[derive(Clone)]
pub enum Action {
    Seed(u64),
    Spawn {
        name: Slot,
        kind: Option<KindId>,
        bases: Vec<(AttributeId, Num)>,
        parents: Vec<(RelationId, Slot)>,
    },
    Despawn(Slot),
    Link {
        child: Slot,
        relation: RelationId,
        parent: Slot,
    },
    Unlink {
        child: Slot,
        relation: RelationId,
    },
    Set {
        entity: Slot,
        attribute: AttributeId,
        value: Num,
    },
    Add {
        entity: Slot,
        attribute: AttributeId,
        amount: Num,
    },
    Tag {
        entity: Slot,
        tag: TagId,
        count: u32,
    },
    Untag {
        entity: Slot,
        tag: TagId,
        count: u32,
    },
    Modify {
        entity: Slot,
        modifier: Modifier,
        name: Option<Slot>,
    },
    Apply {
        application: PendingApplication,
        target: Slot,
        name: Option<Slot>,
    },
    Prepare {
        application: PendingApplication,
        name: Slot,
    },
    Launch {
        prepared: Slot,
        target: Slot,
        name: Option<Slot>,
    },
    Release(Slot),
    Find {
        effect: EffectId,
        entity: Slot,
        position: u32,
        name: Slot,
    },
    Remove {
        handle: Slot,
        stacks: Option<u32>,
    },
    Dispel {
        effect: EffectId,
        entity: Slot,
    },
    DispelOrigin {
        origin: Origin,
        entity: Option<Slot>,
    },
    Level {
        handle: Slot,
        level: Num,
    },
    Give {
        new: Box<NewItem>,
        owner: Slot,
        name: Slot,
    },
    Craft {
        item: Slot,
        craft: Craft,
    },
    Equip {
        item: Slot,
        host: Option<Slot>,
        position: Option<u32>,
    },
    Remaining {
        handle: Slot,
        remaining: Num,
    },
    Raise {
        entity: Slot,
        tag: TagId,
        source: Option<Slot>,
    },
    Unequip(Slot),
    Hand {
        item: Slot,
        to: Slot,
    },
    Discard(Slot),
    Unlock {
        title: TitleId,
        entity: Slot,
    },
    Title {
        entity: Slot,
        title: Option<TitleId>,
    },
    Use {
        user: Slot,
        ability: AbilityId,
        targets: Vec<Slot>,
        /// For the first effect that it prepares, which may come later.
        name: Option<Slot>,
    },
    Cancel {
        user: Slot,
        ability: Option<AbilityId>,
    },
    Cooldown {
        user: Slot,
        ability: AbilityId,
        time: Num,
    },
    Wait(Num),
    Fire,
    Reload,
    /// Part of a file that the studio has opened.
    Recorded(Arc<Recorded>),
    Expect(Formula),
    Print(Formula),
    Describe(Described),
    ExplainHit {
        effect: Option<EffectId>,
        target: Option<Slot>,
    },
    Explain {
        entity: Slot,
        attribute: AttributeId,
    },
}

/// What a `describe` line asks about.
#[derive(Clone, Copy)]
pub enum Described {
    Effect(Slot),
    Item(Slot),
    Ability { user: Slot, ability: AbilityId, target: Option<Slot> },
}

impl Action {
    /// The name that it gives to what it makes.
    pub fn name(&self) -> Option<Slot> {
        match *self {
            Action::Spawn { name, .. }
            | Action::Prepare { name, .. }
            | Action::Find { name, .. }
            | Action::Give { name, .. } => Some(name),
            Action::Modify { name, .. } | Action::Apply { name, .. } | Action::Launch { name, .. } => name,
            _ => None,
        }
    }
}

impl Script {
    pub fn new(name: &str) -> Script {
        Script { name: name.to_owned(), steps: Vec::new(), names: Names::new() }
    }

    fn actions(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match &step.kind {
            StepKind::Do { action, refused: None } => Some((index, action)),
            _ => None,
        })
    }

    /// Each `print` line, by its index among the steps.
    pub fn prints(&self) -> impl Iterator<Item = (usize, &Query)> {
        self.actions().filter_map(|(index, action)| match action {
            Action::Print(formula) => Some((index, &formula.query)),
            _ => None,
        })
    }

    /// For each step, whether it stands within `repeat`.
    pub fn repeated_steps(&self) -> Vec<bool> {
        let mut outermost_end = 0;
        let is_repeated = |(index, step): (usize, &Step)| {
            if let StepKind::Repeat { end, .. } = step.kind {
                outermost_end = outermost_end.max(end);
            }
            index < outermost_end
        };
        self.steps.iter().enumerate().map(is_repeated).collect()
    }

    pub fn explains_hits(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.kind, StepKind::Do { action: Action::ExplainHit { .. }, .. }))
    }

    /// Whether it starts from a save or a replay.
    pub fn is_recorded(&self) -> bool {
        self.actions().any(|(_, action)| matches!(action, Action::Recorded(_)))
    }

    /// Its commands, one a line.
    pub fn text(&self) -> String {
        self.steps.iter().map(|step| step.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn sets_seed(&self) -> bool {
        self.actions().any(|(_, action)| matches!(action, Action::Seed(_)))
    }
}
