// How both kinds of chart draw a fitted level.

import { extent, isPresent } from "../lib/lists.js";

const LEAST_SPAN = 0.08;

/**
 * Values around the level to keep in view, so that a quiet test's noise is not blown up.
 * @param {Point[]} points
 */
export function surroundings(points) {
  const [least, most] = extent(points.map(({ level }) => level));
  return [most * (1 - LEAST_SPAN), least * (1 + LEAST_SPAN)].filter(Number.isFinite);
}

/** The level's corners. It steps halfway between two measured commits. @param {Point[]} points */
export function staircase(points) {
  return points.flatMap(({ order, level }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    const start = before ? (before.order + order) / 2 : order - 0.25;
    const end = after ? (order + after.order) / 2 : order + 0.25;
    return [
      before?.level !== level && { order: start, level },
      after?.level !== level && { order: end, level },
    ].filter(isPresent);
  });
}
