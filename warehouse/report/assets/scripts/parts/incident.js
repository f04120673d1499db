// An incident's card.

import { withSeries } from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { incidentAddress } from "../state/address.js";
import { changeColumn, evidenceColumn, levelsColumn, runnerColumn, testColumn } from "./columns.js";
import { folded } from "./controls.js";
import { commitLink, incidentLink, outwardLink, pullLink, suspectName } from "./links.js";
import {
  affectedNames,
  rangeFacts,
  stepHeadline,
  stepSize,
  stepSparklines,
  testsOf,
} from "./steps.js";
import { table } from "./table.js";
import { badge, command, remark } from "./text.js";

/** @type {Column<Series & Slowdown>[]} */
const COLUMNS = [
  testColumn,
  runnerColumn,
  changeColumn,
  levelsColumn,
  {
    title: "Verdict",
    style: "badges",
    cell: ({ verdict, is_muted }) => [badge(verdict), is_muted && badge("muted")],
    sortBy: ({ verdict }) => verdict,
  },
  evidenceColumn,
];

/** On the incident's own page, suspects and tests come in full below it. @param {Incident} incident */
export function incidentCard(incident, { isPage = false } = {}) {
  const { incident_id, project, status, verdict, commit_sha } = incident;
  const standing = incident.changes.filter(({ is_counted }) => is_counted).map(withSeries);
  const since = status === "recovered" ? " for a while from " : " since ";
  const evidence = `Evidence for ${counted(testsOf(standing).length, "test")}`;
  return element(
    "article.card.incident",
    { "data-status": status },
    stepSize(standing, incident.worst_change_pct, incident.typical_change_pct, [
      badge(status === "open" ? verdict : status),
      incident.is_stale && badge("stale", "no longer measured"),
    ]),
    element(
      "div.story",
      element(
        "h3",
        stepHeadline(standing, ["slower", "worse"]),
        since,
        commitLink(project, commit_sha),
      ),
      affectedNames(standing),
      element("p.evidence", incident.reason),
      causeLine(incident),
      blameLine(incident),
      !isPage && suspectLines(incident),
      acknowledgement(incident),
      element(
        "p.facts",
        separated([!isPage && incidentLink(incident_id), ...rangeFacts(incident)]),
      ),
    ),
    stepSparklines(standing),
    !isPage &&
      element(
        "div.tests",
        folded(`evidence ${incident_id}`, evidence, () => slowdownTable(incident)),
      ),
  );
}

/** @param {Incident} incident */
function causeLine({ cause, cause_reason, is_cause_proven }) {
  const name =
    cause === "unknown"
      ? element("strong", "Cause unknown")
      : [element("strong", `Cause: ${cause}`), !is_cause_proven && " (not proven)"];
  return element("p.cause", name, cause_reason && ` – ${cause_reason}`);
}

/** @param {Incident} incident */
function blameLine({ project, blamed_prs, culprit_sha }) {
  if (culprit_sha)
    return element("p.cause", element("strong", "Proven: "), commitLink(project, culprit_sha));
  const links = blamed_prs?.map((pr) => pullLink(project, pr));
  return (
    links &&
    element(
      "p.cause",
      element("strong", "To blame: "),
      separated(links, ", "),
      ", whose own results showed it",
    )
  );
}

/** @param {Incident} incident */
function suspectLines(incident) {
  const { project, suspects, suspect_count } = incident;
  const lines = (suspects ?? []).map((one) =>
    element("p.facts", "Suspect ", suspectName(project, one)),
  );
  const rest = suspect_count - lines.length;
  const more = element(
    "a",
    { href: incidentAddress(incident) },
    counted(rest, lines.length ? "more suspect" : "suspect"),
  );
  return [lines, rest > 0 && element("p.facts", more)];
}

/** @param {Incident} incident */
function acknowledgement({ note, owner, link }) {
  const isWeb = /^https?:\/\//i.test(link ?? "");
  const facts = separated([owner && `Owner: ${owner}`, link && outwardLink(isWeb && link, link)]);
  return [note && element("blockquote", note), facts.length > 0 && element("p.facts", facts)];
}

/** @param {Incident} incident */
export function slowdownTable({ incident_id, status, changes }) {
  const ack = command(`ack ${incident_id} --note "…"`);
  const others = changes.filter(({ is_counted }) => !is_counted).length;
  return [
    table(`evidence ${incident_id}`, COLUMNS, changes.map(withSeries)),
    others > 0 &&
      remark(
        `The figures above leave out ${counted(others, "row")} here: `,
        "recovered, muted, or placed at a nearby commit.",
      ),
    status === "open" &&
      remark(
        command(`explain ${incident_id}`),
        " gives the commands to run next, and ",
        ack,
        " takes it off the open list.",
      ),
  ];
}
