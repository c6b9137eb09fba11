use std::io::{Cursor, Write};

use modstack::{ContentError, Rules, limits};
use zip::write::SimpleFileOptions;

use crate::{assert_error, assert_warnings, import, importing, item_lines, rows};

/// Style 1 is a percentage, 2 a date, 3 a custom percentage, and 4 a plain number with `%` as decoration.
const STYLES: &str = r#"<styleSheet>
<numFmts><numFmt numFmtId="164" formatCode="+0.0%;-0.0%"/><numFmt numFmtId="165" formatCode="0&quot;%&quot;"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>
</styleSheet>"#;

const HEADER: &str = "item,slot,stat,op,min,max";

/// A row from comma-separated cells. One that starts with `<` is XML, and `0.2@1` is a number in style 1.
fn row(number: u32, cells: &str) -> String {
    let cell = |cell: &str| match cell.split_once('@') {
        _ if cell.starts_with('<') => cell.to_owned(),
        _ if cell.is_empty() => "<c/>".into(),
        Some((value, style)) => format!(r#"<c s="{style}"><v>{value}</v></c>"#),
        None => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    format!(r#"<row r="{number}">{}</row>"#, cells.split(',').map(cell).collect::<String>())
}

fn tab(rows: &[&str]) -> String {
    format!(
        "<sheetData>{}</sheetData>",
        (1..).zip(rows).map(|(number, cells)| row(number, cells)).collect::<String>()
    )
}

fn workbook(tabs: &[String]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let (mut sheets, mut relations) = (String::new(), String::new());
    for (n, xml) in (1..).zip(tabs) {
        add(&format!("xl/worksheets/{n}.xml"), &format!("<worksheet>{xml}</worksheet>"));
        sheets += &format!(r#"<sheet name="Tab{n}" sheetId="{n}" r:id="id{n}"/>"#);
        relations +=
            &format!(r#"<Relationship Id="id{n}" Type="{RELATION}/worksheet" Target="worksheets/{n}.xml"/>"#);
    }
    let root =
        format!(r#"<Relationship Id="id" Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", &format!("<Relationships>{root}</Relationships>"));
    add(
        "xl/workbook.xml",
        &format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{sheets}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{relations}</Relationships>"));
    add("xl/styles.xml", STYLES);
    archive.finish().unwrap().into_inner()
}

fn items(tabs: &[String]) -> Result<Rules, ContentError> {
    import("items", "items.xlsx", workbook(tabs))
}

pub fn small_workbook() -> Vec<u8> {
    workbook(&[tab(&[HEADER, "Axe,Weapon,Attack,,0.1@1,0.2@1"])])
}

#[test]
fn percent_formatted_cells_read_as_they_look() {
    let rows = [
        "Loot",
        HEADER,
        "Axe,Weapon,Attack,percent,0.07@1,0.29@3",
        ",,Armor,,0.2@1",
        ",,Strength,percent,20@4",
    ];
    let lines = item_lines(&items(&[tab(&rows)]).unwrap());
    assert_eq!(lines, ["Axe: Axe | Slot: Weapon | +7% to +29% Attack | +20% Armor | +20% Strength"]);
}

#[test]
fn a_percentage_that_may_have_lost_its_format_is_an_error() {
    for cell in ["0.2@0", "0.2"] {
        let rows = tab(&[HEADER, &format!("Axe,Weapon,Attack,percent,{cell}")]);
        assert_error(items(&[rows]), &["row 2, column E", "`0.2%` or `20%`"]);
    }
}

#[test]
fn numbers_are_never_doubtful_and_lose_their_float_noise() {
    let rows = [
        HEADER,
        "Axe,Weapon,Attack,,1.125@0",
        ",,Armor,,0.30000000000000004@0",
        ",,Strength,,<c><f>1+1</f><v>2</v></c>",
    ];
    let lines = item_lines(&items(&[tab(&rows)]).unwrap());
    assert_eq!(lines, ["Axe: Axe | Slot: Weapon | +1.125 Attack | +0.3 Armor | +2 Strength"]);
}

#[test]
fn every_tab_with_the_headers_is_read() {
    let (axes, rings) = (tab(&[HEADER, "Axe,Weapon,Attack,,1@0"]), tab(&[HEADER, "Band,Ring,Armor,,2@0"]));
    let lines = item_lines(&items(&[tab(&["Read me"]), axes.clone(), rings]).unwrap());
    assert_eq!(lines, ["Axe: Axe | Slot: Weapon | +1 Attack", "Band: Band | Slot: Ring | +2 Armor"]);
    assert_error(
        items(&[axes.clone(), axes]),
        &["tab `Tab2`, row 2, column A", "already defined at tab `Tab1`"],
    );
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows() {
    let rows = tab(&[HEADER, "Axe,Weapon,Attack,percent,5@0", ",,Armor,,6@0"]);
    let merged = r#"<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="D2:D1048576"/></mergeCells>"#;
    assert_eq!(
        item_lines(&items(&[rows + merged]).unwrap()),
        ["Axe: Axe | Slot: Weapon | +5% Attack | +6% Armor"]
    );
}

#[test]
fn cells_that_hold_no_number_are_errors() {
    for (cell, cause) in [
        ("45413@2", "a date"),
        (r#"<c s="1" t="inlineStr"><is><t>0.2</t></is></c>"#, "type it again with `%`"),
        (r#"<c t="e"><v>#DIV/0!</v></c>"#, "#DIV/0!"),
        ("<c><f>E2*2</f><v></v></c>", "no saved result"),
    ] {
        let rows = tab(&[HEADER, &format!("Axe,Weapon,Attack,,1@0,{cell}")]);
        assert_error(items(&[rows]), &["tab `Tab1`, row 2, column F", cause]);
    }
}

/// Held as a grid, this tab would take 17 billion cells.
#[test]
fn a_huge_range_costs_only_its_cells() {
    let last = r#"Axe,Weapon,Attack,,1@0,<c r="XFD1048576"><v>1</v></c>"#;
    let xml = format!(
        r#"<dimension ref="A1:XFD1048576"/><sheetData>{}{}</sheetData>"#,
        row(1, HEADER),
        row(1_048_576, last)
    );
    assert_eq!(item_lines(&items(&[xml]).unwrap()), ["Axe: Axe | Slot: Weapon | +1 Attack"]);
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    assert_error(items(&[" ".repeat(limits::FILE_BYTES)]), &["unpacks to more than 64 MiB"]);
}

#[test]
fn other_files_are_refused() {
    assert_error(import("items", "items.xlsx", HEADER), &["not a readable xlsx"]);
    assert_error(
        import("items", "items.xls", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"),
        &["save it as plain `.xlsx`"],
    );
}

#[test]
fn a_curve_table_may_be_a_workbook() {
    let rules = import("curves", "curves.xlsx", workbook(&[tab(&[",1@0,5@0", "Damage,10@0,30@0"])])).unwrap();
    let points = rules.curve_points(rules.curve("Damage").unwrap()).unwrap();
    assert_eq!(points, [(1.into(), 10.into()), (5.into(), 30.into())]);
}

#[test]
fn tab_chooses_the_tabs_that_hold_curves() {
    let book = workbook(&[
        tab(&["---,1,3", "A,10,30"]),
        tab(&["Growth,1.1", "Base,40"]),
        tab(&["---,1,3", "B,10,30"]),
    ]);
    let content = |entries: &str| importing(&format!("curves = [{entries}]"), "c.xlsx", &book);
    let at_2 = |entries| {
        let rules = content(entries).compile().unwrap();
        let line =
            |curve| format!("{}={}", rules.name(curve).unwrap(), rules.curve_at(curve, 2.into()).unwrap());
        rules.ids().map(line).collect::<Vec<_>>()
    };
    assert_eq!(at_2("{ file = 'c.xlsx', tab = 'tab1' }"), ["A=20"]);
    assert_eq!(at_2("{ file = 'c.xlsx', tab = ['Tab3', 'Tab1'] }"), ["A=20", "B=20"]);
    let apart =
        "{ file = 'c.xlsx', tab = 'Tab1' }, { file = 'c.xlsx', tab = 'Tab3', interpolation = 'step' }";
    assert_eq!(at_2(apart), ["A=20", "B=10"]);
    assert_warnings(&content("'c.xlsx'"), &[(1, "name those that do with `tab`")]);
    for (entries, cause) in [
        ("{ file = 'c.xlsx', tab = 'Tab9' }", "no tab `Tab9`; the tabs are `Tab1`, `Tab2`, `Tab3`"),
        ("{ file = 'c.xlsx', tab = [] }", "from 1 to 256 names"),
        ("{ file = 'c.xlsx', tab = 1 }", "expected a string"),
        ("{ file = 'c.xlsx', tab = 'Tab1' }, { file = 'c.xlsx', tab = ['Tab3', 'TAB1'] }", "imported twice"),
        ("{ file = 'c.xlsx', tab = 'Tab1' }, 'c.xlsx'", "imported twice"),
    ] {
        assert_error(content(entries).compile(), &[cause]);
    }
    let inputs = workbook(&[tab(&["---,1", "A,10"]), tab(&["Input,Value", "Growth,1.1"])]);
    assert_error(import("curves", "c.xlsx", inputs), &["tab `Tab2`", "with `tab` in the import"]);
}

#[test]
fn tab_chooses_the_tabs_that_hold_items() {
    let book = workbook(&[
        tab(&[HEADER, "Axe,Weapon,Attack,,1"]),
        tab(&[HEADER, "Axe,Weapon,Attack,,2"]),
        tab(&["Notes"]),
    ]);
    let chosen = |tab: &str| {
        importing(&format!("items = [{{ file = 'i.xlsx', tab = {tab} }}]"), "i.xlsx", &book).compile()
    };
    assert_eq!(item_lines(&chosen("'Tab2'").unwrap()), ["Axe: Axe | Slot: Weapon | +2 Attack"]);
    assert_error(chosen("['Tab1', 'Tab3']"), &["the tab `Tab3` has no header row"]);
    let text = importing("items = [{ file = 'i.csv', tab = 'Tab1' }]", "i.csv", HEADER);
    assert_error(text.compile(), &["this file is text"]);
}

#[test]
fn rows_are_read_from_the_chosen_tabs() {
    let book = workbook(&[
        tab(&[
            "Act 1",
            "name,extends,base.Strength,base.Armor.plus,tags",
            "Cave Troll,brute,25@0,0.5@0,Class.Warrior; Class",
        ]),
        tab(&["name,cooldown", "Jab,2@0"]),
        tab(&["name,extends,base.Armor.plus", "Elder,Cave_Troll,2@0"]),
    ]);
    let read = |tabs| rows::rows(&format!("into = 'kinds', tab = {tabs}"), "rows.xlsx", &book);
    rows::assert_same(read("['tab1', 'Tab3']"), rows::WRITTEN);
    assert_error(read("'Tab2'"), &["`cooldown` is no key of a kind", "tab `Tab2`, row 1, column B"]);
}
