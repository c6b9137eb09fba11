//! What `check` warns of, and what it leaves alone.

use modstack::{Content, Diagnostic, Severity};

use crate::{assert_only, with_common};

fn warnings(text: &str) -> Vec<Diagnostic> {
    let checked = with_common(text).check().unwrap();
    assert!(checked.warnings().iter().all(|warning| warning.severity() == Severity::Warning));
    checked.warnings().iter().filter(|warning| warning.file() == "case.toml").cloned().collect()
}

#[track_caller]
fn warning(text: &str, words: &str) {
    assert_only(&warnings(text), text, words);
}

#[track_caller]
fn quiet(text: &str) {
    assert!(warnings(text).is_empty(), "{:?}", warnings(text));
}

#[test]
fn a_target_gated_modifier_lost_in_a_source_snapshot() {
    let content = |gate: &str, read: &str| {
        format!(
            "[effects.‸Bolt]\nmodifiers = [{{ attribute = 'Damage', add = '{read}' }}]\n\
             [effects.Hunter]\nduration = 1\nmodifiers = [{{ attribute = 'Attack', add = 1, when = '{gate}.has(State)' }}]"
        )
    };
    for read in ["snapshot(source.Attack)", "snapshot(source.Power)", "snapshot(base(source.Power))"] {
        warning(&content("hit.target", read), "the modifier of `Hunter`");
    }
    for read in ["source.Power", "snapshot(Power)", "snapshot(base(source.Attack))"] {
        quiet(&content("hit.target", read));
    }
    quiet(&content("hit", "snapshot(source.Attack)"));
    let script = "[executions]\n‸X = 'cue(State, snapshot(source.Power))'\n[effects.E]\nexecution = 'X'\n";
    warning(&format!("{script}{}", content("hit.target", "1").replace(crate::HERE, "")), "is lost");
}

#[test]
fn a_pool_that_only_items_or_only_affixes_name() {
    let paired = "affixes.Hale.pool = 'Prefix'\nitems.Band.affixes.Prefix = 1";
    quiet(paired);
    warning(
        &format!("{paired}\nitems.Loop.affixes.‸Prefx = 1"),
        "has no affixes, so a copy gets none from it; did you mean `Prefix`?",
    );
    warning(&format!("{paired}\naffixes.Keen.‸pool = 'Rune'"), "is in no item's `affixes`");
}

#[test]
fn a_periodic_multiplier_compounding_into_a_base() {
    let periodic = |keys| format!("[effects.E]\nduration = 3\nperiod = 1\nmodifiers = [{{ {keys} }}]");
    warning(&periodic("attribute = 'Attack', ‸percent = -30"), "compounds into the base of `Attack`");
    warning(&periodic("attribute = 'Damage', ‸percent = 30"), "passes nothing on");
    quiet(&periodic("attribute = 'Attack', percent = -30, lasting = true"));
    quiet(&periodic("attribute = 'Attack', percent = -30, lasting = false"));
    quiet(&periodic("attribute = 'Health', percent = -30"));
}

#[test]
fn a_script_that_reads_what_it_has_written() {
    let script = |text| format!("[executions]\n‸X = '{text}'\n[effects.E]\nexecution = 'X'");
    warning(&script("target.Attack += 1; cue(State, Attack)"), "reads `target.Attack` after");
    warning(
        &script("if has(State) { target.Damage += 1 }; if Health <= 0 { cue(State) }"),
        "`target.Health`",
    );
    quiet(&script("target.Attack += Attack; cue(State, source.Attack)"));
    quiet(&script("if has(State) { target.Attack += 1 } else { cue(State, Attack) }"));
    quiet(&script("if has(State) { target.Attack += 1; return }; cue(State, Attack)"));
}

