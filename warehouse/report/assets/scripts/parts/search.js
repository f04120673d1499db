// The search box of the lists. Whichever list it is on, it also finds pull requests.

import { chosenProject, laneName } from "../data/catalogue.js";
import { element, replaceContent, separated } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { address, inAddress } from "../state/address.js";
import { pullLink } from "./links.js";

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
  return rows.filter((row) => matches(`${row.test_id} ${row.metric} ${laneName(row)}`));
}

/** @param {Pull[]} pulls */
export function matchingPulls(pulls) {
  const matches = matcher();
  const isNamed = (/** @type {Pull} */ { pr }) => typed.get()?.replace(/[#\s]/g, "") === `${pr}`;
  const found = pulls.filter(({ pr, title }) => matches(`PR #${pr} ${title ?? ""}`));
  return [...found.filter(isNamed), ...found.filter((pull) => !isNamed(pull))];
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
 * A search of series, above `controls`, and the pull requests that it finds as well.
 * @param {Pull[]} pulls @param {() => void} show @param {Content[]} controls
 */
export function seriesSearch(pulls, show, ...controls) {
  const found = element("div.found");
  const box = searchBox("Search tests, runners and pull requests", () => {
    replaceContent(found, Boolean(typed.get()?.trim()) && foundPulls(matchingPulls(pulls)));
    show();
  });
  return [element("div.controls", box, controls), found];
}

/** @param {Pull[]} pulls */
function foundPulls(pulls) {
  const rest = pulls.length - PULLS_SHOWN;
  const href = address("pulls", { project: chosenProject(), q: typed.get() });
  const line = (/** @type {Pull} */ { project, pr, title }) =>
    element(
      "p",
      separated(["Pull request", pullLink(project, pr), !chosenProject() && `of ${project}`], " "),
      title && `: ${title}`,
    );
  return [
    pulls.slice(0, PULLS_SHOWN).map(line),
    rest > 0 && element("p", element("a", { href }, counted(rest, "more pull request"))),
  ];
}
