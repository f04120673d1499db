// The small charts of the first screen, in plain SVG so that it need not wait for plotly.

import { chosenProject, hasSeveralRunners, tellingMetric } from "../data/catalogue.js";
import { loadHistory } from "../data/files.js";
import { element, separated, svgElement } from "../lib/dom.js";
import { runnerName } from "../lib/format.js";
import { extent } from "../lib/lists.js";
import { drawnLater } from "../parts/controls.js";
import { chartAddress } from "../state/address.js";
import { staircase, surroundings } from "./levels.js";

const [WIDTH, HEIGHT, PADDING] = [200, 60, 7];
const MOST_PER_SIDE = 60;
const LEAST_BEFORE = 15;

/**
 * A link to the series' chart that shows its history: all of it, or that around a `step`.
 * @param {Series} series @param {Content} label @param {Partial<Step>} step
 */
export function sparkline(series, label, step = {}) {
  const picture = drawnLater(element("div.picture"), async (node) => {
    const { points } = await loadHistory(series);
    node.append(drawing(pointsAround(points, step), step));
  });
  const isAlone = step.commit_order === undefined;
  const project = isAlone && !chosenProject() && series.project;
  const detail = separated([
    project,
    hasSeveralRunners(series.project) && runnerName(series),
    tellingMetric(series),
  ]);
  return element(
    "a.sparkline",
    { href: chartAddress(series) },
    picture,
    element("span", label, " ", detail),
    element("span", series.name),
  );
}

/**
 * A recent change gets less of the past, so that its few points are not squeezed into a corner.
 * @param {Point[]} points @param {Partial<Step>} step
 */
function pointsAround(points, { commit_order = Infinity }) {
  const start = points.findIndex(({ order }) => order >= commit_order);
  if (start < 0) return points;
  const after = Math.min(MOST_PER_SIDE, points.length - start);
  const before = Math.min(MOST_PER_SIDE, Math.max(LEAST_BEFORE, 3 * after));
  return points.slice(Math.max(0, start - before), start + after);
}

/**
 * Maps a span of values onto pixels.
 * @param {Span} span @param {number} from @param {number} to @returns {(value: number) => string}
 */
function pixelScale([least, most], from, to) {
  return (value) => {
    const share = most > least ? (value - least) / (most - least) : 0.5;
    return (from + share * (to - from)).toFixed(1);
  };
}

/** @param {Point[]} points @param {Partial<Step>} step */
function drawing(points, { commit_order = NaN, change_pct = 0, ...levels }) {
  const { level_before = NaN, level_after = NaN } = levels;
  const corners = staircase(points);
  const values = points.flatMap(({ adjusted, level }) => [adjusted, level]);
  const x = pixelScale(extent(corners.map(({ order }) => order)), PADDING, WIDTH - PADDING);
  const y = pixelScale(extent([...surroundings(points), ...values]), HEIGHT - PADDING, PADDING);
  /** @param {string} style @param {Point[]} chosen */
  const dots = (style, chosen) =>
    svgElement("path", {
      class: style,
      "stroke-width": points.length > 60 ? 2.5 : points.length > 10 ? 3.5 : 6,
      d: chosen.map(({ order, adjusted }) => `M${x(order)} ${y(adjusted)}h0`).join(""),
    });
  const hasMoved = (/** @type {Point} */ { order, level }) =>
    order >= commit_order && (level - level_before) / (level_after - level_before) > 0.5;
  const unmoved = points.filter((point) => !hasMoved(point));
  return svgElement(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    svgElement("polyline", {
      points: corners.map(({ order, level }) => `${x(order)},${y(level)}`).join(" "),
    }),
    dots("usual", unmoved),
    dots(change_pct < 0 ? "slowed" : "usual", points.filter(hasMoved)),
  );
}
