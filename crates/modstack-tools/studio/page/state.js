// What the designer is looking at. Each panel listens for the parts that it shows.

/** @import { Moment, Project, Series, Take, Timeline } from "./api.js" */

export const state = {
  /** @type {Project | null} */
  project: null,
  /** The scenario, the seed and the console's commands that `timeline` came from. @type {Take} */
  take: { scenario: null, seed: null, console: "" },
  /** @type {Timeline} */
  timeline: { entities: [], times: [], log: [], series: [], spans: [], cuts: [], failure: null },
  frame: 0,
  /** The entity whose sheet is open. */
  entity: "global",
  /** The number being explained, last, after those that led to it. @type {{ entity: string, attribute: string }[]} */
  trail: [],
  /** Each plotted number, as `entity.Attribute`. @type {string[]} */
  plotted: [],
  /** @type {"time" | "steps"} */
  axis: "time",
  view: "timeline",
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

/** @returns {Moment} */
export function moment() {
  return { ...state.take, frame: state.frame, entity: state.entity };
}

/** @param {string} entity @param {string} attribute */
export function explain(entity, attribute) {
  update({ trail: [{ entity, attribute }] });
}

/** @param {{ entity: string, attribute: string }} number */
export function keyOf({ entity, attribute }) {
  return `${entity}.${attribute}`;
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

/** The few numbers that move most, which a scenario is most likely about. @param {Timeline} timeline */
export function liveliest(timeline) {
  const scored = timeline.series.map((series) => {
    const values = series.changes.flatMap(([, value]) => value ?? []);
    return { series, score: (Math.max(...values) - Math.min(...values)) * (values.length - 1) };
  });
  const moving = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return moving.slice(0, 4).flatMap(({ series, score }) => (score > moving[0].score / 4 ? [series] : []));
}
