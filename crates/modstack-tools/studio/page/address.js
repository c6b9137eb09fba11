// The view is in the page's address, so it survives a reload, can be sent to someone, and Back undoes a jump.

import { keyOf, lastFrame, state, update, whenChanged } from "./state.js";

/** @typedef {Partial<Pick<typeof state, "frame" | "entity" | "subject" | "plotted" | "axis" | "view">>} Place */

/** Browsers refuse to change the address much more often. */
const BETWEEN_WRITES = 150;

let [isResting, isBehind] = [false, false];

function query() {
  const { take, subject, project } = state;
  const isAtEnd = state.frame === lastFrame(state.timeline);
  const parts = {
    scenario: project?.game ? null : (take.scenario ?? ""),
    seed: take.seed,
    step: isAtEnd ? null : state.frame + 1,
    entity: state.entity,
    why: subject && ("hit" in subject ? `${subject.frame + 1}:${subject.hit}` : keyOf(subject)),
    plot: state.plotted.join(" "),
    axis: state.axis === "time" ? null : state.axis,
    view: state.view === "timeline" ? null : state.view,
  };
  const given = Object.entries(parts).flatMap(([key, value]) => (value === null ? [] : [[key, String(value)]]));
  return `?${new URLSearchParams(given)}`;
}

function write() {
  isBehind = isResting;
  if (isResting || state.take.scenario === undefined || query() === location.search) return;
  history.replaceState(history.state, "", query());
  isResting = true;
  setTimeout(() => {
    isResting = false;
    if (isBehind) write();
  }, BETWEEN_WRITES);
}

/** What the address asks for. A scenario that it does not name is `undefined`, and the empty world `null`. */
export function readAddress() {
  isBehind = false;
  const parts = new URLSearchParams(location.search);
  const [scenario, entity, step] = [parts.get("scenario"), parts.get("entity"), Number(parts.get("step"))];
  /** @type {Place} */
  const place = {
    axis: parts.get("axis") === "steps" ? "steps" : "time",
    view: ["simulate", "best", "curves"].find((view) => view === parts.get("view")) ?? "timeline",
    frame: Number.isSafeInteger(step) && step > 0 ? step - 1 : Infinity,
  };
  if (entity) {
    const plotted = (parts.get("plot") ?? "").split(" ").filter(Boolean);
    Object.assign(place, { entity, plotted, subject: readSubject(parts.get("why") ?? "") });
  }
  return { scenario: scenario === null ? undefined : scenario || null, seed: parts.get("seed"), place };
}

/** @param {string} text @returns {import("./state.js").Subject | null} */
function readSubject(text) {
  const [hit, number] = [text.match(/^([1-9]\d{0,8}):(\d{1,15})$/), text.match(/^([^.]+)\.(.+)$/)];
  if (hit) return { frame: Number(hit[1]) - 1, hit: Number(hit[2]) };
  return number && { entity: number[1], attribute: number[2] };
}

/** Leaves the present view for Back to return to. */
export function keepForBack() {
  history.replaceState(history.state, "", query());
  history.pushState({ from: state.subject ? keyOf(state.subject) : state.entity }, "", query());
}

/** A change of view that Back undoes. @param {Place} place */
export function jump(place) {
  keepForBack();
  update(place);
}

/** What Back would return to, if that is a view of this page. @returns {string | undefined} */
export function jumpedFrom() {
  return history.state?.from;
}

whenChanged(["take", "frame", "entity", "subject", "plotted", "axis", "view"], write);
