use modstack::{Content, ContentError, CurveId, Rules, num};

use crate::{assert_error, assert_warnings, import, importing, resaved};

fn csv(text: &str) -> Result<Rules, ContentError> {
    import("curves", "curves.csv", text)
}

fn json(text: &str) -> Result<Rules, ContentError> {
    import("curves", "curves.json", text)
}

fn points(rules: &Rules) -> Vec<String> {
    let line = |curve: CurveId| {
        let points: Vec<_> =
            rules.curve_points(curve).unwrap().iter().map(|(x, y)| format!("{x}:{y}")).collect();
        format!("{} {}", rules.name(curve).unwrap(), points.join(" "))
    };
    rules.ids().map(line).collect()
}

const POINTS: [&str; 2] = ["Hero.Health 0:100 2:12.500002 14.9:1500", "Épée_Damage 0:-0.5 2:3 14.9:4"];

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    for table in [
        "---,0,2,14.9\nHero.Health,100,12.500002,1500\nÉpée Damage,-0.5,3,4\n",
        "Attribute , 0 , 2 , 14.9\n Hero.Health , 100 , 12.500002 , 1500\n \"Épée Damage\" , -.5 , +3 , 4\n",
        ",0,2,14.9,,\nHero.Health,100,12.500002,1.5E+03,,\n,,,,,\nE\u{301}pe\u{301}e Damage,−0.5,3,4,,\n",
        "sep=;\n---;0;2;14,9\nHero.Health;100;12,500002;1.500,0\nÉpée Damage;-0,5;3;4\n",
        "Balance, third pass\n\n\t0\t2\t14,9\nHero.Health\t100\t12,500002\t1 500\nÉpée Damage\t-0,5\t3\t4\n",
        "Version,3\n,---,14.9,0,2\n,Hero.Health,1500,100,12.500002\n# weapons\n,---,14.9,0,2\n,Épée Damage,4,-0.5,3\n",
    ] {
        for bytes in resaved(table) {
            assert_eq!(points(&import("curves", "curves.csv", bytes).unwrap()), POINTS, "{table}");
        }
    }
}

#[test]
fn json_keys_sort_as_numbers() {
    let table = r#"[
        {"Name": "Hero.Health", "14.9": 1.5e3, "0": 100, "2": 12.500002},
        {"0": -0.5, "14.9": "4", "2": 3, "name": "\u00c9pée Damage"}
    ]"#;
    for bytes in resaved(table) {
        assert_eq!(points(&import("curves", "curves.JSON", bytes).unwrap()), POINTS);
    }
}

#[test]
fn a_curve_may_have_one_point_or_skip_keys() {
    assert_eq!(points(&csv("Info,0\nPeriod,0.5").unwrap()), ["Period 0:0.5"]);
    assert_eq!(points(&csv("---,1,2,3\nA,10,,30\nB,5").unwrap()), ["A 1:10 3:30", "B 1:5"]);
}

#[test]
fn the_import_chooses_the_interpolation() {
    let game = r#"import.curves = ["a.csv", { file = "b.csv", interpolation = "step" }]"#;
    let content = Content::new().file("game.toml", game);
    let rules =
        content.file("a.csv", "---,1,5\nA,10,30").file("b.csv", "---,1,5\nB,10,30").compile().unwrap();
    let at_3 = |name| rules.curve_at(rules.curve(name).unwrap(), num!(3)).unwrap();
    assert_eq!((at_3("A"), at_3("B")), (num!(20), num!(10)));
}

#[test]
fn mistakes_in_a_table_name_their_cell() {
    for (table, place, cause) in [
        ("---,1,2\nA,10,ten", "row 2, column C", "`ten` is not a number"),
        ("---,1,2\nA,10,NaN", "row 2, column C", "not a number"),
        ("---,1,2\nA,10,1e99", "row 2, column C", "out of range"),
        ("---,1,2\nA,10,50%", "row 2, column C", "`0.5` or `50`"),
        ("---,1,2\n\n\nA,1,5,2", "row 4, column D", "no key above"),
        ("---,1,1.0\nA,1,2", "row 1, column C", "twice"),
        ("Name,1,two\nA,1,2\nB,3,4", "row 1, column C", "`two` is not a number"),
        ("Name,Level 1\nA,1\nB,3", "row 1, column B", "`Level 1` is not a number"),
        ("Info,\nHero.Health,5\nHero.Mana,6", "row 2, column A", "no row of keys"),
        ("---,1\n,5", "row 2, column A", "no curve name"),
        ("---,1\nA,\n", "row 2, column A", "no values"),
        ("---,1\n2nd,5", "row 2, column A", "starts with a letter"),
        ("---,1\nA B,1\nA-B,2", "row 3, column A", "already defined at row 2"),
    ] {
        assert_error(csv(table), &[place, cause]);
    }
}

