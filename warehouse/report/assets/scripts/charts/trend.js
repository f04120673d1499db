// The chart of one series: its points, level, band, changes and pull requests.

import * as axes from "#charts/axes.js";
import { plot } from "#charts/plot.js";
import { surroundings } from "#charts/sparkline.js";
import { loadList } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { counted, formatPercent, formatValue, runnerName } from "#lib/format.js";
import { extent, sorted } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import * as text from "#parts/text.js";

const LOG_SCALE_RATIO = 30;
const NEAR = 0.02;
const { color } = axes;

/**
 * One test's charts side by side. They share an axis of commits, and one zoom.
 * @param {SeriesHistory[]} histories
 */
export async function trendCharts(histories) {
  const [{ project }] = histories;
  const commits = await loadList("commits", project);
  const pulls = await loadList("pulls", project);
  const [first, last] = extent(histories.flatMap(placesOf));
  const margin = Math.max(0.6, (last - first) / 60);
  const zoom = new axes.Zoom([first - margin, last + margin]);
  const figures = histories.map((history) => {
    const chart = () => plot(element("div.chart"), picture(history, commits, pulls, zoom));
    const content = placesOf(history).length
      ? [chart(), legend(history), zoom.buttons(), axes.noteList(history)]
      : text.remark(axes.NOTHING_ON_MAIN);
    return element("figure.card", caption(history), content);
  });
  return element("div.charts", figures);
}

/** @param {SeriesHistory} history */
function placesOf({ trend, diamonds }) {
  return [...trend.map(({ x }) => x), ...diamonds.map(({ commit_order }) => commit_order)];
}

/** @param {SeriesHistory} history */
function caption(history) {
  const { level, unit, points, statistic, band_pct } = history;
  const facts = separated([
    level !== null && `level ${formatValue(level, unit)}`,
    counted(points, "commit"),
    statistic && `judged by each run's ${statistic} time`,
    band_pct === null && "noise not measured yet",
  ]);
  const name = text.link(text.chartAddress(history), runnerName(history));
  return element("figcaption", name, element("span.faint", facts), text.seriesBadges(history));
}

/** The key to the marks that a chart has. @param {SeriesHistory} history */
function legend({ trend, band_pct, steps, diamonds }) {
  const isAdjusted = trend.some(({ value, adjusted }) => value !== adjusted);
  const keys = [
    trend.length > 0 && axes.key("●", "point", isAdjusted ? "main, on a typical host" : "main"),
    isAdjusted && axes.key("●", "ghost", "as measured"),
    trend.length > 0 && axes.key("━", "text", "level"),
    band_pct !== null && axes.key("█", "band", `9 in 10 commits (±${formatPercent(band_pct)})`),
    steps.length > 0 && axes.key("▼", "worse", "change"),
    diamonds.some((one) => !one.incident_id) && axes.key("◇", "pull", "pull request"),
    diamonds.some((one) => one.incident_id) && axes.key("◆", "worse", "pull request to blame"),
  ];
  return element("ul.legend", keys);
}

/**
 * @param {SeriesHistory} history @param {Commit[]} all @param {Pull[]} pulls
 * @param {axes.Zoom} zoom @returns {Picture}
 */
function picture(history, all, pulls, zoom) {
  // The axis names only commits that this runner measured, which a diamond's base need not be.
  const measured = new Set(history.trend.map(({ x }) => x));
  const commits = all
    .filter(({ commit_order }) => measured.has(commit_order))
    .map((commit) => ({ ...commit, x: commit.commit_order }));
  const diamonds = history.diamonds.map((one) => ({ ...one, x: one.commit_order }));
  const marks = sorted([...history.trend, ...diamonds], ({ x }) => x);
  const numbered = marks.map((mark, column) => ({ ...mark, column }));
  return {
    name: `Chart of ${history.name} on ${runnerName(history)}`,
    zoom,
    size: () => [1, marks.length],
    figure(width) {
      // The values' axis fits what is drawn, so only what is in view is drawn.
      const shown = numbered.filter(({ x }) => x >= zoom.span[0] && x <= zoom.span[1]);
      const layout = axes.commitAxis(history, commits, zoom.span, width - 90);
      const proposals = shown.filter((mark) => "pr" in mark);
      // plotly picks the smaller of two marks, so a point stands for a diamond that lies on it.
      const points = shown
        .filter((mark) => "level" in mark)
        .map((point) => {
          const cover = proposals.find(
            ({ x, level_after }) =>
              x === point.x && Math.abs(Number(level_after) / point.adjusted - 1) < NEAR,
          );
          return { ...point, column: (cover ?? point).column };
        });
      return figure(history, points, proposals, layout);
    },
    mark(_, column) {
      const mark = marks[column];
      const commit = /** @type {Commit} */ (all.find((one) => one.commit_order === mark.x));
      if ("level" in mark) return readPoint(history, mark, commit);
      // A diamond may hide the commit that it is based on, so that is read out with it.
      const base = history.trend.find(({ x }) => x === mark.x);
      const under = base ? readPoint(history, base, commit).lines : axes.describeCommit(commit);
      return readDiamond(history, mark, pulls.find(({ pr }) => pr === mark.pr)?.title, under);
    },
  };
}

