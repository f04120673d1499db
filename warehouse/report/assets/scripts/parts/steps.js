// What the cards of incidents and of improvements share: both are steps in some tests' levels.

import { sparkline } from "../charts/sparkline.js";
import {
  catalogue,
  chosenProject,
  hasSeveralRunners,
  isSameRunner,
  isSameTest,
} from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { counted, formatChange, formatDate, listed, runnerName } from "../lib/format.js";
import { distinct, grouped } from "../lib/lists.js";
import { chartAddress } from "../state/address.js";
import { commitLink, rangeLink } from "./links.js";
import { changeLabel, riseText } from "./text.js";

export const CARDS_PER_PAGE = 15;
const NAMES_SHOWN = 4;

/** @template {Series} T @param {T[]} members */
export function testsOf(members) {
  return distinct(members, ({ test_id }) => test_id);
}

/**
 * @param {(Series & Step)[]} members the largest change first
 * @param {number} largest @param {number} median @param {Content} badges
 */
export function stepSize(members, largest, median, badges) {
  const rise = riseText(members[0]);
  return element(
    "div.size",
    element("strong", formatChange(largest)),
    rise && element("small", rise),
    members.length > 1 && element("small", `median ${formatChange(median)}`),
    badges,
  );
}

/** @param {CommitRange} range @returns {Content[]} */
export function rangeFacts(range) {
  const { project, commit_sha, commits, measured_at } = range;
  const where =
    commits === 1
      ? ["commit ", commitLink(project, commit_sha)]
      : [commits ? counted(commits, "commit") : "commits", " ", rangeLink(project, range)];
  return [commit_sha && where, measured_at && element("time", formatDate(measured_at))];
}

/**
 * Such as "3 tests slower on GPU".
 * @param {Series[]} members @param {[string, string]} words for speed, and for other metrics
 */
export function stepHeadline(members, words) {
  const [{ project, name }] = members;
  const tests = testsOf(members).length;
  const runners = [...new Set(members.map(({ runner }) => runner))].sort();
  const isSpeed = members.every(({ unit }) => unit === "s" || unit.endsWith("/s"));
  const where = runners.length > 3 ? counted(runners.length, "runner") : listed(runners);
  const parts = [
    !chosenProject() && `${project}:`,
    tests === 1 ? name : counted(tests, "test"),
    words[isSpeed ? 0 : 1],
    hasSeveralRunners(project) && `on ${where}`,
  ];
  return separated(parts, " ");
}

/** The tests that moved, when there are several, counted by family. @param {Series[]} members */
export function affectedNames(members) {
  const tests = testsOf(members);
  const families = grouped(tests, ({ family }) => family);
  const names = families
    .slice(0, NAMES_SHOWN)
    .map(([first, ...rest]) => [
      element("a", { href: chartAddress(first) }, rest.length ? first.test_name : first.name),
      rest.length > 0 && `\u00a0×${rest.length + 1}`,
    ]);
  const more = families.length > NAMES_SHOWN && " and more";
  return tests.length > 1 && element("p.names", separated(names, ", "), more);
}

/**
 * The largest change, beside the largest on another runner, the next largest, or the test elsewhere.
 * @param {(Series & Step)[]} members
 */
export function stepSparklines(members) {
  const chosen = [...new Set([...distinct(members, runnerName), ...members])].slice(0, 2);
  const [first] = chosen;
  const elsewhere =
    chosen.length === 1 &&
    catalogue.series.find(
      (series) => series.points && isSameTest(series, first) && !isSameRunner(series, first),
    );
  return element(
    "div.sparklines",
    chosen.map((member) => sparkline(member, changeLabel(member.change_pct), member)),
    elsewhere && sparkline(elsewhere, "For comparison:", { commit_order: first.commit_order }),
  );
}
