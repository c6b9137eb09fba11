// The event log. Choosing a line goes to its moment, and explains the hit or the number that it tells of.

import { jump } from "./address.js";
import { byId, decimal, element, fill } from "./dom.js";
import { asDisplayed } from "./names.js";
import { lastFrame, state, subjectOf, update, whenChanged } from "./state.js";

const list = byId("log", HTMLElement);
const filter = byId("log-filter", HTMLInputElement);

/** @type {{ entry: import("./api.js").Entry, row: HTMLElement }[]} */
let shown = [];
let chosen = -1;
let { scenario } = state.take;

function showLog() {
  if (scenario !== state.take.scenario) [scenario, filter.value] = [state.take.scenario, ""];
  const wasAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 4;
  const wanted = filter.value.toLowerCase();
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
  const entries = state.timeline.log.filter(({ text }) => has(text) || has(asDisplayed(text)));
  shown = entries.map((entry, index) => {
    const isNewTime = entry.time !== entries[index - 1]?.time;
    const row = element(
      "div",
      {
        id: `entry-${index}`,
        className: `entry ${entry.kind} ${entry.hit === null ? "" : "has-hit"}`,
        role: "option",
        onclick: () => choose(index, jump),
      },
      element("span", "time", isNewTime && decimal(entry.time, 3)),
      element("span", "text", entry.text),
    );
    return { entry, row };
  });
  chosen = -1;
  fill(
    list,
    shown.map(({ row }) => row),
  );
  followFrame();
  if (state.project?.game && wasAtEnd) list.scrollTop = list.scrollHeight;
}

/** @param {number} index @param {typeof jump} go */
function choose(index, go) {
  const entry = shown[index]?.entry;
  if (!entry) return;
  chosen = index;
  const frame = state.project?.game ? state.frame : Math.min(entry.frame, lastFrame(state.timeline));
  go({ frame, subject: subjectOf(entry) ?? state.subject });
}

function followFrame() {
  const { subject, project } = state;
  if (project?.game) chosen = shown.findIndex(({ entry }) => subject && "hit" in subject && entry.hit === subject.hit);
  else if (shown[chosen]?.entry.frame !== state.frame) {
    chosen = shown.findLastIndex(({ entry }) => entry.frame <= state.frame);
  }
  shown.forEach(({ entry, row }, index) => {
    row.classList.toggle("now", entry.frame === state.frame);
    row.classList.toggle("later", entry.frame > state.frame);
    if ((row.ariaSelected === "true") !== (index === chosen)) row.ariaSelected = String(index === chosen);
  });
  list.setAttribute("aria-activedescendant", shown[chosen]?.row.id ?? "");
  showChosen();
}

/** Shows as much of the chosen line's step as there is room for, and that line itself above all. */
function showChosen() {
  const { entry, row } = shown[chosen] ?? {};
  if (!entry || !row || state.project?.game) return;
  const step = shown.filter((other) => other.entry.frame === entry.frame).map((other) => other.row);
  for (const { offsetTop, offsetHeight } of [...step.slice(-1), step[0], row]) {
    list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight), offsetTop);
  }
}

list.onkeydown = (event) => {
  // In a running game, only a hit can be chosen.
  const stops = shown.flatMap(({ entry }, index) => (state.project?.game && entry.hit === null ? [] : [index]));
  /** @type {Record<string, number>} */
  const targets = {
    ArrowUp: stops.findLast((index) => index < chosen) ?? -1,
    ArrowDown: stops.find((index) => index > chosen) ?? -1,
    Home: stops[0] ?? -1,
    End: stops.at(-1) ?? -1,
    Enter: chosen,
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  choose(targets[event.key], update);
};
filter.oninput = showLog;
new ResizeObserver(showChosen).observe(list);
whenChanged(["timeline"], showLog);
whenChanged(["frame"], followFrame);
