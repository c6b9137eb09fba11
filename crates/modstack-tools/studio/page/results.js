// A simulation's results, in the studio and in the page that `sim --html` writes.

import { brief, decimal, element, fill, styled } from "./dom.js";
import { showHeatMap } from "./heatmap.js";
import { axis, drawPlot, fittedAxis, paint } from "./plot.js";

const FIGURES = /** @type {const} */ (["mean", "sd", "min", "p5", "p25", "p50", "p75", "p95", "max"]);

/**
 * @typedef {{ from: number, to: number, count: number }} Bin
 * @typedef {Record<typeof FIGURES[number], number> & { samples: number, histogram: Bin[] }} Summary
 * @typedef {{ value: number | null, value2: number | null, summary: Summary | null, mean_percentage: string | null,
 *   bin_percentages: string[], mean_interval: string | null }} Row
 * @typedef {{ formula: string, label: string, line: number, is_condition: boolean, rows: Row[] }} Print
 * @typedef {{ scenario: string, runs: number, varied: string | null, varied2: string | null, prints: Print[] }} Results
 */

/** @param {HTMLElement} container @param {Results} results */
export function showResults(container, results) {
  const cards = element("div", "results");
  fill(container, [cards]);
  for (const print of results.prints) {
    const title = element("h2", {}, print.label || print.formula);
    const card = element("section", "card result", title, element("code", "dim", `print ${print.formula}`));
    cards.append(card);
    const { summary, mean_percentage, bin_percentages, mean_interval } = print.rows[0];
    if (results.varied && results.varied2) showHeatMap(card, print, results.varied, results.varied2);
    else if (results.varied) showVaried(card, print, results.varied);
    else if (!summary) card.append(element("p", "dim", "No run reached this line."));
    else if (print.is_condition) showShare(card, summary, mean_percentage);
    else showDistribution(card, summary, bin_percentages);
    if (mean_interval && !results.varied) {
      const subject = print.is_condition ? "The chance" : "The mean";
      card.append(element("p", "dim", `${subject} is ${mean_interval}, with 95% confidence.`));
    }
  }
}

/** For the ticks of an axis. Figures come rounded from the server, as the command prints them. @param {number} share */
function percentage(share) {
  return `${decimal(share * 100)}%`;
}

/** @param {HTMLElement} card @param {Summary} summary @param {string | null} share */
function showShare(card, summary, share) {
  card.append(
    element("p", "headline", element("strong", {}, share), ` of ${summary.samples} times`),
    element("div", "share", styled(element("div"), { width: `${summary.mean * 100}%` })),
  );
}

/** @param {HTMLElement} card @param {Summary} summary @param {string[]} percentages */
function showDistribution(card, summary, percentages) {
  const bins = summary.histogram;
  const name = (/** @type {Bin} */ bin) =>
    decimal(bin.from) + (bin.to > bin.from ? ` to <${decimal(bin.to)}` : "");
  const shares = bins.map((bin) => bin.count / summary.samples);
  const told = bins.map((bin, index) => `${name(bin)}: ${percentages[index]}`);
  const holder = element("div", { className: "plot", role: "img", ariaLabel: told.join(", ") });
  const hovered = element("span", "hovered");
  card.append(
    element("p", "headline", element("strong", {}, brief(summary.mean)), " on average", hovered),
    holder,
    table([...FIGURES], [FIGURES.map((figure) => brief(summary[figure]))]),
  );
  // A bar that covers a range stands to the right of its label; one for a single value stands on it.
  const shift = bins[0].to > bins[0].from ? 0.5 : 0;
  const paths = uPlot.paths.bars?.({ size: [0.88, 80] });
  const bars = { fill: paint("--series-0"), width: 0, points: { show: false }, paths };
  // A rare result gets a bar that can still be seen.
  const least = Math.max(...shares) / 100;
  const heights = shares.map((share) => share && Math.max(share, least));
  const labels = (/** @type {number[]} */ splits) =>
    splits.map((index) => (bins[index] ? decimal(bins[index].from) : ""));
  drawPlot(
    holder,
    {
      scales: {
        x: { time: false, range: [shift - 0.6, bins.length + shift - 0.4] },
        y: { range: (_, _min, max) => [0, max * 1.05] },
      },
      axes: [
        axis({
          incrs: [1, 2, 4, 5, 10],
          space: 16 + 7.5 * Math.max(...bins.map((bin) => decimal(bin.from).length)),
          size: 28,
          grid: { show: false },
          values: (_, splits) => labels(splits),
        }),
        fittedAxis({ values: (_, splits) => splits.map(percentage) }),
      ],
      series: [{}, bars],
      hooks: { setCursor: [(plot) => (hovered.textContent = told[plot.cursor.idx ?? -1] ?? "")] },
    },
    [bins.map((_, index) => index + shift), heights],
  );
}

/** @param {HTMLElement} card @param {Print} print @param {string} varied */
function showVaried(card, print, varied) {
  const figures = print.is_condition ? FIGURES.slice(0, 1) : FIGURES;
  const cells = print.rows.map(({ value, summary, mean_percentage, mean_interval }) => [
    decimal(value ?? 0),
    ...figures.map((figure) => (print.is_condition ? mean_percentage : summary && brief(summary[figure])) ?? "–"),
    mean_interval ?? "–",
  ]);
  const caption = print.is_condition ? "How often it is true" : "The mean, in a band from p5 to p95";
  const holder = element("div", { className: "plot", role: "img", ariaLabel: caption });
  card.append(
    element("p", "dim", caption),
    holder,
    table([varied, ...(print.is_condition ? ["true"] : figures), "95% interval"], cells),
  );

  const column = (/** @type {typeof FIGURES[number]} */ figure) =>
    print.rows.map((row) => row.summary?.[figure] ?? null);
  const edge = { width: 0, points: { show: false } };
  const banded = !print.is_condition;
  drawPlot(
    holder,
    {
      scales: { x: { time: false } },
      axes: [axis({ label: varied, size: 28 }), fittedAxis(banded ? {} : { values: (_, splits) => splits.map(percentage) })],
      series: [{}, { stroke: paint("--series-0"), width: 2 }, ...(banded ? [edge, edge] : [])],
      bands: banded ? [{ series: [2, 3], fill: paint("--band") }] : [],
    },
    [
      print.rows.map((row) => row.value ?? 0),
      column("mean"),
      ...(banded ? [column("p95"), column("p5")] : []),
    ],
  );
}

/** @param {string[]} headers @param {string[][]} rows */
export function table(headers, rows) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element(
    "div",
    "figures",
    element("table", {}, row("th", headers), ...rows.map((cells) => row("td", cells))),
  );
}