#[test]
fn effects_that_can_form_a_cycle_together() {
    let feeds = |name, from, to| {
        format!("[effects.{name}]\nduration = 1\nmodifiers = [{{ attribute = '{to}', add = '{from}' }}]\n")
    };
    let (one, other) = (feeds("‸One", "Ore", "Attack"), feeds("Other", "Attack", "Ore"));
    warning(&format!("{one}{other}[attributes]\nOre = 0"), "`One` and `Other` can form a cycle");
    quiet(&feeds("Share", "source.Attack", "Attack"));
}

#[test]
fn keys_that_do_nothing() {
    for (keys, words) in [
        ("‸chance = 25", "25% is 0.25"),
        ("‸duration = 0", "always refused"),
        ("duration = 1\nperiod = 1\n‸resume = 'reset'", "without `while`"),
        ("duration = 1\nstacking = { ‸at_limit = 'deny' }", "without a `limit`"),
        ("duration = 1\nstacking = { duration = 'independent', ‸expiry = 'one' }", "independent"),
        ("duration = 1\nmodifiers = [{ attribute = 'Attack', add = 1, ‸priority = 1 }]", "only overrides"),
    ] {
        warning(&format!("[effects.E]\n{keys}"), words);
    }
}

#[test]
fn a_base_that_is_a_number_in_quotes() {
    warning("attributes.‸Gold = '10'", "drop the quotes");
}

#[test]
fn unused_definitions() {
    for text in [
        "tags = [‸'Idle']",
        "attributes.‸Idle = 1",
        "curves.‸Idle = [[0, 0]]",
        "groups.‸Idle = { weights = [1] }",
        "calculations.‸Idle = '1'",
        "executions.‸Idle = 'return'",
        "slots.‸Idle = 1",
        "[traits.‸Idle]",
        "[sets.‸Idle]",
    ] {
        warning(text, "`Idle` is unused");
    }
    warning("tags = ['Tier', ‸'Tier']\nkinds.k.tags = ['Tier']", "declared twice");
}

#[test]
fn what_a_game_or_a_scenario_uses_is_not_unused() {
    quiet(
        "effects.E = {}\nkinds.k = {}\nrelations.r = {}\ntitles.T = {}\nabilities.A = {}\nitems.I.slot = 'Hand'",
    );
    quiet("attributes.Shown = 'Attack + 1'");
    quiet(
        "tags = ['Building']\nattributes.Idle = 1\nscenarios.s = 'modify hero.Idle add=1 origin=Building:7'",
    );
    quiet("tags = ['Big', 'Big.Very', 'Race.Elf']\nattributes.A = 'count(Big.Very) + count(Race)'");
    quiet("attributes.'Stat.Wit' = 1\nkinds.k.attributes = ['Stat']");
}

#[test]
fn a_file_that_nothing_imports() {
    let checked = Content::new().file("a.toml", "").file("b.tml", "[attributes]").check().unwrap();
    assert!(matches!(checked.warnings(), [only] if only.file() == "b.tml"));
}

#[test]
fn an_ability_that_leaves_out_an_arg_of_its_effect() {
    let content = |read: &str, args: &str| {
        format!(
            "effects.E.modifiers = [{{ attribute = 'Damage', add = '{read}' }}]\n[abilities.‸Cast]\ntarget = ['E']\n{args}"
        )
    };
    warning(&content("arg(Size)", ""), "give `Size` in this ability's `args`");
    quiet(&content("arg(Size)", "args = { Size = 2 }"));
    quiet(&content("arg(Size, 1)", ""));
    let script =
        "executions.X = 'cue(State, arg(Size))'\neffects.E.execution = 'X'\n[abilities.‸Cast]\nself = ['E']";
    warning(script, "`E` reads `arg(Size)`");
}

#[test]
fn a_negative_amount_on_a_meta_attribute() {
    warning("[effects.E]\nmodifiers = [{ attribute = 'Damage', ‸add = -10 }]", "only amounts above 0");
    quiet(
        "[effects.E]\nmodifiers = [{ attribute = 'Attack', add = -10 }, { attribute = 'Damage', add = 10 }]",
    );
}

