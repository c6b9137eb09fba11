// What the designer is looking at. Each panel listens for the parts that it shows.

/**
 * @import { Moment, Project, Series, Take, Timeline } from "./api.js"
 * @typedef {{ entity: string, attribute: string }} NumberName
 * @typedef {NumberName | { hit: number, frame: number }} Subject
 */

export const state = {
  /** @type {Project | null} */
  project: null,
  /** What `timeline` came from. It has no scenario until the first has been played. @type {Take} */
  take: { scenario: undefined, seed: null, console: "", also: [] },
  /** @type {Timeline} */
  timeline: {
    entities: [],
    times: [],
    log: [],
    series: [],
    spans: [],
    cuts: [],
    ends_early: false,
    mismatches: [],
    failure: null,
  },
  /** The console's first command that can no longer be played, and why. @type {{ place: number, why: string } | null} */
  broken: null,
  frame: 0,
  /** The entity whose sheet is open. */
  entity: "global",
  /** The number or the hit that is being explained. @type {Subject | null} */
  subject: null,
  /** Each plotted number, as `entity.Attribute`. @type {string[]} */
  plotted: [],
  /** @type {"time" | "steps"} */
  axis: "time",
  view: "timeline",
  /** Why the page is not as it was asked to be. @type {{ connection?: string, playing?: string, address?: string }} */
  trouble: {},
};

/** @typedef {keyof typeof state} Part */

/** @type {{ parts: Part[], listener: () => void }[]} */
const listeners = [];

/** @param {Part[]} parts @param {() => void} listener */
export function whenChanged(parts, listener) {
  listeners.push({ parts, listener });
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const { parts, listener } of listeners) if (parts.some((part) => part in changes)) listener();
}

/** @param {keyof typeof state.trouble} sort @param {string} [message] With none, that trouble is over. */
export function setTrouble(sort, message) {
  if (state.trouble[sort] !== message) update({ trouble: { ...state.trouble, [sort]: message } });
}

/** @returns {Moment} */
export function moment() {
  return { ...state.take, frame: state.frame, entity: state.entity };
}

/** @param {Subject} subject */
export function keyOf(subject) {
  return "hit" in subject ? `hit ${subject.hit}` : `${subject.entity}.${subject.attribute}`;
}

/** @param {import("./api.js").Entry} entry @returns {Subject | null} */
export function subjectOf({ hit, frame, subject }) {
  return hit !== null ? { hit, frame } : subject && { entity: subject[0], attribute: subject[1] };
}

/** @param {string} key */
export function togglePlotted(key) {
  const others = state.plotted.filter((plotted) => plotted !== key);
  update({ plotted: others.length < state.plotted.length ? others : [...others, key] });
}

/** @param {Series} series @param {number} frame */
export function valueAt(series, frame) {
  return series.changes.findLast(([changed]) => changed <= frame)?.[1] ?? null;
}

/** @param {Timeline} timeline */
export function lastFrame(timeline) {
  return Math.max(timeline.times.length - 1, 0);
}

/** The few numbers that move most, which a scenario is most likely about. @param {Timeline} timeline @returns {NumberName[]} */
export function liveliest(timeline) {
  const scored = timeline.series.map(({ entity, attribute, changes }) => {
    const values = changes.flatMap(([, value]) => value ?? []);
    return { entity, attribute, score: (Math.max(...values) - Math.min(...values)) * (values.length - 1) };
  });
  const moving = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return moving.slice(0, 4).filter(({ score }) => score > moving[0].score / 4);
}
