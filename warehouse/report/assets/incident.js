// One incident: as a card on the first screen, and as a page of its own.

const SUSPECTS_SHOWN = 3;
const NAMES_SHOWN = 4;

function incidentCard(incident, { isPage = false } = {}) {
  const tests = () => incidentTests(incident);
  const summary = `Evidence for ${counted(incident.tests, "test")}`;
  const changes = incident.changes.filter(({ is_counted }) => is_counted);
  const standing = { ...incident, changes, tests: distinct(changes, (c) => c.test_id).length };
  return element(
    "article.card.incident",
    { "data-status": incident.status },
    incidentSize(standing),
    incidentStory(standing),
    element("div.sparklines", incidentSparklines(changes)),
    element("div.tests", isPage ? tests() : folded(summary, tests)),
  );
}

function incidentSize({ worst_change_pct, typical_change_pct, changes, verdict, status }) {
  return element(
    "div.size",
    element("strong", { title: "The largest loss" }, formatChange(worst_change_pct)),
    changes.length > 1 && element("small", `median ${formatChange(typical_change_pct)}`),
    badge(verdict),
    status !== "open" && status !== verdict && badge(status),
  );
}

function incidentStory(incident) {
  const facts = [
    incidentLink(incident.incident_id),
    incident.commit_sha && ["commits ", rangeLink(incident)],
    incident.measured_at && element("time", formatDate(incident.measured_at)),
  ];
  return element(
    "div.story",
    element("h3", incidentHeadline(incident)),
    incident.tests > 1 && affectedNames(incident.changes),
    element("p.evidence", incident.reason),
    incident.note && element("blockquote", incident.note),
    element("p.facts", separated(facts)),
    suspectList(incident),
  );
}

function incidentHeadline({ project, tests, changes, commit_sha, verdict }) {
  const runners = [...new Set(changes.map(({ runner }) => runner))].sort();
  const isSpeed = changes.every(({ unit }) => unit === "s" || unit.endsWith("/s"));
  const hasOtherRunners = catalogue.lanes.filter((lane) => lane.project === project).length > 1;
  const where = runners.length > 3 ? counted(runners.length, "runner") : listed(runners);
  const words = [
    hasManyProjects && `${project}:`,
    tests === 1 ? shortTestName(changes[0].test_id) : counted(tests, "test"),
    isSpeed ? "slower" : "worse",
    hasOtherRunners && `on ${where}`,
    verdict === "recovered" ? "for a while from" : "since",
    commitLink(project, commit_sha),
  ];
  return separated(words, " ");
}

/** What got slower, worst first, with a test's parametrizations counted under one name. */
function affectedNames(changes) {
  const tests = distinct(changes, ({ test_id }) => test_id);
  const families = distinct(tests, ({ test_id }) => testFamily(test_id));
  const names = families.slice(0, NAMES_SHOWN).map((worst) => {
    const family = testFamily(worst.test_id);
    const count = tests.filter(({ test_id }) => testFamily(test_id) === family).length;
    return [
      element("a", { href: chartAddress(worst) }, shortTestName(family)),
      count > 1 && `\u00a0×${count}`,
    ];
  });
  return element("p.names", separated(names, ", "), families.length > NAMES_SHOWN && " and more");
}

/** The worst change, beside the worst on another runner, the next worst, or the test elsewhere. */
function incidentSparklines(changes) {
  const [worst, second] = new Set([...distinct(changes, runnerName), ...changes]);
  const changed = (change) => sparkline(change, changeLabel(change.change_pct), change);
  if (second) return [changed(worst), changed(second)];
  const elsewhere = catalogue.series.find(
    (series) => series.points && isSameTest(series, worst) && !isSameRunner(series, worst),
  );
  return [
    changed(worst),
    elsewhere && sparkline(elsewhere, "compare", { commit_order: worst.commit_order }),
  ];
}

function suspectList({ project, suspects, commit_title }) {
  if (!suspects) return commit_title && element("p.facts", element("q", commit_title));
  const line = ({ pr, title }) =>
    element("p.facts", "Suspect ", pullLink(project, pr), " ", title?.replace(` (#${pr})`, ""));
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
    {
      title: "Verdict",
      cell: (change) => [badge(change.verdict), change.is_muted && badge("muted")],
      sortBy: (change) => change.verdict,
    },
    evidenceColumn(),
  ];
  const command = element("code", `benchhouse ack ${incident_id} --note "…"`);
  return [
    table(columns, changes),
    status === "open" && remark("Dealt with? ", command, " takes it off the open list."),
  ];
}

function incidentPage({ id }) {
  const incident = catalogue.incidents.find(({ incident_id }) => String(incident_id) === id);
  if (!incident) return missingPage(`This report has no incident ${id ?? ""}.`);
  return [element("h1", `Incident ${id}`), incidentCard(incident, { isPage: true })];
}
