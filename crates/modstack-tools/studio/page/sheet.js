// One entity at the chosen moment: its numbers, effects, cooldowns, gear and tags.

import { ask, oneAtATime } from "./api.js";
import { brief, byId, decimal, element, fill } from "./dom.js";
import { explain, keyOf, moment, state, togglePlotted, update, whenChanged } from "./state.js";

/** @import { Ability, Effect, Sheet } from "./api.js" */

function showEntities() {
  const chip = (/** @type {string} */ entity) =>
    element(
      "button",
      { name: entity, ariaPressed: String(entity === state.entity), onclick: () => update({ entity }) },
      entity,
    );
  fill(byId("entities", HTMLElement), state.timeline.entities.map(chip));
}

const showSheet = oneAtATime(async () => {
  const request = moment();
  const sheet = await ask("moment", request);
  if (sheet instanceof Error) return;
  const absent = element("p", "dim", `${request.entity} is not in the world at this moment.`);
  fill(byId("sheet", HTMLElement), sheet ? sections(request.entity, sheet) : [absent]);
});

/** @param {string} entity @param {Sheet} sheet */
function sections(entity, sheet) {
  const section = (
    /** @type {string} */ title,
    /** @type {string} */ className,
    /** @type {HTMLElement[]} */ parts,
  ) => parts.length > 0 && element("div", {}, element("h3", {}, title), element("div", className, ...parts));
  const parent = (/** @type {[string, string]} */ [relation, name]) =>
    element(
      "button",
      { name: `parent ${relation}`, onclick: () => update({ entity: name }) },
      `${relation}: ${name}`,
    );
  return [
    section("Effects", "chips", sheet.effects.map(effectChip)),
    section("Casts and cooldowns", "chips", sheet.abilities.map(abilityChip)),
    section(
      "Worn",
      "chips",
      sheet.worn.map((item) => element("span", { className: "tag", title: item.tooltip }, item.name)),
    ),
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

/** @param {Effect} effect */
function effectChip({ name, stacks, remaining, inhibited, tooltip }) {
  const notes = [
    stacks > 1 && `×${stacks}`,
    remaining !== null && `${brief(remaining)} left`,
    inhibited && "inhibited",
  ];
  return notedChip(name, tooltip, notes);
}

/** @param {Ability} ability */
function abilityChip({ name, charges, max_charges, cooldown, casting, tooltip }) {
  return notedChip(name, tooltip, [
    casting !== null && `goes through in ${brief(casting)}`,
    max_charges > 1 && `${charges} of ${max_charges}`,
    cooldown > 0 && `back in ${brief(cooldown)}`,
  ]);
}

/** @param {string} name @param {string} tooltip @param {(string | false)[]} notes */
function notedChip(name, tooltip, notes) {
  const note = notes.filter(Boolean).join(", ");
  return element(
    "span",
    { className: "tag", title: tooltip },
    name,
    note && element("span", "dim", ` ${note}`),
  );
}

/** @param {string} entity @param {{ name: string, value: number }} attribute */
function attributeRow(entity, { name, value }) {
  const key = keyOf({ entity, attribute: name });
  const explained = state.trail.at(-1);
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
      ariaCurrent: String(!!explained && keyOf(explained) === key),
      onclick: () => explain(entity, name),
    },
    element("span", {}, name),
    " ",
    element("b", value === 0 ? "dim" : "", brief(value)),
  );
  return element("div", "attribute", plot, why);
}

whenChanged(["timeline", "entity"], showEntities);
whenChanged(["timeline", "entity", "frame", "plotted", "trail"], showSheet);
