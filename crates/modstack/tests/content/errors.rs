//! Each mistake gives one error, at its place.

use crate::{error, errors_of, with_common};

fn in_effect(keys: &str, words: &str) {
    error(&format!("[effects.E]\n{keys}"), words);
}

fn in_stat(keys: &str, words: &str) {
    error(&format!("[items.I]\nslot = 'Hand'\nstats = [{keys}]"), words);
}

#[test]
fn unknown_keys_and_words() {
    error("[‸atributes]\nA = 1\n[kinds.k]\nbase = { A = 2 }", "did you mean `attributes`");
    error("‸version = 1", "the keys are `tags`");
    in_effect("‸duraton = 5\ngrants = ['State']", "did you mean `duration`");
    in_effect("‸stats = []", "did you mean `modifiers`");
    error("[items.I]\nslot = 'Hand'\n‸modifiers = []", "did you mean `stats`");
    in_effect("duration = 5\n‸perod = 1\nexecution = 'Hit'", "did you mean `period`");
    in_effect("modifiers = [{ ‸atribute = 'Attack', add = 1 }]", "did you mean `attribute`");
    in_effect("modifiers = [{ attribute = 'Attack', ‸mul = 1 }]", "unknown key `mul`");
    in_effect("duration = 1\nstacking = { by = ‸'sorce' }", "did you mean `source`");
    in_effect("duration = ‸'Infinite'", "did you mean `infinite`");
    error("[attributes]\nA = { pool = ‸'ratio' }", "`keep_ratio`");
    error("[attributes]\nA.‸mx = 5", "did you mean `max`");
    error("[attributes]\nA = 'count(Big)'\n‸tags = ['Big']", "above the file's first [header]");
}

#[test]
fn wrong_types_and_numbers() {
    error("[attributes]\nA = ‸true", "expected a number or a formula in quotes, found `true`");
    error("[attributes]\nA = ‸2024-01-01", "found a date");
    error("tags = ‸'A'", "expected a list");
    in_effect("requires = ‸1", "expected a condition");
    in_effect("duration = 1\nstacking = { limit = ‸0 }", "a whole number from 1");
    in_effect("duration = 1\nstacking = { limit = ‸1.5 }", "a whole number from 1");
    error("[settings]\ntitle_cooldown = ‸-1", "negative");
    error("[slots]\nS = ‸1001", "from 0 to 1000");
    for number in ["1e15", "-9223372036855", "0xFFFFFFFFFFFFFFFFFF", "99999999999999999999999", "inf", "nan"]
    {
        error(&format!("[attributes]\nA = ‸{number}"), "out of range");
    }
}

#[test]
fn names() {
    error("[attributes]\n‸'Max Health' = 1", "is not a name");
    error("tags = [‸'A..B']", "is not a name");
    error("[effects.‸2x]", "starts with a letter");
    error(&format!("[attributes]\n‸{} = 1", "A".repeat(257)), "256 bytes");
    error("[attributes]\n‸level = 1", "a word of formulas");
    error("[attributes]\n‸'owner.Tax' = 1", "a relation");
    error("[relations]\n‸source = {}", "a word of formulas");
    error("[items.X]\nslot = 'Hand'\n[titles.‸X]", "items and titles share");
}

#[test]
fn an_unquoted_dotted_name_is_told_to_be_quoted() {
    error("[attributes]\nA.B.‸C = 1\nD = 'A.B.C'", "write \"A.B.C\"");
    error("[attributes]\nA.‸B = { max = 1 }", "write \"A.B\"");
    error("[effects.Fire.‸Ball]\nduration = 1", "write \"Fire.Ball\"");
    error("[traits.T]\nClass.‸Mage = 'Attack'", "write \"Class.Mage\"");
}

