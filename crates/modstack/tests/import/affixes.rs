use modstack::{AffixId, AffixPoolId, ContentError, Rules};

use crate::{assert_error, assert_warnings, import, importing, resaved};

const HEADER: &str = "affix,pool,family,weight,stat,min,local\n";

fn sheet(rows: &str) -> Result<Rules, ContentError> {
    import("affixes", "affixes.csv", format!("{HEADER}{rows}"))
}

fn tooltips(rules: &Rules) -> Vec<String> {
    rules.ids::<AffixId>().map(|affix| rules.affix_tooltip(affix).unwrap().to_string()).collect()
}

#[test]
fn a_sheet_gives_what_toml_would_however_it_is_saved() {
    let written = r#"
        [affixes.Cruel]
        pool = "Prefix"
        family = "Harm"
        weight = "if(level >= 5, 2, 0)"
        stats = [{ attribute = "Attack", percent = [20, 50], local = true }, { tag = "Ability.Dash" }]
        [affixes.Of_Oak]
        name = "Of Oak"
        pool = "Prefix"
        family = "Harm"
        weight = 1.5
        stats = [{ attribute = "Armor", add = 4 }]
        [affixes.Runed]
        stats = [{ trait = "Primary", add = [2, 4] }]
    "#;
    let expected = tooltips(&importing("", "affixes.toml", written).compile().unwrap());
    for text in [
        "affix,pool,family,weight,stat,op,min,max,local
Cruel,Prefix,Harm,\"if(level >= 5, 2, 0)\",Attack,percent,20,50,true
,,,,Ability.Dash,,1,,
Of Oak,Prefix,Harm,1.5,Armor,,4,,
Runed,,,,Primary,add,2,4,
",
        "Second pass;;;;;;;
LOCAL ; Affix ; Stat ; Min ; Max ; Weight ; Family ; Pool
Yes ; Cruel ; attack ; 20 % ; 50 % ; ; Harm ; Prefix
FALSE;cruel;ability.dash;1;;if(level >= 5, 2, 0);;PREFIX
no;Of Oak;ARMOR;4;4;1,5;harm;prefix
;Runed;primary;2;4;;;
",
    ] {
        for bytes in resaved(text) {
            assert_eq!(tooltips(&import("affixes", "affixes.csv", bytes).unwrap()), expected, "{text}");
        }
    }
}

#[test]
fn a_pool_is_spelt_as_in_toml() {
    let content = importing("affixes = ['a.csv']", "a.csv", format!("{HEADER}Keen,prefix,,,Attack,1,"));
    let rules = content.file("band.toml", "items.Band.affixes.Prefix = 1").compile().unwrap();
    let pools: Vec<_> = rules.ids::<AffixPoolId>().map(|pool| rules.name(pool).unwrap()).collect();
    assert_eq!(pools, ["Prefix"]);
}

#[test]
fn mistakes_are_named_at_their_cells() {
    for (rows, parts) in [
        ("Keen,Prefix,,,Attack,1,\n,Suffix,,,Armor,1,", &["affixes.csv:3", "this affix's pool", "row 2"][..]),
        ("Keen,,,5,Attack,1,\n,,,6,Armor,1,", &["affixes.csv:3", "weight is `6` here", "row 2, column D"]),
        ("Keen,,,50%,Attack,1,", &["affixes.csv:2", "no percentage"]),
        ("Keen,,,Armor,Attack,1,", &["affixes.csv:2", "reads only the copy's `level`"]),
        ("Keen,,,,Attack,1,perhaps", &["affixes.csv:2", "`local` is `yes`"]),
        ("Keen,,,,Primary,1,yes", &["affixes.csv:2", "`local`"]),
        (",,,,Attack,1,", &["names no affix"]),
        ("", &["headers but no affixes"]),
    ] {
        assert_error(sheet(rows), parts);
    }
    let misspelt = import("affixes", "affixes.csv", "affix,wieght,stat,min\nKeen,5,Attack,1");
    assert_error(misspelt, &["did you mean `weight`?"]);
    let of_items = import("affixes", "affixes.csv", "item,slot,stat,op,min\nAxe,Weapon,Attack,add,1");
    assert_error(of_items, &["an affix sheet has the headers"]);
}

#[test]
fn an_item_sheet_warns_of_the_columns_that_it_cannot_read() {
    let text = "item,slot,stat,min,local,weight\nAxe,Weapon,Attack,1,yes,heavy";
    assert_warnings(
        &importing("items = ['items.csv']", "items.csv", text),
        &[(1, "`local` belongs in TOML")],
    );
}
