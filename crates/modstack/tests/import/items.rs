use modstack::{ContentError, Rules, num};

use crate::{assert_error, assert_warnings, import, importing, item_lines, resaved};

const HEADER: &str = "item,slot,set,stat,op,min,max\n";

fn sheet(text: &str) -> Result<Rules, ContentError> {
    import("items", "items.csv", text)
}

/// A sheet of one item whose rows have these `min` cells.
fn with_mins(separator: &str, cells: &[&str]) -> Result<Rules, ContentError> {
    let rows: String = cells.iter().map(|cell| format!("Axe|Weapon|Attack|{cell}\n")).collect();
    sheet(&format!("item|slot|stat|min\n{rows}").replace('|', separator))
}

#[test]
fn a_sheet_reads_the_same_however_it_is_saved() {
    let expected = [
        "Iron_Sword: Iron Sword | Slot: Weapon | +1.5 Attack | +10% to +20% Attack | +1 Ability.Dash",
        "Mjölnir_s_Band: Mjölnir's Band | Slot: Ring | +500% Armor, compounding | +2 to +4 Primary | Set: Ember",
    ];
    for text in [
        "item,slot,set,stat,op,min,max
Iron Sword,Weapon,,Attack,add,1.5,
,,,Attack,percent,10,20
,,,Ability.Dash,,1,
Mjölnir's Band,Ring,Ember,Armor,multiply_compound,6,
,,,Primary,,2,4
",
        "Loot, second pass;;;;;;

ITEM ; Slot ; Set ; Stat ; Op ; Min ; Max
Iron Sword ; weapon ; ; ATTACK ; Add ; 1,5 ;
;;;;;;
 ; ; ; attack ; ; 10 % ; 20 %
;;;ability.dash;;1;1
\"Mjölnir's Band\";RING;ember;armor;Multiply Compound;6,00;
;;;primary;;2;4
",
        "max\tmin\tNotes\tstat\top\titem\tset\tslot
\t1.5\t\"two\nlines\"\tAttack\t\tIron Sword\t\tWeapon
\t6\t\tArmor\tmultiply_compound\tMjölnir's Band\tEmber\tRing
max\tmin\tNotes\tstat\top\titem\tset\tslot
20%\t10%\t\tAttack\tpercent\tiron sword\t\tWeapon
4\t2\t\tPrimary\t\tMjölnir's Band
\t1\t\tAbility.Dash\t\tIron Sword
",
    ] {
        for bytes in resaved(text) {
            assert_eq!(item_lines(&import("items", "items.csv", bytes).unwrap()), expected, "{text}");
        }
    }
}

#[test]
fn numbers_with_one_meaning_are_read() {
    for (separator, cells, value) in [
        (",", &["1.250"][..], "+1.25"),
        (",", &["\"1,250.5\""], "+1250.5"),
        (",", &["\"1,250,000\""], "+1250000"),
        (";", &["1,250"], "+1.25"),
        (";", &["1.250", "0.5"], "+1.25"),
        (";", &["1.250,5"], "+1250.5"),
        (";", &["1\u{A0}250"], "+1250"),
        ("\t", &["0,125"], "+0.125"),
        ("\t", &["1,250", "2,5"], "+1.25"),
        ("\t", &["1.250"], "+1.25"),
        ("\t", &["−2,5E-1"], "-0.25"),
    ] {
        let lines = item_lines(&with_mins(separator, cells).unwrap());
        assert_eq!(lines[0].split(" | ").nth(2).unwrap(), format!("{value} Attack"), "{cells:?}");
    }
}

#[test]
fn numbers_with_two_meanings_are_errors() {
    for (separator, cells) in [
        (",", &["\"1,250\""][..]),
        (";", &["1.250"]),
        (";", &["1.250", "2,5"]),
        (";", &["1,250", "2.5"]),
        ("\t", &["1,250"]),
        ("\t", &["1.250", "2,5"]),
    ] {
        assert_error(with_mins(separator, cells), &["row 2, column D", "could mean two numbers", "`1250`"]);
    }
}

#[test]
fn a_step_column_spaces_the_rolls() {
    let rules =
        sheet("item,slot,stat,min,max,step\nAxe,Weapon,Attack,10,20,5\n,,Armor,1,3\n,,Armor,0.5,1").unwrap();
    let steps: Vec<_> =
        rules.roll_ranges(rules.item("Axe").unwrap()).unwrap().map(|range| range.step).collect();
    assert_eq!(steps, [num!(5), num!(1), num!(0.01)]);
}

