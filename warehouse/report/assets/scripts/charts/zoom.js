// Which part of a horizontal axis is in view, and buttons that change it without a mouse.

import { element } from "../lib/dom.js";
import { clamped } from "../lib/lists.js";
import { inHistory } from "../state/visit.js";

const LEAST_WIDTH = 3;

/**
 * @param {string} name unique on the page @param {Span} whole
 * @param {() => void} redraw @param {Span} usual what is in view to begin with
 * @returns {Zoom}
 */
export function zoomOf(name, whole, redraw, usual = whole) {
  /** @type {Memory<Span>} */
  const chosen = inHistory(`zoom ${name}`);
  // A reload may bring a report that was rewritten with fewer commits.
  if (chosen.get()?.some((end) => end < whole[0] - 1 || end > whole[1] + 0.5))
    chosen.set(undefined);
  const span = () => chosen.get() ?? usual;
  const width = () => span()[1] - span()[0];

  /** @param {number} start @param {number} wanted */
  function showFrom(start, wanted) {
    const size = Math.min(Math.max(wanted, LEAST_WIDTH), whole[1] - whole[0]);
    const first = clamped(start, whole[0], whole[1] - size);
    chosen.set([first, first + size]);
    redraw();
  }

  return {
    span,
    show(wanted) {
      if (wanted) return showFrom(wanted[0], wanted[1] - wanted[0]);
      chosen.set(undefined);
      redraw();
    },
    // With no mark to close in on, the latest commits are the ones that people want.
    scale(factor, centre = span()[1]) {
      if (factor === Infinity) return this.show(undefined);
      showFrom(centre - (centre - span()[0]) * factor, width() * factor);
    },
    shift: (share) => showFrom(span()[0] + share * width(), width()),
    reveal(place) {
      if (place < span()[0] || place > span()[1]) showFrom(place - width() / 2, width());
    },
  };
}

/** @param {Zoom} zoom */
export function zoomButtons(zoom) {
  /** @param {string} sign @param {string} label @param {() => void} onclick */
  const button = (sign, label, onclick) =>
    element("button", { "aria-label": label, title: label, onclick }, sign);
  return element(
    "span.zoom",
    button("‹", "Earlier commits", () => zoom.shift(-0.5)),
    button("−", "Zoom out", () => zoom.scale(2)),
    button("+", "Zoom in", () => zoom.scale(0.5)),
    button("›", "Later commits", () => zoom.shift(0.5)),
    button("Reset", "Reset the zoom", () => zoom.show(undefined)),
  );
}
