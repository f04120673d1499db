// What is drawn to fit, in colours given as values, and so does not follow the style sheet.

import { whileShown } from "../state/visit.js";
import { hideTooltip } from "./explore.js";

/** @param {string} name */
export function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Draw again when the node's width or the theme changes. @param {HTMLElement} node @param {() => void} draw */
export function keepDrawn(node, draw) {
  const signal = whileShown();
  let width = node.clientWidth;
  const observer = new ResizeObserver(() => {
    if (node.clientWidth === width) return;
    width = node.clientWidth;
    hideTooltip();
    requestAnimationFrame(() => signal.aborted || draw());
  });
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal });
}
