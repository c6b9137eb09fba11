// What is wrong, above everything else.

import { jump } from "./address.js";
import { byId, element, fill } from "./dom.js";
import { state, whenChanged } from "./state.js";

/** @param {import("./dom.js").Child} title @param {string} text */
function notice(title, text) {
  return element("div", "problem", element("strong", {}, title), element("pre", {}, text));
}

/** @param {string} className @param {string} summary @param {import("./dom.js").Child[]} children */
function folded(className, summary, ...children) {
  return element("details", className, element("summary", {}, summary), ...children);
}

/** @param {{ frame: number, text: string }} mismatch */
function mismatchNotice({ frame, text }) {
  const link = element("button", { className: "link", onclick: () => jump({ frame }) }, `Go to step ${frame + 1}`);
  return folded("caution", `Not as expected: ${text.split("\n")[0]}`, link, element("pre", {}, text));
}

function showNotices() {
  const { connection, playing, address } = state.trouble;
  const { errors, content } = state.project ?? {};
  const { failure, cuts, mismatches } = state.timeline;
  const warnings = content?.warnings ?? [];
  fill(byId("notices", HTMLElement), [
    connection && notice("No connection", connection),
    errors && notice(`The content has errors.${content ? " This is its last good state." : ""}`, errors),
    address && element("p", "caution", address),
    playing && playing !== connection && notice("This cannot be played.", playing),
    failure && notice("The scenario fails here.", failure.text),
    ...mismatches.map(mismatchNotice),
    cuts.length > 0 && element("p", "caution", `This scenario is large, so the page shows ${cuts.join(" and ")}.`),
    warnings.length > 0 && folded("caution", `Warnings: ${warnings.length}`, element("pre", {}, warnings.join("\n\n"))),
  ]);
}

whenChanged(["project", "timeline", "trouble"], showNotices);
