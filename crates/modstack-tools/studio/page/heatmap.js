// One print line over two varied numbers.

import { brief, decimal, element, styled } from "./dom.js";

/** @import { Print, Row } from "./results.js" */

/** The share of the colour in the hottest cell, at which its text can still be read. */
const HOTTEST = 60;

/** @param {HTMLElement} card @param {Print} print @param {string} down @param {string} across */
export function showHeatMap(card, print, down, across) {
  const mean = (/** @type {Row} */ row) => row.summary?.mean ?? 0;
  const reached = print.rows.filter((row) => row.summary).sort((a, b) => mean(a) - mean(b));
  if (!reached.length) return card.append(element("p", "dim", "No run reached this line."));
  const [least, most] = [reached[0], reached[reached.length - 1]];
  const figure = (/** @type {Row} */ row) => (print.is_condition ? row.mean_percentage : brief(mean(row)));
  const colour = (/** @type {number} */ heat) => `color-mix(in srgb, var(--series-0) ${heat * HOTTEST}%, var(--card))`;

  const cell = (/** @type {Row} */ row) => {
    if (!row.summary) return element("td", { title: "No run reached this line." }, "–");
    const interval = row.mean_interval ? `: ${row.mean_interval}, with 95% confidence` : "";
    const title = `${down}=${row.value} and ${across}=${row.value2}${interval}`;
    const heat = (mean(row) - mean(least)) / (mean(most) - mean(least) || 1);
    return styled(element("td", { title }, figure(row)), { backgroundColor: colour(heat) });
  };
  const header = (/** @type {string} */ scope, /** @type {number | null} */ value) =>
    element("th", { scope }, decimal(value ?? 0));
  const columns = print.rows.filter((row) => row.value === print.rows[0].value);
  const lines = [element("tr", {}, element("th"), ...columns.map((row) => header("col", row.value2)))];
  for (let start = 0; start < print.rows.length; start += columns.length) {
    const rows = print.rows.slice(start, start + columns.length);
    lines.push(element("tr", {}, header("row", rows[0].value), ...rows.map(cell)));
  }

  const caption = `${print.is_condition ? "How often it is true" : "The mean"}, with ${down} down and ${across} across`;
  const scale = styled(element("span"), { background: `linear-gradient(to right, ${colour(0)}, ${colour(1)})` });
  card.append(
    element("p", "dim", caption),
    element("div", { className: "heat", tabIndex: 0 }, element("table", { ariaLabel: caption }, ...lines)),
    element("p", "heat-scale dim", figure(least), scale, figure(most)),
  );
}
