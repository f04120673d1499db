// Reading the marks of a chart or a heat map by mouse, finger or keyboard.
//
// A mouse hovers to read and clicks to follow. A finger or the keyboard pins a mark instead, and
// the tooltip then stays, with the mark's link in it.

import { element, fixture, replaceContent, setAttributes } from "../lib/dom.js";
import { clamped } from "../lib/lists.js";
import { whileShown } from "../state/visit.js";

export const DOUBLE_CLICK_MS = 300;
export const LEAST_DRAG = 8;
export const POINT_REACH = 24;
const GAP = 14;

/** @type {Record<string, Span>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.5, "=": 0.5, "-": 2, 0: Infinity };

const [tooltip, cursor] = [fixture("#tooltip"), fixture("#cursor")];

/**
 * @template Mark
 * @param {HTMLElement} surface @param {string} name @param {Picture<Mark>} picture @param {Zoom} [zoom]
 */
export function makeExplorable(surface, name, picture, zoom) {
  /** @type {Mark | undefined} */
  let current;
  let press = { isMouse: true, x: NaN };
  let following = 0;
  const signal = whileShown();

  /** @param {Mark[]} marks @param {boolean} isPinned */
  function show(marks, isPinned) {
    if (!marks.length) return hideTooltip();
    if (isPinned) [current] = marks;
    showTooltip(marks.map(picture.read), picture.positionOf(marks[0]), isPinned);
  }

  /** @param {Mark | undefined} mark */
  function follow(mark) {
    const href = mark && picture.read(mark).link?.href;
    if (href?.startsWith("#")) location.assign(href);
    else if (href) open(href, "_blank", "noreferrer");
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    // A search may have taken the mark away.
    current &&= picture.markBeside(current, 0, 0);
    if (key in STEPS) current = picture.markBeside(current, ...STEPS[key]);
    else if (key in ZOOMS) zoom?.scale(ZOOMS[key], current && picture.placeOf?.(current));
    else if (key === "Enter") return event.target === surface && follow(current);
    else return key === "Escape" && hideTooltip();
    event.preventDefault();
    surface.focus({ preventScroll: true });
    if (!current) return;
    if (picture.placeOf) zoom?.reveal(picture.placeOf(current));
    show([current], true);
    cursor.scrollIntoView({ block: "nearest" });
  }

  setAttributes(surface, {
    tabindex: 0,
    role: "application",
    "aria-label": `${name}. Arrow keys read it and Enter follows a link.${zoom ? " Plus, minus and 0 zoom." : ""}`,
  });
  surface.addEventListener("keydown", onkeydown);
  surface.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    press = { isMouse: pointerType === "mouse", x: clientX };
  });
  surface.addEventListener("pointermove", ({ pointerType, buttons, clientX, clientY }) => {
    if (pointerType !== "mouse") return;
    const marks = buttons ? [] : picture.marksAt(clientX, clientY);
    surface.classList.toggle("leads-on", Boolean(marks.length && picture.read(marks[0]).link));
    show(marks, false);
  });
  surface.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "mouse" && hideTooltip(),
  );
  surface.addEventListener("click", ({ clientX, clientY, detail }) => {
    const marks = picture.marksAt(clientX, clientY);
    clearTimeout(following);
    if (!press.isMouse) show(marks, true);
    else if (Math.abs(clientX - press.x) > LEAST_DRAG) return;
    else if (detail > 1) zoom?.show(undefined);
    else following = setTimeout(() => signal.aborted || follow(marks[0]), DOUBLE_CLICK_MS);
  });
}

/** @param {Reading[]} readings @param {[number, number]} position @param {boolean} isPinned */
function showTooltip(readings, [x, y], isPinned) {
  const block = (/** @type {Reading} */ { lines, link }) =>
    element(
      "div",
      lines.map((line) => line && element("div", line)),
      isPinned && link && element("a", { href: link.href, rel: "noreferrer" }, link.text),
    );
  replaceContent(tooltip, readings.map(block));
  tooltip.classList.toggle("pinned", isPinned);
  place(tooltip, 0, 0);
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clamped(x - width / 2, 4, document.documentElement.clientWidth - width - 4);
  const fitsBelow = y + GAP + height < innerHeight || y - GAP - height < 0;
  place(tooltip, left, fitsBelow ? y + GAP : y - GAP - height);
  place(cursor, x, y);
  cursor.hidden = false;
}

/** @param {HTMLElement} node @param {number} x @param {number} y */
function place(node, x, y) {
  Object.assign(node.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
}

export function hideTooltip() {
  replaceContent(tooltip);
  cursor.hidden = true;
}

addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Node && !tooltip.contains(target)) hideTooltip();
});
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && !target.closest("#tooltip, [role=application]")) hideTooltip();
});
