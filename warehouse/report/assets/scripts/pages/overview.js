// The first screen: what needs action, how fresh the data is, and what has been dealt with.

import { sparkline } from "#charts/sparkline.js";
import * as data from "#data.js";
import { element, separated } from "#lib/dom.js";
import { counted, formatCount, formatDate, tally } from "#lib/format.js";
import { sorted } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import { cardList, improvementCard, incidentCard } from "#parts/cards.js";
import { folded } from "#parts/controls.js";
import { column, numbers, RUNNER, table } from "#parts/table.js";
import * as text from "#parts/text.js";

const STALE_AFTER_DAYS = 7;
const RUNNERS_SHOWN = 4;
const CLOSED = { acknowledged: "Acknowledged", muted: "Muted", recovered: "Recovered" };
const { catalogue, chosenProject, ofChosenProject } = data;
const { remark, section } = text;

export function overviewPage() {
  const series = ofChosenProject(catalogue.series);
  const incidents = ofChosenProject(catalogue.incidents);
  const open = incidents.filter(({ status, is_stale }) => status === "open" && !is_stale);
  const stale = incidents.filter(({ status, is_stale }) => status === "open" && is_stale);
  const drifting = series.filter(({ drift_pct, is_muted }) => Number(drift_pct) < 0 && !is_muted);
  const short = series.filter(({ label }) => label === "unknown").length;
  const closed = Object.entries(CLOSED).map(([status, title]) => {
    const some = incidents.filter((incident) => incident.status === status);
    const cards = cardList(status, some, incidentCard);
    return some.length > 0 && section(`${title} (${some.length})`, cards);
  });
  const headlines = [
    open.length > 0 && counted(open.length, "open incident"),
    stale.length > 0 && "No open incidents in tests that are still measured",
    short === series.length && "Too little history to judge",
    drifting.length > 0 && `No open incidents, but ${counted(drifting.length, "series")} drifting`,
    "No open incidents",
  ];
  const outliers = series.reduce((sum, { false_alarms }) => sum + false_alarms, 0);
  const noise = address("noise", { project: chosenProject(), sort: "-outliers" });
  const summary = separated([
    chosenProject() ?? counted(data.projects.length, "project"),
    tally(open.map(({ verdict }) => verdict)),
    outliers > 0 && text.link(noise, `${counted(outliers, "outlier")} dismissed as noise`),
  ]);
  const title = element("div", element("h1", headlines.find(Boolean)), remark(summary));
  const staleTitle = `${counted(stale.length, "more incident")}, in tests no longer measured`;
  return [
    element("div.lead", title, freshness()),
    2 * short > series.length &&
      element("p.notice", "Most tests have a short history, so small slowdowns cannot show yet."),
    open.length > 0 && [element("h2.unseen", "Open"), cardList("open", open, incidentCard)],
    stale.length > 0 && folded("stale", staleTitle, () => cardList("old", stale, incidentCard)),
    drifting.length > 0 && driftSection(drifting),
    stoppedSection(ofChosenProject(catalogue.stopped)),
    closed,
    decisionSection(ofChosenProject(catalogue.triage)),
  ];
}

export async function fasterPage() {
  const gains = sorted(await data.loadList("improvements"), ({ dated_at }) => dated_at, -1);
  return [
    element("h1", gains.length ? counted(gains.length, "improvement") : "No improvements yet"),
    remark("What got faster, newest first. A gain is listed once later commits have confirmed it."),
    element("h2.unseen", "Improvements"),
    cardList("improvements", gains, improvementCard),
  ];
}

/** Stalest first, so that a runner that has stopped reporting is never folded away. */
function freshness() {
  const lines = sorted(ofChosenProject(catalogue.runners), (one) => one.last_run_at).map(runnerAge);
  const rest = lines.slice(RUNNERS_SHOWN);
  const more =
    rest.length > 0 && folded("runners", counted(rest.length, "more runner"), () => rest);
  return element("div.freshness.facts", lines.slice(0, RUNNERS_SHOWN), more);
}

/**
 * Reckoned when the page is opened, so that a report nobody rewrites looks old.
 * @param {Runner} own
 */
function runnerAge(own) {
  const { project, runner, environment, runs, undated_runs, last_run_at } = own;
  const href = address("heatmap", { project, runner, environment });
  const start = [text.link(href, data.fullRunnerName(own)), ` ${counted(runs, "run")}`];
  if (!last_run_at) return element("p", start, ", none with a date");
  const days = (Date.now() - Date.parse(`${last_run_at.slice(0, 19).replace(" ", "T")}Z`)) / 864e5;
  const [count, unit] = days < 2 ? [24 * days, "hour"] : [days, "day"];
  const age = `${counted(Math.floor(Math.max(0, count)), unit)} ago (${formatDate(last_run_at)})`;
  const hasStopped = catalogue.stopped.some(
    (row) => !row.test_id && row.project === project && data.isSameRunner(row, own),
  );
  const time = element("span", { class: days > STALE_AFTER_DAYS && "stale" }, age);
  const latest = undated_runs ? ", latest known date " : ", latest ";
  return element("p", start, latest, time, " ", text.badge(hasStopped && "stopped"));
}

/** @param {Series[]} drifting */
function driftSection(drifting) {
  const worstFirst = sorted(drifting, ({ drift_pct }) => drift_pct);
  return section(
    `Drifting (${drifting.length})`,
    remark("These got worse little by little, with no one commit to blame."),
    cardList("drifting.card", worstFirst, (one) => sparkline(one, text.changeLabel(one.drift_pct))),
  );
}

/** @param {Stopped[]} stopped */
function stoppedSection(stopped) {
  const nameOf = (/** @type {Stopped} */ { test_id, metric, ...runner }) =>
    test_id && metric && text.testLink(data.withSeries({ ...runner, test_id, metric }));
  const build = () =>
    table("stopped", stopped, [
      column("Test", "name", (row) => nameOf(row) || "The whole runner"),
      RUNNER,
      column("Last measured", "plain", ({ project, last_sha, last_measured_at }) =>
        separated([text.commitLink(project, last_sha), text.date(last_measured_at)]),
      ),
      numbers("Commits missed", "missed_commits", formatCount),
    ]);
  const list = folded("stopped", "A slowdown in these would go unseen", build);
  return stopped.length > 0 && section(`No longer measured (${stopped.length})`, list);
}

/** @param {Decision[]} decisions */
function decisionSection(decisions) {
  /** @param {Decision} row */
  function subject(row) {
    if (row.decision === "ack") return text.incidentLink(row.incident_id);
    if (row.decision === "mute") return element("code", row.pattern);
    if (row.decision === "alias") return `${row.old_test_id} → ${row.new_test_id}`;
    return [`${row.runner} from `, text.commitLink(row.project ?? "", row.commit_sha)];
  }
  const list = table("decisions", decisions, [
    column("On", "name", (row) => separated([!chosenProject() && row.project, subject(row)])),
    column("Decision", "badges", ({ decision }) => text.badge(decision)),
    column("When", "plain", ({ decided_at }) => text.date(decided_at)),
    column("Note", "prose", ({ note }) => note),
  ]);
  return decisions.length > 0 && section("Decisions", list);
}
