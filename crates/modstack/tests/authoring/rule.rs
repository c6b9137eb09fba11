//! The rule by which keys are laid over a definition.

use modstack::{Spawn, World, limits};

use crate::*;

#[test]
fn numbers_ranges_and_formulas_are_scaled() {
    assert_same(
        &["effects.P = { template = true, duration = 4, period = 'A0 + 1 # slow', chance = 'A1 - 1' }
           effects.E = { extends = 'P', duration = { plus = 1, times = 2 }, period.times = 3, chance.plus = -2 }"],
        r#"effects.E = { duration = 9, period = "(A0 + 1\n) * 3", chance = '(A1 - 1) - 2' }"#,
    );
    let item = |add| format!("items.I = {{ slot = 'Hand', stats = [{{ attribute = 'A0', add = {add} }}] }}");
    let patch = "patch.items.I.stats.change = [{ where = { attribute = 'A0' }, add.times = -2 }]";
    assert_same(&[&item("[1, 3]"), patch], &item("[-6, -2]"));
}

#[test]
fn a_short_form_counts_as_its_long_one() {
    assert_same(
        &[
            "attributes.S = 5\ncurves.C = [[0, 0]]\ncalculations.F = 'A0'\nslots.Ring = 1\neffects.E.execution = 'X0'",
            "[patch]\nattributes.S.max = 9\ncurves.C.append = [[1, 1]]\nslots.Ring.plus = 1\neffects.E.execution.append = ['X1']",
            "[patch]\nattributes.S.times = 2\ncalculations.F = { times = 2 }",
        ],
        "attributes.S = { base = 10, max = 9 }\ncurves.C = [[0, 0], [1, 1]]\ncalculations.F = '(A0) * 2'
         slots.Ring = 2\neffects.E.execution = ['X0', 'X1']",
    );
}

#[test]
fn times_and_plus_are_ordinary_names_in_a_table_of_names() {
    let effect = "effects.E.modifiers = [{ attribute = 'A0', add = 'arg(times) + arg(plus)' }]";
    assert_same(
        &[
            &format!("{effect}\nabilities.U.args = {{ times = 2, plus = 1 }}"),
            "patch.abilities.U.args = { times = 3, plus.plus = 4 }",
        ],
        &format!("{effect}\nabilities.U.args = {{ times = 3, plus = 5 }}"),
    );
}

#[test]
fn lists_are_edited_by_remove_then_change_then_append_even_within_a_change() {
    assert_same(
        &[
            "sets.S.bonuses = [{ pieces = 1 }, { pieces = 2, stats = [{ tag = 'T0', count = 2 }, { tag = 'T1' }] }]",
            "[patch.sets.S.bonuses]
             append = [{ pieces = 2 }]
             change = [{ where = { pieces = 2 }, pieces.plus = 1, stats.change = [{ where.tag = 'T0', unset = ['count'] }] }]
             remove = [{ pieces = 1 }]",
        ],
        "sets.S.bonuses = [{ pieces = 3, stats = [{ tag = 'T0' }, { tag = 'T1' }] }, { pieces = 2 }]",
    );
}

#[test]
fn the_last_extends_chooses_the_parent_and_names_and_templates_stay_behind() {
    let base =
        "[effects]\nP = { template = true, name = 'p', duration = 1 }\nQ = { name = 'q', duration = 2 }
                E = { extends = 'P', duration.times = 10 }";
    let written =
        |duration| format!("[effects]\nQ = {{ name = 'q', duration = 2 }}\nE.duration = {duration}");
    assert_same(&[base], &written(10));
    assert_same(&[base, "patch.effects.E.extends = 'Q'"], &written(20));
    assert_same(
        &[base, "patch.effects.P.template = false"],
        &(written(10) + "\nP = { name = 'p', duration = 1 }"),
    );
}

#[test]
fn a_patch_may_complete_a_definition_and_reach_settings_and_traits() {
    assert_same(
        &[
            "sets.S.bonuses = [{}]\ntraits.T = { T0 = 'A0', T1 = 'A1' }",
            "[patch]\nsettings.title_cooldown = 3
           traits.T = { unset = ['T0'], T2 = 'A2' }\nsets.S.bonuses.change = [{ where = {}, pieces = 2 }]",
        ],
        "sets.S.bonuses = [{ pieces = 2 }]\ntraits.T = { T1 = 'A1', T2 = 'A2' }\nsettings.title_cooldown = 3",
    );
}

#[test]
fn an_edit_that_cannot_be_made_is_an_error_at_the_edit() {
    let base = "[effects]\nE = { duration = 'infinite', tags = ['T0'], stacking.limit = 3, modifiers = [{ attribute = 'A0', add = 9e12 }] }";
    for (patch, words) in [
        ("chance = ‸{ times = 2 }", "there is nothing here for `times` to change"),
        ("duration = ‸{ plus = 2 }", "an infinite duration is no number"),
        ("stacking.limit = ‸{ times = 0.5 }", "turns 3 into 1.5"),
        ("stacking.limit = ‸{ tims = 2 }", "did you mean `times`?"),
        ("stacking.limit = { times = 2, ‸plsu = 1 }", "did you mean `plus`?"),
        ("requires = ‸{ times = 2 }", "expected a condition"),
        ("unset = [‸'stacking.by']", "there is no `stacking.by` to unset"),
        ("tags.remove = [‸'T1']", "matches no entry"),
        ("tags.change = ‸[{ where = 'T0' }]", "is for a list of tables"),
        ("modifiers.change = [‸{ add = 1 }]", "a table with `where`"),
        ("modifiers.change = [{ where = ‸{ attribute = 'A1' }, add = 1 }]", "matches no entry"),
        ("modifiers.change = [{ where = {}, add = ‸{ times = 2 } }]", "out of range"),
        ("modifiers.change = [{ where = {}, unset = [‸'attribute'] }]", "a modifier needs `attribute`"),
        ("modifiers.append = [‸{ add = 1 }]", "a modifier needs `attribute`"),
        ("modifiers.append = [{ attribute = ‸'Nothing', add = 1 }]", "in effects.E.modifiers[1].attribute"),
        ("extends = ‸'Nobody'", "unknown effect `Nobody`"),
        ("extends = ‸'E'", "a cycle: E → E"),
    ] {
        error(&[base, &format!("[patch.effects.E]\n{patch}")], words);
    }
}

#[test]
fn an_error_in_what_is_inherited_points_at_its_line_once_and_names_an_heir() {
    let heirs = "E = { extends = 'P', duration.times = 2 }\nF = { extends = 'E', duration.plus = 1 }";
    error(
        &[&format!("[effects]\nP = {{ template = true, duration = 'A0 + ‸Nothing' }}\n{heirs}")],
        "in effects.E.duration, which inherits",
    );
    error(&[&format!("[effects]\nP = {{ duration = 'A0 + ‸Nothing' }}\n{heirs}")], "in effects.P.duration");
    error(
        &[&format!("[effects]\nP = {{ template = true, ‸duraton = 1 }}\n{heirs}")],
        "did you mean `duration`?",
    );
    error(&[&format!("[effects]\nP.extends = ‸'Nobody'\n{heirs}")], "unknown effect");
    error(&["attributes = { P.template = true, B = '‸P * 2' }"], "the attribute `P` is a template");
}

#[test]
fn an_error_that_a_patch_causes_elsewhere_shows_the_patch_too() {
    let base = "effects.E = { duration = 1, ‸grants = ['T0'] }";
    error(&[base, "patch.effects.E.unset = ['duration']"], "a later layer patches it here");
}

#[test]
fn tooltips_and_explanations_show_the_numbers_as_merged() {
    let effect =
        |add| format!("effects.E = {{ duration = 1, modifiers = [{{ attribute = 'A0', add = {add} }}] }}");
    let shown = |texts: &[&str]| {
        let rules = layered(texts).compile().unwrap();
        let (mut world, effect) = (World::new(&rules).unwrap(), rules.effect("E").unwrap());
        let entity = world.spawn(Spawn::any()).unwrap();
        world.apply(modstack::Application::of(effect), entity).unwrap();
        let explanation = world.explain(entity, rules.attribute("A0").unwrap()).unwrap();
        format!("{}{explanation}", rules.effect_tooltip(effect).unwrap())
    };
    assert_eq!(
        shown(&[&effect(2), "patch.effects.E.modifiers.change = [{ where = {}, add.times = 3 }]"]),
        shown(&[&effect(6)])
    );
}

#[test]
fn a_long_chain_is_fine_and_inheriting_too_much_is_refused() {
    let chain = |first: &str, count| {
        let heirs = (1..count).map(|index| format!("E{index}.extends = 'E{}'\n", index - 1));
        layered(&[format!("[effects]\nE0 = {{ {first} }}\n{}", heirs.collect::<String>())]).compile()
    };
    assert!(chain("duration = 1", 20_000).unwrap().effect("E19999").is_ok());
    let long = format!("duration = '1 # {}'", "x".repeat(640_000));
    let error = chain(&long, limits::INHERITED_VALUES / 10_000 + 2).unwrap_err();
    assert!(error.diagnostics().len() == 1 && error.to_string().contains("may inherit"), "{error}");
}

#[test]
fn edits_that_would_compare_too_much_are_refused() {
    let names = "'T0',".repeat(limits::EDITED_ENTRIES.isqrt() + 1);
    error(
        &[
            &format!("effects.E.tags = [{names}]"),
            &format!("patch.effects.E.tags = ‸{{ remove = [{names}] }}"),
        ],
        "all edits together",
    );
}