#[test]
fn unknown_names() {
    in_effect("tags = [‸'State.Stuned']", "did you mean `State.Stunned`");
    in_effect("cues = [‸'Fanfare']", "declare it in `tags`");
    in_effect("on_apply = [‸'zap']", "did you mean `Zap`");
    in_effect("execution = ‸'Hitt'\nscoped = [{ read = 'Power', add = 1 }]", "did you mean `Hit`");
    in_stat("{ attribute = 'Attack', add = 1, group = ‸'Slo' }", "did you mean `Slow`");
    in_stat("{ trait = ‸'Main', add = 1 }", "unknown trait");
    error("[items.I]\nslot = ‸'Hands'", "did you mean `Hand`");
    error("[items.I]\nslot = 'Hand'\nset = ‸'S'", "unknown set");
    error("[abilities.A]\nargs = { ‸Amount = 1 }", "no formula reads");
    error("[kinds.k]\nattributes = [‸'Atack']\nbase = { Attack = 1 }", "did you mean `Attack`");
    error("[kinds.k]\nextends = ‸'creature'", "unknown kind");
}

#[test]
fn formulas_are_pointed_into() {
    error("[attributes]\nA = '1 + ‸Atack'", "did you mean `Attack`");
    error("[attributes]\n'Größe' = 1\nA = \"Gr\\u00f6ße +\\t‸Atack\"", "unknown attribute");
    error("[attributes]\nA = \"\"\"\n1 + \\\n    2 + ‸Atack\"\"\"", "unknown attribute");
    error("[executions]\nX = '''\r\nlet a = 1\r\ntarget.Damage += ‸b\r\n'''", "unknown");
    error(
        "[calculations]\nC = '2 * ‸Atack'\n[attributes]\nA = 'calc(C)'\nB = 'calc(C)'",
        "unknown attribute",
    );
    error("[calculations]\nC = { native = true, reads = ['Attack', '‸Atack'] }", "unknown attribute");
    in_effect("requires = '‸Attack'", "condition");
}

#[test]
fn attributes() {
    error("[attributes]\nA = { pool = true, ‸shape = 'value' }", "`shape` means nothing on the pool");
    error("[attributes]\nA = { meta = true, ‸max = 1 }", "means nothing on the meta attribute");
    error("[attributes]\nA = { meta = true, ‸replicate = 'all' }", "means nothing on the meta attribute");
    error("[attributes]\nA = { meta = true, ‸pool = true }", "both a pool and a meta");
    error("[attributes]\nA = { meta = ‸false, drains = ['Health'] }", "makes it a meta attribute");
    error("[attributes]\nA = { drains = ['Health'], ‸fills = ['Health'] }", "only one of");
    error("[attributes]\nA = { drains = [‸'Attack'] }", "not a pool");
    error("[attributes]\nA = { ‸cue = 'State' }", "not a meta attribute");
    error("[attributes]\n‸A = 'B'\nB = 'C'\nC = { max = 'A' }", "A → B → C → A");
}

#[test]
fn kinds_curves_and_groups() {
    error("[kinds.a]\nextends = 'b'\n[kinds.b]\nextends = ‸'a'", "a → b → a");
    error("[kinds.k]\nbase = { ‸Power = 1 }", "derived");
    error("[kinds.k]\nbase = { ‸Damage = 1 }", "meta");
    error("[kinds.k]\nattributes = ['Health']\nbase = { ‸Attack = 1 }", "does not have `Attack`");
    error("[curves]\nC = ‸[]", "at least one point");
    error("[curves]\nC = [[1, 1], ‸[1, 2]]", "must rise");
    error("[curves]\nC = [‸[1, 1, 1]]", "two numbers");
    error("[curves]\n‸C = { interpolation = 'step' }", "needs `points`");
    error("[groups]\nG = { weights = ‸[] }", "at least one weight");
}

#[test]
fn keys_that_mean_nothing_on_a_sort_of_effect() {
    let lasting = ["grants = []", "while = true", "until = true", "immune_to = []", "on_expire = []"];
    let more = [
        "on_remove = []",
        "stacking = {}",
        "triggers = []",
        "absorbs = { attribute = 'Damage', amount = 1 }",
    ];
    for key in lasting.iter().chain(&more) {
        in_effect(&format!("‸{key}"), "which is instant");
    }
    for key in ["execute_on_apply = false", "resume = 'reset'", "execution = 'Hit'", "scoped = []"] {
        in_effect(&format!("duration = 1\n‸{key}"), "no `period`");
    }
    in_effect("‸period = 1\ngrants = ['State']", "needs a `duration`");
    in_effect("duration = 1\nperiod = ‸0", "at least 0.001");
    in_effect("duration = 'infinite'\n‸on_expire = []", "never expires");
    for key in ["duration = ‸'extend'", "duration = ‸'independent'", "expiry = ‸'one'"] {
        in_effect(&format!("duration = 'infinite'\nstacking = {{ {key} }}"), "which is infinite");
    }
    for key in ["period = ‸'reset'", "execute = ‸true"] {
        in_effect(&format!("duration = 1\nstacking = {{ {key} }}"), "no `period`");
    }
}

