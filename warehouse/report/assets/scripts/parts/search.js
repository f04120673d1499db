// The search box of the lists. Whichever list it is on, it also finds pull requests.

import { chosenProject, laneName, withSeries } from "../data/catalogue.js";
import { element, replaceContent, separated } from "../lib/dom.js";
import { counted, verdictText } from "../lib/format.js";
import { sorted } from "../lib/lists.js";
import { address, inAddress } from "../state/address.js";
import { pullLink } from "./links.js";
import { STANDINGS } from "./standing.js";

const PULLS_SHOWN = 3;
const typed = inAddress("q");

/** Whether every word that was typed occurs in a text. @returns {(text: string) => boolean} */
function matcher() {
  const words = (typed.get() ?? "").toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/** @template {SeriesKey} T @param {T[]} rows */
export function matchingSeries(rows) {
  const matches = matcher();
  return rows.filter((row) => {
    const { alert, label, is_muted, is_drifting } = withSeries(row);
    const badges = [
      alert && verdictText(alert),
      label,
      is_muted && "muted",
      is_drifting && "drifting",
    ];
    return matches([row.test_id, row.metric, laneName(row), ...badges.filter(Boolean)].join(" "));
  });
}

/** @param {Pull} pull */
function isNumberTyped({ pr }) {
  return typed.get()?.replace(/^\s*pr|[#\s]/gi, "") === `${pr}`;
}

/** @param {Pull[]} pulls */
export function matchingPulls(pulls) {
  const matches = matcher();
  const found = pulls.filter(({ pr, title, standing }) =>
    matches(`PR #${pr} ${title ?? ""} ${STANDINGS[standing][0]}`),
  );
  return sorted(found, (pull) => Number(!isNumberTyped(pull)));
}

/** Calls `show` now, and after each letter. @param {string} label @param {() => void} show */
export function searchBox(label, show) {
  const box = element("input", {
    type: "search",
    value: typed.get(),
    placeholder: label,
    "aria-label": label,
  });
  box.oninput = () => {
    typed.set(/** @type {HTMLInputElement} */ (box).value);
    show();
  };
  show();
  return box;
}

/**
 * A search of series, beside `controls`, and the pull requests that it finds as well.
 * @param {Pull[]} pulls @param {() => number} show returns how many it found @param {Content[]} controls
 */
export function seriesSearch(pulls, show, ...controls) {
  const found = element("div.found");
  const box = searchBox("Search tests, runners and pull requests", () => {
    const hasSeries = show() > 0;
    const matching = typed.get()?.trim() ? matchingPulls(pulls) : [];
    // A search that finds tests was most likely for tests.
    const shown = hasSeries ? matching.filter(isNumberTyped) : matching.slice(0, PULLS_SHOWN);
    const href = address("pulls", { project: chosenProject(), q: typed.get() });
    const all = element("a", { href }, counted(matching.length, "pull request"));
    replaceContent(
      found,
      shown.map(pullLine),
      matching.length > shown.length && element("p.faint", "It finds ", all, "."),
    );
  });
  return [element("div.controls", box, controls), found];
}

/** @param {Pull} pull */
function pullLine({ project, pr, title }) {
  const name = separated(
    ["Pull request", pullLink(project, pr), !chosenProject() && `of ${project}`],
    " ",
  );
  return element("p", name, title && `: ${title}`);
}
