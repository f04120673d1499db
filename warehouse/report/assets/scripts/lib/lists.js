// Lists of anything.

import { isPresent } from "#lib/dom.js";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * The items that share each key.
 * @template T @param {T[]} items @param {(item: T) => unknown} keyOf
 */
export function grouped(items, keyOf) {
  return [...Map.groupBy(items, keyOf).values()];
}

/**
 * The first item for each key.
 * @template T @param {T[]} items @param {(item: T) => unknown} keyOf
 */
export function distinct(items, keyOf) {
  return grouped(items, keyOf).map(([first]) => first);
}

/**
 * Missing values come last in either direction, and `sort[8]` comes before `sort[16]`.
 * @template T @param {T[]} items @param {(item: T) => string | number | Absent} keyOf
 */
export function sorted(items, keyOf, direction = 1) {
  return items.toSorted((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    if (!isPresent(a) || !isPresent(b)) return Number(isPresent(b)) - Number(isPresent(a));
    return direction * (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));
  });
}

/** The least and the greatest of some numbers. @param {number[]} numbers @returns {Span} */
export function extent(numbers) {
  const ordered = Float64Array.from(numbers).sort();
  return [ordered[0], ordered[ordered.length - 1]];
}

/** @param {number} value @param {number} least @param {number} most */
export function clamped(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