#[test]
fn modifiers() {
    in_effect("modifiers = [‸{ attribute = 'Attack' }]", "needs one of `add`");
    in_effect("modifiers = [‸{ add = 1 }]", "needs `attribute`");
    in_effect(
        "modifiers = [{ attribute = 'Attack', add = 1, ‸percent = 1 }]",
        "only one of `add` and `percent`",
    );
    in_effect("modifiers = [{ attribute = ‸'Power', add = 1 }]", "derived");
    in_effect("modifiers = [{ attribute = 'Attack', add = 1, ‸group = 'Slow' }]", "executed");
    in_effect("modifiers = [{ attribute = 'Attack', add = 1, ‸lasting = true }]", "no `period`");
    in_effect("duration = 1\nmodifiers = [{ attribute = ‸'Health', add = 1 }]", "a pool");
    in_effect(
        "duration = 1\nperiod = 1\nmodifiers = [{ attribute = ‸'Damage', add = 1, lasting = true }]",
        "meta",
    );
    in_effect(
        "duration = 1\nmodifiers = [{ attribute = 'Attack', override = 1, ‸group = 'Slow' }]",
        "override",
    );
    error(
        "[effects.‸E]\nduration = 1\nmodifiers = [{ attribute = 'Attack', add = 'Power' }]",
        "Attack → Power",
    );
    error("[effects.‸E]\nduration = 'stacks'", "must state `scale_with_stacks`");
    error("[executions]\nX = 'target.Damage += stacks'\n[effects.‸E]\nexecution = 'X'", "scale_with_stacks");
}

#[test]
fn executions_and_scoped_modifiers() {
    in_effect("‸scoped = [{ read = 'Attack', add = 1 }]", "no `execution`");
    let scoped = |keys, words| in_effect(&format!("execution = 'Hit'\nscoped = [{keys}]"), words);
    scoped("{ read = ‸'Attack', add = 1 }", "never reads `Attack`");
    scoped("{ read = ‸'snapshot(source.Attack)', add = 1 }", "never reads");
    scoped("{ transient = ‸'Bonus', add = 1 }", "never reads `transient(Bonus)`");
    scoped("{ read = ‸'base(Attack)', add = 1 }", "an attribute's value");
    scoped("‸{ add = 1 }", "`read` or `transient`");
    error("[executions]\n‸X = { reads = [] }", "needs `native = true`");
    error("[executions]\n‸X = {}", "needs a `script`");
    error("[calculations]\n‸X = { native = true, formula = '1' }", "takes no `formula`");
}

#[test]
fn triggers_and_absorbs() {
    let trigger = |keys, words| in_effect(&format!("duration = 1\ntriggers = [{keys}]"), words);
    trigger("‸{ on = 'taken', apply = 'Zap' }", "needs `attribute`");
    trigger("‸{ on = 'rise', apply = 'Zap' }", "needs `when`");
    trigger("‸{ on = 'rise', when = true }", "needs `apply`");
    trigger("{ on = 'dealt', attribute = ‸'Health', apply = 'Zap' }", "not a meta attribute");
    trigger("{ on = 'depleted', attribute = ‸'Damage', apply = 'Zap' }", "not a pool");
    trigger("{ on = 'depleted', attribute = 'Health', apply = 'Zap', chance = '‸amount' }", "amount");
    trigger("{ on = 'rise', when = true, ‸attribute = 'Health', apply = 'Zap' }", "means nothing");
    trigger("{ on = 'rise', when = true, apply = 'Zap', to = ‸'other' }", "no `other`");
    in_effect("duration = 1\nabsorbs = { attribute = ‸'Health', amount = 1 }", "not a meta attribute");
}

