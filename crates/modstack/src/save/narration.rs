//! A command in words, to tell a replay and where it differs.

use crate::{Application, Command, Entity, Id, Origin, Rules};

struct Narrator<'a>(&'a Rules, &'a dyn Fn(Entity) -> String);

impl Command {
    /// Names the command and what it acts on, calling each entity what `name` says. Its lesser options are left out.
    #[doc(hidden)]
    pub fn in_words(&self, rules: &Rules, name: impl Fn(Entity) -> String) -> String {
        narrate(self, rules, &name)
    }
}

fn narrate(command: &Command, rules: &Rules, who: &dyn Fn(Entity) -> String) -> String {
    use Command::*;
    let n = Narrator(rules, who);
    match *command {
        SetSeed { seed } => format!("set the seed to {seed}"),
        Spawn { ref spawn } | SpawnLinked { ref spawn, .. } => {
            format!("spawn {}", spawn.kind.map_or("an entity", |kind| n.name(kind)))
        }
        Despawn { entity } => format!("despawn {}", who(entity)),
        Link { child, relation, parent } => {
            format!("make {} the {} of {}", who(parent), n.name(relation), who(child))
        }
        Unlink { child, relation } => format!("unlink {} from its {}", who(child), n.name(relation)),
        SetBase { entity, attribute, base } => format!("set {} to {base}", n.of(attribute, entity)),
        AddBase { entity, attribute, amount } => format!("add {amount} to {}", n.of(attribute, entity)),
        AddTag { entity, tag, .. } => format!("add the tag {} to {}", n.name(tag), who(entity)),
        RemoveTag { entity, tag, .. } => format!("remove the tag {}", n.of(tag, entity)),
        AddModifier { entity, modifier } => format!("modify {}", n.of(modifier.attribute, entity)),
        RemoveModifier { modifier } => format!("remove modifier {}", modifier.index),
        Apply { ref application, target } => {
            format!("apply {} to {}", n.application(application), who(target))
        }
        Prepare { ref application } => format!("prepare {}", n.application(application)),
        Launch { prepared, target } => {
            format!("launch prepared effect {} at {}", prepared.index, who(target))
        }
        Release { prepared } => format!("release prepared effect {}", prepared.index),
        RemoveEffect { effect } => format!("remove effect {}", effect.index),
        RemoveStacks { effect, stacks } => {
            format!("remove {stacks} of the stacks of effect {}", effect.index)
        }
        Raise { entity, tag, .. } => format!("raise {} on {}", n.name(tag), who(entity)),
        SetRemaining { effect, remaining } => format!("leave effect {} with {remaining}", effect.index),
        SetLevel { effect, level } => format!("set the level of effect {} to {level}", effect.index),
        Dispel { entity, effect } => format!("dispel {}", n.of(effect, entity)),
        RemoveOrigin { origin } => format!("remove {}", n.origin(origin)),
        RemoveOriginFrom { entity, origin } => format!("remove {} from {}", n.origin(origin), who(entity)),
        Advance { time } => format!("advance by {time}"),
        AdvanceUntil { time, .. } => format!("advance until {time}"),
        Watch { entity, attribute } => format!("watch {}", n.of(attribute, entity)),
        Unwatch { entity, attribute } => format!("stop watching {}", n.of(attribute, entity)),
        RollItem { item, owner } | MakeItem { item, owner, .. } => {
            format!("give {} to {}", n.name(item), who(owner))
        }
        Equip { item } | EquipAt { item, .. } => format!("equip item {}", item.index),
        GiveItem { item: ref new, owner } => format!("give {} to {}", n.name(new.item), who(owner)),
        UpgradeItem { item, level } => format!("upgrade item {} to {level}", item.index),
        AddAffix { item, affix } | AddAffixWithRolls { item, affix, .. } => {
            format!("add {} to item {}", n.name(affix), item.index)
        }
        AddRandomAffix { item, pool } => format!("add an affix from {} to item {}", n.name(pool), item.index),
        RemoveAffix { item, affix } => format!("take {} off item {}", n.name(affix), item.index),
        RerollItem { item, .. } | RerollStats { item } => format!("reroll item {}", item.index),
        Socket { item, host } | SocketAt { item, host, .. } => {
            format!("socket item {} in item {}", item.index, host.index)
        }
        Unequip { item } => format!("unequip item {}", item.index),
        HandItem { item, to } => format!("hand item {} to {}", item.index, who(to)),
        DiscardItem { item } => format!("discard item {}", item.index),
        UnlockTitle { entity, title } => format!("unlock {} for {}", n.name(title), who(entity)),
        ChooseTitle { entity, title } => {
            format!("choose {} for {}", title.map_or("no title", |title| n.name(title)), who(entity))
        }
        UseAbility { user, ability, target } => {
            format!("use {} on {}", n.of(ability, user), who(target.unwrap_or(user)))
        }
        UseAbilityOn { user, ability, ref targets, .. } => match targets[..] {
            [] => format!("use {}", n.of(ability, user)),
            [target] => format!("use {} on {}", n.of(ability, user), who(target)),
            _ => format!("use {} on {} targets", n.of(ability, user), targets.len()),
        },
        CancelCast { user, ability } => {
            format!("cancel {} of {}", ability.map_or("the casts", |it| n.name(it)), who(user))
        }
        SetCooldown { user, ability, time } => {
            format!("set the cooldown of {} to {time}", n.of(ability, user))
        }
    }
}

pub(super) fn by_number(entity: Entity) -> String {
    if entity == Entity::GLOBAL { "global".to_owned() } else { format!("entity {}", entity.index) }
}

impl Narrator<'_> {
    fn name(&self, id: impl Id) -> &str {
        self.0.name(id).unwrap_or("an id of other rules")
    }

    fn of(&self, id: impl Id, entity: Entity) -> String {
        format!("{} of {}", self.name(id), self.1(entity))
    }

    fn application(&self, application: &Application) -> String {
        let source = application.source.map(|source| format!(" from {}", self.1(source)));
        format!("{}{}", self.name(application.effect), source.unwrap_or_default())
    }

    fn origin(&self, origin: Origin) -> String {
        format!("all of {}:{}", self.name(origin.tag), origin.number)
    }
}
