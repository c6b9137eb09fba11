// Finding and choosing an entity.

import { jump } from "./address.js";
import { ask, oneAtATime } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { oneTabStop } from "./keyboard.js";
import { inTurn, playAgain } from "./play.js";
import { state, whenChanged } from "./state.js";

const list = byId("entities", HTMLElement);
const box = byId("entity-search", HTMLInputElement);

/** What the latest search found. @type {string[] | Error | null} */
let found = null;

const search = oneAtATime(async () => {
  const wanted = box.value.trim();
  found = wanted || state.project?.game ? await ask("entities", { ...state.take, search: wanted }) : null;
  showEntities();
});

function showEntities() {
  if (found instanceof Error) return fill(list, [element("p", "dim", found.message)]);
  const chip = (/** @type {string} */ entity) =>
    element(
      "button",
      { name: entity, ariaPressed: String(entity === state.entity), onclick: () => jump({ entity }) },
      entity,
    );
  const names = found ?? state.timeline.entities;
  fill(list, names.length ? names.map(chip) : [element("p", "dim", "No entity has such a name.")]);
}

box.oninput = search;
oneTabStop(list);
// A search through a large game takes many frames, so it is not made again at every sample.
whenChanged(["timeline"], () => (state.project?.game && box.value ? showEntities() : search()));
whenChanged(["entity"], () => {
  showEntities();
  const { entity, timeline, take } = state;
  if (!timeline.entities.includes(entity) && !take.also.includes(entity)) inTurn(playAgain);
});
