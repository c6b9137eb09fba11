// A hit, line by line. A value that it read unfolds to show how that came about in this hit.

import { decimal, element } from "./dom.js";
import { displayName } from "./names.js";
import { traceRow, waterfall } from "./waterfall.js";

/** @import { Hit, TraceLine } from "./api.js" */

/** @param {Hit} hit @param {number} place Among a hit and those that it set off. */
export function hitView({ effect, stacks, target, source, time, lines, is_cut }, place) {
  const what = `${displayName(effect)}${stacks > 1 ? ` ×${stacks}` : ""} on ${target}${source ? ` from ${source}` : ""}`;
  return [
    place === 0 ? element("h2", "subject", what, element("span", "dim", ` time ${decimal(time)}`)) : element("h3", {}, `Then ${what}`),
    element("div", "trace", ...lines.map(lineView)),
    is_cut && element("p", "dim", "The rest is left out."),
  ];
}

/** @param {TraceLine} line */
function lineView(line) {
  const { explanation } = line;
  if (!explanation || (!explanation.formula && explanation.lines.length === 0)) return traceRow("div", line);
  const then = waterfall({ explanation, is_meta: false, trails: [], writes: [] });
  return element("details", {}, traceRow("summary", { ...line, entity: null }), then);
}
