// Tables that sort by any column with a `sortBy`, and show long lists a page at a time.

const ROWS_PER_PAGE = 100;

function table(columns, rows) {
  const frame = element("div.table");

  function show(sortColumn, direction) {
    const heading = (column) => {
      const isSorted = column === sortColumn;
      const onclick = () => show(column, isSorted ? -direction : 1);
      const order = isSorted && (direction > 0 ? "ascending" : "descending");
      const label = column.sortBy ? element("button", { onclick }, column.title) : column.title;
      return element("th", { class: column.style, title: column.help, "aria-sort": order }, label);
    };
    const tableRow = (row) =>
      element(
        "tr",
        columns.map((column) => element("td", { class: column.style }, column.cell(row))),
      );
    const body = element("tbody");
    const more = paged(
      body,
      sortColumn ? sorted(rows, sortColumn.sortBy, direction) : rows,
      ROWS_PER_PAGE,
      tableRow,
    );
    const head = element("thead", element("tr", columns.map(heading)));
    replaceContent(frame, element("table", head, body), more);
  }

  show();
  return frame;
}

/** Missing values come last in either direction. */
function sorted(rows, keyOf, direction = 1) {
  return [...rows].sort((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    if (!isPresent(a) || !isPresent(b)) return isPresent(b) - isPresent(a);
    return direction * (a < b ? -1 : a > b ? 1 : 0);
  });
}

function numberColumn(title, field, format, help) {
  return {
    title,
    help,
    style: "number",
    cell: (row) => format(row[field], row),
    sortBy: (row) => row[field],
  };
}

function testColumn() {
  return {
    title: "Test",
    style: "name",
    cell: testLink,
    sortBy: (row) => shortTestName(row.test_id),
  };
}

function runnerColumn() {
  return { title: "Runner", style: "runner", cell: laneName, sortBy: laneName };
}

function levelsColumn() {
  const cell = (row) =>
    `${formatValue(row.level_before, row.unit)} → ${formatValue(row.level_after, row.unit)}`;
  return { title: "Level", style: "number", cell };
}

function evidenceColumn() {
  return { title: "Evidence", style: "prose", cell: (row) => row.reason };
}
