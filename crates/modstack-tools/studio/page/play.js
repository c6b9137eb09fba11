// Asking for a timeline, and showing it without losing the designer's place.

import { ask } from "./api.js";
import { notesOf } from "./notebook.js";
import { keyOf, lastFrame, liveliest, setTrouble, state, subjectOf, update } from "./state.js";

/** @import { Place } from "./address.js" @import { Take, Timeline } from "./api.js" */

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/** Runs what changes the timeline one at a time, in the order in which it was asked for. @param {() => Promise<unknown>} task */
export function inTurn(task) {
  return (lastTurn = lastTurn.then(task, task));
}

/** The chosen entity, and then those that are plotted. @param {Place} place */
function entitiesOf({ entity, plotted = [] }) {
  return [...new Set([entity ?? [], ...plotted.map((key) => key.split(".")[0])].flat())];
}

/** What is wrong with the console's commands, if it is they that cannot be played. @param {Timeline | Error} timeline */
export function consoleProblem(timeline) {
  if (timeline instanceof Error) return /^ *--> console:\d/m.test(timeline.message) ? timeline.message : null;
  return timeline.failure?.in_console ? timeline.failure.text : null;
}

/**
 * Plays a scenario with as many of its console's commands as can be played.
 * @param {string | null} scenario
 * @param {string | null} seed
 * @param {Place} place Where to go. What it leaves out stays, or in another scenario is chosen anew.
 */
export async function play(scenario, seed, place = {}) {
  const isNew = scenario !== state.take.scenario;
  const { entered } = state.project?.game ? { entered: [] } : notesOf(scenario);
  const also = entitiesOf(isNew ? place : { ...state, ...place });
  let broken = null;
  for (let count = entered.length; ; count--) {
    const take = { scenario, seed, console: entered.slice(0, count).join("\n"), also };
    const timeline = await ask("timeline", take);
    const why = count > 0 && consoleProblem(timeline);
    if (why) broken = { place: count - 1, why };
    else if (timeline instanceof Error) return setTrouble("playing", timeline.message);
    else return show(take, timeline, { ...(isNew && opening(timeline)), ...place, broken });
  }
}

/** Plays the open scenario again. @param {Place} [place] */
export function playAgain(place) {
  return play(state.take.scenario ?? null, state.take.seed, place);
}

/** @param {Take} take @param {Timeline} timeline @param {Partial<typeof state>} changes */
export function show(take, timeline, changes) {
  const wasAtEnd = state.project?.game || state.frame >= lastFrame(state.timeline);
  const frame = Math.min(changes.frame ?? (wasAtEnd ? Infinity : state.frame), lastFrame(timeline));
  setTrouble("playing");
  update({ ...changes, take, timeline, frame });
}

/** The end, and the number that the scenario explains or that moves most. @param {Timeline} timeline @returns {Place} */
function opening(timeline) {
  const lively = liveliest(timeline);
  const explained = timeline.log.findLast((entry) => entry.kind === "explain");
  const subject = (explained && subjectOf(explained)) ?? lively.at(0) ?? null;
  const numbers = subject && "entity" in subject ? [subject, ...lively] : lively;
  const entity = numbers.at(0)?.entity ?? timeline.entities.at(0) ?? "global";
  return { frame: Infinity, entity, subject, plotted: [...new Set(numbers.map(keyOf))], axis: "time" };
}
