// Numbers, times and names as people read them.

import { clamped } from "./lists.js";

export const MISSING = "–";
const DAY_MS = 86_400_000;
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G", "T"];
const countFormat = new Intl.NumberFormat("en");
const valueFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** @param {number} count */
export function formatCount(count) {
  return countFormat.format(count);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** @param {string[]} words */
export function listed(words) {
  return new Intl.ListFormat("en-GB").format(words);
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

/** @param {string} timestamp */
export function daysSince(timestamp) {
  return (Date.now() - Date.parse(`${timestamp.slice(0, 19).replace(" ", "T")}Z`)) / DAY_MS;
}

/**
 * Reckoned when the page is opened, so that a report nobody rewrites does not look fresh.
 * @param {string} timestamp
 */
export function formatAge(timestamp) {
  const days = daysSince(timestamp);
  const lengths = Object.entries({ year: 365, month: 30, day: 1, hour: 1 / 24 });
  const [unit, length] = lengths.find(([, length]) => Math.abs(days) >= 2 * length) ?? [
    "minute",
    1 / 1440,
  ];
  return new Intl.RelativeTimeFormat("en").format(
    -Math.trunc(days / length),
    /** @type {Intl.RelativeTimeFormatUnit} */ (unit),
  );
}

/** @param {string} verdict */
export function verdictText(verdict) {
  return verdict === "suite_wide" ? "suite-wide" : verdict.replaceAll("_", " ");
}

/** @param {string} sha */
export function shortSha(sha) {
  return /^[0-9a-f]{8,}$/i.test(sha) ? sha.slice(0, 7) : sha;
}

/** @param {Runner} lane */
export function runnerName({ runner, environment }) {
  return environment ? `${runner} (${environment})` : runner;
}
