// The first screen: what needs action, how fresh the data is, and what has been dealt with.

import { sparkline } from "../charts/sparkline.js";
import {
  catalogue,
  chosenProject,
  isSameRunner,
  laneName,
  ofChosenProject,
  projects,
  withSeries,
} from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import {
  counted,
  daysSince,
  formatAge,
  formatCount,
  formatDate,
  listed,
  verdictText,
} from "../lib/format.js";
import { grouped, isPresent, sorted } from "../lib/lists.js";
import { numberColumn, runnerColumn } from "../parts/columns.js";
import { folded, paged } from "../parts/controls.js";
import { incidentCard } from "../parts/incident.js";
import { commitLink, incidentLink, testLink } from "../parts/links.js";
import { CARDS_PER_PAGE } from "../parts/steps.js";
import { table } from "../parts/table.js";
import { badge, changeLabel, remark, section } from "../parts/text.js";
import { address, heatmapAddress } from "../state/address.js";

const STALE_AFTER_DAYS = 7;
const LANES_SHOWN = 4;
const CLOSED = { acknowledged: "Acknowledged", muted: "Muted", recovered: "Recovered" };

export function overviewPage() {
  const series = ofChosenProject(catalogue.series);
  const incidents = ofChosenProject(catalogue.incidents);
  const decisions = ofChosenProject(catalogue.triage);
  const open = incidents.filter(({ status, is_stale }) => status === "open" && !is_stale);
  const stale = incidents.filter(({ status, is_stale }) => status === "open" && is_stale);
  const stopped = ofChosenProject(catalogue.stopped);
  const drifting = series.filter(
    ({ is_drifting, drift_pct, is_muted }) => is_drifting && Number(drift_pct) < 0 && !is_muted,
  );
  const closed = Object.entries(CLOSED).map(([status, title]) => {
    const found = incidents.filter((incident) => incident.status === status);
    return found.length > 0 && section(`${title} (${found.length})`, incidentList(status, found));
  });
  return [
    element(
      "div.lead",
      element("div", element("h1", headline(open, stale, drifting, series)), tally(open, series)),
      freshness(),
    ),
    shortHistoryNotice(series),
    open.length > 0 && [element("h2.unseen", "Open"), incidentList("open", open)],
    stale.length > 0 &&
      folded(
        "stale",
        `${counted(stale.length, "more incident")}, in tests that are no longer measured`,
        () => incidentList("stale", stale),
      ),
    drifting.length > 0 && driftSection(drifting),
    stopped.length > 0 && stoppedSection(stopped),
    closed,
    decisions.length > 0 && section("Decisions", decisionTable(decisions)),
  ];
}

/** @param {Series} series */
function isTooShort({ label }) {
  return label === "unknown";
}

/**
 * @param {Incident[]} open @param {Incident[]} stale
 * @param {Series[]} drifting @param {Series[]} series
 */
function headline(open, stale, drifting, series) {
  if (open.length) return counted(open.length, "open incident");
  if (stale.length) return "No open incidents in tests that are still measured";
  if (series.every(isTooShort)) return "Too little history to judge";
  return drifting.length
    ? `No open incidents, but ${counted(drifting.length, "series", "series")} drifting`
    : "No open incidents";
}

/** @param {Incident[]} open @param {Series[]} series */
function tally(open, series) {
  const verdicts = grouped(open, ({ verdict }) => verdict).map(
    (group) => `${group.length} ${verdictText(group[0].verdict)}`,
  );
  const dismissed = series.reduce((sum, { false_alarms }) => sum + false_alarms, 0);
  const href = address("noise", { project: chosenProject(), sort: "-false-alarms" });
  return remark(
    separated([
      chosenProject() ?? counted(projects.length, "project"),
      listed(verdicts),
      dismissed > 0 && element("a", { href }, `${counted(dismissed, "dip")} dismissed as noise`),
    ]),
  );
}

/** @param {Series[]} series */
function shortHistoryNotice(series) {
  const short = series.filter(isTooShort);
  if (short.length * 2 <= series.length) return null;
  const share = short.length < series.length ? "most tests'" : "any test's";
  return element(
    "p.notice",
    `The history is too short to know ${share} noise well, so small slowdowns cannot show yet.`,
  );
}

