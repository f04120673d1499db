// The chart of one series, and what its marks say when they are pointed at.

import { element } from "../lib/dom.js";
import { formatValue, runnerName, shortSha } from "../lib/format.js";
import { clamped, sorted } from "../lib/lists.js";
import { drawnLater } from "../parts/controls.js";
import { commitAddress } from "../parts/links.js";
import { badge, changeLabel, riseText } from "../parts/text.js";
import { pullAddress } from "../state/address.js";
import { describeCommit } from "./commits.js";
import { makeExplorable, POINT_REACH } from "./explore.js";
import { plot, projection } from "./plot.js";
import { trendFigure } from "./trend-figure.js";
import { zoomButtons, zoomOf } from "./zoom.js";

const DIAMOND_REACH = 8;
const MOST_DIAMONDS = 3;

/** @typedef {{ order: number, heights: number[], isPull: boolean, read(): Reading }} Mark */
/**
 * @typedef {{
 *   commits: Map<number, Commit>, pulls: Map<number, Pull>, orders: Span, redraws: (() => unknown)[]
 * }} Context
 */

/**
 * The chart and its buttons. Charts side by side share their `orders` of commits, and one zoom.
 * @param {Series} series @param {SeriesHistory} history @param {Context} context
 */
export function trendChart(series, history, context) {
  const [first, last] = context.orders;
  const margin = Math.max(0.6, (last - first) / 60);
  const zoom = zoomOf("commits", [first - margin, last + margin], () => {
    for (const redraw of context.redraws) redraw();
  });
  const measured = new Set([...history.points, ...history.pulls].map(({ order }) => order));
  const commits = [...context.commits.values()].filter((one) => measured.has(one.commit_order));
  const chart = drawnLater(element("div.chart"), async (node) => {
    const redraw = await plot(node, () =>
      trendFigure(series, history, commits, zoom.span(), node.clientWidth),
    );
    if (!redraw) return;
    context.redraws.push(redraw);
    const plotted = /** @type {PlotNode} */ (node);
    plotted.on("plotly_relayout", () => zoom.show([...plotted.layout.xaxis.range]));
  });
  const picture = trendPicture(chart, marksOf(series, history, context), zoom);
  makeExplorable(chart, `Chart of ${series.name} on ${runnerName(series)}`, picture, zoom);
  return { chart, buttons: zoomButtons(zoom) };
}

/** @param {HTMLElement} node @param {Mark[]} marks @param {Zoom} zoom @returns {Picture<Mark>} */
function trendPicture(node, marks, zoom) {
  const inView = () =>
    "layout" in node
      ? marks.filter(({ order }) => order >= zoom.span()[0] && order <= zoom.span()[1])
      : [];
  return {
    // A diamond and the commit under it are both read out, so neither hides the other.
    marksAt(x, y) {
      if (!inView().length) return [];
      const pixel = projection(node);
      const distances = inView().map((mark) => {
        const pixels = mark.heights.map((height) => pixel(mark.order, height));
        return { mark, away: Math.min(...pixels.map(([a, b]) => Math.hypot(a - x, b - y))) };
      });
      const near = sorted(
        distances.filter(({ away }) => away <= POINT_REACH),
        ({ away }) => away,
      );
      const diamonds = near.filter(({ mark, away }) => mark.isPull && away <= DIAMOND_REACH);
      const under = near.find(({ mark, away }) => !mark.isPull && away <= DIAMOND_REACH);
      const found = diamonds.length ? [...diamonds.slice(0, MOST_DIAMONDS), under] : [near[0]];
      return found.flatMap((one) => one?.mark ?? []);
    },
    markBeside(mark, across, down) {
      if (!mark) return across === -Infinity ? inView()[0] : inView().at(-1);
      return marks[clamped(marks.indexOf(mark) + across + down, 0, marks.length - 1)];
    },
    positionOf: ({ order, heights }) => projection(node)(order, heights[0]),
    placeOf: ({ order }) => order,
    read: (mark) => mark.read(),
  };
}

/** @param {Series} series @param {SeriesHistory} history @param {Context} context @returns {Mark[]} */
function marksOf(series, { points, changes, pulls }, context) {
  const commitAt = (/** @type {number} */ order) =>
    /** @type {Commit} */ (context.commits.get(order));
  const onMain = points.map((point) => ({
    order: point.order,
    heights: [point.adjusted, point.value],
    isPull: false,
    read() {
      const change = changes.find(({ order }) => order === point.order);
      return readPoint(series, point, commitAt(point.order), change);
    },
  }));
  const proposed = pulls.map((pull) => ({
    order: pull.order,
    heights: [pull.value],
    isPull: true,
    read: () => readPull(series, pull, commitAt(pull.order), context.pulls.get(pull.pr)?.title),
  }));
  return sorted([...onMain, ...proposed], ({ order }) => order);
}

/** @param {Series} series @param {Point} point @param {Commit} commit @param {Change} [change] */
function readPoint(series, { value, adjusted, level }, commit, change) {
  const { project, unit } = series;
  const href = commitAddress(project, commit.commit_sha);
  const rise = change && riseText({ ...series, ...change });
  const lines = [
    ...describeCommit(commit),
    ["Measured ", element("strong", formatValue(value, unit))],
    adjusted !== value && `Without the host's speed ${formatValue(adjusted, unit)}`,
    `Level ${formatValue(level, unit)}`,
    change && [
      changeLabel(change.change_pct),
      rise && ` (${rise})`,
      " from here ",
      badge(change.settled_as ?? change.verdict),
    ],
  ];
  return { lines, link: href ? { href, text: "Open the commit" } : undefined };
}

/** @param {Series} series @param {PullPoint} pull @param {Commit} base @param {string | Absent} title */
function readPull({ project, unit }, { pr, value, change_pct, verdict, incident_id }, base, title) {
  const lines = [
    [element("strong", `PR #${pr}`), base.commit_sha && ` on ${shortSha(base.commit_sha)}`],
    title,
    ["Measured ", element("strong", formatValue(value, unit))],
    [
      change_pct !== null && [changeLabel(change_pct, verdict), " against its baseline "],
      badge(verdict),
    ],
    incident_id ? `To blame for incident ${incident_id}` : "Not blamed for any drop of this test",
  ];
  return { lines, link: { href: pullAddress(project, pr), text: "Open the pull request" } };
}
