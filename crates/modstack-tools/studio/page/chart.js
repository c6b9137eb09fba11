// The plot of chosen numbers, the bars of active effects beneath it, and the scrubber.

import { jump } from "./address.js";
import { brief, byId, decimal, element, fill, styled } from "./dom.js";
import { axis, drawPlot, paint, seriesColour } from "./plot.js";
import { keyOf, lastFrame, state, togglePlotted, update, valueAt, whenChanged } from "./state.js";

/** @import { Series, Span } from "./api.js" */

/** Pixels to the left and right of the plot. `studio.css` lines the bars up with the same two numbers. */
const [GUTTER, MARGIN] = [150, 14];

const slider = byId("frame", HTMLInputElement);
const playhead = element("div", "playhead");
const lanes = byId("lanes", HTMLElement);

/** Time is no use as an axis if it never moves, or if a `preview` turns it back. */
function timeCanBeAxis() {
  const { times } = state.timeline;
  return (
    times.at(-1) !== times.at(0) && times.every((time, frame) => frame === 0 || time >= times[frame - 1])
  );
}

function axisShown() {
  return timeCanBeAxis() ? state.axis : "steps";
}

/** Where each frame stands on the horizontal axis, and the ends of that axis. */
function layout() {
  const { times } = state.timeline;
  const xs = axisShown() === "time" ? times : times.map((_, frame) => frame + 1);
  const [first, last] = [xs.at(0) ?? 0, xs.at(-1) ?? 0];
  // The last values need some width to be seen.
  const end = last + ((last - first) * 0.03 || 1);
  const share = (/** @type {number | null} */ frame) =>
    frame === null ? 1 : (xs[frame] - first) / (end - first);
  return { xs, first, end, share };
}

/** Goes to the last of the frames that are nearest to `x`. A running game is always shown as it is now. @param {number} x */
function goNear(x) {
  const { xs } = layout();
  const frame = xs.reduce((best, at, frame) => (Math.abs(at - x) <= Math.abs(xs[best] - x) ? frame : best), 0);
  if (!state.project?.game) update({ frame });
}

function plottedSeries() {
  return state.plotted.flatMap((key) => state.timeline.series.find((series) => keyOf(series) === key) ?? []);
}

/** A value for every frame, and the last one again for the end of the axis. @param {Series} series */
function everyFrame(series) {
  /** @type {(number | null)[]} */
  const values = Array(state.timeline.times.length + 1).fill(null);
  series.changes.forEach(([frame, value], index) =>
    values.fill(value, frame, series.changes[index + 1]?.[0]),
  );
  return values;
}

function showPlot() {
  const { xs, first, end } = layout();
  const series = plottedSeries();
  const paths = uPlot.paths.stepped?.({ align: 1 });
  const wholeSteps =
    axisShown() === "steps" ? { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000] } : {};
  const plot = drawPlot(
    byId("chart", HTMLElement),
    {
      padding: [10, MARGIN, 0, 0],
      cursor: { show: false },
      scales: {
        x: { time: false, range: [first, end] },
        y: {
          range: (_, min, max) => uPlot.rangeNum(Math.min(min ?? 0, 0), Math.max(max ?? 1, 0), 0.05, true),
        },
      },
      axes: [axis({ size: 28, ...wholeSteps }), axis({ size: GUTTER })],
      series: [
        {},
        ...series.map((_, index) => ({
          stroke: paint(seriesColour(index)),
          width: 2,
          paths,
          points: { show: false },
        })),
      ],
    },
    [[...xs, end], ...series.map(everyFrame)],
  );
  plot.over.append(playhead);
  plot.over.onpointerdown = plot.over.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    plot.over.setPointerCapture(event.pointerId);
    goNear(plot.posToVal(event.clientX - plot.over.getBoundingClientRect().left, "x"));
  };
}

