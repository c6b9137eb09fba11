//! Counts of what has really happened, so that a run which stops reaching a feature fails.

use std::cell::Cell;

use crate::action::{Action, Craft, Ending, Made, Refusal};
use crate::content::formula::joined;

macro_rules! features {
    ($($group:ident { $($feature:ident)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Feature { $($($feature,)*)* }

        impl Feature {
            $(pub const $group: &[Feature] = &[$(Feature::$feature,)*];)*
        }

        const GROUPS: &[&[Feature]] = &[$(Feature::$group,)*];
    };
}

features! {
  COMMANDS {
    GiveItem Upgrade AddAffix AddRolledAffix DrawAffix RemoveAffix Reroll RerollStats Socket SocketAt
    SetSeed Spawn Despawn Link Unlink SetBase AddBase AddTag RemoveTag AddModifier RemoveModifier Apply Prepare Launch
    Release RemoveEffect RemoveStacks SetLevel Dispel RemoveOrigin RemoveOriginFrom Advance AdvanceUntil TimerLimit
    RollItem MakeItem Equip EquipAt Unequip Hand Discard Unlock ChooseTitle Use SetCooldown SetRemaining Raise
    Cancel
  }
  // States of the world, each counted at most once in a census.
  SHAPES {
    ThreeLevels FromGrandparent TwoParents SharedAncestor Siblings
    SumOverInheriting SumOverOther NestedSum SumOfInherited LiveParentRead LiveGlobalRead SourceInherits
    GlobalModifier GatedOnAncestor GatedOnGlobal LargeModifier
    ManyNames CollidingTags CollidingAttributes ManyTags ManyInstances ManyTimersAtOnce AmongTimers
  }
  OTHERS {
    TracedRead TracedAbsorb TracedIntercept
    // Refusals.
    Stale Invalid Derived MissingSource MissingArg Immune Requirement Chance NoDuration Overflow Equipped
    NotEquipped TooSoon NotOwned Cooldown Cost CycleByApply CycleByLink CycleByGear
    // Why instances ended.
    Expired Removed Dispelled Until Absorbed Cleared EndedByOrigin Unequipped Despawned
    // Values.
    Add MultiplyAdditive DivideAdditive MultiplyCompound AddFinal Override GroupRanked Shaped Bounded Inherited
    InheritedFromGlobal HitGated HitGatedFromAncestor HitGatedFromGlobal
    KeepRatio KeepMissing PoolClamped Drained Filled Depleted DepletedByMax
    // Reads.
    ParentRead HeirRead SumRead RemainingRead RememberedRead SnapshotRead CalcRead CurveRead Fault
    // Effects.
    Tick Inhibited ResumeReset ResumeExecute Removes FollowUp ChainCut BySource Refresh Keep Extend Independent
    StackReplaced PeriodReset ExecuteOnJoin ExpireOne OverflowFollowUp
    TakenTrigger DealtTrigger DepletedTrigger RiseTrigger TriggerRested Absorb
    ScriptWrite ScriptWriteToOther ScriptApply ScriptDraw ScopedRead ScopedSnapshot ScopedTransient
    // Tables, variables and reads of instances.
    Table Repeated AimedAtNobody VariableRead VariableSet VariableKept FunctionRead DiceRolled SameEntity ReadBySource
    // Reactions.
    DealingTrigger TakingTrigger AppliedTrigger AppliesTrigger BlockedTrigger EventTrigger Consumed WritePutOff
    DepletionPutOff RemovedByScript DispelledByScript RaisedByScript HitTagged PassingTagged AbsorbedByScript
    Redirected Converted NothingPassed
    // Clocks.
    Counted CountedBySource Paused Retimed ExecutionFellDue ExpiryFellDue
    // Abilities.
    MissingTarget SeveralTargets TargetSkipped SeveralChargesMissing ChargeRegained CooldownCounted CooldownRead
    CooldownChanged CooldownChangedByTag CastRefused CastOfNoTime CastFinished CastInterrupted CastAbandoned Pulse
    PaidAtEnd UnpaidAtEnd PreparedByAbility ShotLaunched LifetimeEnded UsingTrigger UsedTrigger
    // Held things.
    KindEffect ItemReplaced SetBonus TraitStat TagStat
    // Loot.
    DrawnByWeight PoolRanOut CraftedWhileWorn HeldEffectUpgraded SocketedWhileWorn GemReplaced WentWithHost
    WornThroughHost LocalStat SeveralLocalStats CycleByCraft ItemCompared ItemImported ItemImportedAfterPatch
    // Checks beside the comparison with the model.
    Explained HitRead SplitStep ModifierOrder WatchedChange Restore SaveAndLoad Reload ReloadWithNewIds WhatIf
    Preview Rehearsal FullWorld Census PartialRead
    // Edited content.
    StepBesideEdits Patched Reordered PatchClosedCycle PatchTookGearOff LoadMatchedReload Imported ImportedLinked SpawnedLinked
    // Reads of many values at once.
    BatchAfterWrite BatchPartlyRead BatchInPreview BatchOfKinds BatchOfSiblings BatchWithGlobal BatchWithStale
  }
}

pub struct Coverage(Vec<Cell<u64>>);

impl Coverage {
    pub fn new() -> Coverage {
        Coverage(vec![Cell::new(0); GROUPS.iter().map(|group| group.len()).sum()])
    }

    pub fn saw(&self, feature: Feature) {
        self.0[feature as usize].update(|count| count + 1);
    }

    pub fn saw_if(&self, happened: bool, feature: Feature) {
        if happened {
            self.saw(feature);
        }
    }

    pub fn count(&self, feature: Feature) -> u64 {
        self.0[feature as usize].get()
    }

    /// What never happened, and the shapes that under one census in a hundred found.
    pub fn missed(&self) -> Vec<Feature> {
        let rare = self.count(Feature::Census) / 100;
        let too_few = |feature| if Feature::SHAPES.contains(&feature) { rare } else { 0 };
        GROUPS.concat().into_iter().filter(|&feature| self.count(feature) <= too_few(feature)).collect()
    }

    pub fn summary(&self) -> String {
        let entry = |feature: &Feature| match self.count(*feature) {
            count if Feature::SHAPES.contains(feature) => {
                format!("{feature:?} {:.1}%", 100.0 * count as f64 / self.count(Feature::Census) as f64)
            }
            count => format!("{feature:?} {count}"),
        };
        joined(GROUPS.iter().map(|group| joined(group.iter().map(entry), ", ")), "\n")
    }

    pub fn saw_outcome(&self, action: &Action, result: Result<Made, Refusal>) {
        match result {
            Ok(_) => self.saw_success(action),
            Err(reason) => self.saw_refusal(action, reason),
        }
    }

    fn saw_success(&self, action: &Action) {
        self.saw(match action {
            Action::SetSeed(_) => Feature::SetSeed,
            Action::Spawn { .. } => Feature::Spawn,
            Action::Despawn(_) => Feature::Despawn,
            Action::Link { .. } => Feature::Link,
            Action::Unlink { .. } => Feature::Unlink,
            Action::SetBase { .. } => Feature::SetBase,
            Action::AddBase { .. } => Feature::AddBase,
            Action::AddTag { .. } => Feature::AddTag,
            Action::RemoveTag { .. } => Feature::RemoveTag,
            Action::AddModifier(..) => Feature::AddModifier,
            Action::RemoveModifier(_) => Feature::RemoveModifier,
            Action::Apply(..) => Feature::Apply,
            Action::Prepare(_) => Feature::Prepare,
            Action::Launch { .. } => Feature::Launch,
            Action::Release(_) => Feature::Release,
            Action::RemoveEffect(_) => Feature::RemoveEffect,
            Action::RemoveStacks(..) => Feature::RemoveStacks,
            Action::SetLevel(..) => Feature::SetLevel,
            Action::SetRemaining(..) => Feature::SetRemaining,
            Action::Raise { .. } => Feature::Raise,
            Action::Dispel { .. } => Feature::Dispel,
            Action::RemoveOrigin(_, None) => Feature::RemoveOrigin,
            Action::RemoveOrigin(_, Some(_)) => Feature::RemoveOriginFrom,
            Action::Advance(_) => Feature::Advance,
            Action::AdvanceUntil { .. } => Feature::AdvanceUntil,
            Action::Give { order, .. } if !order.is_plain() => Feature::GiveItem,
            Action::Give { order, .. } if order.rolls.is_none() => Feature::RollItem,
            Action::Give { .. } => Feature::MakeItem,
            Action::Craft(_, Craft::Upgrade(_)) => Feature::Upgrade,
            Action::Craft(_, Craft::Add { rolls: None, .. }) => Feature::AddAffix,
            Action::Craft(_, Craft::Add { .. }) => Feature::AddRolledAffix,
            Action::Craft(_, Craft::Draw { .. }) => Feature::DrawAffix,
            Action::Craft(_, Craft::Remove { .. }) => Feature::RemoveAffix,
            Action::Craft(_, Craft::Reroll { .. }) => Feature::Reroll,
            Action::Craft(_, Craft::RerollStats) => Feature::RerollStats,
            Action::Socket { position: None, .. } => Feature::Socket,
            Action::Socket { .. } => Feature::SocketAt,
            Action::Equip { position: None, .. } => Feature::Equip,
            Action::Equip { .. } => Feature::EquipAt,
            Action::Unequip(_) => Feature::Unequip,
            Action::Hand { .. } => Feature::Hand,
            Action::Discard(_) => Feature::Discard,
            Action::Unlock { .. } => Feature::Unlock,
            Action::ChooseTitle { .. } => Feature::ChooseTitle,
            Action::Use { .. } => Feature::Use,
            Action::Cancel { .. } => Feature::Cancel,
            Action::SetCooldown { .. } => Feature::SetCooldown,
        });
    }

    fn saw_refusal(&self, action: &Action, reason: Refusal) {
        self.saw(match (reason, action) {
            ("stale", _) => Feature::Stale,
            ("invalid", _) => Feature::Invalid,
            ("derived", _) => Feature::Derived,
            ("missing_source", _) => Feature::MissingSource,
            ("missing_target", _) => Feature::MissingTarget,
            ("missing_arg", _) => Feature::MissingArg,
            ("immune", _) => Feature::Immune,
            ("requirement", _) => Feature::Requirement,
            ("chance", _) => Feature::Chance,
            ("no_duration", _) => Feature::NoDuration,
            ("overflow", _) => Feature::Overflow,
            ("equipped", _) => Feature::Equipped,
            ("not_equipped", _) => Feature::NotEquipped,
            ("too_soon", _) => Feature::TooSoon,
            ("not_owned", _) => Feature::NotOwned,
            ("cooldown", _) => Feature::Cooldown,
            ("capacity", _) => Feature::TimerLimit,
            ("cost", _) => Feature::Cost,
            ("cycle", Action::Link { .. }) => Feature::CycleByLink,
            ("cycle", Action::Craft(..) | Action::Socket { .. }) => Feature::CycleByCraft,
            ("cycle", Action::Equip { .. } | Action::ChooseTitle { .. }) => Feature::CycleByGear,
            ("cycle", _) => Feature::CycleByApply,
            _ => unreachable!("the model has no refusal `{reason}`"),
        });
    }

    pub fn saw_trigger(&self, on: &str) {
        self.saw(match on {
            "taken" => Feature::TakenTrigger,
            "dealt" => Feature::DealtTrigger,
            "depleted" => Feature::DepletedTrigger,
            "rise" => Feature::RiseTrigger,
            "dealing" => Feature::DealingTrigger,
            "taking" => Feature::TakingTrigger,
            "applied" => Feature::AppliedTrigger,
            "applies" => Feature::AppliesTrigger,
            "blocked" => Feature::BlockedTrigger,
            "using" => Feature::UsingTrigger,
            "used" => Feature::UsedTrigger,
            "event" => Feature::EventTrigger,
            _ => unreachable!("the model has no trigger on `{on}`"),
        });
    }

    pub fn saw_ending(&self, reason: Ending) {
        self.saw(match reason {
            Ending::Expired => Feature::Expired,
            Ending::Removed => Feature::Removed,
            Ending::Dispelled => Feature::Dispelled,
            Ending::Until => Feature::Until,
            Ending::Absorbed => Feature::Absorbed,
            Ending::Overflow => Feature::Cleared,
            Ending::Origin => Feature::EndedByOrigin,
            Ending::Unequipped => Feature::Unequipped,
            Ending::Despawned => Feature::Despawned,
        });
    }
}
