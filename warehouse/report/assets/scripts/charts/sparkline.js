// The small charts of the first screen, in plain SVG so that it need not wait for plotly.

import { chosenProject, loadHistory, runnersOf, tellingMetric } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { runnerName } from "#lib/format.js";
import { clamped, extent } from "#lib/lists.js";
import { drawnLater } from "#parts/controls.js";
import { chartAddress } from "#parts/text.js";

const MOST_PER_SIDE = 60;
const LEAST_BEFORE = 15;
const LEAST_SPAN = 0.08;

/**
 * A link to the series' chart that shows its history: all of it, or that around a `step`.
 * @param {Series} series @param {Content} label @param {Partial<Step>} step
 */
export function sparkline(series, label, step = {}) {
  const svg = element("svg", { viewBox: "-7 -7 200 60", "aria-hidden": "true" });
  drawnLater(svg, async () => svg.append(...paths((await loadHistory(series)).trend, step)));
  const detail = separated([
    !step.commit_order && !chosenProject() && series.project,
    runnersOf(series.project).length > 1 && runnerName(series),
    tellingMetric(series),
  ]);
  const caption = [element("div", label, " ", detail), series.name];
  return element("a.sparkline", { href: chartAddress(series) }, svg, caption);
}

/** Values to keep in view, so that a quiet test's noise is not blown up. @param {Point[]} points */
export function surroundings(points) {
  const [least, most] = extent(points.map(({ level }) => level));
  return [most * (1 - LEAST_SPAN), least * (1 + LEAST_SPAN)].filter(Number.isFinite);
}

/** @param {Point[]} trend @param {Partial<Step>} step */
function paths(trend, { commit_order = Infinity, change_pct, level_before, level_after }) {
  // A recent change gets less of the past, so that its few points are not squeezed into a corner.
  const start = trend.findIndex(({ x }) => x >= commit_order);
  const after = Math.min(MOST_PER_SIDE, trend.length - start);
  const before = clamped(3 * after, LEAST_BEFORE, MOST_PER_SIDE);
  const points = start < 0 ? trend : trend.slice(Math.max(0, start - before), start + after);

  const [least, most] = extent([...surroundings(points), ...points.map((one) => one.adjusted)]);
  const pitch = 186 / points.length;
  const y = (/** @type {number} */ value) => (46 * (most - value)) / (most - least || 1);
  const levels = points.map(({ level }, index) => `${pitch * index} ${y(level)}h${pitch}`);
  const dots = points.map(({ adjusted }, index) => `M${pitch * (index + 0.5)} ${y(adjusted)}h0`);
  const [was, is] = [Number(level_before), Number(level_after)];
  /**
   * Whether a point's level is nearer to the drop's end than to its start.
   * @param {number} index
   */
  const isSlowed = (index) =>
    Number(change_pct) < 0 &&
    points[index].x >= commit_order &&
    (points[index].level - was) / (is - was) > 0.5;
  const size = { "stroke-width": clamped(pitch / 2, 2.5, 6) };
  return [
    element("path.level", { d: `M${levels.join("L")}` }),
    element("path.usual", { ...size, d: dots.filter((_, index) => !isSlowed(index)).join("") }),
    element("path.slowed", { ...size, d: dots.filter((_, index) => isSlowed(index)).join("") }),
  ];
}
