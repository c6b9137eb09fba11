// What definitions are called on the screen.

import { state, whenChanged } from "./state.js";

/** Names whose display names differ. Where two sorts of definition share one, the first counts: an effect's. @type {Map<string, string>} */
let displays = new Map();

/** @param {string} name */
export function displayName(name) {
  return displays.get(name) ?? name;
}

/** The same text, with display names in place of names. @param {string} text */
export function asDisplayed(text) {
  return text.replace(/[\p{L}\p{N}_]+/gu, displayName);
}

whenChanged(["project"], () => (displays = new Map(state.project?.content?.displays.toReversed())));
