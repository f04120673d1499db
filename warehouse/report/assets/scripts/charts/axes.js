// What the charts' axes share: zoom, the names of commits, notes on them, and units.

import { catalogue } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { formatDate, shortSha, takesPrefix } from "#lib/format.js";
import { clamped, sorted } from "#lib/lists.js";
import { visit } from "#lib/visit.js";
import { commitLink } from "#parts/text.js";

const LABEL_WIDTH = 100;
const NOTE_WIDTH = 36;
const LEAST_COMMITS = 3;

export const NOTHING_ON_MAIN = "Nothing to draw: no measurement has a place in main's history.";

/** Which commits are in view, in all of a page's charts. It sends a "change" event. */
export class Zoom extends EventTarget {
  /** @param {Span} whole @param {Span} usual what is in view to begin with */
  constructor(whole, usual = whole) {
    super();
    this.whole = whole;
    this.usual = usual;
    this.state = visit.state;
    // A reload may bring a report that was rewritten with fewer commits.
    this.show(this.state.zoom);
  }

  /** @returns {Span} */
  get span() {
    return this.state.zoom ?? this.usual;
  }

  /** Without a span, it goes back to the usual one. @param {Span} [span] */
  show(span) {
    const [[least, most], [from, to]] = [this.whole, span ?? this.usual];
    const width = Math.min(Math.max(to - from, LEAST_COMMITS), most - least);
    const first = clamped(from, least, most - width);
    this.state.zoom = span && [first, first + width];
    this.dispatchEvent(new Event("change"));
  }

  /** With no mark to close in on, people want the latest commits. @param {number} factor */
  scale(factor, centre = this.span[1]) {
    const [from, to] = this.span.map((end) => centre + (end - centre) * factor);
    this.show([from, to]);
  }

  /** @param {number} centre */
  centre(centre) {
    const half = (this.span[1] - this.span[0]) / 2;
    this.show([centre - half, centre + half]);
  }

  buttons() {
    /** @param {string} sign @param {string} label @param {() => void} onclick */
    const button = (sign, label, onclick) =>
      element("button", { "aria-label": label, title: label, onclick }, sign);
    return element(
      "span.zoom",
      button("‹", "Earlier commits", () => this.centre(this.span[0])),
      button("−", "Zoom out", () => this.scale(2)),
      button("+", "Zoom in", () => this.scale(0.5)),
      button("›", "Later commits", () => this.centre(this.span[1])),
      button("Reset", "Reset the zoom", () => this.show()),
    );
  }
}

/** A colour of the style sheet, as a value that plotly can read. @param {string} name */
export function color(name) {
  const { style } = document.head;
  style.color = `var(--${name})`;
  return getComputedStyle(document.head).color;
}

/** An entry of a legend. @param {string} sign @param {string} tint @param {Content} words */
export function key(sign, tint, words) {
  const style = `color: var(--${tint})`;
  return element("li", element("span", { style, "aria-hidden": "true" }, sign), " ", words);
}

/** plotly reads a subset of HTML in every label. @param {string} text */
function plotText(text) {
  return text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {string} unit @param {number} most the largest value */
export function valueAxis(unit, most) {
  const isPrefixed = takesPrefix(unit) && (unit === "s" || most >= 1000);
  const ticks = isPrefixed && { tickformat: "~s", ticksuffix: unit === "ops/s" ? "" : unit };
  return {
    ...ticks,
    gridcolor: color("grid"),
    zeroline: false,
    fixedrange: true,
    nticks: 7,
    ticklabelstandoff: 6,
  };
}

/**
 * The part of a layout that names as many commits as have room, and marks the runner's notes.
 * @param {RunnerKey} runner @param {(Commit & { x: number })[]} commits those that it measured
 * @param {Span} span @param {number} width in pixels
 */
export function commitAxis(runner, commits, [from, to], width) {
  const isInView = (/** @type {number} */ x) => x >= from && x <= to;
  const perPixel = (to - from) / width;
  /** @type {typeof commits} */
  const named = [];
  for (const commit of commits.filter(({ x }) => isInView(x)).reverse())
    if ((named[0]?.x ?? Infinity) - commit.x >= LABEL_WIDTH * perPixel) named.unshift(commit);

  // Notes that are too close for a number each share one label, such as "2–4".
  /** @type {{ x: number, first: number, text: string }[]} */
  const labels = [];
  const places = notesOf(runner).map(({ commit_order }) => {
    const next = commits.find((commit) => commit.commit_order >= (commit_order ?? Infinity));
    return (next?.x ?? NaN) - 0.5;
  });
  for (const [index, x] of places.entries()) {
    const last = labels.at(-1);
    if (!isInView(x)) continue;
    if (last && x - last.x < NOTE_WIDTH * perPixel) last.text = `${last.first}–${index + 1}`;
    else labels.push({ x, first: index + 1, text: `${index + 1}` });
  }
  const above = { yref: "paper", y: 1, yanchor: "bottom", showarrow: false };
  const inverted = { font: { color: color("surface") }, bgcolor: color("text") };
  return {
    xaxis: {
      range: [from, to],
      tickvals: named.map(({ x }) => x),
      ticktext: named.map(({ commit_sha, dated_at }) =>
        [plotText(shortSha(commit_sha ?? "").slice(0, 12)), formatDate(dated_at)].join("<br>"),
      ),
      tickangle: 0,
      ticks: "outside",
      tickcolor: color("border"),
      showgrid: false,
      zeroline: false,
    },
    shapes: places.filter(isInView).map((x) => upright(x, color("text"), "dot")),
    annotations: labels.map(({ x, text }) => ({ x, text, ...above, ...inverted })),
  };
}

/** @param {number} x @param {string} color @param {string} dash */
export function upright(x, color, dash) {
  const line = { color, width: 1, dash };
  return { type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line };
}

/** The lines that a tooltip gives a commit. @param {Commit} commit @returns {Content[]} */
export function describeCommit({ commit_sha, dated_at, commit_title }) {
  const name = element("strong", commit_sha ? shortSha(commit_sha) : "Unnamed commit");
  return [separated([name, formatDate(dated_at)]), commit_title];
}

/** A runner's annotations in full, beside the chart that numbers them. @param {RunnerKey} runner */
export function noteList(runner) {
  const items = notesOf(runner).map(({ commit_sha, commit_order, note }) => {
    const start = [
      commitLink(runner.project, commit_sha),
      !commit_order && " (not measured since)",
    ];
    return element("li", "From ", start, `: ${note ?? "a known change"}`);
  });
  return items.length > 0 && element("ol.notes", items);
}

/** @param {RunnerKey} key */
function notesOf({ project, runner }) {
  const notes = catalogue.triage.filter(
    (row) => row.decision === "annotate" && row.project === project && row.runner === runner,
  );
  return sorted(notes, ({ commit_order }) => commit_order);
}
