// The page of one incident: its chart and tests first, then what may have caused it.

import { trendCharts } from "#charts/trend.js";
import { catalogue, findIncident, load, loadHistory, withSeries } from "#data.js";
import { element } from "#lib/dom.js";
import { formatDate, formatPercent } from "#lib/format.js";
import { grouped } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import { incidentCard, stepTable } from "#parts/cards.js";
import { column, numbers, table } from "#parts/table.js";
import * as text from "#parts/text.js";

const { command, remark, section } = text;

/** @param {Query} query */
export async function incidentPage({ id = "" }) {
  const withdrawn = catalogue.withdrawn.find(({ incident_id }) => incident_id === Number(id));
  if (withdrawn) return withdrawnPage(withdrawn);
  const incident = findIncident(Number(id));
  if (!incident) return text.missingPage("incident", id);

  const { project, incident_id, status, previous_sha: a, commit_sha: b } = incident;
  const { causes = [] } = await load("incident", { project, incident_id });
  const [{ next_step, evidence, suspects, profile }] = causes;
  const history = await loadHistory(withSeries(incident.steps[0]));
  const worst = { ...history, steps: incident.steps.slice(0, 1) };
  const cases = grouped(evidence, ({ cause }) => cause).map(caseOf);
  const functions = table("profile", profile, [
    column("Function", "name", ({ function_name }) => function_name),
    numbers("Share before", "before_pct", formatPercent),
    numbers("Share after", "after_pct", formatPercent),
  ]);
  const commands = [
    [command("explain", incident_id), " gives the commands to run. "],
    [command("ack", incident_id), " takes it off the open list."],
  ];
  const comparison = text.link(address("compare", { project, a, b }), "Compare every test");
  return [
    element("h1", `Incident ${incident_id}`),
    element("h2.unseen", "What changed"),
    incidentCard(incident, true),
    section(`Largest drop: ${worst.name}`, await trendCharts([worst])),
    status === "open" &&
      element("p.notice", element("strong", "Next step: "), next_step, " ", commands),
    profile.length > 0 && section("Functions that grew", functions),
    section(
      "Tests",
      a && b && remark(comparison, " across this range."),
      stepTable("tests", incident),
    ),
    evidence.some(({ cause }) => cause !== "unknown") &&
      section("For and against each cause", element("div.card.cases", cases)),
    section("Commits in the range", suspectTable(incident, suspects)),
  ];
}

/** @param {Withdrawn} incident */
function withdrawnPage({ incident_id, test_ids, withdrawn_at, reason, merged_into }) {
  const tests = test_ids.map((test) => element("li", test));
  return [
    element("h1", `Incident ${incident_id} was withdrawn`),
    remark(`On ${formatDate(withdrawn_at)}: ${reason}.`),
    merged_into !== null && remark(text.incidentLink(merged_into), " now has its tests."),
    section("Its tests", element("ul", tests)),
  ];
}

/** The evidence that bears on one cause. @param {Evidence[]} evidence */
function caseOf(evidence) {
  const [{ cause }] = evidence;
  const facts = evidence.map(({ is_for, statement }) => {
    const side = cause !== "unknown" && element("strong", is_for ? "For: " : "Against: ");
    return element("p", side, statement);
  });
  return element("div", element("h3", cause), facts);
}

/** @param {Incident} incident @param {Views["causes"][0]["suspects"]} suspects */
function suspectTable({ project, commits, culprit_sha }, suspects) {
  if (!suspects.length) return remark("The order of the commits is a guess, so none is named.");
  const gaps = ["Commits that were not measured may be missing. ", command("ingest", "--git")];
  return [
    commits === null && remark(gaps, " adds them."),
    suspects.length > 1 && !culprit_sha && remark("The likeliest come first. That is no proof."),
    table("suspects", suspects, [
      column("Commit", "name", (suspect) => text.suspectName(project, suspect)),
      column("Standing", "badges", ({ commit_sha, is_cleared }) =>
        text.badge(
          is_cleared ? "cleared" : commit_sha === (culprit_sha ?? "") ? "culprit" : "suspect",
        ),
      ),
      column("Touches", "plain", ({ touches }) => touches?.join(", ") ?? "not known"),
      column("Measured", "plain", ({ is_measured }) => (is_measured ? "yes" : "no")),
      column("Why", "prose", ({ reason }) => reason),
    ]),
  ];
}
