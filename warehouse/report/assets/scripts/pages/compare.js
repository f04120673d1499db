// What changed between two tags or commits. The page works nothing out: it shows comparisons that
// were made when the report was written, and gives the command for any other.

import { chosenProject, load, loadList, projects, withSeries } from "#data.js";
import { element, fill, separated } from "#lib/dom.js";
import * as format from "#lib/format.js";
import { grouped, sorted } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import { choices, folded } from "#parts/controls.js";
import { CHANGE, column, LEVELS, numbers, RUNNER, TEST, table, VERDICT } from "#parts/table.js";
import { command, link, remark, section } from "#parts/text.js";

/** In the order shown. Those after "better" are folded. @type {Record<string, string>} */
const HEADINGS = {
  worse: "Worse",
  unconfirmed: "Unconfirmed, as one side's level has not lasted",
  better: "Better",
  unsure: "Unsure, as noise could explain it",
  added: "Added",
  removed: "Removed",
  unchanged: "Unchanged",
};
const INTERVAL = column("95% interval", "number", interval);
const { counted, formatChange, formatCount, shortSha } = format;

/** @param {Query} query */
export async function comparePage({ a, b }) {
  const project = chosenProject();
  const title = element("h1", "Compare");
  if (!project) {
    /** @type {[string, string][]} */
    const options = projects.map((project) => [project, address("compare", { project, a, b })]);
    return [title, remark("Choose a project."), choices("Project", options)];
  }
  const pairs = (await loadList("pairs")).map(({ pair }) => pair);
  const [from, to] = [a ?? pairs[0]?.[0], b ?? pairs[0]?.[1]];
  if (!from || !to) return [title, remark("Fewer than two named commits of main were measured.")];

  const pair = findPair(pairs, from, to);
  const form = pairs.length > 0 && compareForm(project, pairs, pair, await loadList("commits"));
  const span = `${shortSha(from)} to ${shortSha(to)}`;
  const cli = command("compare", from, to, "--project", project);
  if (!pair) {
    const reversed = link(address("compare", { project, a: to, b: from }), "the reverse");
    const hint = findPair(pairs, to, from) && [" It holds ", reversed, "."];
    const lack = `This report does not hold the comparison from ${span}.`;
    return [title, remark(lack, hint), remark("To make it, run ", cli), form];
  }
  const { changes = [], means = [], notes = [] } = await load("comparison", { project, pair });
  const verdicts = Object.keys(HEADINGS);
  const rows = sorted(changes.map(withSeries), ({ state }) => verdicts.indexOf(state));
  const lines = [
    ...means.filter(({ family }) => family === null).map(suiteSentence),
    ...notes.map(({ note }) => `Note: ${note}.`),
    rows.some((row) => row.is_noise_assumed) && "An interval marked * rests on assumed noise.",
    ["For any other two, change the names in ", cli],
  ].map((line) => line && element("p", line));
  return [
    element("h1", `From ${span}`),
    remark(format.tally(rows.map(({ state }) => state)) || "No runner measured both"),
    form,
    element("div.card.standing", lines),
    familyTable(means.filter(({ family }) => family !== null)),
    grouped(rows, ({ state }) => state).map(verdictSection),
  ];
}

/** An address may shorten a sha. @param {string[][]} pairs @param {string[]} wanted */
function findPair(pairs, ...wanted) {
  const names = (/** @type {string} */ name, /** @type {string} */ ref) =>
    name === ref || (/^[0-9a-f]{7,}$/.test(name) && ref.startsWith(name));
  return pairs.find((pair) => pair.every((ref, side) => names(wanted[side], ref)));
}

/**
 * The second list offers only what the report has compared with the first one's choice.
 * @param {string} project @param {string[][]} pairs @param {string[] | undefined} chosen
 * @param {Commit[]} commits
 */
function compareForm(project, pairs, chosen, commits) {
  const [from, to] = [document.createElement("select"), document.createElement("select")];
  const bySha = new Map(commits.map((commit) => [commit.commit_sha, commit]));
  /** Tags, then commits, each newest first. @param {string[][]} some @param {number} side */
  function options(some, side) {
    const refs = sorted([...new Set(some.map((pair) => pair[side]))], String, -1);
    return sorted(refs, (ref) => -(bySha.get(ref)?.commit_order ?? Infinity)).map((ref) => {
      const label = separated([shortSha(ref), format.formatDate(bySha.get(ref)?.dated_at)]);
      return element("option", { value: ref, selected: ref === chosen?.[side] }, label);
    });
  }
  function narrow() {
    const possible = pairs.filter(([ref]) => ref === from.value);
    fill(to, options(possible, 1));
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    location.assign(address("compare", { project, a: from.value, b: to.value }));
  }
  fill(from, options(pairs, 0));
  from.onchange = narrow;
  narrow();
  const lists = [element("label", "From ", from), element("label", "to ", to)];
  return element("form.controls", { onsubmit }, lists, element("button", "Compare"));
}

/** @param {Interval} estimate */
function interval({ low_pct, high_pct, is_noise_assumed }) {
  const mark = is_noise_assumed ? " *" : "";
  return low_pct !== null && `${formatChange(low_pct)} to ${formatChange(high_pct)}${mark}`;
}

/**
 * A bare sign beside a metric such as time would read as the metric's own change.
 * @param {Mean} mean
 */
function suiteSentence(mean) {
  const { metric, change_pct, tests } = mean;
  const direction = [" worse", "", " better"][format.signOf(change_pct) + 1];
  const size = `${metric} ${format.formatPercent(change_pct)}${direction}`;
  const basis = ` (${interval(mean)}), the geometric mean of ${counted(tests, "test")}.`;
  return [element("strong", `${format.runnerName(mean)}: ${size}`), basis];
}

/** @param {Mean[]} means */
function familyTable(means) {
  const rows = means.map((mean) =>
    withSeries({ ...mean, family: `${mean.family}`, rise_pct: null }),
  );
  const name = (/** @type {Mean} */ { family, metric }) => [family, element("small", metric)];
  const family = column("Family", "name", name, (mean) => mean.family);
  const tests = numbers("Tests", "tests", formatCount);
  const build = () =>
    table("families", rows, [family, RUNNER, CHANGE, INTERVAL, tests, VERDICT], "change");
  return rows.length > 0 && folded("families", "Geometric means by family", build);
}

/** @param {(Series & Change & Interval)[]} rows of one verdict */
function verdictSection(rows) {
  const [{ state }] = rows;
  const title = `${HEADINGS[state]} (${formatCount(rows.length)})`;
  const build = () => table(state, rows, [TEST, RUNNER, CHANGE, INTERVAL, LEVELS, VERDICT]);
  const isOpen = ["worse", "unconfirmed", "better"].includes(state);
  return isOpen ? section(title, build()) : folded(state, title, build);
}
