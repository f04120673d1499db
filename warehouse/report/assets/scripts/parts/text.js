// The small pieces that every page is made of.

import { element } from "../lib/dom.js";
import { formatChange, signOf, verdictText } from "../lib/format.js";

/** @param {Content[]} children */
export function remark(...children) {
  return element("p.remark", children);
}

/** @param {string} kind */
export function badge(kind, text = verdictText(kind)) {
  return element("span.badge", { "data-kind": kind }, text);
}

/** @param {string} title @param {Content[]} children */
export function section(title, ...children) {
  return element("section", element("h2", title), children);
}

/** @param {Content[]} words */
export function command(...words) {
  return element("code.command", "benchhouse ", words);
}

const WITHIN_NOISE = ["noisy", "unchanged", "unsure"];

/**
 * A change, marked by its sign, and by colour unless its verdict is that it is none.
 * @param {number | null} percent
 */
export function changeLabel(percent, verdict = "") {
  const tone = WITHIN_NOISE.includes(verdict)
    ? "faint"
    : ["worse", "faint", "better"][signOf(percent) + 1];
  return element("span", { class: tone }, formatChange(percent));
}

/**
 * Where lower is better, what a change did to the measurement itself: "time +25%" beside "−20%".
 * @param {{ rise_pct: number | null, unit: string, metric: string }} change
 */
export function riseText({ rise_pct, unit, metric }) {
  return signOf(rise_pct) !== 0 && `${unit === "s" ? "time" : metric} ${formatChange(rise_pct)}`;
}

/** What some words mean, in sight rather than on hover. @param {[Content, Content][]} entries */
export function glossary(entries) {
  const entry = (/** @type {[Content, Content]} */ [term, meaning]) =>
    element("div", element("dt", term), element("dd", meaning));
  return element("dl.glossary", entries.map(entry));
}

/** @param {unknown} error */
export function failure(error) {
  return element("p.notice", { role: "alert" }, error instanceof Error ? error.message : "Failed.");
}

/** @param {Series} series */
export function seriesBadges({ alert, is_drifting, label, is_muted }) {
  const isErratic = label === "spiky" || label === "two-speed";
  const kinds = [alert, is_drifting && "drifting", isErratic && label, is_muted && "muted"];
  return kinds.map((kind) => kind && badge(kind));
}