function showLegend() {
  const chips = plottedSeries().map((series, index) => {
    const [key, value] = [keyOf(series), valueAt(series, state.frame)];
    const swatch = styled(element("i", "swatch"), { background: `var(${seriesColour(index)})` });
    const why = { name: key, title: "Explain", onclick: () => jump({ subject: series }) };
    const remove = {
      name: `remove ${key}`,
      ariaLabel: `Stop plotting ${key}`,
      onclick: () => togglePlotted(key),
    };
    return element(
      "span",
      "legend-chip",
      element("button", why, swatch, `${key} `, element("b", {}, value === null ? "–" : brief(value))),
      element("button", remove, "×"),
    );
  });
  fill(
    byId("legend", HTMLElement),
    chips.length ? chips : [element("span", "dim", "Tick an attribute to plot it.")],
  );
}

function showLanes() {
  const { share } = layout();
  const { entities, spans, times } = state.timeline;
  const plotted = plottedSeries();
  /** @type {Map<string, Span[]>} */
  const byEffect = new Map();
  for (const span of spans) {
    const name = `${span.entity} · ${span.effect}`;
    const lane = byEffect.get(name) ?? [];
    lane.push(span);
    byEffect.set(name, lane);
  }
  const bar = (/** @type {Span} */ span) => {
    const note = [span.stacks > 1 && `×${span.stacks}`, span.inhibited && "inhibited"]
      .filter(Boolean)
      .join(" ");
    const title = `${decimal(times[span.from])} to ${span.to === null ? "the end" : decimal(times[span.to])} ${note}`;
    const className = `span ${span.inhibited ? "inhibited" : ""}`;
    const series = plotted.findIndex(({ entity }) => entity === span.entity);
    const made = element("div", { className, title, onclick: () => state.project?.game || jump({ frame: span.from }) }, note);
    if (series >= 0) made.style.setProperty("--tone", `var(${seriesColour(series)})`);
    return styled(made, { left: `${share(span.from) * 100}%`, right: `${(1 - share(span.to)) * 100}%` });
  };
  // What a creature holds from birth and never changes would only crowd out the rest.
  const telling = [...byEffect].filter(([, lane]) => lane.length > 1 || !lane[0].held);
  telling.sort(([, [a]], [, [b]]) => entities.indexOf(a.entity) - entities.indexOf(b.entity));
  const rows = telling.map(([name, lane]) =>
    element(
      "div",
      { className: "lane", role: "listitem" },
      element("span", { title: name }, name),
      element("div", "track", ...lane.map(bar)),
    ),
  );
  fill(lanes, rows);
}

function showFrame() {
  const { times } = state.timeline;
  const [time, step] = [
    decimal(times[state.frame] ?? 0, 3),
    `step ${Math.min(state.frame + 1, times.length)} of ${times.length}`,
  ];
  const { xs, first, end } = layout();
  [slider.min, slider.max, slider.value] = [first, end, xs[state.frame] ?? first].map(String);
  slider.ariaValueText = `time ${time}, ${step}`;
  fill(byId("clock", HTMLElement), [element("b", {}, `time ${time}`), element("span", "dim not-live", step)]);
  playhead.style.left = `${layout().share(state.frame) * 100}%`;
}

for (const button of byId("axis", HTMLElement).querySelectorAll("button")) {
  button.onclick = () => update({ axis: button.value === "time" ? "time" : "steps" });
  whenChanged(["timeline", "axis"], () => {
    button.ariaPressed = String(button.value === axisShown());
    button.disabled = button.value === "time" && !timeCanBeAxis();
  });
}
slider.oninput = () => goNear(slider.valueAsNumber);
// The thumb stands where the plot's cursor does, and many steps may share one time, so the keys count steps.
slider.onkeydown = (event) => {
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };
  if (!(event.key in moves) || event.altKey) return;
  event.preventDefault();
  update({ frame: Math.min(Math.max(state.frame + moves[event.key], 0), lastFrame(state.timeline)) });
};
whenChanged(["timeline", "axis", "plotted"], showPlot);
whenChanged(["timeline", "axis", "plotted"], showLanes);
whenChanged(["timeline", "frame", "plotted"], showLegend);
whenChanged(["timeline", "frame", "axis"], showFrame);
