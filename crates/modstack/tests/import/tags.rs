use modstack::{ContentError, Rules, TagId};

use crate::{assert_error, assert_warnings, import, importing, resaved};

fn ini(text: &str) -> Result<Rules, ContentError> {
    import("tags", "tags.ini", text)
}

fn imported(rules: &Rules) -> Vec<&str> {
    let names = rules.ids::<TagId>().map(|tag| rules.name(tag).unwrap());
    names.filter(|name| !name.starts_with("Class") && !name.starts_with("Ability")).collect()
}

#[test]
fn a_project_list_gives_its_tags_and_their_parents() {
    let list = r#";METADATA=(Diff=true, UseCommands=true)

[/Script/GameplayTags.GameplayTagsSettings]
ImportTagsFromConfig=True
InvalidTagCharacters="\"\',"
+GameplayTagRedirects=(OldTagName="State.Dazed",NewTagName="State.Stunned")
+GameplayTagList=(Tag="State.Stunned",DevComment="Says \"ow\", (Tag=\"No\") and stops")
+GameplayTagList=(DevComment="",Tag="Weapon.2H.Épée")
+GameplayTagList=(Tag="Ability.Dash",DevComment="The content declares it too")
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
"#;
    for bytes in resaved(list) {
        let rules = import("tags", "tags.ini", bytes).unwrap();
        assert_eq!(imported(&rules), ["State", "State.Stunned", "Weapon", "Weapon.2H", "Weapon.2H.Épée"]);
    }
}

#[test]
fn a_plugin_list_has_no_plus_signs() {
    let list = "[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag=\"A\")\n gameplaytaglist = ( Tag = B )\n\
                RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,Tag=\"C\")";
    assert_eq!(imported(&ini(list).unwrap()), ["A", "B", "C"]);
}

#[test]
fn entries_can_be_cleared_and_removed() {
    let list = "+GameplayTagList=(Tag=A)\n!GameplayTagList=ClearArray\n+GameplayTagList=(Tag=B)\n\
                +GameplayTagList=(Tag=C)\n-GameplayTagList=(Tag=B)";
    assert_eq!(imported(&ini(list).unwrap()), ["C"]);
}

#[test]
fn mistakes_name_their_line() {
    let redirect =
        |old: &str, new: &str| format!("+GameplayTagRedirects=(OldTagName={old},NewTagName={new})\n");
    for (line, cause) in [
        ("+GameplayTagList=(Tag=\"2 Words\")".to_owned(), "cannot be a tag"),
        ("+GameplayTagList=(Tag=\"A..B\")".into(), "cannot be a tag"),
        ("+GameplayTagList=(Tag=\"Cut".into(), "quotation mark is missing"),
        ("+GameplayTagList=(DevComment=\"\")".into(), "no `Tag`"),
        ("+GameplayTagLst=(Tag=\"B\")".into(), "expected `GameplayTagList=`"),
        (redirect("Old", "Old"), "circle"),
    ] {
        assert_error(ini(&format!("+GameplayTagList=(Tag=A)\n{line}")), &["tags.ini:2", cause]);
    }
    let forked = format!("+GameplayTagList=(Tag=A)\n{}{}", redirect("Old", "A"), redirect("Old", "B"));
    assert_error(ini(&forked), &["tags.ini:3", "already redirected to `A`"]);
    assert_error(ini("[Audio]\nVolume=3"), &["no tags"]);
}

fn list(tags: &[&str]) -> String {
    tags.iter().map(|tag| format!("+GameplayTagList=(Tag=\"{tag}\")\n")).collect()
}

#[test]
fn tags_are_cleaned_as_item_names_are_and_may_not_clash() {
    let rules = ini(&list(&["In Combat", "Zone.Hub-D1", "Splash+", "In Combat.Melee"])).unwrap();
    assert_eq!(imported(&rules), ["In_Combat", "In_Combat.Melee", "Splash_", "Zone", "Zone.Hub_D1"]);
    assert_error(ini(&list(&["Splash+", "Splash-"])), &["tags.ini:2", "would both be `Splash_`"]);
    assert_error(ini(&list(&["Z.A_B.X", "Z.A B.Y"])), &["`Z.A B` and `Z.A_B` would both be `Z.A_B`"]);
    let two = importing("tags = ['a.ini', 'b.ini']", "a.ini", list(&["A B"])).file("b.ini", list(&["A-B"]));
    assert_error(two.compile(), &["b.ini:1", "would both be `A_B`"]);
}

#[test]
fn tags_that_differ_in_case_get_a_warning_or_are_folded() {
    let text = list(&["state.Rooted", "State.Stunned", "State.Dazed", "STATE.rooted.Hard", "class.Mage"]);
    let kept = importing("tags = ['t.ini']", "t.ini", &text);
    assert_warnings(
        &kept,
        &[(2, "`State` and `state`"), (4, "`STATE` and `state`"), (5, "`class` and `Class`")],
    );
    assert!(kept.compile().unwrap().tag("State.Stunned").is_ok());

    let folded = importing("tags = [{ file = 't.ini', fold_case = true }]", "t.ini", &text);
    assert_warnings(&folded, &[]);
    let rules = folded.compile().unwrap();
    assert_eq!(
        imported(&rules),
        ["state", "state.Dazed", "state.Rooted", "state.Rooted.Hard", "state.Stunned"]
    );
    assert!(rules.tag("Class.Mage").is_ok());
}

#[test]
#[cfg(feature = "save")]
fn a_redirect_leads_from_and_to_the_spelling_that_content_has() {
    use modstack::{Entity, Misfits, World};

    let rules = |text: String| {
        importing("tags = [{ file = 't.ini', fold_case = true }]", "t.ini", text).compile().unwrap()
    };
    let before = rules(list(&["State.Calm", "state.In Combat"]));
    let redirect = "+GameplayTagRedirects=(OldTagName=\"state.In Combat\",NewTagName=\"STATE.At War\")";
    let after = rules(list(&["State.At War"]) + redirect);
    let mut world = World::new(&before).unwrap();
    world.add_tag(Entity::GLOBAL, before.tag("State.In_Combat").unwrap(), 1).unwrap();
    world.reload(&after, Misfits::Drop).unwrap();
    assert_eq!(world.tag_count(Entity::GLOBAL, after.tag("State.At_War").unwrap()).unwrap(), 1);
}
