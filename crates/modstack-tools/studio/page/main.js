// The header, the notices, and keeping the page in step with the content.

import { ask, oneAtATime } from "./api.js";
import "./chart.js";
import "./console.js";
import "./curves.js";
import { byId, element, fill } from "./dom.js";
import "./items.js";
import "./log.js";
import { repaintPlots } from "./plot.js";
import "./sheet.js";
import "./simulate.js";
import { keyOf, liveliest, state, update, whenChanged } from "./state.js";
import "./waterfall.js";

const POLL_MILLISECONDS = 400;

const scenarioPicker = byId("scenario", HTMLSelectElement);
const seedBox = byId("seed", HTMLInputElement);
/** Why the page could not be brought up to date. @type {{ connection?: Error, playing?: Error }} */
const trouble = {};

const playScenario = oneAtATime(async () => {
  const scenario = scenarioPicker.selectedIndex > 0 ? scenarioPicker.value : null;
  const isNew = scenario !== state.take.scenario;
  const seed = seedBox.value && seedBox.validity.valid ? seedBox.valueAsNumber : null;
  const take = { scenario, seed, console: isNew ? "" : state.take.console };
  const timeline = await ask("timeline", take);
  trouble.playing = timeline instanceof Error ? timeline : undefined;
  if (timeline instanceof Error) return showNotices();

  const last = Math.max(timeline.times.length - 1, 0);
  if (!isNew) {
    const wasAtEnd = state.frame >= state.timeline.times.length - 1;
    return update({ take, timeline, frame: wasAtEnd ? last : Math.min(state.frame, last) });
  }
  history.replaceState(null, "", `?${new URLSearchParams(scenario === null ? {} : { scenario })}`);
  const lively = liveliest(timeline);
  const explained = timeline.log.findLast((entry) => entry.kind === "explain")?.subject;
  const first = explained ? { entity: explained[0], attribute: explained[1] } : lively.at(0);
  const entity = first?.entity ?? timeline.entities[0];
  const plotted = [...new Set([...(first ? [first] : []), ...lively].map(keyOf))];
  update({ take, timeline, frame: last, entity, plotted, trail: first ? [first] : [], axis: "time" });
});

async function followContent() {
  const version = await ask("version", null);
  const isStale = version !== state.project?.version || trouble.connection;
  const project = isStale ? await ask("project", null) : null;
  if (project) trouble.connection = project instanceof Error ? project : undefined;
  if (project instanceof Error) showNotices();
  else if (project) showProject(project);
  setTimeout(followContent, POLL_MILLISECONDS);
}

/** @param {import("./api.js").Project} project */
function showProject(project) {
  const scenarios = project.content?.scenarios ?? [];
  const wanted = state.project?.content
    ? scenarioPicker.value
    : new URLSearchParams(location.search).get("scenario");
  fill(scenarioPicker, [
    new Option("(an empty world)", ""),
    ...scenarios.map((name) => new Option(name, name)),
  ]);
  scenarioPicker.value =
    wanted === "" ? "" : (scenarios.find((name) => name === wanted) ?? scenarios.at(0) ?? "");
  byId("path", HTMLElement).textContent = project.path;
  update({ project });
  if (project.content) playScenario();
}

function showNotices() {
  const notice = (/** @type {string} */ title, /** @type {string} */ text) =>
    element("div", "problem", element("strong", {}, title), element("pre", {}, text));
  const { errors, content } = state.project ?? {};
  const { failure, cuts } = state.timeline;
  const warnings = content?.warnings ?? [];
  fill(byId("notices", HTMLElement), [
    trouble.connection && notice("No connection", trouble.connection.message),
    errors && notice(`The content has errors.${content ? " This is its last good state." : ""}`, errors),
    trouble.playing && notice("The scenario cannot be played.", trouble.playing.message),
    failure && notice("The scenario fails here.", failure.text),
    cuts.length > 0 &&
      element("p", "caution", `This scenario is large, so the page shows ${cuts.join(" and ")}.`),
    warnings.length > 0 &&
      element(
        "details",
        "caution",
        element("summary", {}, `Warnings: ${warnings.length}`),
        element("pre", {}, warnings.join("\n\n")),
      ),
  ]);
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
whenChanged(["project"], showNotices);
whenChanged(["timeline"], () => {
  trouble.playing = undefined;
  showNotices();
});
scenarioPicker.onchange = playScenario;
seedBox.oninput = playScenario;
byId("theme", HTMLButtonElement).onclick = toggleTheme;
document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
followContent();
