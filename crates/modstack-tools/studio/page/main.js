// The header, and keeping the page in step with the content or the game.

import { keepForBack, readAddress } from "./address.js";
import { ask } from "./api.js";
import "./best.js";
import "./chart.js";
import "./console.js";
import "./curves.js";
import { byId, fill } from "./dom.js";
import "./entities.js";
import "./items.js";
import "./log.js";
import { keepNotes, notesOf } from "./notebook.js";
import "./notices.js";
import { inTurn, play, playAgain } from "./play.js";
import { repaintPlots } from "./plot.js";
import "./sheet.js";
import "./simulate.js";
import { setTrouble, state, update, whenChanged } from "./state.js";
import "./why.js";

const POLL_MILLISECONDS = 400;

const scenarioPicker = byId("scenario", HTMLSelectElement);
const seedBox = byId("seed", HTMLInputElement);
/** A click is lost if what it began on is drawn anew before it ends. */
let isPressing = false;

async function followContent() {
  const version = await ask("version", null);
  const isStale = version !== state.project?.version || state.trouble.connection;
  const project = version instanceof Error ? version : isStale ? await ask("project", null) : null;
  if (project) setTrouble("connection", project instanceof Error ? project.message : undefined);
  if (project && !(project instanceof Error)) await inTurn(() => showProject(project));
  else if (!project && state.project?.game && !isPressing) await inTurn(playAgain);
  setTimeout(followContent, POLL_MILLISECONDS);
}

/** @param {import("./api.js").Project} project */
async function showProject(project) {
  const [before, scenarios] = [state.project?.content?.scenarios ?? [], project.content?.scenarios ?? []];
  fill(scenarioPicker, [new Option("(an empty world)", ""), ...scenarios.map((name) => new Option(name, name))]);
  byId("path", HTMLElement).textContent = project.path;
  document.body.classList.toggle("live", project.game !== null);
  update({ project });
  const { scenario, seed } = state.take;
  if (!project.content) return;
  if (scenario === undefined) return followAddress();
  if (scenario === null || scenarios.includes(scenario)) return playAgain();

  const [gone, come] = [before.filter((it) => !scenarios.includes(it)), scenarios.filter((it) => !before.includes(it))];
  if (gone.length !== 1 || come.length !== 1) return play(known(scenario), seed);
  // It has been renamed.
  keepNotes(come[0], notesOf(scenario));
  const { frame, entity, subject, plotted, axis } = state;
  return play(come[0], seed, { frame, entity, subject, plotted, axis });
}

/** That scenario, or else the first. @param {string | null | undefined} wanted */
function known(wanted) {
  const scenarios = state.project?.content?.scenarios ?? [];
  const isKnown = wanted === null || (wanted !== undefined && scenarios.includes(wanted));
  setTrouble("address", isKnown || wanted === undefined ? undefined : `There is no scenario called ${wanted}.`);
  return isKnown ? wanted : (scenarios.at(0) ?? null);
}

async function followAddress() {
  const { scenario: wanted, seed, place } = readAddress();
  const scenario = known(wanted);
  seedBox.value = seed ?? "";
  scenarioPicker.value = scenario ?? "";
  const [first] = state.project?.game && !place.entity ? await entitiesOfGame() : [];
  return play(scenario, seed, state.trouble.address ? {} : { ...(first && { entity: first }), ...place });
}

async function entitiesOfGame() {
  const found = await ask("entities", { ...state.take, search: "" });
  return found instanceof Error ? [] : found;
}

function playChosen() {
  const [scenario, seed] = [scenarioPicker.value || null, seedBox.value.trim() || null];
  if (state.take.scenario !== undefined && scenario !== state.take.scenario) keepForBack();
  inTurn(() => play(known(scenario), seed));
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
  repaintPlots();
}

for (const button of byId("views", HTMLElement).querySelectorAll("button")) {
  button.onclick = () => update({ view: button.value });
  whenChanged(["view"], () => {
    button.ariaPressed = String(state.view === button.value);
    byId(`${button.value}-view`, HTMLElement).hidden = state.view !== button.value;
  });
}
whenChanged(["project", "take"], () => (scenarioPicker.value = state.take.scenario ?? ""));
scenarioPicker.onchange = seedBox.oninput = playChosen;
addEventListener("popstate", () => inTurn(followAddress));
for (const name of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(name, () => (isPressing = name === "pointerdown"));
}
byId("theme", HTMLButtonElement).onclick = toggleTheme;
document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
followContent();
