//! The effects that a large game defines, and that take no part in a given fight.

/// Each sort's keys. They name the attributes and tags that a sword swing in `games/arpg` reads and writes.
const SORTS: &[&str] = &[
    "modifiers = [{ attribute = 'Damage', add = 'source.AttackPower * SIZE / 100' }]",
    "execution = 'Swing'
    tags = ['Attack.Melee']
    scoped = [{ read = 'Armor', percent = -SIZE }]",
    "chance = 0.5
    requires = 'Health < SIZE'
    removes = ['Debuff.Poison']
    on_apply = ['Barrier']",
    "duration = SIZE
    modifiers = [{ attribute = 'AttackPower', percent = SIZE }, { attribute = 'MaxHealth', add = SIZE }]",
    "duration = 5
    modifiers = [{ attribute = 'Armor', add = SIZE, when = 'Health < MaxHealth / 2' }]",
    "duration = 5
    modifiers = [{ attribute = 'CritMultiplier', add = 'Bleed / SIZE' }]",
    "duration = 5
    modifiers = [{ attribute = 'Impact', add = 'source.Poise / SIZE' }]",
    "duration = 5
    modifiers = [{ attribute = 'FireDamage', add = 'snapshot(source.SpellPower) / SIZE' }]",
    "duration = 5
    modifiers = [{ attribute = 'AttackPower', percent = SIZE, when = 'hit.target.has(Race.Goblin)' }]",
    "duration = 5
    modifiers = [{ attribute = 'Armor', add = SIZE, when = 'hit.has(Attack.Melee)' }]",
    "duration = 'infinite'
    modifiers = [{ attribute = 'CritChance', add = 0.01, when = 'heir.has(Class.Ranger)' }]",
    "duration = 5
    modifiers = [{ attribute = 'MoveSpeed', percent = -10, group = 'Slows' }]",
    "duration = 5
    modifiers = [{ attribute = 'Armor', multiply_compound = 1.1 }, { attribute = 'Laceration', override = SIZE }]",
    "duration = 'infinite'
    while = 'Poise < SIZE'
    modifiers = [{ attribute = 'BlockChance', add = 0.1 }]",
    "duration = 'infinite'
    until = 'Health < SIZE'
    grants = ['State.Parrying']
    on_remove = ['Staggered']",
    "duration = 6
    period = 2
    stacking = { by = 'source', limit = 3, overflow = ['Haemorrhage'] }
    modifiers = [{ attribute = 'Damage', add = SIZE }]
    cues = ['Cue.Burning']",
    "duration = 5
    immune_to = ['Attack.Melee', 'Debuff.Poison']
    on_expire = ['RegainPoise']",
    "duration = 5
    absorbs = { attribute = 'Damage', amount = SIZE, when = 'hit.has(Attack.Melee)' }",
    "duration = 'infinite'
    triggers = [
      { on = 'taken', attribute = 'Damage', apply = 'Barrier', chance = 0.1, cooldown = SIZE },
      { on = 'dealt', attribute = 'Damage', apply = 'Burning', to = 'other' },
    ]",
    "duration = 'infinite'
    triggers = [
      { on = 'depleted', attribute = 'Shield', apply = 'Emboldened' },
      { on = 'rise', when = 'Health < SIZE', apply = 'Mend' },
    ]",
    "duration = 'infinite'
    triggers = [
      { on = 'taking', attribute = 'Damage', run = 'amount = amount / 2', consume = 1 },
      { on = 'dealing', attribute = 'Damage', run = 'amount = amount + SIZE' },
    ]",
    "duration = SIZE
    clock = 'Unused.Turn'
    vars = { Count = 0 }
    on_expire = [{ effect = 'Barrier', to = 'source' }]
    triggers = [{ on = 'applied', run = 'var(Count) += 1' }]",
];

/// A content file with `count` effects, which take the sorts in turn.
pub fn effects(count: usize) -> String {
    let effect = |(index, keys): (usize, &&str)| {
        let size = 1 + index / SORTS.len();
        format!("[effects.Unused{index}]\n{}\n", keys.replace("SIZE", &size.to_string()))
    };
    let effects: String = SORTS.iter().cycle().take(count).enumerate().map(effect).collect();
    format!("tags = ['Unused.Turn']\ngroups.Slows.weights = [1, 0.5]\n{effects}")
}