#[test]
fn mistakes_in_rows_name_their_cell() {
    for (rows, place, cause) in [
        ("Axe,Weapon,,Attack,add,lots,", "row 2, column F", "`lots` is not a number"),
        ("Axe,Weapon,,Attack,add,\"1,5\",", "row 2, column F", "decimal comma"),
        ("Axe,Weapon,,Attack,add,1,\n,,,Armor,add,1,5,", "row 3, column F", "`1.5`"),
        ("Axe,Weapon,,Attack,add,1,5,2", "row 2, column H", "no header"),
        ("Axe,Weapon,,Attack,add,,5", "row 2, column F", "`min` is empty"),
        ("Axe,Weapon,,,add,5,", "row 2, column D", "`stat` is empty"),
        ("Axe,Weapon,,Attack,add,5,2", "row 2, column G", "below `min`"),
        ("Axe,Weapon,,Attack,add,20%,", "row 2, column F", "percentage"),
        ("Axe,Weapon,,Attack,multiply,2,", "row 2, column E", "`multiply_compound`"),
        ("Axe,Weapon,,Atack,add,2,", "row 2, column D", "`Attack`"),
        ("Axe,Wepon,,Attack,add,2,", "row 2, column B", "`Weapon`"),
        ("Axe,,,Attack,add,2,", "row 2, column A", "no slot"),
        ("Axe,Weapon,,Attack,add,2,\n,Ring,,Armor,add,2,", "row 3, column B", "`Weapon` at row 2"),
        (",Weapon,,Attack,add,2,\n,,,Armor,add,2,", "row 2, column A", "no item"),
        ("2H Axe,Weapon,,Attack,add,2,\n,,,Armor,add,2,", "row 2, column A", "starts with a letter"),
        ("Axe +1,Weapon,,Attack,add,2,\nAxe -1,Weapon,,Attack,add,1,", "row 3, column A", "both be `Axe_1`"),
        ("\"Axe,Weapon,,Attack,add,2,\nBow,Weapon,,Attack,add,1,", "row 2, column A", "never closed"),
        ("\"Big\nAxe\",Weapon,,Attack,add,2,\r\n\r\n,,,Armor,add,x,", "row 4, column F", "not a number"),
    ] {
        assert_error(sheet(&format!("{HEADER}{rows}")), &[place, cause]);
    }
}

#[test]
fn mistakes_in_headers_are_named() {
    for (header, cause) in [
        ("item,slot,stat,op", "`min` is missing"),
        ("item,slot,stat,min,mxa", "did you mean `max`"),
        ("item,slot,stat,min,Operation", "did you mean `op`"),
        ("item,slot,stat,min,Set name", "did you mean `set`"),
        ("item,slot,stat,min,MIN", "two columns"),
        ("name,price", "no header row"),
    ] {
        assert_error(sheet(&format!("{header}\nAxe,Weapon,Attack,1")), &[cause]);
    }
    assert_error(sheet(HEADER), &["no items"]);
}

#[test]
fn one_run_reports_each_faulty_row_up_to_a_hundred() {
    let count = |rows: usize| with_mins(",", &vec!["x"; rows]).unwrap_err().diagnostics().len();
    assert_eq!((count(3), count(5_000)), (3, 101));
}

#[test]
fn combining_marks_are_part_of_a_name() {
    let rules = sheet(&format!("{HEADER}शस्त्र,Weapon,,Attack,add,2,\nดาบ ไม้,Weapon,,Attack,add,1,")).unwrap();
    assert!(rules.item("शस्त्र").is_ok() && rules.item("ดาบ_ไม้").is_ok(), "{:?}", item_lines(&rules));
    assert!(sheet(&format!("{HEADER}Axe ⚔\u{FE0F},Weapon,,Attack,add,2,")).unwrap().item("Axe_").is_ok());
}

#[test]
fn a_lone_cr_ends_a_line_in_an_error() {
    let text = format!("{HEADER}Axe,Weapon,,Attack,add,2,\nBow,Weapon,,Atack,add,1,").replace('\n', "\r");
    let error = sheet(&text).unwrap_err();
    assert_eq!((error.diagnostics()[0].line(), error.diagnostics()[0].column()), (3, 13));
    assert!(!error.to_string().contains("Axe"), "{error}");
}

#[test]
fn when_group_and_requires_are_read_as_those_keys() {
    let typed = "[items.Axe]\nslot = 'Weapon'\nrequires = 'Strength >= 8'\nstats = [\
                 { attribute = 'Attack', add = 5, when = 'has(Class.Warrior)' },\
                 { attribute = 'Armor', add = 2, group = 'Snares', when = 'true' }]";
    let expected = Rules::parse(&format!("{}{typed}", crate::GAME)).unwrap().fingerprint();
    let text = "item,slot,stat,min,When,GROUP,requires\nAxe,Weapon,Attack,5,has(Class.Warrior),,\n\
                ,,Armor,2,TRUE,snares,Strength >= 8\nAxe,,,,,,Strength>=8\n";
    assert_eq!(sheet(text).unwrap().fingerprint(), expected);
}

#[test]
fn mistakes_in_when_group_and_requires_name_their_cell() {
    for (rows, place, cause) in [
        ("Axe,Weapon,Attack,5,Strenth > 1,,", "row 2, column E", "did you mean `Strength`"),
        ("Axe,Weapon,Attack,5,,Snare,", "row 2, column F", "did you mean `Snares`"),
        ("Axe,Weapon,Ability.Dash,1,Armor > 1,,", "row 2, column E", "means nothing on a `tag` stat"),
        ("Axe,Weapon,Attack,5,,,Armor > 1\n,,Armor,1,,,Armor > 2", "row 3, column G", "join them with `and`"),
        ("Axe,Weapon,Attack,5,,,\n,,,,Armor > 1,,", "row 3, column C", "`stat` is empty"),
    ] {
        assert_error(sheet(&format!("item,slot,stat,min,when,group,requires\n{rows}")), &[place, cause]);
    }
}

#[test]
fn a_column_that_looks_like_a_key_but_is_not_read_gets_a_warning() {
    let with = |header| {
        importing("items = ['i.csv']", "i.csv", format!("item,slot,stat,min,{header}\nAxe,Weapon,Attack,5,1"))
    };
    assert_warnings(&with("Priority"), &[(1, "an item that needs `priority` belongs in TOML")]);
    assert_warnings(&with("Required"), &[(1, "did you mean `requires`?")]);
    assert_warnings(&with("Condition"), &[(1, "did you mean `when`?")]);
    assert_warnings(&with("# loot group"), &[]);
    assert_warnings(&with("Notes"), &[]);
}
