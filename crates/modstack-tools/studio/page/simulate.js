// The open scenario, with the console's commands, under many seeds.

import { ask } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { showResults } from "./results.js";
import { state, whenChanged } from "./state.js";

const PROGRESS_MILLISECONDS = 250;

const form = byId("simulation", HTMLFormElement);
const status = byId("simulation-status", HTMLElement);
const stop = byId("stop", HTMLButtonElement);
const holder = byId("results", HTMLElement);
let isStale = true;
/** Counts the simulations. The server stops one when the next begins. */
let latest = 0;

async function simulate() {
  const runs = byId("runs", HTMLInputElement).valueAsNumber;
  const [vary, vary2] = ["vary", "vary2"].map((id) => byId(id, HTMLInputElement).value.trim() || null);
  const own = ++latest;
  isStale = false;
  if (!hasPrint()) return showHint();
  showRunning("Running…");
  const following = setInterval(async () => {
    const progress = await ask("progress", null);
    if (own === latest && !stop.hidden && !(progress instanceof Error)) {
      showRunning(`${progress.done} of ${progress.total} runs`);
    }
  }, PROGRESS_MILLISECONDS);
  const results = await ask("simulate", { ...state.take, runs, vary, vary2 });
  clearInterval(following);
  if (own !== latest) return;
  if (results === null) showEnd("Stopped", []);
  else if (results instanceof Error) showEnd("", [element("pre", "problem", results.message)]);
  else {
    showEnd(`${results.scenario}, under the seeds 0 to ${results.runs - 1}`, []);
    showResults(holder, results);
  }
}

function hasPrint() {
  const { scenario, console } = state.take;
  return state.project?.content?.printing.includes(scenario ?? "") || /^\s*print\b/m.test(console);
}

function showHint() {
  const others = state.project?.content?.printing ?? [];
  const offer = others.length ? `, or choose a scenario that has some: ${others.slice(0, 10).join(", ")}` : "";
  const hint = `A simulation summarises print lines, and this scenario has none. Add one in the console${offer}.`;
  showEnd("", [element("p", "card dim", hint)]);
}

/** @param {string} text */
function showRunning(text) {
  [status.textContent, stop.hidden, holder.ariaBusy] = [text, false, "true"];
}

/** @param {string} text @param {HTMLElement[]} body */
function showEnd(text, body) {
  [status.textContent, stop.hidden, holder.ariaBusy] = [text, true, "false"];
  fill(holder, body);
}

form.onsubmit = (event) => {
  event.preventDefault();
  simulate();
};
stop.onclick = () => ask("stop", null);
whenChanged(["timeline"], () => (isStale = true));
whenChanged(["timeline", "view"], () => isStale && state.view === "simulate" && form.checkValidity() && simulate());
