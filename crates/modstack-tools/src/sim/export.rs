//! A simulation's results as JSON, as a spreadsheet and as a page.

use std::io;

use serde::Serialize;

use super::Results;
use super::summary::Summary;
use crate::output::Output;
use crate::report::Exact;
use crate::studio::assets;

#[derive(Serialize)]
#[serde(tag = "type", rename = "summary")]
struct SummaryRecord<'a> {
    formula: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    label: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    vary: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vary2: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value2: Option<Exact>,
    runs: u64,
    #[serde(flatten)]
    summary: Option<&'a Summary>,
}

fn records(results: &Results) -> impl Iterator<Item = SummaryRecord<'_>> {
    results.prints.iter().flat_map(move |print| {
        print.rows.iter().map(move |row| SummaryRecord {
            formula: &print.formula,
            label: &print.label,
            line: print.line,
            vary: results.varied.as_deref(),
            value: row.value,
            vary2: results.varied2.as_deref(),
            value2: row.value2,
            runs: results.runs,
            summary: row.summary.as_ref(),
        })
    })
}

pub fn write_json(results: &Results, output: &mut Output) {
    records(results).for_each(|record| output.json(&record));
}

pub fn csv_table(results: &Results) -> io::Result<Vec<u8>> {
    // Without the byte-order mark, Excel reads the file in a legacy encoding.
    let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let varied = results.varied.iter().chain(&results.varied2).map(String::as_str);
    let headers = ["formula", "label"].into_iter().chain(varied).chain(["runs", "samples"]);
    table.write_record(headers.chain(Summary::COLUMNS).chain(["mean_low", "mean_high"]))?;
    for record in records(results) {
        let mut cells = vec![text_cell(record.formula), text_cell(record.label)];
        cells.extend(record.value.iter().chain(&record.value2).map(|value| value.0.to_string()));
        cells.extend(
            [record.runs, record.summary.map_or(0, |summary| summary.samples)].map(|count| count.to_string()),
        );
        cells.extend(
            record
                .summary
                .map(|summary| summary.columns().map(|value| value.to_string()))
                .unwrap_or_default(),
        );
        let ends = record.summary.map(|summary| [summary.mean_low, summary.mean_high]).unwrap_or_default();
        cells.extend(ends.map(|end| end.map(|end| end.0.to_string()).unwrap_or_default()));
        table.write_record(cells)?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// A spreadsheet would run a cell such as `-hero.Health` as a formula of its own.
fn text_cell(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

pub fn html_page(results: &Results) -> io::Result<Vec<u8>> {
    // `<` occurs only inside JSON strings, where its escape cannot end the script element.
    let data = serde_json::to_string(results)?.replace('<', "\\u003c");
    let modules = [assets::DOM, assets::PLOT, assets::HEAT_MAP, assets::RESULTS, assets::REPORT];
    let script: Vec<_> =
        modules.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import ")).collect();
    let page = format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>modstack sim</title>
<style>{}{}</style>
<main id="report" class="report"></main>
<script type="application/json" id="results">{data}</script>
<script>/* uPlot: {} */
{}</script>
<script type="module">{}</script>
</html>
"#,
        assets::UPLOT_STYLE,
        assets::BASE_STYLE,
        assets::UPLOT_LICENCE,
        assets::UPLOT,
        script.join("\n"),
    );
    Ok(page.into_bytes())
}
