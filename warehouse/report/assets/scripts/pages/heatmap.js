// One runner's tests by its commits. The rows are HTML, so that names wrap and are links, and
// plotly draws the cells over them.

import * as axes from "#charts/axes.js";
import { hideTooltip, plot } from "#charts/plot.js";
import * as data from "#data.js";
import { element, fill, fixture, separated } from "#lib/dom.js";
import { sorted } from "#lib/lists.js";
import { address, amendAddress, visit } from "#lib/visit.js";
import { choices, matches, paged, search } from "#parts/controls.js";
import { changeLabel, chartAddress, missingPage, remark } from "#parts/text.js";

const RECENT_COMMITS = 300; // with many more, a single run's stripe is thinner than a pixel
const ROWS_PER_PAGE = 200;
const FULL_COLOR_PCT = 30;
const SHADES = { 0: "worst", 0.25: "worse", 0.47: "even", 0.53: "even", 0.75: "better", 1: "best" };

/** @param {Query} query */
export async function heatmapPage({ older, q, ...wanted }) {
  const runners = data.ofChosenProject(data.catalogue.runners);
  const named = runners.filter(({ runner }) => runner === (wanted.runner ?? runner));
  const own = named.find(({ environment }) => environment === (wanted.environment ?? environment));
  if (!own) return missingPage("runner", wanted.runner);
  const key = { project: own.project, runner: own.runner, environment: own.environment };
  const head = [
    element("h1", `Heat map of ${data.fullRunnerName(own)}`),
    remark(
      "Each cell compares a commit with the best level that the test had reached by then. ",
      "A slow host is a vertical stripe, and a regression is a horizontal bar. ",
      "A hatched cell was not measured.",
    ),
    choices(
      "Runner",
      runners.map((one) => {
        const { project, runner, environment } = one;
        const href = address("heatmap", { project, runner, environment, q });
        return [data.fullRunnerName(one), href, one === own];
      }),
    ),
  ];
  const [heat] = (await data.load("heatmap", key)).heat ?? [];
  if (!heat) return [head, remark(axes.NOTHING_ON_MAIN)];

  const orders = new Set(heat.orders);
  const commits = (await data.loadList("commits", key.project))
    .filter(({ commit_order }) => orders.has(commit_order))
    .map((commit, x) => ({ ...commit, x }));
  const hidden = older ? 0 : Math.max(0, commits.length - RECENT_COMMITS);
  const end = commits.length - 0.5;
  const zoom = new axes.Zoom([-0.5, end], [hidden - 0.5, end]);
  const tests = heat.tests.map((test) => data.withSeries({ ...key, ...test }));
  const [list, more, map] = [element("div"), element("div"), element("div.cells")];
  // Where the rows take several pages, the first must not hide a regression.
  const isWorstFirst = () =>
    (visit.query.sort ?? (tests.length > ROWS_PER_PAGE && "loss")) === "loss";
  let rows = tests;

  function show() {
    const found = tests.filter((row) => matches(`${row.test_id} ${row.metric} ${key.runner}`));
    rows = sorted(found, (row) => (isWorstFirst() ? row.loss : row.test_id));
    fill(
      more,
      paged("heat", list, rows, ROWS_PER_PAGE, heatRow),
      !rows.length && remark("No match."),
    );
    hideTooltip();
    map.dispatchEvent(new Event("redraw"));
    return rows.length;
  }
  function onchange() {
    amendAddress({ sort: isWorstFirst() ? "test" : "loss" });
    show();
  }
  /** The top and bottom of a row's cells. @param {Element} row */
  function edgesOf(row) {
    const { offsetTop, offsetHeight } = fixture(".strip", row);
    return [offsetTop, offsetTop + offsetHeight];
  }

  plot(map, {
    name: "Heat map",
    zoom,
    size: () => [list.childElementCount, commits.length],
    figure(width) {
      const edges = [list.offsetTop, ...[...list.children].flatMap(edgesOf)];
      const layout = axes.commitAxis(key, commits, zoom.span, width);
      return heatFigure(rows.slice(0, list.childElementCount), edges, layout);
    },
    mark(index, x) {
      const [row, [top, bottom]] = [rows[index], edgesOf(list.children[index])];
      const cell = row.cells[x];
      const value = cell === null ? "Not measured" : [changeLabel(cell), " against its best level"];
      const lines = [element("strong", nameOf(row)), ...axes.describeCommit(commits[x]), value];
      const link = { href: chartAddress(row), text: "Open the chart" };
      return { x, y: (top + bottom) / 2, lines, link };
    },
  });
  const checkbox = element("input", { type: "checkbox", checked: isWorstFirst(), onchange });
  const earlier = `It opens on the latest ${RECENT_COMMITS} of ${commits.length} commits.`;
  return [
    head,
    await search(show, element("label", checkbox, " Worst first"), zoom.buttons()),
    hidden > 0 && remark(earlier, " Zoom out to see more."),
    element("figure.card", axes.noteList(key), element("div.heatmap", list, map), more),
  ];
}

/** @param {Series} series */
function nameOf(series) {
  return separated([series.name, data.tellingMetric(series)]);
}

/**
 * The map is one stop of the Tab key, within which Enter follows the same link.
 * @param {Series} row
 */
function heatRow(row) {
  const name = element("a", { href: chartAddress(row), tabindex: -1 }, nameOf(row));
  return element("div.heat-row", name, element("div.strip"));
}

/**
 * Above each row of cells is an empty one, where a narrow screen has the name.
 * @param {Strip[]} rows @param {number[]} edges in pixels
 * @param {ReturnType<typeof axes.commitAxis>} layout
 */
function heatFigure(rows, edges, layout) {
  const gap = rows[0]?.cells.map(() => null);
  const shades = sorted(Object.entries(SHADES), ([at]) => Number(at));
  const trace = {
    type: "heatmap",
    y: edges,
    z: rows.flatMap(({ cells }) => [gap, cells]),
    zmin: -FULL_COLOR_PCT,
    zmax: FULL_COLOR_PCT,
    colorscale: shades.map(([at, name]) => [Number(at), axes.color(`heat-${name}`)]),
    colorbar: {
      orientation: "h",
      yref: "container",
      y: 1,
      yanchor: "top",
      thickness: 8,
      ticksuffix: "%",
      outlinewidth: 0,
      lenmode: "pixels",
      len: 260,
    },
    hoverinfo: "none",
  };
  const xaxis = {
    ...layout.xaxis,
    side: "top",
    ticklabelposition: "outside left",
    ticklen: 40,
    ticklabelstandoff: 14,
  };
  const yaxis = { range: [edges.at(-1), edges[0]], visible: false, fixedrange: true };
  const margin = { l: 0, r: 0, t: edges[0], b: 0, autoexpand: false };
  return { traces: [trace], layout: { ...layout, xaxis, yaxis, margin } };
}