/** Stalest first, so that a runner that has stopped reporting is never folded away. */
function freshness() {
  const lines = sorted(ofChosenProject(catalogue.lanes), (lane) => lane.last_run_at).map(laneAge);
  const rest = lines.slice(LANES_SHOWN);
  return element(
    "div.freshness",
    lines.slice(0, LANES_SHOWN),
    rest.length > 0 && folded("runners", counted(rest.length, "more runner"), () => rest),
  );
}

/** @param {Lane} lane */
function laneAge(lane) {
  const { runs, undated_runs, last_run_at } = lane;
  const start = [
    element("a", { href: heatmapAddress(lane) }, laneName(lane)),
    ` ${counted(runs, "run")}`,
  ];
  if (!last_run_at) return element("p", start, ", none with a date");
  const age = `${formatAge(last_run_at)} (${formatDate(last_run_at)})`;
  const hasStopped = catalogue.stopped.some(
    (row) => !row.test_id && row.project === lane.project && isSameRunner(row, lane),
  );
  const isStale = daysSince(last_run_at) > STALE_AFTER_DAYS;
  return element(
    "p",
    start,
    undated_runs ? ", latest known date " : ", latest ",
    element("time", { class: isStale && "stale" }, age),
    hasStopped && [" ", badge("stopped")],
  );
}

/** @param {string} name @param {Incident[]} incidents */
function incidentList(name, incidents) {
  const list = element("div.incidents");
  return [list, paged(name, list, incidents, CARDS_PER_PAGE, (one) => incidentCard(one))];
}

/** @param {Series[]} drifting */
function driftSection(drifting) {
  const grid = element("div.card.drifting");
  const worstFirst = sorted(drifting, ({ drift_pct }) => drift_pct);
  return section(
    `Drifting (${drifting.length})`,
    remark("Worse little by little, with no one commit to blame."),
    grid,
    paged("drifting", grid, worstFirst, CARDS_PER_PAGE, (series) =>
      sparkline(series, changeLabel(series.drift_pct)),
    ),
  );
}

/** @param {Stopped[]} stopped */
function stoppedSection(stopped) {
  /** @type {Column<Stopped>[]} */
  const columns = [
    {
      title: "Test",
      style: "name",
      cell: ({ test_id, metric, ...lane }) =>
        test_id && metric ? testLink(withSeries({ ...lane, test_id, metric })) : "The whole runner",
    },
    runnerColumn,
    {
      title: "Last measured",
      style: "runner",
      cell: ({ project, last_sha, last_measured_at }) =>
        separated([commitLink(project, last_sha), formatDate(last_measured_at)]),
    },
    numberColumn("Commits missed", (row) => row.missed_commits, formatCount),
  ];
  const runners = stopped.filter(({ test_id }) => !test_id).length;
  const series = stopped.length - runners;
  const parts = [
    runners > 0 && counted(runners, "runner"),
    series > 0 && counted(series, "series", "series"),
  ];
  return section(
    `No longer measured (${stopped.length})`,
    remark("A slowdown in these would go unseen."),
    folded("stopped", listed(parts.filter(isPresent)), () =>
      element("div.card", table("stopped", columns, stopped)),
    ),
  );
}

/** @param {Decision} row */
function decisionSubject(row) {
  if (row.decision === "ack") return incidentLink(row.incident_id);
  if (row.decision === "mute") return element("code", row.pattern);
  if (row.decision === "alias") return `${row.old_test_id} → ${row.new_test_id}`;
  return [`${row.runner} from `, commitLink(row.project ?? "", row.commit_sha)];
}

/** @param {Decision[]} decisions */
function decisionTable(decisions) {
  /** @type {Column<Decision>[]} */
  const columns = [
    {
      title: "On",
      style: "name",
      cell: (row) => separated([!chosenProject() && row.project, decisionSubject(row)]),
    },
    { title: "Decision", cell: ({ decision }) => badge(decision) },
    { title: "When", style: "runner", cell: ({ decided_at }) => formatDate(decided_at) },
    { title: "Note", style: "prose", cell: ({ note }) => note },
  ];
  return element("div.card", table("decisions", columns, decisions));
}
