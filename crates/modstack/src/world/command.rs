//! Every change to a world, as data.

use super::World;
use crate::error::Result;
use crate::*;

/// A change to a world, to record, send or try out. [`World::execute`] makes the call of the same name.
///
/// Replays store these by their position in this list, so new ones are only ever added at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant and field is the `World` method and parameter of its name")]
pub enum Command {
    SetSeed { seed: u64 },
    Spawn { spawn: Box<Spawn> },
    Despawn { entity: Entity },
    Link { child: Entity, relation: RelationId, parent: Entity },
    Unlink { child: Entity, relation: RelationId },
    SetBase { entity: Entity, attribute: AttributeId, base: Num },
    AddTag { entity: Entity, tag: TagId, count: u32 },
    RemoveTag { entity: Entity, tag: TagId, count: u32 },
    AddModifier { entity: Entity, modifier: Modifier },
    RemoveModifier { modifier: ModifierHandle },
    Apply { application: Application, target: Entity },
    Prepare { application: Application },
    Launch { prepared: PreparedHandle, target: Entity },
    Release { prepared: PreparedHandle },
    RemoveEffect { effect: EffectHandle },
    RemoveStacks { effect: EffectHandle, stacks: u32 },
    SetLevel { effect: EffectHandle, level: Num },
    Dispel { entity: Entity, effect: EffectId },
    RemoveOrigin { origin: Origin },
    RemoveOriginFrom { entity: Entity, origin: Origin },
    Advance { time: Num },
    AdvanceUntil { time: Num, timer_limit: u64 },
    Watch { entity: Entity, attribute: AttributeId },
    Unwatch { entity: Entity, attribute: AttributeId },
    RollItem { item: ItemId, owner: Entity },
    MakeItem { item: ItemId, owner: Entity, rolls: Vec<Num> },
    Equip { item: ItemHandle },
    EquipAt { item: ItemHandle, position: u32 },
    Unequip { item: ItemHandle },
    HandItem { item: ItemHandle, to: Entity },
    DiscardItem { item: ItemHandle },
    UnlockTitle { entity: Entity, title: TitleId },
    ChooseTitle { entity: Entity, title: Option<TitleId> },
    UseAbility { user: Entity, ability: AbilityId, target: Option<Entity> },
    AddBase { entity: Entity, attribute: AttributeId, amount: Num },
    SetCooldown { user: Entity, ability: AbilityId, time: Num },
    SpawnLinked { spawn: Box<Spawn>, parents: Vec<(RelationId, Entity)> },
    Raise { entity: Entity, tag: TagId, source: Option<Entity> },
    SetRemaining { effect: EffectHandle, remaining: Num },
    UseAbilityOn { user: Entity, ability: AbilityId, targets: Vec<Entity>, context: u64 },
    CancelCast { user: Entity, ability: Option<AbilityId> },
    GiveItem { item: Box<NewItem>, owner: Entity },
    UpgradeItem { item: ItemHandle, level: Num },
    AddAffix { item: ItemHandle, affix: AffixId },
    AddAffixWithRolls { item: ItemHandle, affix: AffixId, rolls: Vec<Num> },
    AddRandomAffix { item: ItemHandle, pool: AffixPoolId },
    RemoveAffix { item: ItemHandle, affix: AffixId },
    RerollItem { item: ItemHandle, affixes: Vec<(AffixPoolId, u32)> },
    RerollStats { item: ItemHandle },
    Socket { item: ItemHandle, host: ItemHandle },
    SocketAt { item: ItemHandle, host: ItemHandle, position: u32 },
}

/// What a command's call returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Nothing.
    Done,
    /// A new entity.
    Entity(Entity),
    /// A new modifier.
    Modifier(ModifierHandle),
    /// The instance that an application started or joined.
    Effect(EffectHandle),
    /// A new prepared effect.
    Prepared(PreparedHandle),
    /// A new item, or the one that equipping replaced.
    Item(ItemHandle),
    /// How many things were removed.
    Count(u32),
    /// The affix that was drawn.
    Affix(AffixId),
}