/** @param {SeriesHistory} history @param {Point} point @param {Commit} commit @returns {Mark} */
function readPoint(history, { x, value, adjusted, level }, commit) {
  const { project, unit } = history;
  const step = history.steps.find(({ commit_order }) => commit_order === x);
  const lines = [
    ...axes.describeCommit(commit),
    ["Measured ", element("strong", formatValue(value, unit))],
    adjusted !== value && `On a typical host ${formatValue(adjusted, unit)}`,
    `Level ${formatValue(level, unit)}`,
    step && [text.changeLabel(step.change_pct), " from here ", text.badge(step.state)],
  ];
  const href = text.githubAddress(project, "commit", commit.commit_sha);
  return { x, y: adjusted, lines, link: { href, text: "Open the commit" } };
}

/**
 * @param {Series} series @param {Result} result @param {Content} title @param {Content[]} base
 * @returns {Mark}
 */
function readDiamond({ project, unit }, result, title, base) {
  const { pr, commit_order, level_after, change_pct, state, incident_id } = result;
  const change = change_pct !== null && [
    text.changeLabel(change_pct, state),
    " against its baseline ",
  ];
  const lines = [
    [element("strong", `PR #${pr} `), title],
    ["Measured ", element("strong", formatValue(level_after, unit))],
    [change, text.badge(state)],
    incident_id ? `To blame for incident ${incident_id}` : "Not blamed for any drop of this test",
    [element("hr"), "Its base:"],
    ...base,
  ];
  const link = { href: address("pr", { project, pr }), text: "Open the pull request" };
  return { x: commit_order, y: Number(level_after), lines, link };
}

/**
 * @param {SeriesHistory} history @param {(Point & { column: number })[]} points
 * @param {(Result & { x: number, column: number })[]} diamonds
 * @param {ReturnType<typeof axes.commitAxis>} layout
 */
function figure({ band_pct, unit, ...history }, points, diamonds, layout) {
  const [from, to] = layout.xaxis.range;
  const steps = history.steps
    .map((step) => ({ ...step, x: step.commit_order }))
    .filter(({ x }) => x >= from && x <= to);
  const moved = points.filter(({ value, adjusted }) => value !== adjusted);
  const size = points.length > 400 ? 3 : points.length > 30 ? 5 : 8;
  /** @param {string} name @param {number} factor @param {object} line */
  const level = (name, factor, line) => ({
    ...trace(name, points, (point) => point.level * factor),
    mode: "lines",
    hoverinfo: "skip",
    line: { shape: "hvh", ...line },
  });
  const band = (band_pct ?? 0) / 100;
  const edges = [
    level("low", Math.max(0, 1 - band), { width: 0 }),
    { ...level("high", 1 + band, { width: 0 }), fill: "tonexty", fillcolor: color("band") },
  ];
  const traces = [
    ...(band_pct === null ? [] : edges),
    trace("measured", moved, (one) => one.value, { size, color: color("ghost") }),
    trace("main", points, (one) => one.adjusted, { size, color: color("point") }),
    level("level", 1, { color: color("text"), width: 1.5 }),
    stepTrace(steps),
    ...diamondTraces(diamonds),
  ];
  const [least, most] = extent(points.map(({ value }) => value));
  const scale =
    least > 0 && most > LOG_SCALE_RATIO * least
      ? { type: "log", dtick: 1 }
      : { type: "linear", autorangeoptions: { include: surroundings(points) } };
  const lines = steps.map((step) =>
    axes.upright(step.x, stepColor(step), step.state === "unconfirmed" ? "dash" : "solid"),
  );
  const yaxis = { ...axes.valueAxis(unit, most), ...scale };
  return { traces, layout: { ...layout, yaxis, shapes: [...layout.shapes, ...lines] } };
}

/**
 * @template {{ x: number, column?: number }} T @param {string} name @param {T[]} items
 * @param {(item: T) => number | null} heightOf @param {object} marker
 */
function trace(name, items, heightOf, marker = {}) {
  const [x, customdata] = [items.map(({ x }) => x), items.map(({ column }) => column)];
  return {
    name,
    x,
    y: items.map(heightOf),
    customdata,
    marker,
    mode: "markers",
    hoverinfo: "none",
  };
}

/** @param {Step} step */
function stepColor({ change_pct, state }) {
  if (state === "acknowledged" || state === "muted") return color("faint");
  return color(Number(change_pct) < 0 ? "worse" : "better");
}

/** @param {(Step & { x: number })[]} steps */
function stepTrace(steps) {
  const symbol = steps.map(({ level_before, level_after }) =>
    Number(level_after) < Number(level_before) ? "triangle-down" : "triangle-up",
  );
  const marker = { size: 14, symbol, color: steps.map(stepColor) };
  return { ...trace("changes", steps, (step) => step.level_after, marker), hoverinfo: "skip" };
}

/**
 * A stem from the baseline shows what the pull request itself changed, and only one that is to
 * blame is filled: a diamond that merely sits on a slow base must not look guilty.
 * @param {(Result & { x: number, column: number })[]} diamonds
 */
function diamondTraces(diamonds) {
  const size = diamonds.length > 100 ? 6 : 10;
  return [false, true].map((isBlamed) => {
    const some = diamonds.filter(({ incident_id }) => Boolean(incident_id) === isBlamed);
    const tint = color(isBlamed ? "worse" : "pull");
    const marker = { size, symbol: isBlamed ? "diamond" : "diamond-open", color: tint };
    const array = some.map(
      (one) => Number(one.level_before ?? one.level_after) - Number(one.level_after),
    );
    const error_y = { array, symmetric: false, color: tint, width: 0, thickness: 1 };
    return {
      ...trace(isBlamed ? "blamed" : "pulls", some, (one) => one.level_after, marker),
      error_y,
    };
  });
}
