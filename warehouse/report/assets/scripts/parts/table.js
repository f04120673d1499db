// Tables that sort, search and show long lists a page at a time, and the columns that they share.

import { fullRunnerName } from "#data.js";
import { element, fill, separated, setAttributes } from "#lib/dom.js";
import { counted, formatCount, formatValue } from "#lib/format.js";
import { sorted } from "#lib/lists.js";
import { amendAddress, visit } from "#lib/visit.js";
import { matches, paged, search } from "#parts/controls.js";
import { badge, changeLabel, incidentLink, remark, riseText, testLink } from "#parts/text.js";

const ROWS_PER_PAGE = 100;

/**
 * `style` is "name", "number", "prose", "badges" or "plain". Only a column with `sortBy` sorts.
 * @template Row @param {string} title @param {string} style @param {Column<Row>["cell"]} cell
 * @param {Column<Row>["sortBy"]} [sortBy] @returns {Column<Row>}
 */
export function column(title, style, cell, sortBy) {
  return { title, style, cell, sortBy };
}

/**
 * @template {string} Key @template {Record<Key, number | null>} Row
 * @param {string} title @param {Key} key
 * @param {(value: number | null, row: Row) => Content} format
 * @returns {Column<Row>}
 */
export function numbers(title, key, format) {
  const cell = (/** @type {Row} */ row) => format(row[key], row);
  return column(title, "number", cell, (row) => row[key]);
}

/** @type {Column<Series>} */
export const TEST = column("Test", "name", testLink, ({ name }) => name);
export const RUNNER = column("Runner", "plain", fullRunnerName, fullRunnerName);
/** @type {Column<Series & Change>} */
export const CHANGE = numbers("Change", "change_pct", (change, row) => [
  changeLabel(change, row.state),
  element("small", riseText(row)),
]);
/** @type {Column<Series & Change>} */
export const LEVELS = column("Before → after", "number", ({ level_before, level_after, unit }) =>
  [level_before, level_after].map((level) => formatValue(level, unit)).join(" → "),
);
/** @type {Column<Series & Change & Partial<Finding>>} */
export const VERDICT = column(
  "Verdict",
  "badges",
  ({ state, is_muted, incident_id }) => [
    separated([badge(state), is_muted && state !== "muted" && badge("muted")], " "),
    Boolean(incident_id) && element("small", incidentLink(incident_id ?? null)),
  ],
  ({ state }) => state,
);
/** @type {Column<Finding>} */
export const EVIDENCE = column("Evidence", "prose", ({ reason }) => reason);

/**
 * @template Row @param {string} name unique on the page. "list" keeps its order in the address
 * @param {Row[]} rows @param {Column<NoInfer<Row>>[]} columns
 * @param {string} [usualOrder] a column's key, after a minus sign when descending
 */
export function table(name, rows, columns, usualOrder) {
  const [body, rest] = [element("tbody"), element("div")];
  const [{ state, query }, key] = [visit, `order ${name}`];
  const order = () => (name === "list" ? query.sort : state[key]) ?? usualOrder;
  const keyOf = (/** @type {Column<Row>} */ { title }) => title.toLowerCase().replaceAll(" ", "-");

  /** @param {Column<Row>} column */
  function heading(column) {
    function onclick() {
      state[key] = order() === keyOf(column) ? `-${keyOf(column)}` : keyOf(column);
      if (name === "list") amendAddress({ sort: state[key] });
      show();
    }
    const label = column.sortBy ? element("button", { onclick }, column.title) : column.title;
    return element("th", { class: column.style, scope: "col" }, label);
  }

  // The headings are never replaced, so the one that was pressed keeps the focus.
  function show() {
    const chosen = columns.find((column) => keyOf(column) === order()?.replace(/^-/, ""));
    const isDescending = order()?.startsWith("-");
    for (const [index, node] of headings.entries()) {
      const direction = columns[index] === chosen && (isDescending ? "descending" : "ascending");
      setAttributes(node, { "aria-sort": direction });
    }
    const ordered = chosen?.sortBy ? sorted(rows, chosen.sortBy, isDescending ? -1 : 1) : rows;
    const build = (/** @type {Row} */ row) => element("tr", cells(row, columns));
    fill(rest, paged(name, body, ordered, ROWS_PER_PAGE, build));
  }

  const headings = columns.map(heading);
  show();
  const head = element("thead", element("tr", headings));
  return element("div.card.table", element("table", head, body), rest);
}

/**
 * A narrow screen shows each cell's title beside it.
 * @template Row @param {Row} row @param {Column<Row>[]} columns
 */
function cells(row, columns) {
  return columns.map(({ style, title, cell }) =>
    element("td", { class: style, "data-title": title }, cell(row)),
  );
}

/**
 * A page's main table. Its search looks at all that a row shows, and at its test's whole id.
 * @template {object} Row @param {string} noun @param {Row[]} rows
 * @param {Column<NoInfer<Row>>[]} columns @param {string} [usualOrder]
 */
export async function searchableTable(noun, rows, columns, usualOrder) {
  const [count, results] = [element("output.faint"), element("div")];
  const textOf = (/** @type {Row} */ row) =>
    [Reflect.get(row, "test_id"), ...cells(row, columns).map((td) => td.textContent)].join(" ");
  /** @type {string[] | undefined} */
  let texts;
  function show() {
    if (visit.query.q) texts ??= rows.map(textOf);
    const found = rows.filter((_, index) => matches(texts?.[index] ?? ""));
    count.textContent = `${formatCount(found.length)} of ${counted(rows.length, noun)}`;
    fill(results, found.length ? table("list", found, columns, usualOrder) : remark("No match."));
    return found.length;
  }
  return [await search(show, count), results];
}