#[test]
fn a_roll_written_as_a_subtraction() {
    let item = |add: &str| {
        format!("slots.Belt = 1\n[items.I]\nslot = 'Belt'\nstats = [{{ attribute = 'Attack', {add} }}]")
    };
    warning(&item("‸add = '2-10'"), "giving -8; a roll is `[2, 10]`");
    for add in ["add = [2, 10]", "add = '-10'", "add = '10 - 2'", "add = '2 - level'"] {
        quiet(&item(add));
    }
}

#[test]
fn a_stat_that_feeds_itself_through_its_source() {
    let title = |read: &str| format!("[titles.‸T]\nstats = [{{ attribute = 'Attack', add = '{read}' }}]");
    warning(&title("source.Power"), "always refused");
    quiet(&title("base(source.Attack)"));
}

const PRICK: &str = "effects.Prick.modifiers = [{ attribute = 'Damage', add = 'arg(N)' }]\n";

#[test]
fn a_trigger_that_leaves_out_an_arg() {
    let content = |applied: &str, args: &str| {
        format!(
            "{PRICK}effects.Relay = {{ duration = 1, on_expire = ['Prick'] }}\n\
             executions.Gives = 'apply(Prick, target, N = 1)'\neffects.Giver.execution = 'Gives'\n\
             executions.Omits = 'apply(Relay, source)'\neffects.Omitter.execution = 'Omits'\n\
             [effects.E]\nduration = 1\n\
             triggers = [{{ on = 'depleted', attribute = 'Health', ‸apply = '{applied}', args = {{ {args} }} }}]"
        )
    };
    warning(
        &content("Prick", ""),
        "`Prick` reads `arg(N)`, so it is always refused; give `N` in this trigger's",
    );
    warning(&content("Relay", ""), "`Prick`, which follows `Relay`, reads `arg(N)`");
    warning(&content("Omitter", ""), "`Prick`, which follows `Omitter`, reads `arg(N)`");
    quiet(&content("Omitter", "N = 2"));
    quiet(&content("Giver", ""));
}

#[test]
fn a_follow_up_of_an_ability_or_a_held_effect_that_lacks_an_arg() {
    let relay = format!(
        "{PRICK}effects.Relay = {{ duration = 'infinite', on_apply = ['Prick', 'Relay2'] }}\neffects.Relay2 = {{}}\n"
    );
    warning(&format!("{relay}abilities.‸A.self = ['Relay']"), "give `N` in this ability's");
    warning(&format!("{relay}kinds.k.effects = [‸'Relay']"), "give `N` a default");
    quiet(&relay);
}

#[test]
fn a_scenario_whose_command_leaves_a_follow_up_without_a_source_or_an_arg() {
    let content = |command: &str| {
        format!(
            "{PRICK}effects.Strike.execution = 'Hit'\neffects.Fuse = {{ duration = 2, on_expire = ['Strike', 'Prick'] }}\n\
             executions.Wary = 'if exists(source) {{ apply(Strike, target) }}'\neffects.Wary.execution = 'Wary'\n\
             scenarios.‸s = '{command}'"
        )
    };
    warning(&content("apply Fuse to a arg.N=1 # from b"), "`Strike`, which follows `Fuse`, needs a source");
    warning(&content("apply Fuse to a from b"), "`Prick`, which follows `Fuse`, reads `arg(N)`");
    for command in
        ["apply Fuse to a from b arg.N=1", "apply Wary to a", "refused missing_source: apply Strike to a"]
    {
        quiet(&content(command));
    }
}

