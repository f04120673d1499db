// What the chart of one series draws: points, level, noise band, changes, notes and pull requests.

import { element } from "../lib/dom.js";
import { takesPrefix } from "../lib/format.js";
import { extent, isPresent } from "../lib/lists.js";
import { commitLabels, noteMarks, notesOf, spacedOut } from "./commits.js";
import { themeColor } from "./drawing.js";
import { staircase, surroundings } from "./levels.js";
import { axisStyle, MARGIN, plotText } from "./plot.js";

const BAND_DEVIATIONS = 2;
const LOG_SCALE_RATIO = 30;

/**
 * @param {Series} series @param {SeriesHistory} history @param {Commit[]} commits
 * @param {Span} span the commits in view @param {number} chartWidth
 */
export function trendFigure(series, history, commits, span, chartWidth) {
  const width = chartWidth - MARGIN.l - MARGIN.r;
  const isInView = (/** @type {{ order: number }} */ { order }) =>
    order >= span[0] && order <= span[1];
  // The values' axis fits what is drawn, so only what is in view is drawn.
  const points = history.points.filter(isInView);
  const changes = history.changes.filter(isInView);
  const pulls = history.pulls.filter(isInView);
  const notes = notesOf(series).map(({ commit_order, number }) => ({
    place: (commit_order ?? NaN) - 0.5,
    number,
  }));
  return {
    traces: [
      series.noise_pct !== null && bandTrace(series.noise_pct, points),
      ...pointTraces(points),
      lineTrace("level", staircase(points), { line: { color: themeColor("text"), width: 1.5 } }),
      changeTrace(changes),
      ...pullTraces(pulls),
    ].filter(isPresent),
    layout: {
      xaxis: commitAxis(commits, span, width),
      yaxis: levelAxis(series.unit, points),
      shapes: [
        ...changes.map((change) =>
          upright(change.order, changeColor(change), change.verdict === "unconfirmed" && "dash"),
        ),
        ...notes
          .filter(({ place }) => Number.isFinite(place))
          .map(({ place }) => upright(place, themeColor("text"), "dot")),
      ],
      annotations: noteMarks(notes, span, width).map(noteLabel),
    },
  };
}

/** @param {Commit[]} commits @param {Span} span @param {number} width */
function commitAxis(commits, span, width) {
  const places = commits.map((commit) => ({ place: commit.commit_order, commit }));
  const named = spacedOut(places, span, width);
  return {
    ...axisStyle(),
    range: [...span],
    tickvals: named.map(({ place }) => place),
    ticktext: named.map(({ commit }) => commitLabels(commit).map(plotText).join("<br>")),
    tickangle: 0,
    ticks: "outside",
    tickcolor: themeColor("border"),
    showgrid: false,
    showline: true,
  };
}

/** @param {string} unit @param {Point[]} points */
function levelAxis(unit, points) {
  const [least, most] = extent(points.map(({ value }) => value));
  const scale =
    least > 0 && most > LOG_SCALE_RATIO * least
      ? { type: "log", dtick: 1 }
      : { type: "linear", nticks: 7, autorangeoptions: { include: surroundings(points) } };
  const isPrefixed = takesPrefix(unit) && (unit === "s" || most >= 1000);
  const ticks = isPrefixed && { tickformat: "~s", ticksuffix: unit === "ops/s" ? "" : unit };
  return {
    ...axisStyle(),
    ...scale,
    ...ticks,
    ticklabelstandoff: 6,
    autorange: true,
    fixedrange: true,
  };
}

/** @param {string} name @param {{ order: number, level: number }[]} corners @param {object} style */
function lineTrace(name, corners, style) {
  const [x, y] = [corners.map(({ order }) => order), corners.map(({ level }) => level)];
  return { name, x, y, mode: "lines", ...style };
}

/**
 * @template {{ order: number }} T
 * @param {string} name @param {T[]} items @param {(item: T) => number} heightOf @param {object} marker
 */
function markerTrace(name, items, heightOf, marker) {
  const [x, y] = [items.map(({ order }) => order), items.map(heightOf)];
  return { name, x, y, mode: "markers", marker };
}

