// A long list is one stop for Tab, and the arrow keys move within it.

/**
 * Up and Down go to the next control of the same sort, which in a list of rows is the one above or below.
 * @param {HTMLElement} list
 */
export function oneTabStop(list) {
  const controls = () => [...list.querySelectorAll("button, input")].filter((it) => it instanceof HTMLElement);
  /** @type {string | null} */
  let lastFocused = null;
  const placeStop = () => {
    const all = controls();
    const stop = all.find((it) => it.getAttribute("name") === lastFocused) ?? all.find((it) => it.tagName === "BUTTON");
    for (const control of all) control.tabIndex = control === stop ? 0 : -1;
  };
  new MutationObserver(placeStop).observe(list, { childList: true });
  list.addEventListener("focusin", () => {
    lastFocused = document.activeElement?.getAttribute("name") ?? null;
    placeStop();
  });
  list.addEventListener("keydown", (event) => {
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const among = controls().filter((it) => isSideways || it.tagName === document.activeElement?.tagName);
    const place = among.findIndex((it) => it === document.activeElement);
    /** @type {Record<string, number>} */
    const targets = {
      ArrowUp: place - 1,
      ArrowLeft: place - 1,
      ArrowDown: place + 1,
      ArrowRight: place + 1,
      Home: 0,
      End: among.length - 1,
    };
    if (!(event.key in targets) || event.altKey || event.metaKey) return;
    event.preventDefault();
    among[targets[event.key]]?.focus();
  });
}
