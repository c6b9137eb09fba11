//! The page's files, built into the binary.

macro_rules! asset {
    ($path:literal) => {
        include_str!(concat!("../../studio/", $path))
    };
}

pub const UPLOT: &str = asset!("vendor/uPlot.iife.min.js");
pub const UPLOT_STYLE: &str = asset!("vendor/uPlot.min.css");
pub const UPLOT_LICENCE: &str = asset!("vendor/LICENSE");
pub const BASE_STYLE: &str = asset!("page/base.css");
pub const DOM: &str = asset!("page/dom.js");
pub const PLOT: &str = asset!("page/plot.js");
pub const HEAT_MAP: &str = asset!("page/heatmap.js");
pub const RESULTS: &str = asset!("page/results.js");
pub const REPORT: &str = asset!("page/report.js");

/// The media type and text at `path`. Nothing is ever read from disk.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let text = match path {
        "/" => return Some(("text/html; charset=utf-8", asset!("page/index.html"))),
        "/icon.svg" => return Some(("image/svg+xml", asset!("page/icon.svg"))),
        "/uplot.css" => UPLOT_STYLE,
        "/base.css" => BASE_STYLE,
        "/studio.css" => asset!("page/studio.css"),
        "/uplot.js" => UPLOT,
        "/dom.js" => DOM,
        "/plot.js" => PLOT,
        "/heatmap.js" => HEAT_MAP,
        "/results.js" => RESULTS,
        "/address.js" => asset!("page/address.js"),
        "/api.js" => asset!("page/api.js"),
        "/best.js" => asset!("page/best.js"),
        "/chart.js" => asset!("page/chart.js"),
        "/console.js" => asset!("page/console.js"),
        "/curves.js" => asset!("page/curves.js"),
        "/entities.js" => asset!("page/entities.js"),
        "/items.js" => asset!("page/items.js"),
        "/keyboard.js" => asset!("page/keyboard.js"),
        "/log.js" => asset!("page/log.js"),
        "/main.js" => asset!("page/main.js"),
        "/names.js" => asset!("page/names.js"),
        "/notebook.js" => asset!("page/notebook.js"),
        "/notices.js" => asset!("page/notices.js"),
        "/play.js" => asset!("page/play.js"),
        "/sheet.js" => asset!("page/sheet.js"),
        "/simulate.js" => asset!("page/simulate.js"),
        "/state.js" => asset!("page/state.js"),
        "/trace.js" => asset!("page/trace.js"),
        "/waterfall.js" => asset!("page/waterfall.js"),
        "/why.js" => asset!("page/why.js"),
        _ => return None,
    };
    Some((
        if path.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" },
        text,
    ))
}
