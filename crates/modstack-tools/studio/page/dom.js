// Building the page. Strings only ever become text nodes, so content cannot put markup on it.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties The properties, or just the classes.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  fill(made, children);
  return made;
}

/**
 * Replaces the children. The keyboard's focus stays on the control that has the same `name`.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
  if (!focused) return;
  const successor = parent.querySelector(`[name="${CSS.escape(focused)}"]`) ?? parent.querySelector("button");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/**
 * @template {HTMLElement} Type
 * @param {Type} target
 * @param {Partial<CSSStyleDeclaration>} style
 */
export function styled(target, style) {
  Object.assign(target.style, style);
  return target;
}

/** @param {number} value @param {number} places */
export function decimal(value, places = 6) {
  const digits = value.toLocaleString("en", { maximumFractionDigits: places, useGrouping: false });
  return digits === "-0" ? "0" : digits.replace("-", "−");
}

/** Few enough places to take in at a glance. @param {number} value */
export function brief(value) {
  return decimal(value, Math.abs(value) < 0.1 ? 6 : Math.abs(value) < 1 ? 3 : 2);
}

/** @param {number} value */
export function signed(value) {
  return (value < 0 ? "" : "+") + brief(value);
}
