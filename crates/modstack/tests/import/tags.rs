use modstack::{ContentError, Rules, TagId};

use crate::{assert_error, import, resaved};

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
        ("+GameplayTagList=(Tag=\"Two Words\")".to_owned(), "cannot be a tag"),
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
