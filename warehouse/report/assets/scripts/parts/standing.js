// Where a pull request stands, in words. sql/report/pulls.sql decides which; gravest first.

import { badge } from "./text.js";

/** @type {Record<string, [label: string, meaning: string]>} */
export const STANDINGS = {
  to_blame: ["to blame", "Its own results showed a slowdown that main then had too."],
  suspect: [
    "suspect",
    "It landed where main got worse. No result of its own confirms that it is why.",
  ],
  unconfirmed: [
    "unconfirmed",
    "A result is worse than noise explains, and main has not been measured enough since to tell.",
  ],
  suite_wide: [
    "suite-wide",
    "Most of the suite was slower than its baseline, which a busy host can also cause.",
  ],
  not_landed: ["slower", "A result is worse than noise explains, but main never showed it."],
  in_range: ["in a range", "It is one of many commits in the range of an incident."],
  inconclusive: ["inconclusive", "Its results neither show a slowdown nor rule out a large one."],
  clear: [
    "not to blame",
    "None of its latest results is worse than noise explains, and no incident points to it.",
  ],
  unjudged: ["not judged", "None of its results has a baseline or a history to be compared with."],
  unmeasured: ["not measured", "It has no results of its own, and no incident points to it."],
};

/** @param {Pull} pull */
export function standingBadge({ standing }) {
  return badge(standing, STANDINGS[standing][0]);
}
