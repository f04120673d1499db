// Links within the report, and out to GitHub.

import { findIncident, tellingMetric } from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { shortSha } from "../lib/format.js";
import { address, chartAddress, incidentAddress, pullAddress } from "../state/address.js";

/** @param {number | null} id */
export function incidentLink(id) {
  const incident = findIncident(id);
  const href = incident ? incidentAddress(incident) : address("incident", { id: `${id}` });
  return element("a", { href }, `Incident ${id}`, !incident && " (withdrawn)");
}

/** @param {Series} series */
export function testLink(series) {
  return [
    element("a", { href: chartAddress(series) }, series.name),
    element("small", separated([series.path, tellingMetric(series)])),
  ];
}

/** @param {string} project @param {number} pr */
export function pullLink(project, pr) {
  return element("a", { href: pullAddress(project, pr) }, `#${pr}`);
}

/** @param {string} project @param {Suspect} suspect */
export function suspectName(project, { commit_sha, pr, title }) {
  return separated(
    [
      commit_sha && commitLink(project, commit_sha),
      pr !== null && pullLink(project, pr),
      title?.replace(` (#${pr})`, ""),
    ],
    " ",
  );
}

/**
 * Undefined unless the project is named like a GitHub repository.
 * @param {string} project @param {string} path
 */
export function githubAddress(project, path) {
  return /^[a-z\d][\w-]*\/(?!\.+$)[\w.-]+$/i.test(project)
    ? `https://github.com/${project}/${path}`
    : undefined;
}

/** @param {string} project @param {string | null} sha */
export function commitAddress(project, sha) {
  return isSha(sha) ? githubAddress(project, `commit/${sha}`) : undefined;
}

/** @param {string | null} text */
function isSha(text) {
  return /^[0-9a-f]{6,64}$/i.test(text ?? "");
}

/** @param {string | Absent} href @param {string} text */
export function outwardLink(href, text) {
  return element(href ? "a" : "span", { href, rel: href && "noreferrer" }, text);
}

/** @param {string} project @param {string | null} sha */
export function commitLink(project, sha) {
  return sha
    ? element("code", outwardLink(commitAddress(project, sha), shortSha(sha)))
    : "an unnamed commit";
}

/** @param {string} project @param {{ previous_sha: string | null, commit_sha: string | null }} range */
export function rangeLink(project, { previous_sha, commit_sha }) {
  if (!previous_sha || !commit_sha) return commitLink(project, commit_sha);
  const href =
    [previous_sha, commit_sha].every(isSha) &&
    githubAddress(project, `compare/${previous_sha}...${commit_sha}`);
  return element("code", outwardLink(href, `${shortSha(previous_sha)}…${shortSha(commit_sha)}`));
}
