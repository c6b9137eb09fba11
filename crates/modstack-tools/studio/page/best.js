// The items and title with which a formula is largest, for an entity as the scenario and the console leave it.

import { ask, oneAtATime } from "./api.js";
import { brief, byId, element, fill, signed } from "./dom.js";
import { table } from "./results.js";
import { state, whenChanged } from "./state.js";

/**
 * @typedef {{ slot: string | null, name: string, display: string, worth: number | null, keeps: boolean }} Piece
 * @typedef {{ value: number, pieces: Piece[] }} Loadout
 * @typedef {{ method: string, now: number | null, loadouts: Loadout[] }} Best
 */

const form = byId("search", HTMLFormElement);
const wearer = byId("wearer", HTMLInputElement);
const holder = byId("loadouts", HTMLElement);
let isStale = false;

const search = oneAtATime(async () => {
  [isStale, holder.ariaBusy] = [false, "true"];
  const best = await ask("best", {
    ...state.take,
    entity: wearer.value.trim(),
    maximise: byId("maximise", HTMLInputElement).value,
    keep: byId("keep", HTMLInputElement).value.trim() || null,
    owned: byId("owned", HTMLInputElement).checked,
  });
  holder.ariaBusy = "false";
  if (best instanceof Error) return fill(holder, [element("pre", "problem", best.message)]);
  fill(holder, [
    element("p", "dim", best.method, best.now !== null && ` As the scenario leaves it: ${brief(best.now)}.`),
    best.loadouts.length === 0 && element("p", "card", "No loadout keeps the condition."),
    element("div", "results", ...best.loadouts.map(card)),
  ]);
});

/** @param {Loadout} loadout */
function card({ value, pieces }) {
  const rows = pieces.map(({ slot, display, worth, keeps }) => {
    const loss = (worth === null ? "needed" : signed(worth)) + (keeps ? ", keeps the condition" : "");
    return [slot ?? "title", display, loss];
  });
  return element(
    "section",
    "card result",
    element("p", "headline", element("strong", {}, brief(value)), rows.length === 0 && " with nothing on"),
    rows.length > 0 && table(["slot", "piece", "worth"], rows),
  );
}

form.onsubmit = (event) => {
  event.preventDefault();
  search();
};
whenChanged(["entity"], () => (wearer.value = state.entity));
whenChanged(["timeline"], () => (isStale = holder.hasChildNodes()));
whenChanged(["timeline", "view"], () => isStale && state.view === "best" && form.checkValidity() && search());
