// One runner's tests by its runs, where a slow host is a stripe and a regression is a bar.

const HEATMAP = {
  fullColorPct: 30,
  rowHeight: 16,
  fittedHeight: 600,
  axisHeight: 70,
  typingPauseMs: 200,
};

function heatmapPage({ project, runner, environment = "", q = "", rows }) {
  if (!catalogue.series.length) return emptyPage();
  const lane = runner
    ? catalogue.lanes.find((lane) => isSameLane(lane, { project, runner, environment }))
    : catalogue.lanes[0];
  if (!lane) return missingPage(`This report has no runner ${runner} in ${project}.`);

  const view = { query: q, showsEveryName: rows === "named" };
  const frame = element("figure", { class: "card" });
  let pause;
  function show() {
    releasePlots(frame);
    replaceContent(
      frame,
      drawnLater(element("div", { class: "heatmap" }), (node) => drawHeatmap(node, lane, view)),
    );
  }
  function onSearch(query) {
    view.query = query;
    clearTimeout(pause);
    pause = setTimeout(show, HEATMAP.typingPauseMs);
  }
  function onchange({ target }) {
    view.showsEveryName = target.checked;
    remember({ rows: target.checked && "named" });
    show();
  }
  show();
  const checkbox = element("input", { type: "checkbox", checked: view.showsEveryName, onchange });
  return [
    element("h1", {}, `Heat map of ${laneName(lane)}`),
    remark(
      "Each run against the best level that the test had reached by then. A slow host is a vertical stripe; a regression is a horizontal bar.",
    ),
    choices(
      "Runner",
      catalogue.lanes.map((other) => ({
        text: laneName(other),
        href: heatmapAddress(other),
        isCurrent: other === lane,
      })),
    ),
    element(
      "div",
      { class: "controls" },
      searchBox(q, onSearch),
      element("label", {}, checkbox, " Name every row"),
      heatScale(),
    ),
    frame,
  ];
}

function heatScale() {
  const limit = HEATMAP.fullColorPct;
  return element(
    "span",
    { class: "scale" },
    `${limit}% worse`,
    element("i", {}),
    `${limit}% better`,
  );
}

async function drawHeatmap(node, lane, { query, showsEveryName }) {
  const [commits, map] = await Promise.all([
    loadCommits(lane.project),
    loadData("heatmap", lane.project, lane.runner, lane.environment),
  ]);
  if (!map)
    return node.append(
      remark("Nothing to draw: none of this runner's runs has a place in main's history."),
    );
  const rows = map.tests
    .map((row) => ({ ...lane, ...row }))
    .filter((row) => matchesSearch(row, query));
  if (!rows.length) return node.append(remark("No test matches."));

  const namedHeight = rows.length * HEATMAP.rowHeight;
  const height = Math.max(
    120,
    showsEveryName ? namedHeight : Math.min(namedHeight, HEATMAP.fittedHeight),
  );
  node.style.height = `${height + HEATMAP.axisHeight}px`;
  const nameLength = Math.min(48, Math.floor(node.clientWidth / 20));
  const rowName = ({ test_id, metric }) =>
    hasManyMetrics ? `${shortTestName(test_id)} · ${metric}` : shortTestName(test_id);
  const names = rows.map((row, index) => [index, plotText(rowName(row), nameLength)]);
  const runs = map.orders.map((order) => commits.get(order));
  const placeOf = (annotated) => {
    const place = map.orders.findIndex((order) => order >= annotated);
    return isPresent(annotated) && place >= 0 ? place : NaN;
  };
  return plot(node, {
    traces: [heatTrace(rows)],
    layout: {
      margin: { l: 8, r: 32, t: 62, b: 8 },
      xaxis: { ...commitAxis([...runs.entries()], node.clientWidth * 0.7), side: "top" },
      yaxis: {
        ...labelledAxis(names, Math.ceil(height / HEATMAP.rowHeight)),
        autorange: "reversed",
        ticklabelstandoff: 6,
      },
      ...annotationMarks(lane, placeOf),
    },
    describe: ({ x, y, z }) => [
      `${rows[y].test_id} · ${rows[y].metric}`,
      ...describeCommit(runs[x]),
      [changeLabel(z), " against its best level so far"],
    ],
    follow: ({ y }) => location.assign(chartAddress(rows[y])),
  });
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
