// One incident: as a card on the first screen, and as a page of its own.

const SUSPECTS_SHOWN = 3;

function incidentCard(incident, { isPage = false } = {}) {
  const { incident_id, status, verdict, project, changes } = incident;
  const tests = () => incidentTests(incident);
  return element(
    "article",
    { class: "card incident", "data-status": status, "data-verdict": verdict },
    element(
      "div",
      { class: "size" },
      element("strong", { title: "The largest loss" }, formatChange(incident.worst_change_pct)),
      changes.length > 1 && element("small", {}, `median ${formatChange(incident.typical_change_pct)}`),
      badge(verdict),
      status !== "open" && status !== verdict && badge(status),
    ),
    element(
      "div",
      { class: "story" },
      element("h3", {}, incidentHeadline(incident)),
      element("p", { class: "evidence" }, incident.reason),
      incident.note && element("blockquote", {}, incident.note),
      element("p", { class: "facts" }, separated([
        incidentLink(incident_id),
        hasManyProjects && project,
        ["commits ", rangeLink(incident)],
        formatDate(incident.measured_at),
      ])),
      suspectList(incident),
    ),
    element("div", { class: "sparklines" }, telling(changes).map((change) => sparkline(change, change.commit_order))),
    element("div", { class: "tests" }, isPage ? tests() : folded(`Evidence for ${counted(incident.tests, "test")}`, tests)),
  );
}

function incidentHeadline({ project, tests, runners, changes, commit_sha, verdict }) {
  const subject = tests === 1 ? shortTestName(changes[0].test_id) : counted(tests, "test");
  const isSpeed = changes.every(({ unit }) => unit === "s" || unit.endsWith("/s"));
  const where = runners.length > 3 ? counted(runners.length, "runner") : listed(runners);
  const since = verdict === "recovered" ? "for a while from" : "since";
  return [`${subject} ${isSpeed ? "slower" : "worse"} on ${where} ${since} `, commitLink(project, commit_sha)];
}

/** The two changes that say most: the worst, and the worst on another runner if there is one. */
function telling(changes) {
  return [...new Set([...distinct(changes, runnerName), ...changes])].slice(0, 2);
}

function suspectList({ project, suspects, commit_title }) {
  if (!suspects?.length) return commit_title && element("p", { class: "facts" }, element("q", {}, commit_title));
  const line = ({ pr, title }) => element("p", { class: "facts suspect" }, "Suspect ", pullLink(project, pr), " ", title);
  const rest = suspects.slice(SUSPECTS_SHOWN);
  return [
    suspects.slice(0, SUSPECTS_SHOWN).map(line),
    rest.length > 0 && folded(counted(rest.length, "more suspect"), () => rest.map(line)),
  ];
}

function incidentTests({ incident_id, status, changes }) {
  const columns = [
    testColumn(),
    runnerColumn(),
    numberColumn("Change", "change_pct", changeLabel),
    levelsColumn(),
    { title: "Verdict", cell: (change) => [badge(change.verdict), change.is_muted && badge("muted")], sortBy: (change) => change.verdict },
    evidenceColumn(),
  ];
  const command = element("code", {}, `benchhouse ack ${incident_id} --note "…"`);
  return [table(columns, changes), status === "open" && remark("Dealt with? ", command, " takes it off the open list.")];
}

function incidentPage({ id }) {
  const incident = catalogue.incidents.find(({ incident_id }) => String(incident_id) === id);
  if (!incident) return missingPage(`This report has no incident ${id ?? ""}.`);
  return [element("h1", {}, `Incident ${id}`), incidentCard(incident, { isPage: true })];
}
