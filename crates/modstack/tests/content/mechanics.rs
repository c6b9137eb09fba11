//! Errors and warnings about application tables, variables, scripts in place and the triggers that run them.

use modstack::{Content, Rules};

const COMMON: &str = "
tags = ['Bell', 'Curse']
relations.keeper = {}
attributes = { Health = { pool = true, max = 9 }, Damage.drains = ['Health'] }
effects.Hex = { duration = 1, tags = ['Curse'], vars = { Depth = 1 } }
effects.Cut = { args = { Size = 1 }, run = 'target.Damage += arg(Size)' }
scenarios.all = 'raise global Bell'
[effects.It]
duration = 5
";

fn warnings(keys: &str) -> Vec<String> {
    let checked = Content::new().file("it.toml", format!("{COMMON}{keys}")).check().unwrap();
    checked.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn slips_are_warned_of_and_their_mended_forms_are_not() {
    for (keys, [slip, mended], words) in [
        ("vars = { A = 1, B = 'var(?)' }", ["A", "B"], "from before this application"),
        (
            "triggers = [{ on = 'dealt', attribute = 'Damage', cooldown = 1, run = '?.Damage += 1' }]",
            ["target", "hit.target"],
            "own holder",
        ),
        ("triggers = [{ on = 'using', run = '?.Damage += 1' }]", ["target", "hit.target"], "own holder"),
        ("triggers = [{ on = 'used', run = '?.Damage += 1' }]", ["target", "hit.target"], "own holder"),
        (
            "period = 1\nvars = { A = 1, B = 1 }\nrun = 'var(A) += 1; target.Health = var(?)'",
            ["A", "B"],
            "old value",
        ),
        (
            "triggers = [{ on = 'applied', when = 'hit.has(Curse)', apply = '?' }]",
            ["Hex", "Cut"],
            "set it off again",
        ),
        ("triggers = [{ on = 'applied', to = '?', apply = 'Cut' }]", ["self", "keeper"], "set it off again"),
        (
            "triggers = [{ on = 'applies', run = 'apply(Cut, hit.target?)' }]",
            ["", ", from = keeper"],
            "set it off again",
        ),
    ] {
        let found = warnings(&keys.replace('?', slip));
        assert!(matches!(&found[..], [only] if only.contains(words)), "{keys}: {found:?}");
        assert_eq!(warnings(&keys.replace('?', mended)), [""; 0], "{keys}");
    }
}

#[test]
fn each_error_says_what_to_write() {
    for (keys, words) in [
        ("on_apply = [{ effect = 'Cut', to = 'keper' }]", "did you mean `keeper`"),
        ("on_apply = [{ effect = 'Cut', to = 'hit.source' }]", "belong in"),
        ("on_apply = [{ stacks = 2 }]", "needs `effect`"),
        ("triggers = [{ on = 'event', consume = 1 }]", "needs `tag`"),
        ("triggers = [{ on = 'applied', consume = 0 }]", "a whole number from 1"),
        ("triggers = [{ on = 'applied', priority = 1, consume = 1 }]", "`priority` means nothing"),
        ("triggers = [{ on = 'applied', to = 'othr', consume = 1 }]", "did you mean `other`"),
        ("triggers = [{ on = 'applied', run = 'tag_hit(Curse)' }]", "`tag_hit` belongs in"),
        ("until = 'var(Depth) > 1'", "`It` has no variable `Depth`"),
        ("until = 'var(Hex, Depth) > 1'", "a live formula cannot"),
        ("run = 'return'", "never executes"),
        ("clock = 'Bel'", "did you mean `Bell`"),
        ("[calculations]\nHalf = { takes = ['x', 'x'], formula = 'x / 2' }", "taken twice"),
        ("[abilities.Zap]\ntarget = [{ effect = 'Cut', repeat = 'arg(Size)' }]", "give `Size` in its `args`"),
    ] {
        let error = Rules::parse(&format!("{COMMON}{keys}")).unwrap_err().to_string();
        assert!(error.contains(words) && error.matches("error:").count() == 1, "{keys}: {error}");
    }
}

#[test]
fn a_table_that_only_names_its_effect_is_that_name() {
    let fingerprint = |apply: &str| {
        Rules::parse(&format!("{COMMON}triggers = [{{ on = 'applied', apply = {apply} }}]"))
            .unwrap()
            .fingerprint()
    };
    assert_eq!(fingerprint("[{ effect = 'Cut' }]"), fingerprint("'Cut'"));
    assert_ne!(fingerprint("{ effect = 'Cut', stacks = 2 }"), fingerprint("'Cut'"));
}