#[test]
fn an_effect_that_is_held_twice() {
    warning(
        "kinds.a.effects = ['Aura']\nkinds.b = { extends = 'a', effects = [‸'Aura'] }",
        "also comes from `a`",
    );
    warning(
        "kinds.a.effects = ['Aura']\nkinds.b.extends = 'a'\nkinds.c = { extends = 'b', effects = [‸'Aura'] }",
        "from `b`",
    );
    warning("titles.T.effects = ['Aura', ‸'Aura']", "held twice");
    quiet("kinds.a.effects = ['Aura']\nkinds.b.effects = ['Aura']\nkinds.c.extends = 'a'");
}

#[test]
fn a_condition_that_waits_on_a_source_that_may_despawn() {
    let effect = |keys| format!("[effects.E]\nduration = 'infinite'\n{keys}");
    warning(&effect("‸until = 'source.Health == 0'"), "`not exists(source) or`");
    warning(&effect("‸while = 'source.has(State)'"), "`exists(source) and`");
    for keys in [
        "until = 'not exists(source) or source.Health == 0'",
        "until = 'Health < snapshot(source.Attack)'",
        "while = 'exists(source) and source.has(State)'",
        "while = 'source.has(State)'\nuntil = 'not exists(source)'",
        "while = 'source.has(State)'\n[kinds.k]\neffects = ['E']",
    ] {
        quiet(&effect(keys));
    }
}

const TICKS: &str = "duration = 10\nperiod = 1\nmodifiers = [{ attribute = 'Damage', add = 1 }]";

#[test]
fn an_effect_that_can_multiply_itself() {
    for keys in [
        "duration = 1\non_expire = ['E', 'E']".to_owned(),
        "duration = 1\non_expire = ['F', 'G']\n[effects.F]\non_apply = ['E']\n[effects.G]\non_apply = ['E']".into(),
        "duration = 10\nperiod = 1\nexecution = 'X'\n[executions]\nX = 'apply(E, target)'".into(),
        "duration = 1\non_expire = ['F']\n[effects.F]\nexecution = 'X'\n[executions]\nX = 'apply(E, target); apply(E, source)'".into(),
        format!("{TICKS}\ntriggers = [{{ on = 'taken', attribute = 'Damage', apply = 'E' }}]"),
        format!("{TICKS}\n[effects.P]\nduration = 1\ntriggers = [{{ on = 'dealt', attribute = 'Damage', apply = 'E', to = 'other' }}]"),
    ] {
        warning(&format!("[effects.‸E]\n{keys}"), "`E` can multiply itself");
        quiet(&format!("[effects.E]\nstacking = {{}}\n{keys}"));
        quiet(&format!("[effects.E]\nrequires = 'stacks(E) < 5'\n{keys}"));
    }
}

#[test]
fn an_effect_that_only_renews_itself_does_not_multiply() {
    for keys in [
        "duration = 1\non_expire = ['E', 'Zap', 'Zap']\non_remove = ['E']".to_owned(),
        "duration = 1\non_expire = ['F']\n[effects.F]\nexecution = 'X'\n\
         [executions]\nX = 'if chance(0.5) { apply(E, source); return }; apply(E, target)'".into(),
        "duration = 'infinite'\ntags = ['State']\ntriggers = [{ on = 'depleted', attribute = 'Health', apply = 'F' }]\n\
         [effects.F]\nduration = 60\nremoves = ['State']\non_expire = ['E']".into(),
        format!("{TICKS}\n[effects.P]\nduration = 1\ntriggers = [{{ on = 'taken', attribute = 'Damage', apply = 'E', when = 'hit.has(Class)' }}]"),
    ] {
        quiet(&format!("[effects.E]\n{keys}"));
    }
}

#[test]
fn an_effect_that_renews_itself_faster_than_any_period() {
    warning("effects.E = { ‸duration = 0.000001, on_expire = ['E'] }", "floods the world with timers");
    quiet("effects.E = { duration = 0.001, on_expire = ['E'] }");
    quiet(
        "effects.E = { duration = 0.000001, on_expire = ['F'] }\neffects.F = { duration = 1, on_expire = ['E'] }",
    );
}
