// The lists of series, and the page of one test.

import { scalingSections } from "#charts/scaling.js";
import { trendCharts } from "#charts/trend.js";
import { catalogue, isSameRunner, loadHistory, loadList, ofChosenProject } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { counted, formatCount, formatPercent, formatValue } from "#lib/format.js";
import { distinct, extent, sorted } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import { choices, folded } from "#parts/controls.js";
import * as tables from "#parts/table.js";
import * as text from "#parts/text.js";

const SIBLINGS_SHOWN = 20;
const { column, numbers, searchableTable, TEST, RUNNER } = tables;
const { remark, seriesBadges } = text;

export async function testsPage() {
  const list = await searchableTable("series", ofChosenProject(catalogue.series), [
    TEST,
    RUNNER,
    numbers("Level", "level", (level, { unit }) => formatValue(level, unit)),
    numbers("Change", "total_change_pct", (change) => text.changeLabel(change)),
    numbers("Noise", "noise_pct", formatPercent),
    numbers("Commits", "points", formatCount),
    column("State", "badges", seriesBadges, ({ alert }) => alert),
  ]);
  const summary = "Each test's latest level, its change since its first level, and its noise. ";
  return [element("h1", "Tests"), remark(summary, "A dash means not measured yet."), list];
}

export async function noisePage() {
  const series = ofChosenProject(catalogue.series);
  const rows = series.filter(({ noise_pct }) => noise_pct !== null);
  const title = element("h1", "Noisiest tests");
  if (!rows.length) return [title, remark("The history is too short to measure any test's noise.")];
  const terms = Object.entries({
    Detectable: "The smallest slowdown that one run can show. Anything less could be chance.",
    Noise: "The recent spread from run to run, apart from what hosts and similar tests explain.",
    Outliers: "Slow runs that a plain 5% rule would have reported.",
    spiky: "Now and then a run lies far from the rest, or all of them are widely spread.",
    "two-speed": "Runs fall on one of two speeds, and switch between them.",
  }).map(([term, meaning]) => element("div", element("dt", term), element("dd", meaning)));
  const [, max] = extent(rows.map(({ detectable_pct }) => Number(detectable_pct)));
  const bar = (/** @type {number | null} */ value) => [
    formatPercent(value),
    element("progress", { value, max, "aria-hidden": "true" }),
  ];
  const pattern = (/** @type {Series} */ { label, is_muted }) =>
    separated([label, is_muted && "muted"].map(text.badge), " ");
  /** @type {Column<Series>[]} */
  const columns = [
    TEST,
    RUNNER,
    numbers("Detectable", "detectable_pct", bar),
    numbers("Noise", "noise_pct", formatPercent),
    numbers("Outliers", "false_alarms", formatCount),
    column("Pattern", "badges", pattern, ({ label }) => label),
    column("Why", "prose", ({ noise_reason }) => noise_reason),
  ];
  const rest = series.length - rows.length;
  return [
    title,
    rest > 0 && remark(`Left out: ${counted(rest, "series")} with too few runs to measure noise.`),
    element("dl.glossary", terms),
    await searchableTable("series", rows, columns, "-detectable"),
  ];
}

/** @param {Query} query */
export async function testPage({ test = "", metric, runner, environment }) {
  const ofTest = seriesOfTest(test);
  const ofMetric = ofTest.filter((series) => series.metric === (metric ?? ofTest[0].metric));
  if (!ofTest.length) return text.missingPage("test", test);
  if (!ofMetric.length) return text.missingPage("metric", `${metric} of ${test}`);

  // The chart that was asked for comes first, so that it is on screen with the test's name.
  const charted = sorted(ofMetric, (one) => Number(!isSameRunner(one, { runner, environment })));
  const histories = await Promise.all(charted.map(loadHistory));
  const [{ project, name, path, unit, higher_is_better, ...first }] = charted;
  const addressOf = (/** @type {Series} */ { test_id, metric }) =>
    address("test", { project, test: test_id, metric, runner, environment });
  const measure = unit.startsWith(first.metric) ? unit : first.metric + (unit && ` in ${unit}`);
  const direction = `${higher_is_better ? "higher" : "lower"} is better`;
  const metrics = distinct(ofTest, (series) => series.metric);
  return [
    element("h1", name),
    remark(separated([project, path, measure, direction])),
    choices(
      "Metric",
      metrics.map((one) => [one.metric, addressOf(one), one.metric === first.metric]),
    ),
    await trendCharts(histories),
    siblingChoices(charted[0], addressOf),
    await scalingSections(charted[0]),
    await changeSection(histories),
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
  return all.filter((one) => one.project === found?.project && one.test_id === found.test_id);
}

/** @param {Series} current @param {(series: Series) => string} addressOf */
function siblingChoices({ project, metric, family, test_id }, addressOf) {
  const related = catalogue.series.filter(
    (one) => one.project === project && one.metric === metric && one.family === family,
  );
  const idOf = (/** @type {Series} */ one) => one.test_id;
  /** @type {[string, string, boolean][]} */
  const options = sorted(distinct(related, idOf), idOf).map((one) => {
    const label = one.test_id.slice(family.length).replace(/^\[(.*)\]$|^\//s, "$1");
    return [label || "none", addressOf(one), one.test_id === test_id];
  });
  const links = () => choices("Parameters", options);
  const summary = `${counted(options.length, "test")} in this family`;
  return options.length > SIBLINGS_SHOWN ? folded("siblings", summary, links) : links();
}

/** @param {SeriesHistory[]} histories */
async function changeSection(histories) {
  const commits = await loadList("commits", histories[0].project);
  const steps = histories.flatMap((one) => one.steps.map((step) => ({ ...one, ...step })));
  /** @param {Step} step */
  function range(step) {
    const commit = commits.find(({ commit_order }) => commit_order === step.commit_order);
    return [text.rangeLink(step), element("small", text.date(commit?.dated_at))];
  }
  const { CHANGE, LEVELS, VERDICT, EVIDENCE, table } = tables;
  const when = column("Commits", "heading", range, (step) => step.commit_order);
  const list = table(
    "changes",
    steps,
    [when, RUNNER, CHANGE, LEVELS, VERDICT, EVIDENCE],
    "-commits",
  );
  return steps.length > 0 && text.section("Changes", list);
}
