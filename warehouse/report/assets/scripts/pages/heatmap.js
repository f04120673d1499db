// One runner's tests by its commits, where a slow host is a stripe and a regression is a bar.

import { NOTHING_ON_MAIN, noteList } from "../charts/commits.js";
import { heatMap, heatScale, ROWS_PER_PAGE } from "../charts/heat.js";
import { catalogue, laneName, ofChosenProject, withSeries } from "../data/catalogue.js";
import { loadCommits, loadHeatmap, loadPulls } from "../data/files.js";
import { element } from "../lib/dom.js";
import { sorted } from "../lib/lists.js";
import { choices } from "../parts/controls.js";
import { matchingSeries, seriesSearch } from "../parts/search.js";
import { remark } from "../parts/text.js";
import { address, inAddress } from "../state/address.js";
import { missingPage } from "./nothing.js";

const RECENT_COMMITS = 300; // with many more, a single run's stripe is thinner than a pixel

/** @param {Query} query */
export async function heatmapPage({ project, runner, environment, older, q }) {
  const lanes = ofChosenProject(catalogue.lanes);
  const named = lanes.filter((lane) => !runner || lane.runner === runner);
  const lane = environment ? named.find((one) => one.environment === environment) : named[0];
  if (!lane) return missingPage("runner", [runner, environment].filter(Boolean).join(" "), project);

  const [commits, data, pulls] = await Promise.all([
    loadCommits(lane.project),
    loadHeatmap(lane),
    loadPulls(),
  ]);
  const addressOf = (/** @type {Lane} */ { project, runner, environment }) =>
    address("heatmap", { project, runner, environment, q });
  const head = [
    element("h1", `Heat map of ${laneName(lane)}`),
    remark(
      "Each commit against the best level that the test had reached by then. ",
      "A slow host is a vertical stripe; a regression is a horizontal bar.",
    ),
    choices("Runner", lanes, (one) => one === lane, laneName, addressOf),
  ];
  if (!data) return [head, remark(NOTHING_ON_MAIN)];

  const columns = data.orders.map((order) => /** @type {Commit} */ (commits.get(order)));
  const { map, buttons, showRows } = heatMap(lane, columns, older ? Infinity : RECENT_COMMITS);
  const rows = data.tests.map((test) => withSeries({ ...lane, ...test }));
  const order = inAddress("sort");
  // Where the rows take several pages, the first must not hide a regression.
  const isWorstFirst = () => (order.get() ?? (rows.length > ROWS_PER_PAGE && "loss")) === "loss";
  const nothing = remark("No test matches.");
  function show() {
    const found = matchingSeries(rows);
    [map.hidden, nothing.hidden] = [!found.length, found.length > 0];
    showRows(sorted(found, (row) => (isWorstFirst() ? row.loss_rank : row.test_id)));
    return found.length;
  }
  function onchange() {
    order.set(isWorstFirst() ? "test" : "loss");
    show();
  }
  const checkbox = element("input", { type: "checkbox", checked: isWorstFirst(), onchange });
  const earlier =
    !older &&
    columns.length > RECENT_COMMITS &&
    remark(`It opens on the latest ${RECENT_COMMITS} of ${columns.length} commits; − shows more.`);
  return [
    head,
    seriesSearch(pulls, show, element("label", checkbox, " Worst first"), heatScale(), buttons),
    element("figure.card", earlier, noteList(lane), map, nothing),
  ];
}
