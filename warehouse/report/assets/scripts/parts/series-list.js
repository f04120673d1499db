// A searchable table of series, whose search and order are kept in the address.

import { element, replaceContent } from "../lib/dom.js";
import { counted, formatCount } from "../lib/format.js";
import { inAddress } from "../state/address.js";
import { matchingSeries, seriesSearch } from "./search.js";
import { table } from "./table.js";
import { remark } from "./text.js";

/**
 * @template {Series} Row
 * @param {Column<Row>[]} columns @param {Row[]} rows @param {Pull[]} pulls @param {string} [usualOrder]
 */
export function seriesList(columns, rows, pulls, usualOrder) {
  const [count, results] = [element("output.faint"), element("div.card")];
  function show() {
    const found = matchingSeries(rows);
    count.textContent = `${formatCount(found.length)} of ${counted(rows.length, "series", "series")}`;
    replaceContent(
      results,
      found.length
        ? table("series", columns, found, inAddress("sort"), usualOrder)
        : remark("No test matches."),
    );
    return found.length;
  }
  return [seriesSearch(pulls, show, count), results];
}
