// The first screen: what needs action, how fresh the data is, and what has been dealt with.

const INCIDENTS_PER_PAGE = 15;
const STALE_AFTER_DAYS = 7;
const LANES_SHOWN = 4;

function overviewPage() {
  if (!catalogue.series.length) return emptyPage();
  const withStatus = (wanted) => catalogue.incidents.filter(({ status }) => status === wanted);
  const open = withStatus("open");
  const drifting = catalogue.series.filter(
    (series) => series.is_drifting && series.drift_pct < 0 && !series.is_muted,
  );
  const closed = { acknowledged: "Acknowledged", muted: "Muted", recovered: "Recovered" };
  return [
    element(
      "div.lead",
      element("div", element("h1", headline(open, drifting)), tally(open)),
      freshness(),
    ),
    shortHistoryNotice(),
    incidentList(open),
    drifting.length > 0 && driftSection(drifting),
    Object.entries(closed)
      .filter(([status]) => withStatus(status).length)
      .map(([status, title]) =>
        section(`${title} (${withStatus(status).length})`, incidentList(withStatus(status))),
      ),
    catalogue.triage.length > 0 && section("Decisions", decisionTable()),
  ];
}

function emptyPage() {
  return [
    element("h1", "No benchmark results yet"),
    remark(
      "There is nothing to judge. Load results with ",
      element("code", "benchhouse ingest"),
      " or ",
      element("code", "benchhouse sync"),
      ", then write the report again.",
    ),
  ];
}

function isTooShort(series) {
  return series.label === "unknown";
}

function headline(open, drifting) {
  if (open.length) return counted(open.length, "open incident");
  if (catalogue.series.every(isTooShort)) return "Too little history to judge";
  return drifting.length
    ? `No open incidents, but ${counted(drifting.length, "series", "series")} drifting`
    : "No open incidents";
}

function tally(open) {
  const verdicts = distinct(open, ({ verdict }) => verdict).map(
    ({ verdict }) =>
      `${open.filter((incident) => incident.verdict === verdict).length} ${verdictText(verdict)}`,
  );
  const projects = distinct(catalogue.lanes, ({ project }) => project).map(
    ({ project }) => project,
  );
  const dismissed = total(catalogue.series, (series) => series.false_alarms);
  return remark(
    separated([
      projects.length > 3 ? counted(projects.length, "project") : listed(projects),
      verdicts.length > 0 && listed(verdicts),
      dismissed > 0 &&
        element("a", { href: "#/noise" }, `${counted(dismissed, "dip")} dismissed as noise`),
    ]),
  );
}

function shortHistoryNotice() {
  const short = catalogue.series.filter(isTooShort);
  if (short.length * 2 < catalogue.series.length) return null;
  const share = short.length < catalogue.series.length ? "most tests'" : "any test's";
  return element(
    "p.notice",
    `The history is too short to know ${share} noise well, so small slowdowns cannot show yet.`,
  );
}

/** Stalest first, so that a runner that has stopped reporting is never folded away. */
function freshness() {
  const lanes = sorted(catalogue.lanes, (lane) => lane.last_run_at);
  const rest = lanes.slice(LANES_SHOWN);
  return element(
    "div.freshness",
    lanes.slice(0, LANES_SHOWN).map(laneFreshness),
    rest.length > 0 && folded(counted(rest.length, "more runner"), () => rest.map(laneFreshness)),
  );
}

function laneFreshness(lane) {
  const { runs, undated_runs, last_run_at } = lane;
  const start = [
    element("a", { href: heatmapAddress(lane) }, laneName(lane)),
    " ",
    counted(runs, "run"),
  ];
  if (!last_run_at) return element("p", start, ", none with a date");
  const age = `${formatAge(last_run_at)} (${formatDate(last_run_at)})`;
  const isStale = daysSince(last_run_at) > STALE_AFTER_DAYS;
  return element(
    "p",
    start,
    undated_runs ? ", latest known date " : ", latest ",
    element("time", { class: isStale && "stale" }, age),
  );
}

function incidentList(incidents) {
  const list = element("div.incidents");
  return [list, paged(list, incidents, INCIDENTS_PER_PAGE, (incident) => incidentCard(incident))];
}

function driftSection(drifting) {
  const grid = element("div.card.drifting");
  return section(
    `Drifting (${drifting.length})`,
    remark("Worse little by little, with no one commit to blame."),
    grid,
    paged(
      grid,
      sorted(drifting, (series) => series.drift_pct),
      INCIDENTS_PER_PAGE,
      (series) => sparkline(series, changeLabel(series.drift_pct)),
    ),
  );
}

function decisionSubject({
  decision,
  project,
  incident_id,
  pattern,
  old_test_id,
  new_test_id,
  runner,
  commit_sha,
}) {
  if (decision === "ack") return incidentLink(incident_id);
  if (decision === "mute") return element("code", pattern);
  if (decision === "alias") return `${old_test_id} → ${new_test_id}`;
  return [`${runner} from `, commitLink(project, commit_sha)];
}

function decisionTable() {
  const columns = [
    { title: "When", style: "runner", cell: ({ decided_at }) => formatDate(decided_at) },
    { title: "Decision", cell: ({ decision }) => badge(decision) },
    {
      title: "On",
      style: "name",
      cell: (decision) =>
        separated([hasManyProjects && decision.project, decisionSubject(decision)]),
    },
    { title: "Note", style: "prose", cell: ({ note }) => note },
  ];
  return element("div.card", table(columns, catalogue.triage));
}
