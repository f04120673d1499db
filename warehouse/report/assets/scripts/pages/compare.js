// What changed between two tags or commits.

import { chosenProject, projects } from "../data/catalogue.js";
import { compareLane, findRef, inOrder } from "../data/comparison.js";
import { loadCommits, loadComparable } from "../data/files.js";
import { element, separated } from "../lib/dom.js";
import {
  counted,
  formatChange,
  formatCount,
  formatDate,
  listed,
  runnerName,
  shortSha,
} from "../lib/format.js";
import { isPresent } from "../lib/lists.js";
import {
  changeColumn,
  levelsColumn,
  numberColumn,
  runnerColumn,
  testColumn,
} from "../parts/columns.js";
import { choices, folded } from "../parts/controls.js";
import { commitLink } from "../parts/links.js";
import { table } from "../parts/table.js";
import { badge, changeLabel, command, remark, section } from "../parts/text.js";
import { address } from "../state/address.js";

/** @typedef {import("../data/comparison.js").Compared} Compared */
/** @typedef {import("../data/comparison.js").LaneComparison} LaneComparison */

/** @type {Record<string, { meaning?: string, isFolded?: boolean }>} */
const VERDICTS = {
  worse: {},
  unconfirmed: { meaning: "The level on one side has not lasted long enough to be sure of." },
  better: {},
  added: { isFolded: true },
  removed: { isFolded: true },
  unsure: {
    meaning: "Noise could explain these, or the history is too short to say.",
    isFolded: true,
  },
  unchanged: { isFolded: true },
};

/** @type {Column<Estimate>} */
const INTERVAL_COLUMN = { title: "95% interval", style: "number", cell: interval };

/** @param {Query} query */
export async function comparePage({ a, b }) {
  const project = chosenProject();
  if (!project) {
    const addressOf = (/** @type {string} */ project) => address("compare", { project, a, b });
    return [
      element("h1", "Compare"),
      remark("What changed between two tags or commits of one project."),
      choices("Project", projects, () => false, String, addressOf),
    ];
  }
  const [byOrder, data] = await Promise.all([loadCommits(project), loadComparable(project)]);
  const commits = [...byOrder.values()].filter(({ commit_sha }) => commit_sha);
  if (!data || commits.length < 2)
    return [
      element("h1", "Compare"),
      remark("Fewer than two named commits of main were measured."),
    ];

  const tags = data.tags ?? [];
  const usual = usualEnds(data, commits);
  const texts = [a ?? usual[0], b ?? usual[1]];
  const found = texts.map((text) => findRef(text, tags, commits));
  const form = compareForm(project, texts, tags, commits);
  const cli = (/** @type {string[]} */ ends) =>
    command(`compare ${ends.join(" ")}`, projects.length > 1 && ` --project ${project}`);
  if (!found.every(isPresent)) {
    const unknown = listed(texts.filter((_, index) => !found[index]));
    return [
      element("h1", "Compare"),
      form,
      remark(
        `This page has no measured commit of main for ${unknown}. `,
        cli(texts),
        " also takes dates, branches and unmeasured commits.",
      ),
    ];
  }
  const refs = inOrder(found, tags);
  const names = refs.map(({ ref }) => shortSha(ref));
  const lanes = await Promise.all(data.lanes.map((lane) => compareLane(project, lane, refs, tags)));
  const rows = lanes.flatMap((lane) => lane.rows);
  const groups = Object.keys(VERDICTS)
    .map((verdict) => rows.filter((row) => row.verdict === verdict))
    .filter((group) => group.length);
  const lacksMeans = lanes.some((lane) => lane.rows.length > 1 && !lane.means.length);
  return [
    element("h1", `From ${names[0]} to ${names[1]}`),
    remark(
      refs[0] !== found[0] && "The earlier of the two comes first. ",
      rows.length
        ? `${listed(groups.map((group) => `${formatCount(group.length)} ${group[0].verdict}`))}, by their fitted levels.`
        : "No runner measured enough to compare these.",
      rows.some((row) => row.is_noise_assumed && row.low_pct !== null) &&
        " An interval marked * rests on assumed noise, since the history is short.",
      lacksMeans && [" For geometric means, run ", cli([...names, "--by family"]), "."],
    ),
    form,
    lanes.map((lane) => laneSummary(lane, names, byOrder)),
    familyTable(lanes),
    groups.map(verdictSection),
  ];
}

/** The latest two releases, or else the widest span there is. @param {Comparable} data @param {Commit[]} commits */
function usualEnds({ latest_releases }, commits) {
  if (latest_releases?.length === 2) return latest_releases.toReversed();
  return [commits[0], commits.at(-1)].map((commit) => shortSha(commit?.commit_sha ?? ""));
}

