// The small pieces that every page is made of: remarks, badges, changes and links.

import { findIncident, tellingMetric } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { formatChange, formatDate, inWords, shortSha, signOf } from "#lib/format.js";
import { address } from "#lib/visit.js";

const WITHIN_NOISE = ["noisy", "unchanged", "unsure", "inconclusive"];

/** @param {Content[]} children */
export function remark(...children) {
  return element("p.remark", children);
}

/** @param {string | Absent} kind */
export function badge(kind) {
  return kind && element("span.badge", { "data-kind": kind }, inWords(kind));
}

/** @param {string} title @param {Content[]} children */
export function section(title, ...children) {
  return element("section", element("h2", title), children);
}

/** A command to paste into a shell. @param {(string | number)[]} words */
export function command(...words) {
  const quoted = words.map((word) =>
    /^[\w./:@+-]+$/.test(`${word}`) ? word : `'${`${word}`.replaceAll("'", "'\\''")}'`,
  );
  return element("code.command", `benchhouse ${quoted.join(" ")}`);
}

/** @param {string | null | undefined} timestamp */
export function date(timestamp) {
  return timestamp && element("time", formatDate(timestamp));
}

/** @param {unknown} error */
export function failure(error) {
  return element("p.notice", { role: "alert" }, error instanceof Error ? error.message : "Failed.");
}

/** The page for an address that leads nowhere. @param {string} kind @param {string} [name] */
export function missingPage(kind, name) {
  const explanation = name ? `This report has no ${kind} ${name}` : `The address names no ${kind}`;
  return [
    element("h1", "Not in this report"),
    remark(explanation, ". ", link("#/tests", "Search the report"), "."),
  ];
}

/** A change, coloured unless its verdict is that it may be none. @param {number | null} percent */
export function changeLabel(percent, verdict = "") {
  const sign = WITHIN_NOISE.includes(verdict) ? 0 : signOf(percent);
  return element(`span.${["worse", "faint", "better"][sign + 1]}`, formatChange(percent));
}

/**
 * Where lower is better, the measurement's own change: "time +25%".
 * @param {Series & Change} change
 */
export function riseText({ rise_pct, unit, metric }) {
  return signOf(rise_pct) !== 0 && `${unit === "s" ? "time" : metric} ${formatChange(rise_pct)}`;
}

/** @param {Series} series */
export function seriesBadges({ alert, drift_pct, label, is_muted }) {
  const isErratic = label !== "stable" && label !== "unknown";
  const kinds = [alert, drift_pct !== null && "drifting", isErratic && label, is_muted && "muted"];
  return separated(kinds.map(badge), " ");
}

/** Plain text, if there is no address. @param {string | Absent} href @param {Content[]} text */
export function link(href, ...text) {
  return element(href ? "a" : "span", { href }, text);
}

/** @param {SeriesKey} series */
export function chartAddress({ project, test_id, metric, runner, environment }) {
  return address("test", { project, test: test_id, metric, runner, environment });
}

/** @param {Series} series */
export function testLink(series) {
  const detail = separated([series.path, tellingMetric(series)]);
  return [link(chartAddress(series), series.name), element("small", detail)];
}

/** @param {number | null} id */
export function incidentLink(id) {
  const project = findIncident(id)?.project;
  return link(address("incident", { id, project }), `Incident ${id}`, !project && " (withdrawn)");
}

/** @param {string} project @param {number} pr @param {string | null} [title] */
export function pullLink(project, pr, title) {
  return link(address("pr", { project, pr }), separated([`#${pr}`, title], " "));
}

/** @param {string} project @param {Suspect} suspect */
export function suspectName(project, { commit_sha, pr, title }) {
  const links = [
    commit_sha && commitLink(project, commit_sha),
    pr !== null && pullLink(project, pr),
  ];
  return separated([...links, title?.replace(` (#${pr})`, "")], " ");
}

/**
 * Undefined unless the project is named like a GitHub repository, and the ids look like GitHub's.
 * @param {string} project @param {string} page @param {(string | number | null)[]} ids
 */
export function githubAddress(project, page, ...ids) {
  const isRepository = /^[a-z\d][\w-]*\/(?!\.+$)[\w.-]+$/i.test(project);
  const areIds = ids.every((id) => typeof id === "number" || /^[0-9a-f]{6,64}$/i.test(id ?? ""));
  if (isRepository && areIds) return `https://github.com/${project}/${page}/${ids.join("...")}`;
}

/** @param {string} project @param {string | null} sha */
export function commitLink(project, sha) {
  if (!sha) return "an unnamed commit";
  return element("code", link(githubAddress(project, "commit", sha), shortSha(sha)));
}

/** @param {CommitRange} range */
export function rangeLink({ project, previous_sha, commit_sha }) {
  if (!previous_sha || !commit_sha) return commitLink(project, commit_sha);
  const href = githubAddress(project, "compare", previous_sha, commit_sha);
  return element("code", link(href, `${shortSha(previous_sha)}…${shortSha(commit_sha)}`));
}
