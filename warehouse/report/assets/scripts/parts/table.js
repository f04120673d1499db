// Tables that sort by any column with a `sortBy`, and show long lists a page at a time.

import { element, replaceContent, setAttributes } from "../lib/dom.js";
import { sorted } from "../lib/lists.js";
import { inHistory } from "../state/visit.js";
import { paged } from "./controls.js";

const ROWS_PER_PAGE = 100;

/**
 * @template Row
 * @param {string} name unique on the page @param {Column<Row>[]} columns @param {Row[]} rows
 * @param {Memory<string>} order a column's key, after a minus sign when descending
 * @param {string} [usualOrder] the order until another is chosen; otherwise that of `rows`
 */
export function table(name, columns, rows, order = inHistory(`order ${name}`), usualOrder) {
  const [body, rest] = [element("tbody"), element("div")];
  const currentOrder = () => order.get() ?? usualOrder;

  /** @param {Column<Row>} column */
  function heading(column) {
    function onclick() {
      order.set(currentOrder() === keyOf(column) ? `-${keyOf(column)}` : keyOf(column));
      show();
    }
    const label = column.sortBy ? element("button", { onclick }, column.title) : column.title;
    return element("th", { class: column.style, scope: "col" }, label);
  }

  // A narrow screen stacks the cells, and shows each one's title beside it.
  const tableRow = (/** @type {Row} */ row) =>
    element(
      "tr",
      columns.map(({ style, title, cell }) =>
        element("td", { class: style, "data-title": title }, cell(row)),
      ),
    );

  // The headings are never replaced, so the one that was pressed keeps the focus.
  function show() {
    const [, minus, key] = currentOrder()?.match(/^(-?)(.*)$/s) ?? [];
    const chosen = columns.find((column) => column.sortBy && keyOf(column) === key);
    for (const [index, node] of headings.entries()) {
      const direction = columns[index] === chosen && (minus ? "descending" : "ascending");
      setAttributes(node, { "aria-sort": direction });
    }
    const ordered = chosen?.sortBy ? sorted(rows, chosen.sortBy, minus ? -1 : 1) : rows;
    replaceContent(body);
    replaceContent(rest, paged(name, body, ordered, ROWS_PER_PAGE, tableRow));
  }

  const headings = columns.map(heading);
  show();
  const head = element("thead", element("tr", headings));
  return element("div.table", element("table", head, body), rest);
}

/** @param {{ title: string }} column */
function keyOf({ title }) {
  return title.toLowerCase().replaceAll(" ", "-");
}
