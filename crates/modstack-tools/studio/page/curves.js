// A curve, as the engine evaluates it.

import { ask, oneAtATime } from "./api.js";
import { brief, byId, decimal, element, fill } from "./dom.js";
import { axis, drawPlot, paint } from "./plot.js";
import { state, whenChanged } from "./state.js";

const picker = byId("curve", HTMLSelectElement);

const showCurve = oneAtATime(async () => {
  const holder = byId("curve-plot", HTMLElement);
  const name = picker.value;
  const curve = name ? await ask("curve", name) : new Error("This content has no curves.");
  if (curve instanceof Error) return fill(holder, [element("p", "dim", curve.message)]);

  const plot = element("div", { className: "plot tall", role: "img", ariaLabel: `A plot of ${name}` });
  const reading = element("p", "headline", "\u00a0");
  const points = curve.points.map(([x, y]) => element("span", "tag", `${decimal(x)} → ${decimal(y)}`));
  fill(holder, [reading, plot, element("h3", {}, "Points"), element("div", "chips", ...points)]);

  const given = new Map(curve.points);
  const read = (/** @type {uPlot} */ { cursor }) => {
    const sample = curve.samples[cursor.idx ?? -1];
    reading.textContent = sample ? `curve(${name}, ${brief(sample[0])}) = ${brief(sample[1])}` : "\u00a0";
  };
  const colour = paint("--series-0");
  drawPlot(
    plot,
    {
      scales: { x: { time: false } },
      axes: [axis(), axis({ size: 70 })],
      series: [
        {},
        { stroke: colour, width: 2, pxAlign: 0, points: { show: false } },
        { stroke: colour, paths: () => null, points: { show: true, size: 9, fill: colour } },
      ],
      hooks: { setCursor: [read] },
    },
    [
      curve.samples.map(([x]) => x),
      curve.samples.map(([, y]) => y),
      curve.samples.map(([x]) => given.get(x) ?? null),
    ],
  );
});

picker.onchange = showCurve;
whenChanged(["project"], () => {
  const chosen = picker.value;
  fill(
    picker,
    (state.project?.content?.curves ?? []).map(
      ({ name, display }) => new Option(display, name, false, name === chosen),
    ),
  );
  showCurve();
});
