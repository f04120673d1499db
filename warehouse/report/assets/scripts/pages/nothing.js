// What is shown when there is nothing to show.

import { element } from "../lib/dom.js";
import { command, remark } from "../parts/text.js";

export function emptyPage() {
  return [
    element("h1", "No benchmark results yet"),
    remark(
      ["There is nothing to judge. Load results with ", command("ingest"), " or ", command("sync")],
      ", then write the report again.",
    ),
  ];
}

/** @param {string} kind @param {string | undefined} name @param {string} [project] */
export function missingPage(kind, name, project) {
  const explanation = name
    ? `This report has no ${kind} ${name}${project ? ` in ${project}` : ""}.`
    : `The address names no ${kind}.`;
  return [
    element("h1", "Not in this report"),
    remark(explanation, " ", element("a", { href: "#/tests" }, "Search the report"), "."),
  ];
}