/** @param {string} project @param {string[]} texts @param {Ref[]} tags @param {Commit[]} commits */
function compareForm(project, texts, tags, commits) {
  const boxes = texts.map((value) => {
    const box = /** @type {HTMLInputElement} */ (
      element("input", { list: "refs", value, placeholder: "tag or commit", spellcheck: "false" })
    );
    // A browser suggests only what matches the text, so typing should replace it.
    box.onfocus = () => box.select();
    return box;
  });
  const options = [
    tags.map(({ ref }) => element("option", { value: ref })),
    commits
      .toReversed()
      .map(({ commit_sha, dated_at, commit_title }) =>
        element(
          "option",
          { value: shortSha(commit_sha ?? "") },
          separated([formatDate(dated_at), commit_title]),
        ),
      ),
  ];
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [a, b] = boxes.map(({ value }) => value.trim());
    location.assign(address("compare", { project, a, b }));
  }
  return element(
    "form.controls",
    { onsubmit },
    element("label", "From", boxes[0]),
    element("label", "to", boxes[1]),
    element("button", { type: "submit" }, "Compare"),
    element("datalist", { id: "refs" }, options),
  );
}

/** @param {Estimate & { is_noise_assumed?: boolean }} estimate */
function interval({ low_pct, high_pct, is_noise_assumed }) {
  const mark = is_noise_assumed ? " *" : "";
  return low_pct !== null && `${formatChange(low_pct)} to ${formatChange(high_pct)}${mark}`;
}

/** @param {LaneComparison} lane @param {string[]} names @param {Map<number, Commit>} commits */
function laneSummary(lane, names, commits) {
  const { project, ends, rows, means, crossed, unlisted } = lane;
  const commitAt = (/** @type {{ commit_order: number }} */ { commit_order }) =>
    commitLink(project, commits.get(commit_order)?.commit_sha ?? null);
  const suites = means
    .filter(({ family }) => family === null)
    .map((mean) =>
      element(
        "p",
        [changeLabel(mean.change_pct, mean.verdict), ` (${interval(mean)}) in ${mean.metric}, `],
        `the geometric mean of ${counted(mean.tests, "test")}`,
      ),
    );
  const standIns = ends.map(
    (end, index) =>
      !end?.is_exact && [
        `It did not measure ${names[index]}`,
        end && [
          "; the nearest is ",
          commitAt(end),
          end.distance !== null && `, ${counted(end.distance, "commit")} away`,
        ],
        ".",
      ],
  );
  const notes = [
    ...standIns,
    !rows.length && !unlisted && "It is left out, as it cannot tell the two apart.",
    ...crossed.map((change) => ["In between, at ", commitAt(change), `, ${change.description}.`]),
    unlisted > 0 && `Left out: ${counted(unlisted, "test")} that changed too often since.`,
  ].filter(Boolean);
  return (
    suites.length + notes.length > 0 &&
    element(
      "div.card.standing",
      element("strong", runnerName(lane)),
      suites,
      notes.map((note) => element("p.facts", note)),
    )
  );
}

/** @param {LaneComparison[]} lanes */
function familyTable(lanes) {
  const rows = lanes.flatMap(({ means, project, runner, environment }) =>
    means.filter(({ family }) => family).map((mean) => ({ ...mean, project, runner, environment })),
  );
  /** @type {Column<Mean & LaneKey>[]} */
  const columns = [
    {
      title: "Family",
      style: "name",
      cell: ({ family, metric }) => [family, element("small", metric)],
      sortBy: ({ family }) => family,
    },
    runnerColumn,
    numberColumn(
      "Change",
      (row) => row.change_pct,
      (change, row) => changeLabel(change, row.verdict),
    ),
    INTERVAL_COLUMN,
    numberColumn("Tests", (row) => row.tests, formatCount),
    { title: "Verdict", style: "badges", cell: ({ verdict }) => badge(verdict) },
  ];
  return (
    rows.length > 0 &&
    folded("families", "Geometric means by family", () =>
      element("div.card", table("families", columns, rows, undefined, "change")),
    )
  );
}

/** @param {Compared[]} rows of one verdict */
function verdictSection(rows) {
  const [{ verdict, change_pct }] = rows;
  const { meaning, isFolded } = VERDICTS[verdict];
  /** @type {Column<Compared>[]} */
  const columns = [
    testColumn,
    runnerColumn,
    ...(change_pct === null ? [] : [changeColumn, INTERVAL_COLUMN]),
    levelsColumn,
    { title: "State", style: "badges", cell: ({ is_muted }) => is_muted && badge("muted") },
  ];
  const shown = rows.some(({ is_muted }) => is_muted) ? columns : columns.slice(0, -1);
  const order = verdict === "better" ? "-change" : "change";
  const content = () => [
    meaning && remark(meaning),
    element("div.card", table(verdict, shown, rows, undefined, order)),
  ];
  const title = `${verdict[0].toUpperCase()}${verdict.slice(1)} (${formatCount(rows.length)})`;
  return isFolded ? folded(verdict, title, content) : section(title, content());
}
