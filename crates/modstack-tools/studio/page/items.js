// Pointing at an item, or focusing it, shows what equipping it would change.

import { ask, oneAtATime } from "./api.js";
import { enter } from "./console.js";
import { brief, byId, element, fill, signed } from "./dom.js";
import { oneTabStop } from "./keyboard.js";
import { moment, state, whenChanged } from "./state.js";

const LISTED = 300;

const filter = byId("item-filter", HTMLInputElement);
const slotPicker = byId("item-slot", HTMLSelectElement);
const list = byId("items", HTMLElement);
/** @type {string | null} */
let pointedAt = null;

function showItems() {
  const items = state.project?.content?.items ?? [];
  const matching = items.filter(({ display, slot }) => display.toLowerCase().includes(filter.value.toLowerCase()) && [slot, ""].includes(slotPicker.value));
  const buttons = matching.slice(0, LISTED).map(({ name, display }) => {
    const point = () => {
      pointedAt = name;
      for (const button of buttons) button.ariaCurrent = String(button.name === name);
      showComparison();
    };
    const onclick = () => putOn(name);
    return element(
      "button",
      { name, title: "Put it on, at the end", onpointerenter: point, onfocus: point, onclick },
      display,
    );
  });
  byId("items-card", HTMLElement).hidden = items.length === 0 || !!state.project?.game;
  fill(list, [
    ...buttons,
    matching.length > LISTED && element("p", "dim", `${matching.length - LISTED} more; filter to find them.`),
  ]);
}

/** Adds the commands for the very copy that is shown at this moment. @param {string} item */
async function putOn(item) {
  const comparison = await ask("compare", { ...moment(), item });
  if (!(comparison instanceof Error)) enter(comparison.commands);
}

function showSlots() {
  const slots = new Set(state.project?.content?.items.flatMap(({ slot }) => slot ?? []));
  const option = (/** @type {string} */ slot) => new Option(slot, slot, false, slot === slotPicker.value);
  fill(slotPicker, [new Option("Any slot", ""), ...[...slots].sort().map(option)]);
}

const showComparison = oneAtATime(async () => {
  const holder = byId("comparison", HTMLElement);
  const request = moment();
  const hint = `Point at an item to see what it would change for ${request.entity}.`;
  const comparison =
    pointedAt === null ? new Error(hint) : await ask("compare", { ...request, item: pointedAt });
  if (comparison instanceof Error) return fill(holder, [element("p", "dim", comparison.message)]);
  const { tooltip, refusal, replaces, changes } = comparison;
  const rows = changes.map(({ attribute, before, after }) =>
    element(
      "div",
      { className: "change", title: `${brief(before)} → ${brief(after)}` },
      element("span", {}, attribute),
      element("span", "dim", ` ${brief(before)} → ${brief(after)} `),
      element("b", after < before ? "loss" : "gain", signed(after - before)),
    ),
  );
  fill(holder, [
    element("h3", {}, `On ${request.entity}${replaces ? `, in place of ${replaces}` : ""}`),
    ...rows,
    rows.length === 0 && element("p", refusal ? "loss" : "dim", refusal ?? "No number would change."),
    element("pre", "tooltip", tooltip),
  ]);
});

filter.oninput = slotPicker.onchange = showItems;
oneTabStop(list);
whenChanged(["project"], showSlots);
whenChanged(["project"], showItems);
whenChanged(["timeline", "frame", "entity"], showComparison);
