// The panel that explains a number or a hit.

import { jumpedFrom } from "./address.js";
import { ask, oneAtATime } from "./api.js";
import { byId, decimal, element, fill } from "./dom.js";
import { keyOf, moment, state, whenChanged } from "./state.js";
import { hitView } from "./trace.js";
import { waterfall } from "./waterfall.js";

/** @import { Child } from "./dom.js" @import { Subject } from "./state.js" */

/** A hit is over, so it is asked for again only if the scenario has been played anew. @type {unknown[]} */
let shownHit = [];

const showWhy = oneAtATime(async () => {
  const { subject, project, timeline } = state;
  const wanted = subject && "hit" in subject ? [subject, project?.game ?? timeline, jumpedFrom()] : [];
  if (wanted.length > 0 && wanted.every((part, index) => part === shownHit[index])) return;
  shownHit = wanted;
  const body = await explanationOf(subject);
  const from = jumpedFrom();
  const back = { name: "back", className: "link", title: "Back", onclick: () => history.back() };
  fill(byId("waterfall", HTMLElement), [from && element("button", back, `← ${from}`), ...body]);
});

/** @param {Subject | null} subject @returns {Promise<Child[]>} */
async function explanationOf(subject) {
  const dimmed = (/** @type {string} */ title, /** @type {string} */ text) => [
    element("h2", "subject", title),
    element("p", "dim", text),
  ];
  if (!subject) return dimmed("Why?", "Click any number, or a hit in the log, to see where it comes from.");
  if ("hit" in subject) {
    const hits = await ask("hit", { ...state.take, ...subject });
    return hits instanceof Error ? dimmed("A hit", hits.message) : hits.flatMap(hitView);
  }
  const explained = await ask("explain", { ...moment(), entity: subject.entity, attribute: subject.attribute });
  if (explained instanceof Error) return dimmed(keyOf(subject), explained.message);
  const value = element("b", {}, ` ${decimal(explained.explanation.value)}`);
  return [element("h2", "subject", keyOf(subject), value), waterfall(explained)];
}

whenChanged(["timeline", "frame", "entity", "subject"], showWhy);
