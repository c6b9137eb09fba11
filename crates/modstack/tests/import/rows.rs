//! Sheets with a definition in each row.

use modstack::{Content, ContentError, Rules};

use crate::{GAME, assert_error, resaved};

const MORE: &str = "kinds.brute = { base.Strength = 18, tags = ['Ability.Dash'] }
effects.Hit.modifiers = [{ attribute = 'Attack', add = 'arg(Size, 1)' }]";
const MONSTERS: &str = "name,extends,base.Strength,base.Armor.plus,tags,# notes
Cave Troll,brute,25,0.5,\"Class.Warrior, Class\",slow
Elder,Cave Troll,,2,,";
pub const WRITTEN: &str = "[kinds.Cave_Troll]
name = 'Cave Troll'\nextends = 'brute'\nbase = { Strength = 25, Armor.plus = 0.5 }\ntags = ['Class.Warrior', 'Class']
[kinds.Elder]\nextends = 'Cave_Troll'\nbase.Armor.plus = 2";

fn game(toml: &str) -> Content {
    Content::new().file("game.toml", GAME).file("more.toml", MORE).file("own.toml", toml)
}

pub fn rows(options: &str, file: &str, bytes: impl AsRef<[u8]>) -> Result<Rules, ContentError> {
    game(&format!("import.rows = [{{ file = '{file}', {options} }}]")).file(file, bytes).compile()
}

#[track_caller]
pub fn assert_same(rules: Result<Rules, ContentError>, written: &str) {
    assert_eq!(rules.unwrap().fingerprint(), game(written).compile().unwrap().fingerprint());
}

fn sheet(table: &str, bytes: impl AsRef<[u8]>) -> Result<Rules, ContentError> {
    rows(&format!("into = '{table}'"), "rows.csv", bytes)
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let by_hand = "Monsters;;\n\n; NAME ;Extends;Base.STRENGTH;base.armor.Plus;#;Tags\n;Cave Troll;BRUTE;25;0,5;name;class.warrior, CLASS
# the old ones\n;;;;;a note;\n;Name;base.Armor.plus;extends\n;Elder;2;cave troll\n";
    for bytes in resaved(MONSTERS).into_iter().chain(resaved(by_hand)) {
        assert_same(sheet("kinds", bytes), WRITTEN);
    }
}

#[test]
fn the_key_decides_what_a_cell_is() {
    assert_same(
        sheet("effects", "name\ttemplate\textends\tduration\tchance\trequires\tstacking.By\tstacking.limit\ton_apply.append\tunset
Slow\tTRUE\t\tInfinite\t25%\tArmor > 1\tSource\t3\tHit\t\nSlower\t\tSlow\tAttack / 2\t\tFALSE\t\t\tHit; Hit\tstacking.limit"),
        "effects.Slower = { duration = 'Attack / 2', chance = 0.25, requires = false, stacking.by = 'source', on_apply = ['Hit', 'Hit', 'Hit'] }",
    );
    assert_same(
        sheet("abilities", "name,args.Size,target\nJab,Strength * 2,Hit"),
        "abilities.Jab = { args.Size = 'Strength * 2', target = ['Hit'] }",
    );
    assert_same(
        sheet("attributes", "name,base,pool,max\nResist.Fire,1,,\nMana,,true,9"),
        "attributes = { 'Resist.Fire' = 1, Mana = { pool = true, max = 9 } }",
    );
    assert_same(sheet("groups", "name,weights\nAuras,\"1, 0.5\""), "groups.Auras.weights = [1, 0.5]");
    assert_same(sheet("traits", "name,Class.Warrior\nMain,attack"), "traits.Main.'Class.Warrior' = 'Attack'");
}

#[test]
fn mistakes_name_their_cell_and_cause() {
    for (table, text, parts) in [
        ("kinds", "name,extend\na,brute\nb,brute", ["did you mean `extends`?", "row 1, column B"]),
        ("kinds", "name,base\na,1", ["each of its keys needs a column", "row 1, column B"]),
        ("kinds", "name,tags,Tags\na,,", ["two columns", "column C"]),
        ("kinds", "name,base.Strenght\na,1", ["did you mean `Strength`?", "row 2, column B"]),
        ("kinds", "name,base.Armor\na,lots", ["expected a number, found `lots`", "row 2, column B"]),
        ("kinds", "name,base.Armor\na,50%", ["write `0.5` or `50`", "row 2"]),
        ("kinds", "name,base.Armor\na,\"1,250\"", ["could mean two numbers", "row 2"]),
        (
            "kinds",
            "name,base.Armor,base.Armor.times\na,1,2",
            ["both gives `Armor` and changes it", "column C"],
        ),
        ("kinds", "name,tags,# notes\na,Class,\nb,Class, Ability,", ["more cells than the header", "row 3"]),
        ("kinds", "name,tags\na,Class,Ability", ["no header above it", "column C"]),
        ("kinds", "name,tags\na,\n,Class", ["`name` is empty", "row 3"]),
        ("kinds", "name\nBrute", ["defined twice", "row 2"]),
        ("kinds", "title,tags\na,Class", ["no header row", "`name`"]),
        ("effects", "name,modifiers\nE,1", ["does not fit in a cell", "row 1"]),
        ("effects", "name,stacking.limit,duration\nE,1.5,1", ["a whole number", "row 2"]),
        ("effects", "name,duration\nE,Atack * 2", ["did you mean `Attack`?", "row 2, column B"]),
        ("kind", "name\na", ["did you mean `kinds`?", "own.toml"]),
    ] {
        assert_error(sheet(table, text), &parts);
    }
}
