//! The tooltips of the example games.

use std::path::Path;

use modstack::*;

fn game(layers: &[&str]) -> Rules {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    Content::read_layers(layers.iter().map(|layer| games.join(layer))).unwrap().compile().unwrap()
}

fn definitions(rules: &Rules) -> Vec<Topic> {
    fn all<I: Id>(rules: &Rules) -> Vec<Topic> {
        rules.ids::<I>().map(Topic::of).collect()
    }
    let tables = [
        all::<AbilityId>,
        all::<EffectId>,
        all::<ItemId>,
        all::<AffixId>,
        all::<SetId>,
        all::<TitleId>,
        all::<AttributeId>,
    ];
    tables.iter().flat_map(|all| all(rules)).collect()
}

/// Each definition for nobody, for a user, and with a target; then each copy, active effect and explanation.
fn every_tooltip(rules: &Rules) -> Vec<Description> {
    let mut world = World::new(rules).unwrap();
    let [hero, foe] = [(); 2].map(|()| world.spawn(Spawn::any()).unwrap());
    let mut all = Vec::new();
    for topic in definitions(rules) {
        all.push(rules.describe(topic.clone()).unwrap());
        all.extend(
            [topic.clone().by(hero), topic.by(hero).on(foe)].map(|topic| world.describe(topic).unwrap()),
        );
    }
    for item in rules.ids::<ItemId>() {
        let copy = world.roll_item(item, hero).unwrap();
        _ = world.equip(copy);
        all.push(world.describe(copy).unwrap());
    }
    for effect in rules.ids::<EffectId>() {
        let foe = world.spawn(Spawn::any()).unwrap();
        _ = world.apply(Application::of(effect).source(hero), foe);
        all.extend(world.effects(foe).unwrap().map(|active| world.describe(active.handle).unwrap()));
    }
    all.extend(
        rules.ids::<AttributeId>().map(|attribute| world.explain(hero, attribute).unwrap().describe()),
    );
    all
}

/// An operator, a call, a dotted name, or what Fluent leaves of a variable that it lacks.
fn has_source(text: &str) -> bool {
    let letters: Vec<_> = text.chars().collect();
    text.contains(['*', '<', '>', '{', '}', '$', '_', '`'])
        || ["==", "!=", "+=", " / "].iter().any(|operator| text.contains(operator))
        || letters.windows(2).any(|it| it[0].is_alphabetic() && it[1] == '(')
        || letters.windows(3).any(|it| it[0].is_alphabetic() && it[1] == '.' && it[2].is_alphabetic())
}

#[test]
fn no_tooltip_of_an_example_game_holds_formula_source() {
    let games: [&[&str]; 5] = [
        &["arpg", "mods/bestiary"],
        &["cards"],
        &["cookbook"],
        &["strategy"],
        &["strategy", "mods/guilds", "mods/free-trade"],
    ];
    for rules in games.map(game) {
        for (tooltip, language) in
            every_tooltip(&rules).iter().flat_map(|it| rules.languages().map(move |language| (it, language)))
        {
            let text = tooltip.text_in(language);
            assert!(!has_source(&text), "{text}");
        }
    }
}

#[test]
fn the_designers_tooltip_still_has_the_source() {
    let rules = game(&["arpg"]);
    assert!(has_source(&rules.ability_tooltip(rules.ability("Fireball").unwrap()).unwrap().to_string()));
}

#[test]
fn the_deck_builder_is_wholly_in_german() {
    let rules = game(&["cards"]);
    let revision = rules.revise_translation("de", include_str!("../../../../games/cards/de.ftl")).unwrap();
    assert_eq!([revision.missing(), revision.stale(), revision.unused()], [&[] as &[String]; 3]);

    let mut world = World::new(&rules).unwrap();
    let [hero, beast] = ["hero", "beast"].map(|kind| world.spawn(rules.kind(kind).unwrap()).unwrap());
    world.apply(Application::of(rules.effect("Might").unwrap()).stacks(3), hero).unwrap();
    world.apply(Application::of(rules.effect("Cracked").unwrap()), beast).unwrap();
    let jab = world.describe(Topic::of(rules.ability("Jab").unwrap()).by(hero).on(beast)).unwrap();
    assert_eq!(
        jab.text_in("de"),
        "Stoß\n  Kostet 1 Energie\n  Ein schlichter Hieb.\n  Verursacht 13 Schaden"
    );
}

#[test]
fn the_example_games_read_well() {
    let (arpg, cards) = (game(&["arpg"]), game(&["cards"]));
    let item = |rules: &Rules, name| rules.describe(rules.item(name).unwrap()).unwrap();
    let ability = |rules: &Rules, name| rules.describe(rules.ability(name).unwrap()).unwrap();
    for (text, words) in [
        (item(&arpg, "Glass_Dagger").text_in("en"), "+100% Crit Multiplier (of its value)\n"),
        (item(&arpg, "War_Axe").text_in("en"), "+16–22 Attack Power\n  1 random"),
        (ability(&arpg, "Slash").text_in("en"), "Lasts 2 s\n  Otherwise:\n    Deals"),
        (ability(&arpg, "Slash").text_in("en"), "Laceration (avoidable by the target's Block Chance)"),
        (ability(&cards, "Fester").text_in("en"), "takes Damage equal to its stacks and"),
        (ability(&cards, "Fester").text_in("de"), "Schaden in Höhe der Stapel und"),
        (item(&cards, "Black_Seed").text_in("en"), "at most once until the next Turn Start:"),
        (item(&cards, "Black_Seed").text_in("en"), "takes 2 Damage and"),
        (item(&cards, "Black_Seed").text_in("de"), "höchstens einmal bis zum nächsten Zugbeginn:"),
        (item(&cards, "Black_Seed").text_in("de"), "Zugbeginn 2 Schaden und"),
    ] {
        assert!(text.contains(words), "expected `{words}` in:\n{text}");
    }
}
