// The page that `sim --html` writes. It holds this file and those that it imports, joined into one script.

import { byId, element } from "./dom.js";
import { showResults } from "./results.js";

/** @type {import("./results.js").Results} */
const reported = JSON.parse(byId("results", HTMLScriptElement).text);
const reportBody = element("div");
const variedNames = reported.varied2 ? `pair of ${reported.varied} and ${reported.varied2}` : `value of ${reported.varied}`;
const eachValue = reported.varied ? ` for each ${variedNames}` : "";
document.title = `${reported.scenario} · modstack sim`;
byId("report", HTMLElement).append(
  element("h1", {}, reported.scenario),
  element("p", "dim", `${reported.runs} runs${eachValue}, under the seeds 0 to ${reported.runs - 1}`),
  reportBody,
);
showResults(reportBody, reported);
