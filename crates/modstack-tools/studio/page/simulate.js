// The open scenario, with the console's commands, under many seeds.

import { ask, oneAtATime } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { showResults } from "./results.js";
import { state, whenChanged } from "./state.js";

const form = byId("simulation", HTMLFormElement);
const status = byId("simulation-status", HTMLElement);
const holder = byId("results", HTMLElement);
let isStale = true;

const simulate = oneAtATime(async () => {
  const runs = byId("runs", HTMLInputElement).valueAsNumber;
  const vary = byId("vary", HTMLInputElement).value.trim() || null;
  isStale = false;
  status.textContent = "Running…";
  holder.ariaBusy = "true";
  const results = await ask("simulate", { ...state.take, runs, vary });
  holder.ariaBusy = "false";
  status.textContent =
    results instanceof Error ? "" : `${results.scenario}, under the seeds 0 to ${results.runs - 1}`;
  if (results instanceof Error) fill(holder, [element("pre", "problem", results.message)]);
  else showResults(holder, results);
});

form.onsubmit = (event) => {
  event.preventDefault();
  simulate();
};
whenChanged(["timeline"], () => (isStale = true));
whenChanged(
  ["timeline", "view"],
  () => isStale && state.view === "simulate" && form.checkValidity() && simulate(),
);
