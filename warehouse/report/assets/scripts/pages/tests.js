// The list of every series.

import { catalogue, ofChosenProject } from "../data/catalogue.js";
import { loadPulls } from "../data/files.js";
import { element } from "../lib/dom.js";
import { formatCount, formatPercent, formatValue, MISSING } from "../lib/format.js";
import { numberColumn, runnerColumn, testColumn } from "../parts/columns.js";
import { seriesList } from "../parts/series-list.js";
import { changeLabel, remark, seriesBadges } from "../parts/text.js";

/** @type {Column<Series>[]} */
const COLUMNS = [
  testColumn,
  runnerColumn,
  numberColumn(
    "Level",
    (row) => row.level,
    (level, { unit }) => formatValue(level, unit),
  ),
  numberColumn(
    "Change",
    (row) => row.total_change_pct,
    (change) => changeLabel(change),
  ),
  numberColumn("Noise", (row) => row.noise_pct, formatPercent),
  numberColumn("Commits", (row) => row.points, formatCount),
  { title: "State", style: "badges", cell: seriesBadges, sortBy: ({ alert }) => alert },
];

export async function testsPage() {
  const series = ofChosenProject(catalogue.series);
  const hasBlanks = series.some((row) => row.noise_pct === null || row.total_change_pct === null);
  return [
    element("h1", "Tests"),
    remark(
      "Each test's latest level, its change since its first, and how much it varies from run to run.",
      hasBlanks && ` A dash (${MISSING}) means not measured: main has too few runs of that test.`,
    ),
    seriesList(COLUMNS, series, await loadPulls()),
  ];
}
