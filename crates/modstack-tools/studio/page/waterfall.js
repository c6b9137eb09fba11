// An explanation as a waterfall, whose lines lead on to where they came from and to what they read.

import { jump } from "./address.js";
import { brief, decimal, element, signed, styled } from "./dom.js";
import { keyOf } from "./state.js";

/**
 * @import { Explained, Line, Read, TraceLine, Trail, Writes } from "./api.js"
 * @typedef {import("./dom.js").Child} Child
 * @typedef {{ label: string, change: number, note?: string, links?: Child[], parts?: TraceLine[], isTotal?: boolean, isIdle?: boolean }} Stage
 */

/** @type {Record<string, string>} */
const WHY_IDLE = {
  inhibited: "its effect is inhibited",
  condition: "its condition is false",
  hit: "counts only during a hit",
  outranked: "outranked in its group",
  overridden: "overridden",
  fault: "its formula has a fault",
};

/** @param {Explained} explained */
export function waterfall(explained) {
  return bars(stages(explained));
}

/** A line of a hit, or a part of a formula. @param {"div" | "summary"} tag @param {TraceLine} line */
export function traceRow(tag, { depth, kind, text, outcome, before, entity, attribute }) {
  const subject = entity !== null && attribute !== null && { entity, attribute };
  const link = subject && { name: keyOf(subject), className: "link", onclick: () => jump({ subject }) };
  const row = element(
    tag,
    `line ${kind}`,
    element("span", {}, link ? element("button", link, text) : text),
    kind === "roll" && before !== null && element("span", "dim", ` drew ${decimal(before)}`),
    element("b", {}, ` ${outcome}`),
  );
  return styled(row, { marginLeft: `${depth * 12}px` });
}

/** @param {Explained} explained @returns {Stage[]} */
function stages({ explanation, is_meta, trails, writes }) {
  const written = writes.reduce((sum, { total }) => sum + total, 0);
  if (is_meta)
    return [...writes.map(writesStage), { label: "Passed on so far", change: written, isTotal: true }];
  return [
    {
      label: writes.length ? "At first" : "Base",
      change: explanation.base - written,
      isTotal: true,
      note: explanation.formula,
      parts: explanation.parts,
    },
    ...writes.map(writesStage),
    ...explanation.lines.map((line, index) => lineStage(line, trails.at(index), explanation.entity)),
    { label: "Value", change: explanation.value, isTotal: true },
  ];
}

/** @param {Writes} writes @returns {Stage} */
function writesStage({ label, source, count, total, since }) {
  const note = `${count === 1 ? "once" : `${count} times`}${source ? `, from ${source}` : ""}`;
  return { label, change: total, note, links: [sinceLink(since, "first at")] };
}

/** @param {Line} line @param {Trail | undefined} trail @param {string} entity @returns {Stage} */
function lineStage(line, trail, entity) {
  const notes = [
    operation(line),
    trail && trail.stacks > 1 && `${trail.stacks} stacks`,
    line.origin,
    WHY_IDLE[line.status],
  ];
  const holder = {
    name: `holder ${line.label}`,
    className: "link",
    onclick: () => jump({ entity: line.holder }),
  };
  const links = [
    line.holder !== entity && element("button", holder, `on ${line.holder}`),
    trail && trail.since !== null && sinceLink(trail.since, "since"),
    ...(trail?.reads ?? []).map(readLink),
  ];
  return {
    label: line.label,
    change: line.change,
    note: notes.filter(Boolean).join(" · "),
    links,
    isIdle: line.status !== "active",
  };
}

/** @param {Line} line */
function operation({ op, magnitude }) {
  /** @type {Record<string, string>} */
  const forms = {
    add: signed(magnitude),
    multiply_additive: `${signed((magnitude - 1) * 100)}%`,
    divide_additive: `÷${brief(magnitude)}`,
    multiply_compound: `×${brief(magnitude)}`,
    add_final: `${signed(magnitude)} at the end`,
    override: `set to ${brief(magnitude)}`,
  };
  return forms[op] ?? `${op} ${brief(magnitude)}`;
}

/** A link to the step at which a line arrived. @param {number} frame @param {string} lead */
function sinceLink(frame, lead) {
  const link = {
    name: `since ${frame}`,
    className: "link",
    title: "Go to this step",
    onclick: () => jump({ frame }),
  };
  return element("button", link, `${lead} step ${frame + 1}`);
}

/** @param {Read} read */
function readLink(read) {
  const link = {
    name: keyOf(read),
    className: "link",
    onclick: () => jump({ subject: read }),
  };
  return element("button", link, `${keyOf(read)} ${brief(read.value)}`);
}

/** @param {Stage[]} stages */
function bars(stages) {
  let level = 0;
  const placed = stages.map((stage) => {
    const from = stage.isTotal ? 0 : level;
    level = from + stage.change;
    return { stage, low: Math.min(from, level), high: Math.max(from, level) };
  });
  const lowest = placed.reduce((least, { low }) => Math.min(least, low), 0);
  const range = placed.reduce((most, { high }) => Math.max(most, high), 0) - lowest || 1;
  const rows = placed.map(({ stage, low, high }) => {
    const tone = stage.isTotal ? "total" : stage.isIdle ? "idle" : stage.change < 0 ? "loss" : "gain";
    const place = { left: `${((low - lowest) / range) * 100}%`, width: `${((high - low) / range) * 100}%` };
    return element(
      "li",
      `stage ${tone}`,
      element("span", "label", stage.label),
      element("span", "track", styled(element("i"), place)),
      element(
        "b",
        { title: decimal(stage.change) },
        stage.isIdle ? "–" : (stage.isTotal ? brief : signed)(stage.change),
      ),
      element("span", "detail", stage.note && element("span", {}, stage.note), ...(stage.links ?? [])),
      stage.parts && element("div", "trace", ...stage.parts.map((part) => traceRow("div", part))),
    );
  });
  return element("ol", "stages", ...rows);
}
