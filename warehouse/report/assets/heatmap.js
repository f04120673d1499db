// One runner's tests by its runs, where a slow host is a stripe and a regression is a bar.

const HEATMAP = {
  fullColorPct: 30,
  recentRuns: 300, // with many more, a single run's stripe is thinner than a pixel
  mostRows: 400, // likewise for a single test's bar
  rowHeight: 16,
  fittedHeight: 600,
  axisHeight: 70,
  letterWidth: 7,
  typingPauseMs: 200,
};

function heatmapPage({ project, runner, environment = "", q = "" }) {
  if (!catalogue.series.length) return emptyPage();
  const isWanted = (lane) => !runner || isSameLane(lane, { project, runner, environment });
  const lane = catalogue.lanes.find(isWanted);
  if (!lane) return missingPage(`This report has no runner ${runner} in ${project}.`);

  const frame = element("figure.card");
  function show() {
    const draw = (node) => drawHeatmap(node, lane, currentAddress().parameters);
    releasePlots(frame);
    replaceContent(frame, drawnLater(element("div.heatmap"), draw));
  }
  show();
  const controls = [
    searchBox(q, debounced(show, HEATMAP.typingPauseMs)),
    toggle("Name every row", "names", show),
    lane.runs > HEATMAP.recentRuns && toggle("Show older runs", "older", show),
    heatScale(),
  ];
  return [
    element("h1", `Heat map of ${laneName(lane)}`),
    remark(
      "Each run against the best level that the test had reached by then. ",
      "A slow host is a vertical stripe; a regression is a horizontal bar.",
    ),
    choices("Runner", catalogue.lanes, lane, laneName, heatmapAddress),
    element("div.controls", controls),
    frame,
  ];
}

function debounced(action, pauseMs) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, pauseMs);
  };
}

/** A checkbox whose state is a parameter of the address. */
function toggle(label, parameter, onToggle) {
  const checked = parameter in currentAddress().parameters;
  const onchange = ({ target }) => {
    remember({ [parameter]: target.checked && "all" });
    onToggle();
  };
  return element("label", element("input", { type: "checkbox", checked, onchange }), " ", label);
}

function heatScale() {
  const limit = HEATMAP.fullColorPct;
  return element("span.scale", `${limit}% worse`, element("i"), `${limit}% better`);
}

async function drawHeatmap(node, lane, { q = "", names, older }) {
  const [commits, { orders = [], tests = [] } = {}] = await Promise.all([
    loadCommits(lane.project),
    loadData("heatmap", lane.project, lane.runner, lane.environment),
  ]);
  const start = older ? 0 : -HEATMAP.recentRuns;
  const runs = orders.slice(start).map((order) => commits.get(order));
  const found = tests
    .map((test) => ({ ...lane, ...test, cells: test.cells.slice(start) }))
    .filter((row) => row.cells.some(isPresent) && matchesSearch(row, q));
  if (!found.length) return node.append(remark(runs.length ? "No test matches." : NOTHING_ON_MAIN));
  const rows = worstRows(found);
  if (rows.length < found.length) {
    const share = `${rows.length} of ${formatCount(found.length)}`;
    node.before(remark(`These are the ${share} series that lost most. Search for the others.`));
  }

  const tallest = names ? Infinity : HEATMAP.fittedHeight;
  const height = Math.max(120, Math.min(tallest, rows.length * HEATMAP.rowHeight));
  node.style.height = `${height + HEATMAP.axisHeight}px`;
  return plot(node, {
    traces: [heatTrace(rows)],
    layout: heatLayout(lane, rows, runs, node.clientWidth, height),
    describe: ({ x, y, z }) => [
      `${rows[y].test_id} · ${rows[y].metric}`,
      ...describeCommit(runs[x]),
      [changeLabel(z), " against its best level so far"],
    ],
    follow: ({ y }) => location.assign(chartAddress(rows[y])),
  });
}

/** As many rows as can be drawn, in their original order. */
function worstRows(rows) {
  const losses = new Map(rows.map((row) => [row, total(row.cells, (cell) => Math.min(cell, 0))]));
  const worst = new Set(sorted(rows, (row) => losses.get(row)).slice(0, HEATMAP.mostRows));
  return rows.filter((row) => worst.has(row));
}

function heatLayout(lane, rows, runs, width, height) {
  const showsMetric = distinct(rows, ({ metric }) => metric).length > 1;
  const label = ({ test_id, metric }) =>
    shortTestName(test_id) + (showsMetric ? ` · ${metric}` : "");
  const [, longest] = extent(rows.map((row) => label(row).length));
  const letters = Math.min(longest, 48, width / 20);
  const labels = rows.map((row, index) => [index, plotText(label(row), letters)]);
  const testAxis = labelledAxis(labels, Math.ceil(height / HEATMAP.rowHeight));
  const placeOf = (order) => {
    const place = runs.findIndex(({ commit_order }) => commit_order >= order);
    return place > 0 ? place : NaN;
  };
  return {
    margin: { l: 16 + letters * HEATMAP.letterWidth, r: 40, t: 62, b: 8 },
    xaxis: { ...commitAxis([...runs.entries()], width * 0.7), side: "top" },
    // plotly takes seconds to fit a margin to hundreds of labels.
    yaxis: { ...testAxis, automargin: false, autorange: "reversed", ticklabelstandoff: 6 },
    ...annotationMarks(lane, placeOf),
  };
}

function heatTrace(rows) {
  const stops = [
    [0, "heat-worst"],
    [0.25, "heat-worse"],
    [0.47, "heat-even"],
    [0.53, "heat-even"],
    [0.75, "heat-better"],
    [1, "heat-best"],
  ];
  return {
    name: "heat",
    type: "heatmap",
    z: rows.map(({ cells }) => cells),
    zmin: -HEATMAP.fullColorPct,
    zmax: HEATMAP.fullColorPct,
    colorscale: stops.map(([stop, name]) => [stop, themeColor(name)]),
    showscale: false,
    hoverinfo: "none",
    hoverongaps: false,
  };
}
