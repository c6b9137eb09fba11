// A curve, as the engine evaluates it.

import { ask, oneAtATime } from "./api.js";
import { byId, decimal, element, fill } from "./dom.js";
import { axis, drawPlot, fittedAxis, paint } from "./plot.js";
import { state, whenChanged } from "./state.js";

const picker = byId("curve", HTMLSelectElement);
const xBox = byId("curve-x", HTMLInputElement);

const showReading = oneAtATime(async () => {
  const [name, x] = [picker.value, xBox.value.trim()];
  const y = name && x ? await ask("curve_at", [name, x]) : null;
  byId("curve-reading", HTMLElement).textContent = y instanceof Error ? y.message : y && `curve(${name}, ${x}) = ${y}`;
});

/** Reads the curve at the round number nearest to the pointer. @param {uPlot} plot */
function readAtPointer(plot) {
  const { min, max } = plot.scales.x;
  const left = plot.cursor.left ?? -1;
  if (left < 0) return;
  const grain = 10 ** Math.floor(Math.log10(((max ?? 1) - (min ?? 0)) / 50));
  xBox.value = decimal(Math.round(plot.posToVal(left, "x") / grain) * grain || 0).replace("−", "-");
  showReading();
}

const showCurve = oneAtATime(async () => {
  const holder = byId("curve-plot", HTMLElement);
  const name = picker.value;
  const curve = name ? await ask("curve", name) : new Error("This content has no curves.");
  if (curve instanceof Error) return fill(holder, [element("p", "dim", curve.message)]);

  const plot = element("div", { className: "plot tall", role: "img", ariaLabel: `A plot of ${name}` });
  const points = curve.points.map(([x, y]) => element("span", "tag", `${decimal(x)} → ${decimal(y)}`));
  fill(holder, [plot, element("h3", {}, "Points"), element("div", "chips", ...points)]);

  const given = new Map(curve.points);
  showReading();
  const colour = paint("--series-0");
  drawPlot(
    plot,
    {
      scales: { x: { time: false } },
      axes: [axis(), fittedAxis()],
      series: [
        {},
        { stroke: colour, width: 2, pxAlign: 0, points: { show: false } },
        { stroke: colour, paths: () => null, points: { show: true, size: 9, fill: colour } },
      ],
      hooks: { setCursor: [readAtPointer] },
    },
    [
      curve.samples.map(([x]) => x),
      curve.samples.map(([, y]) => y),
      curve.samples.map(([x]) => given.get(x) ?? null),
    ],
  );
});

picker.onchange = showCurve;
xBox.oninput = showReading;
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
