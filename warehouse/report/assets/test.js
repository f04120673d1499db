// The page of one test: a chart for each runner side by side, its siblings, and its changes.

function testPage({ project = "", test = "", metric, runner, environment = "" }) {
  const inProject = catalogue.series.filter((series) => series.project === project);
  const testId = presentId(test, project, inProject);
  const ofTest = inProject.filter((series) => series.test_id === testId);
  const lanes = ofTest.filter((series) => series.metric === (metric ?? ofTest[0].metric));
  if (!lanes.length) return missingPage(`This report has no test ${test} in ${project}.`);

  const chosen = lanes.find((series) => isSameRunner(series, { runner, environment }));
  const metrics = distinct(ofTest, (series) => series.metric);
  return [
    element("h1", shortTestName(testId)),
    testSubtitle(lanes[0]),
    choices("Metric", metrics, lanes[0], (series) => series.metric, testAddress),
    drawnLater(element("div"), (node) =>
      drawTest(node, lanes, chosen, siblingChoices(lanes[0], inProject)),
    ),
  ];
}

/** An address may date from before the test was renamed, or before its file was known. */
function presentId(testId, project, inProject) {
  const ids = new Set(inProject.map(({ test_id }) => test_id));
  if (ids.has(testId)) return testId;
  const alias = catalogue.triage.find(
    (row) => row.project === project && row.old_test_id === testId,
  );
  const fuller = [...ids].filter((id) => id.endsWith(`::${testId}`));
  return alias?.new_test_id ?? (fuller.length === 1 ? fuller[0] : undefined);
}

function testSubtitle({ project, test_id, metric, unit, higher_is_better }) {
  const measure = unit.startsWith(metric) ? unit : metric + (unit && ` in ${unit}`);
  const direction = `${higher_is_better ? "higher" : "lower"} is better`;
  return remark(separated([project, testFile(test_id), measure, direction]));
}

function siblingChoices(current, inProject) {
  const family = testFamily(current.test_id);
  const related = inProject.filter(
    ({ test_id, metric }) => metric === current.metric && testFamily(test_id) === family,
  );
  const siblings = distinct(related, ({ test_id }) => test_id);
  siblings.sort((one, other) => one.test_id.localeCompare(other.test_id, "en", { numeric: true }));
  const parameters = ({ test_id }) =>
    test_id.slice(family.length).replace(/^\[(.*)\]$|^\//s, "$1") || "none";
  return choices("Parameters", siblings, current, parameters, testAddress);
}

async function drawTest(node, lanes, chosen, siblings) {
  const commits = await loadCommits(lanes[0].project);
  const histories = await Promise.all(lanes.map(loadHistory));
  const measured = histories.flatMap(({ points, pulls }) => [...points, ...pulls]);
  const range = extent(measured.map(({ order }) => order));
  const figures = lanes.map((series, index) =>
    chartFigure(series, histories[index], commits, range, series === chosen),
  );
  const changes = lanes.flatMap((series, index) =>
    histories[index].changes.map((change) => ({ ...series, ...change })),
  );
  changes.sort((one, other) => other.order - one.order);
  replaceContent(
    node,
    element("div.charts", figures),
    chartLegend(),
    siblings,
    changes.length > 0 && section("Changes", changeTable(changes, commits)),
  );
  figures[lanes.indexOf(chosen)]?.scrollIntoView({ block: "nearest" });
}

function chartFigure(series, history, commits, range, isChosen) {
  const facts = [
    isPresent(series.level) && `level ${formatValue(series.level, series.unit)}`,
    isPresent(series.noise_pct) && `noise ${formatPercent(series.noise_pct)}`,
    counted(series.points, "commit"),
  ];
  const caption = element(
    "figcaption",
    element(
      "a",
      { href: chartAddress(series), title: "The address of this chart" },
      runnerName(series),
    ),
    element("span.faint", separated(facts)),
    seriesBadges(series),
  );
  const chart =
    history.points.length || history.pulls.length
      ? drawnLater(element("div.chart"), (node) => drawChart(node, series, history, commits, range))
      : remark(NOTHING_ON_MAIN);
  return element("figure.card", { "aria-current": isChosen && "true" }, caption, chart);
}

function changeTable(changes, commits) {
  const columns = [
    {
      title: "Commits",
      style: "runner",
      cell: (change) => [
        rangeLink(change),
        element("small", formatDate(commits.get(change.order).dated_at)),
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
        incident_id && element("small", incidentLink(incident_id)),
      ],
    },
    evidenceColumn(),
  ];
  return element("div.card", table(columns, changes));
}
