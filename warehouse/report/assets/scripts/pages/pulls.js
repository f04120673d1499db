// The list of pull requests, and the page of one. sql/report/3_pulls.sql decides where each stands.

import { chosenProject, findIncident, load, loadList, withSeries } from "#data.js";
import { element, isPresent, separated } from "#lib/dom.js";
import { counted, formatCount, tally } from "#lib/format.js";
import { cardList, improvementCard, incidentCard } from "#parts/cards.js";
import { folded } from "#parts/controls.js";
import * as tables from "#parts/table.js";
import * as text from "#parts/text.js";

/** What each verdict on its latest push means, gravest first. @type {Record<string, string>} */
const VERDICTS = {
  failed: "A result or the whole suite is worse than noise explains, or is past its limit.",
  inconclusive: "Its results neither show a slowdown nor rule out a large one.",
  passed: "Its results rule out a large slowdown.",
  not_measured: "It has no results of its own.",
};
/** How an incident can point to it, gravest first. @type {Record<string, string>} */
const STANDINGS = {
  to_blame: "Its own results or a bisection showed that it slowed main down.",
  suspect: "It landed where main got worse. Nothing proves that it is why.",
  in_range: "It is one of many commits in the range of an incident.",
  cleared: "It is in the range of an incident, but did not cause it.",
};
const { column, numbers, table, TEST, RUNNER, CHANGE, LEVELS, VERDICT, EVIDENCE } = tables;
const { badge, commitLink, incidentLink, remark, section } = text;

export async function pullsPage() {
  const pulls = await loadList("pulls");
  const title = element("h1", "Pull requests");
  if (!pulls.length) return [title, remark("No result or commit names a pull request.")];
  const name = (/** @type {Pull} */ { project, pr, title }) => [
    text.pullLink(project, pr, title),
    !chosenProject() && element("small", project),
  ];
  /**
   * @param {string} title @param {"verdict" | "standing"} key @param {object} meanings
   * @returns {Column<Pull>}
   */
  function badges(title, key, meanings) {
    const rank = (/** @type {Pull} */ pull) =>
      pull[key] && Object.keys(meanings).indexOf(pull[key]);
    return column(title, "badges", (pull) => badge(pull[key]), rank);
  }
  const merged = (/** @type {Pull} */ { merged_at }) => merged_at;
  /** @type {Column<Pull>[]} */
  const columns = [
    column("Pull request", "name wide", name, ({ pr }) => pr),
    badges("Check", "verdict", VERDICTS),
    badges("Standing", "standing", STANDINGS),
    column("Incidents", "plain", (pull) => separated(pull.incident_ids?.map(incidentLink) ?? [])),
    numbers("Results", "results", formatCount),
    column("Merged", "plain", (pull) => text.date(merged(pull)), merged),
  ];
  return [
    title,
    remark("Each one that was measured, merged or suspected, the highest number first."),
    await tables.searchableTable("pull request", pulls, columns, "-pull-request"),
  ];
}

/** @param {Query} query */
export async function pullPage(query) {
  const pull = (await loadList("pulls")).find(({ pr }) => `${pr}` === query.pr);
  if (!pull) return text.missingPage("pull request", query.pr && `#${query.pr}`);
  const { project, pr, verdict, standing } = pull;
  const results = ((await load("pull", { project, pr })).results ?? []).map(withSeries);
  const gains = (await loadList("improvements", project)).filter(({ prs }) => prs.includes(pr));
  const incidents = (pull.incident_ids ?? []).map(findIncident).filter(isPresent);
  const check = [" ", text.command("check", "--pr", pr, "--project", project), " says more."];
  const lines = [
    [badge(verdict), " ", VERDICTS[verdict], results.length > 0 && check],
    standing ? [badge(standing), " ", STANDINGS[standing]] : "No incident points to it.",
    ...(pull.inherited ?? []).map((id) => [incidentLink(id), " was first seen at its base."]),
  ].map((line) => element("p", line));
  return [
    element("h1", separated([`#${pr}`, pull.title], " ")),
    subtitle(pull, results),
    element("div.card.standing", lines),
    incidents.length > 0 && section("Incidents", cardList("incidents", incidents, incidentCard)),
    gains.length > 0 &&
      section("Main got faster in a range that includes it", gains.map(improvementCard)),
    results.length > 0 && resultSection(results),
    pull.failures && failureSection(pull.failures),
  ];
}

/** @param {Pull} pull @param {Result[]} results */
function subtitle({ project, pr, state, merge_sha, merged_at }, results) {
  const bases = new Set(results.flatMap((row) => (row.is_latest && row.base_sha) || []));
  const href = text.githubAddress(project, "pull", pr);
  const facts = [
    `Pull request of ${project}`,
    merge_sha ? ["merged as ", commitLink(project, merge_sha)] : state,
    text.date(merged_at),
    ...[...bases].map((sha) => ["based on ", commitLink(project, sha)]),
    href && text.link(href, "on GitHub"),
  ];
  return remark(separated(facts));
}

/** @param {(Series & Result)[]} results */
function resultSection(results) {
  const latest = results.filter(({ is_latest }) => is_latest);
  const { notable, ...rest } = Object.groupBy(results, ({ is_latest, state }) =>
    !is_latest ? "earlier" : state === "unchanged" ? state : "notable",
  );
  const checked = (/** @type {Result} */ { check_verdict }) => check_verdict;
  const check = column("Check", "plain", (row) => badge(checked(row)), checked);
  /** @type {Column<Series & Result>[]} */
  const columns = [TEST, RUNNER, CHANGE, LEVELS, check, VERDICT, EVIDENCE];
  const push = column("Push", "plain", (/** @type {Result} */ { project, commit_sha, run_at }) => [
    commit_sha && commitLink(project, commit_sha),
    element("small", text.date(run_at)),
  ]);
  return section(
    `Results (${formatCount(latest.length)})`,
    remark(
      `Each run judged alone: ${tally(latest.map(checked))}. `,
      "The Verdict column also uses what main did afterwards.",
    ),
    notable && table("notable", notable, columns),
    Object.entries(rest).map(([kind, rows]) =>
      folded(kind, counted(rows.length, `${kind} result`), () =>
        table(kind, rows, kind === "earlier" ? [...columns, push] : columns),
      ),
    ),
  );
}

/** @param {NonNullable<Pull["failures"]>} failures */
function failureSection(failures) {
  const build = () =>
    table("failures", failures, [
      column("Job", "name wide", ({ job }) => job),
      column("Kind", "badges", ({ category }) => badge(category)),
    ]);
  return section(
    `Failed jobs (${failures.length})`,
    remark("As Dr. CI reported them. A benchmark job that failed has no results above."),
    folded("failures", "Show the jobs", build),
  );
}
