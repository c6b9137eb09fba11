// The console's commands, which the browser keeps for each scenario of each content.

import { state } from "./state.js";

/** @typedef {{ entered: string[], typed: string[] }} Notes `typed` has those that were refused or undone too. */

/** @param {string | null | undefined} scenario */
function keyFor(scenario) {
  return JSON.stringify(["console", state.project?.path, scenario ?? null]);
}

/** @param {string | null | undefined} scenario @returns {Notes} */
export function notesOf(scenario) {
  return { entered: [], typed: [], ...JSON.parse(localStorage.getItem(keyFor(scenario)) ?? "{}") };
}

/** @param {string | null | undefined} scenario @param {Partial<Notes>} changes */
export function keepNotes(scenario, changes) {
  localStorage.setItem(keyFor(scenario), JSON.stringify({ ...notesOf(scenario), ...changes }));
}
