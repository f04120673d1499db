// Lists of anything.

/** @template T @param {T} value @returns {value is Exclude<T, Absent>} */
export function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/**
 * The items that share each key, in order of first appearance.
 * @template T @param {T[]} items @param {(item: T) => unknown} keyOf @returns {T[][]}
 */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The first item for each key. @template T @param {T[]} items @param {(item: T) => unknown} keyOf */
export function distinct(items, keyOf) {
  return grouped(items, keyOf).map(([first]) => first);
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Missing values come last in either direction, and `sort[8]` comes before `sort[16]`.
 * @template T @param {T[]} items @param {(item: T) => string | number | Absent} keyOf
 */
export function sorted(items, keyOf, direction = 1) {
  return [...items].sort((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    if (!isPresent(a) || !isPresent(b)) return Number(isPresent(b)) - Number(isPresent(a));
    return direction * (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));
  });
}

/** The least and the greatest of some numbers. @param {(number | null)[]} numbers @returns {Span} */
export function extent(numbers) {
  let [least, most] = [Infinity, -Infinity];
  for (const number of numbers.filter(isPresent).filter(Number.isFinite))
    [least, most] = [Math.min(least, number), Math.max(most, number)];
  return [least, most];
}

/** @param {number} value @param {number} least @param {number} most */
export function clamped(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
