// The list of pull requests.

import { chosenProject } from "../data/catalogue.js";
import { loadPulls } from "../data/files.js";
import { element, replaceContent, separated } from "../lib/dom.js";
import { counted, formatCount, formatDate, MISSING } from "../lib/format.js";
import { numberColumn } from "../parts/columns.js";
import { incidentLink } from "../parts/links.js";
import { matchingPulls, searchBox } from "../parts/search.js";
import { STANDINGS, standingBadge } from "../parts/standing.js";
import { table } from "../parts/table.js";
import { remark } from "../parts/text.js";
import { inAddress, pullAddress } from "../state/address.js";

/** @type {Column<Pull>[]} */
const COLUMNS = [
  {
    title: "Pull request",
    style: "name wide",
    cell: ({ project, pr, title }) => [
      element("a", { href: pullAddress(project, pr) }, separated([`#${pr}`, title], " ")),
      !chosenProject() && element("small", project),
    ],
    sortBy: ({ pr }) => pr,
  },
  {
    title: "Standing",
    style: "badges",
    cell: standingBadge,
    sortBy: ({ standing }) => Object.keys(STANDINGS).indexOf(standing),
  },
  {
    title: "Incidents",
    cell: ({ blamed_for, suspected_of }) =>
      separated([...(blamed_for ?? []), ...(suspected_of ?? [])].map(incidentLink), ", "),
  },
  numberColumn(
    "Results",
    (pull) => pull.results,
    (count) => (count ? formatCount(count) : MISSING),
  ),
  {
    title: "Merged",
    style: "runner",
    cell: ({ merged_at }) => formatDate(merged_at),
    sortBy: ({ merged_at }) => merged_at,
  },
];

export async function pullsPage() {
  const pulls = await loadPulls();
  const title = element("h1", "Pull requests");
  if (!pulls.length) return [title, remark("No result or commit names a pull request.")];
  const [count, results] = [element("output.faint"), element("div.card")];
  function show() {
    const found = matchingPulls(pulls);
    count.textContent = `${formatCount(found.length)} of ${counted(pulls.length, "pull request")}`;
    replaceContent(
      results,
      found.length
        ? table("pulls", COLUMNS, found, inAddress("sort"))
        : remark("No pull request matches."),
    );
  }
  return [
    title,
    remark("Those that were measured come first, then suspects, each by falling number."),
    element("div.controls", searchBox("Search by number or title", show), count),
    results,
  ];
}