impl World {
    /// Carries out a command, by the same way as the direct call.
    pub fn execute(&mut self, command: &Command) -> Result<Outcome> {
        let done = |()| Outcome::Done;
        let effect = |handle: Option<_>| handle.map_or(Outcome::Done, Outcome::Effect);
        let replaced = |handle: Option<_>| handle.map_or(Outcome::Done, Outcome::Item);
        match *command {
            Command::SetSeed { seed } => {
                self.set_seed(seed);
                Ok(Outcome::Done)
            }
            Command::Spawn { ref spawn } => self.spawn_from(spawn, &[]).map(Outcome::Entity),
            Command::SpawnLinked { ref spawn, ref parents } => {
                self.spawn_from(spawn, &self.parents(parents)?).map(Outcome::Entity)
            }
            Command::Despawn { entity } => self.despawn(entity).map(done),
            Command::Link { child, relation, parent } => self.link(child, relation, parent).map(done),
            Command::Unlink { child, relation } => self.unlink(child, relation).map(done),
            Command::SetBase { entity, attribute, base } => self.set_base(entity, attribute, base).map(done),
            Command::AddTag { entity, tag, count } => self.add_tag(entity, tag, count).map(done),
            Command::RemoveTag { entity, tag, count } => self.remove_tag(entity, tag, count).map(done),
            Command::AddModifier { entity, modifier } => {
                self.add_modifier(entity, modifier).map(Outcome::Modifier)
            }
            Command::RemoveModifier { modifier } => self.remove_modifier(modifier).map(done),
            Command::Apply { ref application, target } => self.apply(application, target).map(effect),
            Command::Prepare { ref application } => self.prepare(application).map(Outcome::Prepared),
            Command::Launch { prepared, target } => self.launch(prepared, target).map(effect),
            Command::Release { prepared } => self.release(prepared).map(done),
            Command::RemoveEffect { effect } => self.remove_effect(effect).map(done),
            Command::RemoveStacks { effect, stacks } => self.remove_stacks(effect, stacks).map(done),
            Command::SetLevel { effect, level } => self.set_level(effect, level).map(done),
            Command::Dispel { entity, effect } => self.dispel(entity, effect).map(Outcome::Count),
            Command::RemoveOrigin { origin } => self.remove_origin(origin).map(Outcome::Count),
            Command::RemoveOriginFrom { entity, origin } => {
                self.remove_origin_from(entity, origin).map(Outcome::Count)
            }
            Command::Advance { time } => self.advance(time).map(done),
            Command::AdvanceUntil { time, timer_limit } => self.advance_until(time, timer_limit).map(done),
            Command::Watch { entity, attribute } => self.watch(entity, attribute).map(done),
            Command::Unwatch { entity, attribute } => self.unwatch(entity, attribute).map(done),
            Command::RollItem { item, owner } => self.roll_item(item, owner).map(Outcome::Item),
            Command::MakeItem { item, owner, ref rolls } => {
                self.make_item(item, owner, rolls).map(Outcome::Item)
            }
            Command::GiveItem { item: ref new, owner } => self.give_item(&**new, owner).map(Outcome::Item),
            Command::UpgradeItem { item, level } => self.upgrade_item(item, level).map(done),
            Command::AddAffix { item, affix } => self.add_affix(item, affix).map(done),
            Command::AddAffixWithRolls { item, affix, ref rolls } => {
                self.add_affix_with_rolls(item, affix, rolls).map(done)
            }
            Command::AddRandomAffix { item, pool } => self.add_random_affix(item, pool).map(Outcome::Affix),
            Command::RemoveAffix { item, affix } => self.remove_affix(item, affix).map(done),
            Command::RerollItem { item, ref affixes } => self.reroll_item(item, affixes).map(done),
            Command::RerollStats { item } => self.reroll_stats(item).map(done),
            Command::Socket { item, host } => self.socket(item, host).map(replaced),
            Command::SocketAt { item, host, position } => self.socket_at(item, host, position).map(replaced),
            Command::Equip { item } => self.equip(item).map(replaced),
            Command::EquipAt { item, position } => self.equip_at(item, position).map(replaced),
            Command::Unequip { item } => self.unequip(item).map(done),
            Command::HandItem { item, to } => self.hand_item(item, to).map(done),
            Command::DiscardItem { item } => self.discard_item(item).map(done),
            Command::UnlockTitle { entity, title } => self.unlock_title(entity, title).map(done),
            Command::ChooseTitle { entity, title } => self.choose_title(entity, title).map(done),
            Command::UseAbility { user, ability, target } => {
                self.use_ability(user, ability, target).map(done)
            }
            Command::UseAbilityOn { user, ability, ref targets, context } => {
                self.use_ability_on(user, ability, targets, context).map(done)
            }
            Command::CancelCast { user, ability } => self.cancel_cast(user, ability).map(Outcome::Count),
            Command::AddBase { entity, attribute, amount } => {
                self.add_base(entity, attribute, amount).map(done)
            }
            Command::Raise { entity, tag, source } => self.raise(entity, tag, source).map(done),
            Command::SetRemaining { effect, remaining } => self.set_remaining(effect, remaining).map(done),
            Command::SetCooldown { user, ability, time } => self.set_cooldown(user, ability, time).map(done),
        }
    }
}
