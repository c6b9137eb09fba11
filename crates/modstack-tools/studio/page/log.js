// The event log. Choosing a line goes to its moment, and explains the number that it tells of.

import { byId, decimal, element, fill } from "./dom.js";
import { state, update, whenChanged } from "./state.js";

const list = byId("log", HTMLElement);
const filter = byId("log-filter", HTMLInputElement);

/** @type {{ entry: import("./api.js").Entry, row: HTMLElement }[]} */
let shown = [];
let chosen = -1;

function showLog() {
  const wanted = filter.value.toLowerCase();
  const entries = state.timeline.log.filter((entry) => entry.text.toLowerCase().includes(wanted));
  shown = entries.map((entry, index) => {
    const isNewTime = entry.time !== entries[index - 1]?.time;
    const row = element(
      "div",
      {
        id: `entry-${index}`,
        className: `entry ${entry.kind}`,
        role: "option",
        onclick: () => choose(index),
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
}

/** @param {number} index */
function choose(index) {
  const entry = shown[index]?.entry;
  if (!entry) return;
  chosen = index;
  const frame = Math.max(Math.min(entry.frame, state.timeline.times.length - 1), 0);
  update(
    entry.subject ? { frame, trail: [{ entity: entry.subject[0], attribute: entry.subject[1] }] } : { frame },
  );
}

function followFrame() {
  if (shown[chosen]?.entry.frame !== state.frame)
    chosen = shown.findLastIndex(({ entry }) => entry.frame <= state.frame);
  shown.forEach(({ entry, row }, index) => {
    row.classList.toggle("now", entry.frame === state.frame);
    row.classList.toggle("later", entry.frame > state.frame);
    if ((row.ariaSelected === "true") !== (index === chosen)) row.ariaSelected = String(index === chosen);
  });
  list.setAttribute("aria-activedescendant", shown[chosen]?.row.id ?? "");
  showChosen();
}

function showChosen() {
  const row = shown[chosen]?.row;
  if (row)
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight),
      row.offsetTop,
    );
}

list.onkeydown = (event) => {
  /** @type {Record<string, number>} */
  const targets = {
    ArrowUp: chosen - 1,
    ArrowDown: chosen + 1,
    Home: 0,
    End: shown.length - 1,
    Enter: chosen,
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  choose(targets[event.key]);
};
filter.oninput = showLog;
new ResizeObserver(showChosen).observe(list);
whenChanged(["timeline"], showLog);
whenChanged(["frame"], followFrame);
