// One entity at the chosen moment: its numbers, effects, cooldowns, gear and tags.

import { jump } from "./address.js";
import { ask, oneAtATime } from "./api.js";
import { brief, byId, decimal, element, fill } from "./dom.js";
import { oneTabStop } from "./keyboard.js";
import { keyOf, moment, state, togglePlotted, whenChanged } from "./state.js";

/** @import { Ability, Effect, Sheet, Worn } from "./api.js" */

const holder = byId("sheet", HTMLElement);
/** The names of the chips whose tooltips are unfolded. @type {Set<string>} */
const unfolded = new Set();

const showSheet = oneAtATime(async () => {
  const request = moment();
  const sheet = await ask("moment", request);
  const why = sheet instanceof Error ? sheet.message : `${request.entity} is not in the world at this moment.`;
  fill(holder, sheet && !(sheet instanceof Error) ? sections(request.entity, sheet) : [element("p", "dim", why)]);
});

/** @param {string} entity @param {Sheet} sheet */
function sections(entity, sheet) {
  const section = (
    /** @type {string} */ title,
    /** @type {string} */ className,
    /** @type {HTMLElement[]} */ parts,
  ) => parts.length > 0 && element("div", {}, element("h3", {}, title), element("div", className, ...parts));
  const parent = (/** @type {[string, string]} */ [relation, name]) =>
    element("button", { name: `parent ${relation}`, onclick: () => jump({ entity: name }) }, `${relation}: ${name}`);
  return [
    section("Effects", "chips", sheet.effects.flatMap(effectChip)),
    section("Casts and cooldowns", "chips", sheet.abilities.flatMap(abilityChip)),
    section("Worn", "chips", sheet.worn.flatMap(wornChip)),
    section("Title", "chips", sheet.title ? chip("title", sheet.title, []) : []),
    section("Parents", "chips", sheet.parents.map(parent)),
    section(
      sheet.kind ? `Attributes · ${sheet.kind}` : "Attributes",
      "",
      sheet.attributes.map((entry) => attributeRow(entity, entry)),
    ),
    section(
      "Tags",
      "chips",
      sheet.tags.map(([tag, count]) => element("span", "tag", count > 1 ? `${tag} ×${count}` : tag)),
    ),
  ];
}

/** Time, or so many raisings of a clock's event. @param {number} length @param {string | null} clock */
function span(length, clock) {
  return clock ? `${brief(length)} × ${clock}` : brief(length);
}

/** @param {Effect} effect @param {number} place */
function effectChip(effect, place) {
  const { stacks, remaining, clock, absorb, variables, inhibited } = effect;
  return chip(`effect ${place}`, effect, [
    stacks > 1 && `×${stacks}`,
    remaining !== null && `${span(remaining, clock)} left`,
    absorb !== null && `absorbs ${brief(absorb)}`,
    ...variables.map(([name, value]) => `${name} ${brief(value)}`),
    inhibited && "inhibited",
  ]);
}

/** @param {Ability} ability */
function abilityChip(ability) {
  const { charges, max_charges, cooldown, clock, casting } = ability;
  return chip("ability", ability, [
    casting !== null && `goes through in ${brief(casting)}`,
    max_charges > 1 && `${charges} of ${max_charges}`,
    cooldown > 0 && `back in ${span(cooldown, clock)}`,
  ]);
}

/** @param {Worn} item @param {number} place */
function wornChip(item, place) {
  return chip(`item ${place}`, item, [
    item.level !== 1 && `level ${brief(item.level)}`,
    ...item.affixes,
    ...item.socketed.map((name) => `holds ${name}`),
  ]);
}

/**
 * A button that unfolds a tooltip beneath itself.
 * @param {string} sort @param {{ name: string, tooltip: string }} thing @param {(string | false)[]} notes
 */
function chip(sort, { name, tooltip }, notes) {
  const [key, note] = [`${sort} ${name}`, notes.filter(Boolean).join(", ")];
  const onclick = () => {
    if (!unfolded.delete(key)) unfolded.add(key);
    showSheet();
  };
  const properties = { className: "tag", name: key, title: tooltip, ariaExpanded: String(unfolded.has(key)), onclick };
  const button = element("button", properties, name, note && element("span", "dim", ` ${note}`));
  return unfolded.has(key) ? [button, element("pre", "tooltip", tooltip)] : [button];
}

/** @param {string} entity @param {{ name: string, value: number }} attribute */
function attributeRow(entity, { name, value }) {
  const subject = { entity, attribute: name };
  const key = keyOf(subject);
  const plot = element("input", {
    type: "checkbox",
    name: `plot ${name}`,
    ariaLabel: `Plot ${key}`,
    checked: state.plotted.includes(key),
    onchange: () => togglePlotted(key),
  });
  const why = element(
    "button",
    {
      name,
      title: `${name} = ${decimal(value)}`,
      ariaCurrent: String(!!state.subject && keyOf(state.subject) === key),
      onclick: () => jump({ subject }),
    },
    element("span", {}, name),
    " ",
    element("b", value === 0 ? "dim" : "", brief(value)),
  );
  return element("div", "attribute", plot, why);
}

oneTabStop(holder);
whenChanged(["timeline", "entity", "frame", "plotted", "subject"], showSheet);
