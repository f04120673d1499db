// The page of one incident: what changed, the tests, the case for each cause and the suspects.

import { catalogue, findIncident } from "../data/catalogue.js";
import { loadCauses } from "../data/files.js";
import { element } from "../lib/dom.js";
import { formatDate, formatPercent } from "../lib/format.js";
import { grouped } from "../lib/lists.js";
import { numberColumn } from "../parts/columns.js";
import { incidentCard, slowdownTable } from "../parts/incident.js";
import { incidentLink, suspectName } from "../parts/links.js";
import { table } from "../parts/table.js";
import { badge, command, remark, section } from "../parts/text.js";
import { address } from "../state/address.js";
import { missingPage } from "./nothing.js";

/** @param {Query} query */
export async function incidentPage({ id }) {
  const incident = findIncident(Number(id));
  const withdrawn = catalogue.withdrawn.find(({ incident_id }) => incident_id === Number(id));
  if (withdrawn) return withdrawnPage(withdrawn);
  if (!incident) return missingPage("incident", id);
  const { next_step, evidence, suspects, profile } = await loadCauses(incident);
  const telling = (evidence ?? []).some(({ cause }) => cause !== "unknown") ? evidence : null;
  const cases = grouped(telling ?? [], ({ cause }) => cause).map(caseOf);
  return [
    element("h1", `Incident ${incident.incident_id}`),
    element("h2.unseen", "What changed"),
    incidentCard(incident, { isPage: true }),
    nextStep(incident, next_step),
    profile && section("Functions that grew", profileTable(profile)),
    section("Tests", element("div.card", slowdownTable(incident))),
    cases.length > 0 && section("For and against each cause", element("div.card.cases", cases)),
    section(
      "Commits in the range",
      suspects
        ? [rangeRemark(incident), element("div.card", suspectTable(incident, suspects))]
        : remark("The order of the commits here is a guess, so none is named."),
    ),
  ];
}

/** @param {Withdrawn} incident */
function withdrawnPage({ incident_id, test_ids, withdrawn_at, reason, merged_into }) {
  return [
    element("h1", `Incident ${incident_id} was withdrawn`),
    remark(
      `On ${formatDate(withdrawn_at)}: ${reason}. `,
      merged_into !== null && incidentLink(merged_into),
    ),
    section(
      "Its tests",
      element(
        "ul",
        test_ids.map((test) => element("li", test)),
      ),
    ),
  ];
}

/** @param {Growth[]} functions */
function profileTable(functions) {
  /** @type {Column<Growth>[]} */
  const columns = [
    { title: "Function", style: "name wide", cell: ({ function_name }) => function_name },
    numberColumn("Share before", (row) => row.before_pct, formatPercent),
    numberColumn("Share after", (row) => row.after_pct, formatPercent),
  ];
  return element("div.card", table("profile", columns, functions));
}

/** @param {Incident} incident @param {string | null} step */
function nextStep({ project, status, previous_sha, commit_sha }, step) {
  const href = address("compare", { project, a: previous_sha, b: commit_sha });
  return element(
    "div.card.standing",
    status === "open" && step && element("p", element("strong", "Next step: "), step, "."),
    previous_sha &&
      commit_sha &&
      element("p.facts", element("a", { href }, "Compare every test across this range")),
  );
}

/** The evidence that bears on one cause. @param {Evidence[]} evidence */
function caseOf(evidence) {
  const [{ cause }] = evidence;
  const item = (/** @type {Evidence} */ { is_for, statement }) =>
    element(
      "li",
      cause !== "unknown" && element("strong", is_for ? "For: " : "Against: "),
      statement,
    );
  const title = cause === "unknown" ? "Not known" : cause;
  return element("div", element("h3", title), element("ul", evidence.map(item)));
}

/** @param {Incident} incident */
function rangeRemark({ commits }) {
  return commits === null
    ? remark(
        "Commits that were not measured may be missing: ",
        command("ingest --git"),
        " adds them.",
      )
    : commits > 1 && remark("In order of the hints that each gives, which prove nothing.");
}

/** @param {Incident} incident @param {WeighedSuspect[]} suspects */
function suspectTable({ project }, suspects) {
  /** @type {Column<WeighedSuspect>[]} */
  const columns = [
    { title: "Commit", style: "name", cell: (suspect) => suspectName(project, suspect) },
    {
      title: "Standing",
      style: "badges",
      cell: ({ is_cleared }) => badge(is_cleared ? "cleared" : "suspect"),
    },
    { title: "Touches", cell: ({ touches }) => touches?.join(", ") ?? "not known" },
    { title: "Measured", cell: ({ is_measured }) => (is_measured ? "yes" : "no") },
    { title: "Why", style: "prose", cell: ({ reason }) => reason },
  ];
  return table("suspects", columns, suspects);
}
