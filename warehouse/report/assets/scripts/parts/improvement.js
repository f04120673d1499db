// An improvement's card.

import { withSeries } from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { changeColumn, levelsColumn, runnerColumn, testColumn } from "./columns.js";
import { folded } from "./controls.js";
import { commitLink, pullLink } from "./links.js";
import {
  affectedNames,
  rangeFacts,
  stepHeadline,
  stepSize,
  stepSparklines,
  testsOf,
} from "./steps.js";
import { table } from "./table.js";
import { badge } from "./text.js";

const PULLS_SHOWN = 8;
/** @type {Record<string, string>} */
const FATES = { recovery: " It undid a regression.", lost: " It was later lost." };
/** @type {Column<Series & Step>[]} */
const COLUMNS = [testColumn, runnerColumn, changeColumn, levelsColumn];

/** @param {Improvement} improvement */
export function improvementCard(improvement) {
  const { project, commit_sha, commit_order, is_suite_wide } = improvement;
  const members = improvement.changes.map(withSeries);
  const name = `gain ${project} ${commit_order} ${is_suite_wide}`;
  const summary = `Figures for ${counted(testsOf(members).length, "test")}`;
  return element(
    "article.card.incident",
    { "data-status": "improved" },
    stepSize(
      members,
      improvement.best_change_pct,
      improvement.typical_change_pct,
      badge(is_suite_wide ? "suite_wide" : "improved"),
    ),
    element(
      "div.story",
      element(
        "h3",
        stepHeadline(members, ["faster", "better"]),
        " since ",
        commitLink(project, commit_sha),
      ),
      affectedNames(members),
      element("p.evidence", origin(improvement), FATES[improvement.status]),
      is_suite_wide &&
        element("p.evidence", "Much of the suite moved with them, as it does when a host changes."),
      element("p.facts", separated(rangeFacts(improvement))),
    ),
    stepSparklines(members),
    element(
      "div.tests",
      folded(name, summary, () => table(name, COLUMNS, members)),
    ),
  );
}

/** What landed there, which is not to say what did it. @param {Improvement} improvement */
function origin({ project, prs, commits, commit_title, is_from_commits }) {
  if (is_from_commits === false) return "No commit in the range changed what a benchmark can feel.";
  if (prs.length > PULLS_SHOWN) return `${prs.length} pull requests landed in the range.`;
  const links = prs.map((pr) => pullLink(project, pr));
  return [
    commit_title && [commits === 1 ? "At " : "First seen at ", element("q", commit_title), ". "],
    links.length > 0 && [
      commits === 1 ? "Pull request " : "Landed in the range: ",
      separated(links, ", "),
      ".",
    ],
  ];
}
