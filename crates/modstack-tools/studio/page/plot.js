// uPlot, kept at its container's size and in the page's colours.

import { decimal, element, styled } from "./dom.js";

/** @type {Map<HTMLElement, { plot: uPlot, resizing: ResizeObserver }>} */
const plots = new Map();

/** The CSS variable of the nth series. @param {number} index */
export function seriesColour(index) {
  return `--series-${index % 6}`;
}

/** A canvas cannot read CSS variables, so this gives a function that uPlot calls each time it draws. @param {string} variable */
export function paint(variable) {
  return () => {
    const probe = document.body.appendChild(styled(element("span"), { color: `var(${variable})` }));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  };
}

/** @param {uPlot.Axis} options @returns {uPlot.Axis} */
export function axis(options = {}) {
  return {
    stroke: paint("--dim"),
    font: "12px system-ui, sans-serif",
    labelFont: "12px system-ui, sans-serif",
    grid: { stroke: paint("--rule"), width: 1 },
    ticks: { show: false },
    space: (plot, index, min, max) => (plot.axes[index].side === 2 ? 30 + 7.5 * Math.max(decimal(min, 2).length, decimal(max, 2).length) : 30),
    values: (_, splits) => splits.map((split) => decimal(split)),
    ...options,
  };
}

/** An upright axis as wide as its longest label. @param {uPlot.Axis} options */
export function fittedAxis(options = {}) {
  return axis({ size: (_, labels) => 18 + 7.5 * Math.max(2, ...(labels ?? []).map((it) => it.length)), ...options });
}

/**
 * Draws in `container`, in place of what was there.
 * @param {HTMLElement} container
 * @param {Omit<uPlot.Options, "width" | "height">} options
 * @param {uPlot.AlignedData} data
 */
export function drawPlot(container, options, data) {
  for (const [holder, { plot, resizing }] of plots) {
    if (holder !== container && holder.isConnected) continue;
    resizing.disconnect();
    plot.destroy();
    plots.delete(holder);
  }
  const size = () => ({ width: container.clientWidth, height: container.clientHeight });
  const defaults = { legend: { show: false }, cursor: { y: false, drag: { x: false, y: false } } };
  const plot = new uPlot({ ...defaults, ...options, ...size() }, data, container);
  const resizing = new ResizeObserver(() => container.clientWidth > 0 && plot.setSize(size()));
  resizing.observe(container);
  plots.set(container, { plot, resizing });
  return plot;
}

export function repaintPlots() {
  for (const { plot } of plots.values()) plot.redraw(false, true);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaintPlots);
