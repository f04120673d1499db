// The page of one pull request: whether it is to blame for anything, and its results.

import { findIncident, withSeries } from "../data/catalogue.js";
import { loadImprovements, loadPull, loadPulls } from "../data/files.js";
import { element, separated } from "../lib/dom.js";
import {
  counted,
  formatCount,
  formatDate,
  formatValue,
  listed,
  verdictText,
} from "../lib/format.js";
import { distinct, isPresent } from "../lib/lists.js";
import { changeColumn, evidenceColumn, runnerColumn, testColumn } from "../parts/columns.js";
import { folded } from "../parts/controls.js";
import { improvementCard } from "../parts/improvement.js";
import { incidentCard } from "../parts/incident.js";
import { commitLink, githubAddress, incidentLink, outwardLink } from "../parts/links.js";
import { STANDINGS, standingBadge } from "../parts/standing.js";
import { table } from "../parts/table.js";
import { badge, remark, section } from "../parts/text.js";
import { missingPage } from "./nothing.js";

/** @typedef {Series & PullResult} Result */

/** @type {Column<Result>[]} */
const COLUMNS = [
  testColumn,
  runnerColumn,
  changeColumn,
  {
    title: "Baseline → result",
    style: "number",
    cell: ({ baseline_value, value, unit }) =>
      `${formatValue(baseline_value, unit)} → ${formatValue(value, unit)}`,
  },
  {
    title: "Verdict",
    style: "runner",
    cell: ({ verdict, is_muted, incident_id }) => [
      badge(verdict),
      is_muted && badge("muted"),
      incident_id !== null && element("small", incidentLink(incident_id)),
    ],
    sortBy: ({ verdict }) => verdict,
  },
  evidenceColumn,
];

/** @type {Column<Result>} */
const PUSH_COLUMN = {
  title: "Push",
  style: "runner",
  cell: ({ project, commit_sha, run_at }) => [
    commit_sha && commitLink(project, commit_sha),
    element("small", formatDate(run_at)),
  ],
  sortBy: ({ run_at }) => run_at,
};

/** @param {Query} query */
export async function pullPage({ project, pr }) {
  const pull = (await loadPulls()).find((one) => String(one.pr) === pr);
  if (!pull) return missingPage("pull request", pr && `#${pr}`, project);
  const [detail, improvements] = await Promise.all([
    loadPull(pull),
    loadImprovements(pull.project),
  ]);
  const gains = improvements.filter(({ prs }) => prs.includes(pull.pr));
  const results = (detail?.results ?? []).map((row) =>
    withSeries({ ...row, project: pull.project }),
  );
  const latest = results.filter(({ is_latest }) => is_latest);
  return [
    element("h1", separated([`#${pull.pr}`, pull.title], " ")),
    subtitle(pull, latest),
    element(
      "div.card.standing",
      element("p", standingBadge(pull), " ", STANDINGS[pull.standing][1]),
      pull.inherited?.map((id) =>
        element(
          "p.facts",
          incidentLink(id),
          " was first seen at its base, which does not contain it.",
        ),
      ),
    ),
    incidentSection("To blame for", pull.blamed_for),
    incidentSection("A suspect in", pull.suspected_of),
    gains.length > 0 &&
      section("Main got faster in a range that includes it", gains.map(improvementCard)),
    latest.length > 0 && resultSection(pull, results),
    detail?.failures && failureSection(detail.failures),
  ];
}

/** @param {Pull} pull @param {Result[]} results */
function subtitle({ project, pr, state, merge_sha, merged_at }, results) {
  const bases = distinct(results, ({ base_sha }) => base_sha).flatMap((row) => row.base_sha ?? []);
  const href = githubAddress(project, `pull/${pr}`);
  const facts = [
    `Pull request of ${project}`,
    merge_sha ? ["merged as ", commitLink(project, merge_sha)] : state,
    merged_at && element("time", formatDate(merged_at)),
    bases.length > 0 && [
      "based on ",
      separated(
        bases.map((sha) => commitLink(project, sha)),
        ", ",
      ),
    ],
    href && outwardLink(href, "on GitHub"),
  ];
  return remark(separated(facts));
}

/** @param {string} title @param {number[] | null} ids */
function incidentSection(title, ids) {
  const incidents = (ids ?? []).map(findIncident).filter(isPresent);
  return (
    incidents.length > 0 &&
    section(
      title,
      incidents.map((one) => incidentCard(one)),
    )
  );
}

/** @param {Pull} pull @param {Result[]} results */
function resultSection(pull, results) {
  const latest = results.filter(({ is_latest }) => is_latest);
  const earlier = results.filter(({ is_latest }) => !is_latest);
  const notable = latest.filter(({ verdict }) => verdict !== "unchanged");
  const unchanged = latest.filter(({ verdict }) => verdict === "unchanged");
  const tally = (pull.verdicts ?? []).map(
    ({ verdict, results }) => `${formatCount(results)} ${verdictText(verdict)}`,
  );
  /** @param {string} name @param {Result[]} rows */
  const card = (name, rows, columns = COLUMNS) => element("div.card", table(name, columns, rows));
  return section(
    `Results (${formatCount(pull.results)})`,
    remark(
      `${listed(tally)}.`,
      notable.some(({ verdict }) => verdict === "noisy") &&
        " A noisy result looks 5% worse or more, but chance explains it.",
    ),
    notable.length > 0 && card("notable", notable),
    unchanged.length > 0 &&
      folded("unchanged", counted(unchanged.length, "unchanged result"), () =>
        card("unchanged", unchanged),
      ),
    earlier.length > 0 &&
      folded("earlier", `${counted(earlier.length, "result")} of earlier runs`, () =>
        card("earlier", earlier, [...COLUMNS, PUSH_COLUMN]),
      ),
  );
}

/** @param {{ job: string, category: string }[]} failures */
function failureSection(failures) {
  /** @type {Column<(typeof failures)[number]>[]} */
  const columns = [
    { title: "Job", style: "name wide", cell: ({ job }) => job },
    { title: "Kind", style: "badges", cell: ({ category }) => badge(category) },
  ];
  return section(
    `Failed jobs (${failures.length})`,
    remark("As Dr. CI reported them. A benchmark job that failed has no results above."),
    folded("failures", "Show the jobs", () =>
      element("div.card", table("failures", columns, failures)),
    ),
  );
}
