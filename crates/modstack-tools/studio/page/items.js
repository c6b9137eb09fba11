// Pointing at an item, or focusing it, shows what equipping it would change.

import { ask, oneAtATime } from "./api.js";
import { offer } from "./console.js";
import { brief, byId, element, fill, signed } from "./dom.js";
import { moment, state, whenChanged } from "./state.js";

const LISTED = 300;

const filter = byId("item-filter", HTMLInputElement);
const list = byId("items", HTMLElement);
/** @type {string | null} */
let pointedAt = null;

function showItems() {
  const items = state.project?.content?.items ?? [];
  const matching = items.filter(({ display }) => display.toLowerCase().includes(filter.value.toLowerCase()));
  const buttons = matching.slice(0, LISTED).map(({ name, display }) => {
    const point = () => {
      pointedAt = name;
      for (const button of buttons) button.ariaCurrent = String(button.name === name);
      showComparison();
    };
    const onclick = () => offer(`give ${name} to ${state.entity} as tried\nequip tried`);
    return element(
      "button",
      { name, title: "Put in the console", onpointerenter: point, onfocus: point, onclick },
      display,
    );
  });
  byId("items-card", HTMLElement).hidden = items.length === 0;
  fill(list, [
    ...buttons,
    matching.length > LISTED && element("p", "dim", `${matching.length - LISTED} more; filter to find them.`),
  ]);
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

filter.oninput = showItems;
whenChanged(["project"], showItems);
whenChanged(["timeline", "frame", "entity"], showComparison);
