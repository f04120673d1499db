// Numbers, times and names as people read them.

import { clamped } from "#lib/lists.js";

export const MISSING = "–";
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G", "T"];
const valueFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** @param {number | null} count */
export function formatCount(count) {
  return count?.toLocaleString("en") ?? MISSING;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 || noun === "series" ? "" : "s"}`;
}

/** @param {string[]} words */
export function listed(words) {
  return new Intl.ListFormat("en-GB").format(words);
}

/** Such as "2 worse and 1 better". @param {string[]} kinds */
export function tally(kinds) {
  const groups = [...Map.groupBy(kinds, inWords)];
  return listed(groups.map(([kind, group]) => `${formatCount(group.length)} ${kind}`));
}

/** @param {number | null} percent */
export function formatPercent(percent) {
  if (percent === null || !Number.isFinite(percent)) return MISSING;
  const size = Math.abs(percent);
  const needsDecimal = size < 9.95 || (size >= 99 && size < 100);
  return `${size.toFixed(needsDecimal ? 1 : 0)}%`;
}

/** -1 or 1, or 0 for a change that rounds to nothing. @param {number | null} percent */
export function signOf(percent) {
  return percent !== null && Math.abs(percent) >= 0.05 ? Math.sign(percent) : 0;
}

/** @param {number | null} percent */
export function formatChange(percent) {
  return ["−", "", "+"][signOf(percent) + 1] + formatPercent(percent);
}

/** Other units may carry a prefix already, as "MiB" does. @param {string} unit */
export function takesPrefix(unit) {
  return ["s", "B", "B/s", "ops/s"].includes(unit);
}

/** @param {number | null} value @param {string} unit */
export function formatValue(value, unit) {
  if (value === null || !Number.isFinite(value)) return MISSING;
  const thousands = value && takesPrefix(unit) ? Math.floor(Math.log10(Math.abs(value)) / 3) : 0;
  const step = unit === "s" ? clamped(thousands, -4, 0) : clamped(thousands, 0, 4);
  return `${valueFormat.format(value / 1000 ** step)} ${PREFIXES[step + 4]}${unit}`.trim();
}

/** @param {string | null | undefined} timestamp */
export function formatDate(timestamp) {
  return timestamp?.slice(0, 10);
}

/** A verdict or a state. @param {string} kind */
export function inWords(kind) {
  return { suite_wide: "suite-wide", in_range: "in a range" }[kind] ?? kind.replaceAll("_", " ");
}

/** @param {string} sha */
export function shortSha(sha) {
  return /^[0-9a-f]{8,}$/i.test(sha) ? sha.slice(0, 7) : sha;
}

/** @param {RunnerKey} key */
export function runnerName({ runner, environment }) {
  return environment ? `${runner} (${environment})` : runner;
}
