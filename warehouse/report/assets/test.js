// The page of one test: a chart for each runner side by side, its siblings, and its changes.

function testPage({ project = "", test = "", metric, runner, environment = "" }) {
  const inProject = catalogue.series.filter((series) => series.project === project);
  const metrics = inProject.filter((series) => series.test_id === test);
  const lanes = metrics.filter((series) => series.metric === (metric ?? metrics[0].metric));
  if (!lanes.length) return missingPage(`This report has no test ${test} in ${project}.`);

  const isChosen = (series) => isSameRunner(series, { runner, environment });
  const [file, name] = splitTestId(test);
  const [{ unit, higher_is_better }] = lanes;
  const direction = `${higher_is_better ? "higher" : "lower"} is better`;
  const body = drawnLater(element("div", {}), (node) =>
    drawTest(
      node,
      sorted(lanes, (series) => Number(!isChosen(series))),
      isChosen,
    ),
  );
  return [
    element("h1", {}, name),
    remark(
      separated([
        project,
        file?.slice(0, -2),
        unit.startsWith(lanes[0].metric) ? unit : `${lanes[0].metric}${unit && ` in ${unit}`}`,
        direction,
      ]),
    ),
    siblingChoices(lanes[0], inProject),
    choices(
      "Metric",
      distinct(metrics, (series) => series.metric).map((series) => ({
        text: series.metric,
        href: testAddress(series),
        isCurrent: series.metric === lanes[0].metric,
      })),
    ),
    body,
  ];
}

function siblingChoices(current, inProject) {
  const name = testFamily(current.test_id);
  const siblings = inProject.filter(
    ({ test_id, metric }) => metric === current.metric && testFamily(test_id) === name,
  );
  const inOrder = distinct(siblings, ({ test_id }) => test_id).sort((one, other) =>
    one.test_id.localeCompare(other.test_id, "en", { numeric: true }),
  );
  return choices(
    "Parameters",
    inOrder.map((series) => ({
      text: series.test_id.slice(name.length).replace(/^\[(.*)\]$|^\//s, "$1") || "none",
      href: testAddress(series),
      isCurrent: series.test_id === current.test_id,
    })),
  );
}

async function drawTest(node, lanes, isChosen) {
  const [commits, ...histories] = await Promise.all([
    loadCommits(lanes[0].project),
    ...lanes.map(loadHistory),
  ]);
  const range = extent(
    histories.flatMap(({ points, pulls }) => [...points, ...pulls].map(({ order }) => order)),
  );
  const figures = lanes.map((series, index) =>
    chartFigure(series, histories[index], commits, range, isChosen(series)),
  );
  const changes = lanes.flatMap((series, index) =>
    histories[index].changes.map((change) => ({ ...series, ...change })),
  );
  replaceContent(
    node,
    element("div", { class: "charts" }, figures),
    chartLegend(),
    changes.length > 0 &&
      section(
        "Changes",
        changeTable(
          sorted(changes, ({ order }) => order, -1),
          commits,
        ),
      ),
  );
}

function chartFigure(series, history, commits, range, isChosen) {
  const facts = [
    isPresent(series.level) && `level ${formatValue(series.level, series.unit)}`,
    isPresent(series.noise_pct) && `noise ${formatPercent(series.noise_pct)}`,
    counted(series.points, "commit"),
  ];
  const caption = element(
    "figcaption",
    {},
    element(
      "a",
      { href: chartAddress(series), title: "The address of this chart" },
      runnerName(series),
    ),
    element("span", { class: "faint" }, separated(facts)),
    seriesBadges(series),
  );
  const chart =
    history.points.length || history.pulls.length
      ? drawnLater(element("div", { class: "chart" }), (node) =>
          drawChart(node, series, history, commits, range),
        )
      : remark("Nothing to draw: no measurement of this test has a place in main's history.");
  return element("figure", { class: "card", "aria-current": isChosen && "true" }, caption, chart);
}

function changeTable(changes, commits) {
  const columns = [
    {
      title: "Commits",
      style: "runner",
      cell: (change) => [
        rangeLink(change),
        element("small", {}, formatDate(commits.get(change.order).committed_at)),
      ],
    },
    runnerColumn(),
    numberColumn("Change", "change_pct", changeLabel),
    levelsColumn(),
    {
      title: "Verdict",
      style: "runner",
      cell: ({ verdict, incident_id }) => [
        badge(verdict),
        incident_id && element("small", {}, incidentLink(incident_id)),
      ],
    },
    evidenceColumn(),
  ];
  return element("div", { class: "card" }, table(columns, changes));
}