#[test]
fn other_files_are_refused() {
    assert_error(csv("| Name | 1 | 2 |\n|---|---|---|\n| A | 1,5 | 2 |\n"), &["Markdown"]);
    assert_error(csv(""), &["empty"]);
    assert_error(csv("just some words"), &["no row of keys"]);
    assert_error(csv("---,1,2"), &["no curves"]);
    assert_error(import("curves", "curves.csv", b"---,1\n\xC9p\xE9e,2"), &["line 2 is not UTF-8"]);
    assert_error(import("curves", "curves.csv", b"-\0-\0-\0,\x001\0"), &["no byte-order mark"]);
}

#[test]
fn mistakes_in_json_are_named() {
    assert_error(json(r#"[{"Name": "A", "1": 2"#), &["EOF", "line 1"]);
    assert_error(json(r#"{"Name": "A", "1": 2}"#), &["not a curve table"]);
    assert_error(json("[\n{\"1\": 2}]"), &["curves.json:2", "no `Name`"]);
    assert_error(json(r#"[{"Name": "A", "1": 2, "1.0": 3}]"#), &["twice"]);
    assert_error(json(r#"[{"Name": "A", "1": null}]"#), &["`null` is not a number"]);
    assert_error(json(r#"[{"Name": "A", "1": "1,250"}]"#), &["`1,250` is not a number"]);
    assert_error(json(&format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))), &["a curve is an object"]);
}

#[test]
fn a_curve_that_unreal_may_have_packed_to_the_left_gets_a_warning() {
    let csv = |text| importing("curves = ['c.csv']", "c.csv", text);
    assert_warnings(
        &csv("---,1,2,3,40\nLong,1,2,3,4\nShort,10,400\n"),
        &[(3, "packs every other curve's values")],
    );
    assert_warnings(&csv("---,1,2,3,40,,\nLong,1,2,3,4\nShort,10,,,400\nEarly,1,2,,\n"), &[]);
    let json = |short| {
        let text = format!(
            "[{{\"Name\": \"Short\", {short}}},\n{{\"Name\": \"Long\", \"1\": 1, \"2\": 2, \"40\": 3}}]"
        );
        importing("curves = ['c.json']", "c.json", text)
    };
    assert_warnings(&json(r#""1": 10, "2": 400"#), &[(1, "`Short` has fewer keys than `Long`")]);
    assert_warnings(&json(r#""1": 10, "40": 400"#), &[]);
}

#[test]
fn unreal_cubic_gives_unreals_value() {
    let entry = "curves = [{ file = 'c.csv', interpolation = 'unreal_cubic' }]";
    let rules = importing(entry, "c.csv", "---,0,10\nA,0,100").compile().unwrap();
    assert_eq!(rules.curve_at(rules.curve("A").unwrap(), num!(2.5)).unwrap(), num!(15.625));
}

#[test]
fn a_data_table_gets_one_error() {
    let header = "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\n";
    for rows in ["Set.Health,100,0,150,,False\nSet.Mana,5,0,9,,False", "Set.Health,100,,,None,False"] {
        assert_error(csv(&format!("{header}{rows}")), &["an Unreal attribute table", "`[attributes]`"]);
    }
    let rows = r#"[{"Name": "A", "BaseValue": 1, "bCanStack": false}, {"Name": "B", "BaseValue": 2}]"#;
    assert_error(json(rows), &["an Unreal attribute table"]);
    assert_error(
        csv("---,Damage,Range\nBow,5,30\nAxe,9,1"),
        &["`Damage` is not a number", "numbers for keys"],
    );
}
