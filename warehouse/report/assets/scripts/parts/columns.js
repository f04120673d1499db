// The columns that several tables have.

import { laneName } from "../data/catalogue.js";
import { element } from "../lib/dom.js";
import { formatValue } from "../lib/format.js";
import { testLink } from "./links.js";
import { changeLabel, riseText } from "./text.js";

/** @type {Column<Series>} */
export const testColumn = {
  title: "Test",
  style: "name",
  cell: testLink,
  sortBy: ({ name }) => name,
};

/** @type {Column<LaneKey>} */
export const runnerColumn = { title: "Runner", style: "runner", cell: laneName, sortBy: laneName };

/** @type {Column<Series & { change_pct: number | null, rise_pct: number | null, verdict?: string }>} */
export const changeColumn = {
  title: "Change",
  style: "number",
  cell: (row) => [changeLabel(row.change_pct, row.verdict), element("small", riseText(row))],
  sortBy: ({ change_pct }) => change_pct,
};

/** @type {Column<Series & { level_before: number | null, level_after: number | null }>} */
export const levelsColumn = {
  title: "Level",
  style: "number",
  cell: ({ level_before, level_after, unit }) =>
    `${formatValue(level_before, unit)} → ${formatValue(level_after, unit)}`,
};

/** @type {Column<{ reason: string | null }>} */
export const evidenceColumn = { title: "Evidence", style: "prose", cell: ({ reason }) => reason };

/**
 * @template Row @template {number | null} Value
 * @param {string} title @param {(row: Row) => Value} numberOf
 * @param {(value: Value, row: Row) => Content} format @returns {Column<Row>}
 */
export function numberColumn(title, numberOf, format) {
  return { title, style: "number", cell: (row) => format(numberOf(row), row), sortBy: numberOf };
}
