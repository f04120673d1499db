// The page of one test: a chart for each runner side by side, its siblings, and its changes.

import { NOTHING_ON_MAIN, noteList } from "../charts/commits.js";
import { scalingSections } from "../charts/scaling.js";
import { trendChart } from "../charts/trend.js";
import { trendLegend } from "../charts/trend-figure.js";
import { catalogue, isSameRunner, ofChosenProject } from "../data/catalogue.js";
import { loadCommits, loadCurves, loadHistory, loadPulls } from "../data/files.js";
import { element, separated } from "../lib/dom.js";
import { counted, formatDate, formatPercent, formatValue, runnerName } from "../lib/format.js";
import { distinct, extent, sorted } from "../lib/lists.js";
import { changeColumn, evidenceColumn, levelsColumn, runnerColumn } from "../parts/columns.js";
import { choices, folded } from "../parts/controls.js";
import { incidentLink, rangeLink } from "../parts/links.js";
import { table } from "../parts/table.js";
import { badge, remark, section, seriesBadges } from "../parts/text.js";
import { address, chartAddress } from "../state/address.js";
import { missingPage } from "./nothing.js";

const SIBLINGS_SHOWN = 20;

/** @param {Query} query */
export async function testPage({ project, test = "", metric, runner, environment }) {
  const ofTest = seriesOfTest(test);
  const ofMetric = ofTest.filter((series) => series.metric === (metric ?? ofTest[0].metric));
  if (!ofMetric.length)
    return ofTest.length
      ? missingPage("metric", `${metric} of ${test}`, project)
      : missingPage("test", test, project);

  // The chart that was asked for comes first, so that it is on screen with the test's name.
  const isChosen = (/** @type {Series} */ series) => isSameRunner(series, { runner, environment });
  const lanes = sorted(ofMetric, (series) => Number(!isChosen(series)));
  const [first] = lanes;
  const [commits, pulls, curves, histories] = await Promise.all([
    loadCommits(first.project),
    loadPulls(first.project),
    loadCurves(first),
    Promise.all(lanes.map(loadHistory)),
  ]);
  const measured = histories.flatMap((history) => [...history.points, ...history.pulls]);
  const context = {
    commits,
    pulls: new Map(pulls.map((pull) => [pull.pr, pull])),
    orders: extent(measured.map(({ order }) => order)),
    redraws: [],
  };
  const figures = lanes.map((series, index) =>
    chartFigure(series, histories[index], context, isChosen(series)),
  );
  const changes = lanes.flatMap((series, index) =>
    histories[index].changes.map((change) => ({ ...series, ...change })),
  );
  const onThisRunner = (/** @type {Series} */ { project, test_id, metric }) =>
    address("test", { project, test: test_id, metric, runner, environment });
  const metrics = distinct(ofTest, (series) => series.metric);
  return [
    element("h1", first.name),
    subtitle(first),
    choices(
      "Metric",
      metrics,
      (one) => one.metric === first.metric,
      (one) => one.metric,
      onThisRunner,
    ),
    element("div.charts", figures),
    trendLegend(lanes, histories),
    siblingChoices(first, onThisRunner),
    scalingSections(first, curves),
    changes.length > 0 && section("Changes", convention(first), changeTable(changes, commits)),
  ];
}

/**
 * An address may date from before the test was renamed, or before its file was known.
 * @param {string} testId
 */
function seriesOfTest(testId) {
  const all = ofChosenProject(catalogue.series);
  const alias = ofChosenProject(catalogue.triage).find((row) => row.old_test_id === testId);
  const fuller = distinct(
    all.filter(({ test_id }) => test_id.endsWith(`::${testId}`) || test_id.endsWith(`/${testId}`)),
    ({ test_id }) => test_id,
  );
  const found =
    all.find(({ test_id }) => test_id === testId) ??
    all.find(({ test_id }) => test_id === alias?.new_test_id) ??
    (fuller.length === 1 ? fuller[0] : undefined);
  return all.filter(
    ({ project, test_id }) => project === found?.project && test_id === found.test_id,
  );
}

/** @param {Series} series */
function subtitle({ project, path, metric, unit, higher_is_better }) {
  const measure = unit.startsWith(metric) ? unit : metric + (unit && ` in ${unit}`);
  const direction = `${higher_is_better ? "higher" : "lower"} is better`;
  return remark(separated([project, path, measure, direction]));
}

/** @param {Series} series */
function convention({ higher_is_better, unit }) {
  const measure = unit === "s" ? "time" : "value";
  return (
    !higher_is_better &&
    remark(`A minus always means worse: a ${measure} that rises 25% is 20% worse, shown as −20%.`)
  );
}

/** @param {Series} current @param {(series: Series) => string} addressOf */
function siblingChoices(current, addressOf) {
  const related = catalogue.series.filter(
    ({ project, metric, family }) =>
      project === current.project && metric === current.metric && family === current.family,
  );
  const siblings = sorted(
    distinct(related, (one) => one.test_id),
    (one) => one.test_id,
  );
  const isCurrent = (/** @type {Series} */ { test_id }) => test_id === current.test_id;
  const label = (/** @type {Series} */ { test_id, family }) =>
    test_id.slice(family.length).replace(/^\[(.*)\]$|^\//s, "$1") || "none";
  const links = () => choices("Parameters", siblings, isCurrent, label, addressOf);
  return siblings.length > SIBLINGS_SHOWN
    ? folded("siblings", `${counted(siblings.length, "test")} in this family`, links)
    : links();
}

/**
 * @param {Series} series @param {SeriesHistory} history
 * @param {import("../charts/trend.js").Context} context @param {boolean} isChosen
 */
function chartFigure(series, history, context, isChosen) {
  const facts = [
    series.level !== null && `level ${formatValue(series.level, series.unit)}`,
    series.noise_pct === null
      ? "noise not measured yet"
      : `noise ${formatPercent(series.noise_pct)}`,
    counted(series.points, "commit"),
    series.statistic && `by ${series.statistic} time`,
  ];
  const drawn =
    history.points.length || history.pulls.length ? trendChart(series, history, context) : null;
  return element(
    "figure.card",
    { "aria-current": isChosen && "true" },
    element(
      "figcaption",
      element("a", { href: chartAddress(series) }, runnerName(series)),
      element("span.faint", separated(facts)),
      element("span", seriesBadges(series)),
    ),
    drawn ? [drawn.chart, drawn.buttons, noteList(series)] : remark(NOTHING_ON_MAIN),
  );
}

/** @param {(Series & Change)[]} changes @param {Map<number, Commit>} commits */
function changeTable(changes, commits) {
  /** @type {Column<Series & Change>[]} */
  const columns = [
    {
      title: "Commits",
      style: "runner heading",
      cell: (change) => [
        rangeLink(change.project, change),
        element("small", formatDate(commits.get(change.order)?.dated_at)),
      ],
      sortBy: ({ order }) => order,
    },
    runnerColumn,
    changeColumn,
    levelsColumn,
    {
      title: "Verdict",
      style: "runner",
      cell: ({ verdict, settled_as, incident_id }) => [
        badge(settled_as ?? verdict),
        incident_id !== null && element("small", incidentLink(incident_id)),
      ],
    },
    evidenceColumn,
  ];
  return element("div.card", table("changes", columns, changes, undefined, "-commits"));
}
