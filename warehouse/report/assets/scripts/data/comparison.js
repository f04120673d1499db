// Looking up the comparison of two commits in what sql/report/compare.sql worked out beforehand.

import { withSeries } from "./catalogue.js";
import { loadMeans } from "./files.js";

/**
 * @typedef {Series & Estimate & {
 *   level_before: number | null, level_after: number | null, rise_pct: number | null,
 *   is_noise_assumed: boolean
 * }} Compared
 * @typedef {LaneKey & {
 *   ends: (StandIn | undefined)[], rows: Compared[], means: Mean[], unlisted: number,
 *   crossed: { commit_order: number, description: string }[]
 * }} LaneComparison `rows` is empty if the runner cannot tell the two commits apart
 */

/**
 * The tag, or the one commit, that a text names.
 * @param {string} text @param {Ref[]} tags @param {Commit[]} commits @returns {Ref | undefined}
 */
export function findRef(text, tags, commits) {
  const tag = tags.find(({ ref }) => ref === text);
  const sha = text.toLowerCase();
  const named = commits.filter(
    ({ commit_sha }) =>
      commit_sha === text ||
      (commit_sha && sha.length >= 4 && (commit_sha.startsWith(sha) || sha.startsWith(commit_sha))),
  );
  if (tag || named.length !== 1) return tag;
  return { ref: String(named[0].commit_sha), commit_order: named[0].commit_order };
}

/**
 * The earlier first. Tags come newest first, each at or after the commit whose order it has.
 * @param {Ref[]} refs @param {Ref[]} tags
 */
export function inOrder(refs, tags) {
  const oldestFirst = tags.toReversed();
  return refs.toSorted(
    (one, other) =>
      one.commit_order - other.commit_order ||
      oldestFirst.indexOf(one) - oldestFirst.indexOf(other),
  );
}

/**
 * @param {string} project @param {ComparableLane} lane @param {Ref[]} refs the earlier first
 * @param {Ref[]} tags @returns {Promise<LaneComparison>}
 */
export async function compareLane(project, lane, refs, tags) {
  const key = { project, runner: lane.runner, environment: lane.environment };
  const ends = refs.map((ref) =>
    !tags.includes(ref) && lane.orders.includes(ref.commit_order)
      ? { ...ref, distance: 0, is_exact: true }
      : lane.stand_ins?.find((standIn) => standIn.ref === ref.ref),
  );
  const [before, after] = ends.map((end) => end?.commit_order ?? NaN);
  const isComparable = before < after || (before === after && ends.every((end) => end?.is_exact));
  if (!isComparable) return { ...key, ends, rows: [], means: [], unlisted: 0, crossed: [] };
  const found = lane.tests.flatMap((test) => compareTest(test, before, after));
  const rows = found.flatMap((row) => (row ? withSeries({ ...key, ...row }) : []));
  return {
    ...key,
    ends,
    rows,
    means: await loadMeans(key, [before, after]),
    unlisted: found.length - rows.length,
    crossed: (lane.host_changes ?? []).filter(
      ({ commit_order }) => commit_order > before && commit_order <= after,
    ),
  };
}

/**
 * No row if neither commit has the test, and null if its levels are too old to have been paired.
 * @param {ComparableTest} test @param {number[]} orders
 */
function compareTest({ levels, changes, ...test }, ...orders) {
  const [before, after] = orders.map((order) =>
    levels.findIndex(([first, last]) => order >= first && order <= last),
  );
  if (before < 0 && after < 0) return [];
  const change =
    before < 0 || after < 0
      ? /** @type {const} */ ([0, 0, null, null, null, null, before < 0 ? "added" : "removed"])
      : changes.find(([one, other]) => one === before && other === after);
  if (!change) return [null];
  const [, , change_pct, rise_pct, low_pct, high_pct, verdict] = change;
  const [level_before = null, level_after = null] = [levels[before]?.[2], levels[after]?.[2]];
  return [{ ...test, level_before, level_after, change_pct, rise_pct, low_pct, high_pct, verdict }];
}