#[test]
fn stats() {
    in_stat("‸{ add = 1 }", "`attribute`, `trait` or `tag`");
    in_stat("{ attribute = 'Attack', ‸tag = 'State' }", "only one of");
    in_stat("{ attribute = ‸'Health', add = 1 }", "a pool");
    in_stat("{ attribute = 'Attack', add = ‸[9, 1] }", "write [1, 9]");
    in_stat("{ attribute = 'Attack', add = ‸[1] }", "a range such as");
    in_stat("{ attribute = 'Attack', add = [1, 2], step = ‸0 }", "above 0");
    in_stat("{ attribute = 'Attack', add = 1, ‸step = 1 }", "not rolled");
    in_stat("{ attribute = 'Attack', add = 1, ‸count = 1 }", "not a `tag`");
    in_stat("{ tag = 'State', ‸add = 1 }", "only a `count`");
    in_stat("{ tag = 'State', count = [1, ‸2.5] }", "whole number");
    in_stat("{ tag = 'State', count = [1, 3], step = ‸0.5 }", "whole");
    error("[titles.T]\nstats = [{ attribute = 'Attack', add = ‸[1, 2] }]", "only an item's");
    error("[titles.‸T]\nstats = [{ attribute = 'Attack', add = 'Attack' }]", "cycle");
}

#[test]
fn gear_and_abilities() {
    error("[items.I]\naffixes.Prefix = ‸[2, 1]", "write [1, 2]");
    error("[items.I]\naffixes.Prefix = { roll = 3, max = ‸2 }", "must be at least 3");
    error("[affixes.A]\nweight = ‸'Attack'", "reads only the copy's `level`");
    error("[titles.T]\nstats = [{ attribute = 'Attack', add = 1, ‸local = true }]", "an item or an affix");
    error("[sets.S]\nbonuses = [‸{ stats = [] }]", "needs `pieces`");
    error("[traits.T]\n'Class.Mage' = ‸'Health'", "a pool");
    error("[traits.T]\n‸'Class.Mag' = 'Attack'", "did you mean `Class.Mage`");
    error("[abilities.A]\ncost = { ‸Attack = 1 }", "not a pool");
    error("[kinds.k]\neffects = [‸'Zap']", "not \"infinite\"");
    error("[kinds.k]\neffects = ['E']\n[effects.E]\nduration = ‸'INFINITE'", "did you mean `infinite`");
    let absorbs = "absorbs = { attribute = 'Damage', amount = 1 }";
    for key in
        ["requires = true", "until = false", "chance = 1", "stacking = {}", absorbs, "while = 'arg(X) > 0'"]
    {
        error(
            &format!("[titles.T]\neffects = [‸'E']\n[effects.E]\nduration = 'infinite'\n{key}"),
            "cannot be a held",
        );
    }
}

#[test]
fn renames() {
    error("[renames.attributes]\n‸Power = 'Attack'", "still defined");
    error("[renames.attributes]\nOld = ‸'Atack'", "did you mean `Attack`");
    error("[renames.‸effect]\nOld = 'Zap'", "did you mean `effects`");
}

#[test]
fn slips_are_called_what_they_are() {
    error("[affixes.A]\n‸tags = ['State']", "in an affix; to give the wearer a tag");
    error("[titles.T]\n‸tags = ['State']", "in a title; to give the wearer a tag");
    error("attributes.A = { base = 1, ‸tags = ['State'] }", "in an attribute; the keys are");
    error("[attributes.A]\n‸tags = ['Big']", "above the file's first [header]");
    error("attributes.A = '1 + ‸2d6'", "dice are written `roll(2, 6)`");
    error("attributes.A = '‸d20 + 1'", "dice are written `roll(1, 20)`");
    error("effects.E.tags = [‸'In Combat']", "did you mean `In_Combat`?");
    error("[attributes]\nA‸\u{A0}= 1", "a no-break space (U+00A0)");
    error("[attributes]\n'A' =‸\u{A0}1", "a no-break space");
    error("[attributes]\n‸\u{3000}A = 1", "an unusual space");
    error("[attributes]\nA‸\u{200B} = 1", "an invisible character");
    error("attributes.A = ‸1e13", "from -9223372036854.775808 to 9223372036854.775807");
    let bare = errors_of(&with_common("attributes.A = 2d6"));
    assert!(matches!(&bare[..], [only] if only.message().contains("`\"roll(2, 6)\"`")), "{bare:?}");
}
