// The cards of incidents and of improvements. Both are steps in some tests' levels.

import { sparkline } from "#charts/sparkline.js";
import { chosenProject, isSameRunner, runnersOf, withSeries } from "#data.js";
import { element, separated } from "#lib/dom.js";
import { counted, formatChange, listed, runnerName } from "#lib/format.js";
import { distinct, grouped } from "#lib/lists.js";
import { address } from "#lib/visit.js";
import { folded, paged } from "#parts/controls.js";
import { CHANGE, EVIDENCE, LEVELS, RUNNER, TEST, table, VERDICT } from "#parts/table.js";
import * as text from "#parts/text.js";

const CARDS_PER_PAGE = 15;
const NAMES_SHOWN = 4;
const PULLS_SHOWN = 8;
/** @type {Record<string, string>} */
const FATES = { recovery: "It undid a regression.", lost: "It was later lost." };

/** @template T @param {string} name @param {T[]} items @param {(item: T) => HTMLElement} build */
export function cardList(name, items, build) {
  const list = element(`div.${name}`);
  return [list, paged(name, list, items, CARDS_PER_PAGE, (item) => build(item))];
}

/**
 * On the incident's own page, its chart, tests and suspects follow in full.
 * @param {Incident} incident
 */
export function incidentCard(incident, isPage = false) {
  const { incident_id, project, status, cause, culprit_sha, blamed_prs, note, owner, link } =
    incident;
  const blamed = blamed_prs && [pullLinks(project, blamed_prs), ", whose own results showed it"];
  const ticket = link && text.link(/^https?:\/\//i.test(link) && link, link);
  const certainty = cause !== "unknown" && !incident.is_cause_proven && " (not proven)";
  const story = [
    element("p", incident.reason),
    element(
      "p.cause",
      element("strong", `Cause: ${cause}`, certainty, ". "),
      incident.cause_reason,
    ),
    culprit_sha && fact("Proven culprit: ", text.commitLink(project, culprit_sha)),
    !culprit_sha && blamed && fact("To blame: ", blamed),
    !culprit_sha && !isPage && suspectLines(incident),
    note && element("blockquote", note),
    element("p.facts", separated([owner && `Owner: ${owner}`, ticket])),
    facts(incident, !isPage && text.incidentLink(incident_id)),
  ];
  const states = [status === "open" ? incident.verdict : status, incident.is_stale && "stopped"];
  return card(!isPage && `incident ${incident_id}`, incident, states, story);
}

/** It says what landed there, which is not to say what did it. @param {Improvement} improvement */
export function improvementCard(improvement) {
  const { project, commit_order, commit_title, prs, is_suite_wide, status } = improvement;
  const pulls = prs.length > PULLS_SHOWN ? `${prs.length} pull requests` : pullLinks(project, prs);
  const sentences = [
    commit_title && ["First seen at ", element("q", commit_title), "."],
    prs.length > 0 && ["The range holds ", pulls, "."],
    improvement.is_from_commits === false && "No commit in the range can affect a benchmark.",
    is_suite_wide && "Much of the suite moved at once, as it does when a host changes.",
    FATES[status],
  ];
  const story = [element("p", separated(sentences, " ")), facts(improvement)];
  const state = is_suite_wide ? "suite_wide" : "improved";
  return card(`${project} ${commit_order} ${state}`, improvement, [state], story);
}

/** @param {string} name @param {Shift} shift */
export function stepTable(name, { steps }) {
  const rows = steps.map((step) => withSeries({ ...step, incident_id: null }));
  const others = steps.filter(({ is_counted }) => !is_counted).length;
  const why = "recovered, muted, or placed at a nearby commit";
  return [
    table(name, rows, [TEST, RUNNER, CHANGE, LEVELS, VERDICT, EVIDENCE]),
    others > 0 && text.remark(`The incident's size leaves out ${counted(others, "row")}: ${why}.`),
  ];
}

/**
 * @param {string | false} name unique on the page; without one, it has no charts and no table
 * @param {Shift} shift @param {(string | false)[]} states @param {Content} story
 */
function card(name, shift, states, story) {
  const members = shift.steps.filter(({ is_counted }) => is_counted).map(withSeries);
  const tests = distinct(members, ({ test_id }) => test_id);
  const summary = `Evidence for ${counted(tests.length, "test")}`;
  const rise = text.riseText(members[0]);
  const size = [
    element("strong", formatChange(shift.largest_pct)),
    rise && element("small", rise),
    members.length > 1 && element("small", `median ${formatChange(shift.typical_change_pct)}`),
    states.map(text.badge),
  ];
  const names = tests.length > 1 && familyNames(tests);
  return element(
    "article.card.incident",
    { "data-status": shift.largest_pct > 0 ? "improved" : shift.status },
    element("div.size", size),
    element("div.story", element("h3", headline(shift, members, tests.length)), names, story),
    name && [sparklines(members), folded(name, summary, () => stepTable(name, shift))],
  );
}

/**
 * Such as "3 tests slower on GPU since 94abb50".
 * @param {Shift} shift @param {Series[]} members @param {number} tests
 */
function headline({ project, status, largest_pct, commit_sha }, members, tests) {
  const runners = [...new Set(members.map(({ runner }) => runner))].sort();
  const hasOthers = runnersOf(project).length > 1;
  const isSpeed = members.every(({ unit }) => unit === "s" || unit.endsWith("/s"));
  const words = [
    !chosenProject() && `${project}:`,
    tests === 1 ? members[0].name : counted(tests, "test"),
    (isSpeed ? ["slower", "faster"] : ["worse", "better"])[Number(largest_pct > 0)],
    hasOthers && `on ${runners.length > 3 ? counted(runners.length, "runner") : listed(runners)}`,
    ["recovered", "lost"].includes(status) ? "for a while from" : "since",
    text.commitLink(project, commit_sha),
  ];
  return separated(words, " ");
}

/** The tests that moved, counted by family. @param {Series[]} tests */
function familyNames(tests) {
  const families = grouped(tests, ({ family }) => family);
  const names = families.slice(0, NAMES_SHOWN).map(([first, ...rest]) => {
    const family = first.family.slice(first.test_id.length - first.name.length);
    const name = text.link(text.chartAddress(first), rest.length ? family : first.name);
    return [name, rest.length > 0 && `\u00a0×${rest.length + 1}`];
  });
  return element("p.facts", separated(names, ", "), families.length > NAMES_SHOWN && " and more");
}

/**
 * The largest change, beside the largest on another runner, the next largest, or the test
 * elsewhere.
 * @param {(Series & Step)[]} members
 */
function sparklines(members) {
  const [first, second] = new Set([...distinct(members, runnerName), ...members]);
  const elsewhere = runnersOf(first.project)
    .filter((runner) => !isSameRunner(runner, first))
    .map((runner) => withSeries({ ...runner, test_id: first.test_id, metric: first.metric }))
    .find(({ points }) => points);
  return element(
    "div.sparklines",
    [first, second].map((one) => one && sparkline(one, text.changeLabel(one.change_pct), one)),
    !second && elsewhere && sparkline(elsewhere, "Compare:", { commit_order: first.commit_order }),
  );
}

/** @param {Shift} shift @param {Content} [name] */
function facts(shift, name) {
  const { commit_sha, commits, dated_at } = shift;
  const range = [commits ? counted(commits, "commit") : "commits", " ", text.rangeLink(shift)];
  return element("p.facts", separated([name, commit_sha && range, text.date(dated_at)]));
}

/** @param {Incident} incident */
function suspectLines({ project, incident_id, suspects, suspect_count }) {
  /** @type {Content[]} */
  const lines = (suspects ?? []).map((one) => ["Suspect ", text.suspectName(project, one)]);
  const rest = (suspect_count ?? 0) - lines.length;
  const more = counted(rest, lines.length ? "more suspect" : "suspect");
  if (rest > 0) lines.push([text.link(address("incident", { id: incident_id, project }), more)]);
  return lines.map((line) => element("p.facts", line));
}

/** @param {string} label @param {Content} content */
function fact(label, content) {
  return element("p.cause", element("strong", label), content);
}

/** @param {string} project @param {number[]} prs */
function pullLinks(project, prs) {
  const links = prs.map((pr) => text.pullLink(project, pr));
  return separated(links, ", ");
}