/** @param {number} noisePct @param {Point[]} points */
function bandTrace(noisePct, points) {
  const factor = (1 + noisePct / 100) ** BAND_DEVIATIONS;
  const edge = (/** @type {number} */ scale) =>
    staircase(points).map(({ order, level }) => ({ order, level: level * scale }));
  const style = { fill: "toself", fillcolor: themeColor("band"), line: { width: 0 } };
  return lineTrace("noise", [...edge(factor), ...edge(1 / factor).reverse()], style);
}

/** @param {Point[]} points */
function pointTraces(points) {
  const size = points.length > 400 ? 3 : points.length > 30 ? 5 : 8;
  const moved = points.filter(({ value, adjusted }) => value !== adjusted);
  return [
    markerTrace("measured", moved, ({ value }) => value, { size, color: themeColor("ghost") }),
    markerTrace("main", points, ({ adjusted }) => adjusted, { size, color: themeColor("point") }),
  ];
}

/**
 * A stem from the baseline shows what the pull request itself changed, and only one that is to
 * blame is filled: a diamond that merely sits on a slow base must not look guilty.
 * @param {PullPoint[]} pulls
 */
function pullTraces(pulls) {
  const color = themeColor("pull");
  const paired = pulls.filter(({ baseline_value }) => baseline_value !== null);
  const stems = {
    name: "baselines",
    x: paired.flatMap(({ order }) => [order, order, null]),
    y: paired.flatMap(({ baseline_value, value }) => [baseline_value, value, null]),
    mode: "lines",
    line: { color, width: 1 },
  };
  const diamonds = markerTrace("pulls", pulls, ({ value }) => value, {
    size: pulls.length > 100 ? 6 : 10,
    symbol: pulls.map(({ incident_id }) => (incident_id ? "diamond" : "diamond-open")),
    color: pulls.map(({ incident_id }) => (incident_id ? themeColor("worse") : color)),
    line: { color: themeColor("text"), width: 1 },
  });
  return [stems, diamonds];
}

/** @param {Change} change */
function changeColor({ change_pct, settled_as }) {
  return themeColor(settled_as ? "faint" : change_pct < 0 ? "worse" : "better");
}

/** @param {Change[]} changes */
function changeTrace(changes) {
  return markerTrace("changes", changes, ({ level_after }) => level_after, {
    size: 14,
    symbol: changes.map(({ level_before, level_after }) =>
      level_after < level_before ? "triangle-down" : "triangle-up",
    ),
    color: changes.map(changeColor),
    line: { color: themeColor("surface"), width: 1 },
  });
}

/** @param {number} x @param {string} color @param {string | false} dash */
function upright(x, color, dash) {
  const line = { color, width: 1, dash: dash || "solid" };
  return { type: "line", layer: "below", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line };
}

/** Above the plot, where it covers no point. @param {{ place: number, text: string }} mark */
function noteLabel({ place, text }) {
  return {
    x: place,
    yref: "paper",
    y: 1,
    yanchor: "bottom",
    showarrow: false,
    text,
    font: { color: themeColor("surface") },
    bgcolor: themeColor("text"),
    borderpad: 2,
  };
}

/** The key to the marks that some charts have. @param {Series[]} lanes @param {SeriesHistory[]} histories */
export function trendLegend(lanes, histories) {
  const points = histories.flatMap((history) => history.points);
  const pulls = histories.flatMap((history) => history.pulls);
  const isAdjusted = points.some(({ value, adjusted }) => value !== adjusted);
  const keys = {
    point: points.length > 0 && (isAdjusted ? "main, without the host's speed" : "main"),
    ghost: isAdjusted && "as measured",
    level: points.length > 0 && "fitted level",
    band:
      lanes.some(({ noise_pct }) => noise_pct !== null) && `recent noise (±${BAND_DEVIATIONS}σ)`,
    change: histories.some(({ changes }) => changes.length) && "change point",
    pull:
      pulls.some(({ incident_id }) => !incident_id) &&
      "pull request, not blamed for this test; its stem starts at its baseline",
    culprit: pulls.some(({ incident_id }) => incident_id) && "pull request that is to blame",
  };
  const entries = Object.entries(keys).map(
    ([key, text]) => text && element("li", element("i", { class: `key-${key}` }), text),
  );
  return element("ul.legend", entries);
}
