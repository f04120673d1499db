// An axis of commits: which of them to name, and the notes that people left on them.

import { catalogue } from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { formatDate, shortSha } from "../lib/format.js";
import { isPresent, sorted } from "../lib/lists.js";
import { commitLink } from "../parts/links.js";

const LABEL_WIDTH = 100;
const NOTE_MARK_WIDTH = 36;

export const NOTHING_ON_MAIN = "Nothing to draw: no measurement has a place in main's history.";

/**
 * As many as can be named in `width` pixels without touching, always including the newest.
 * @template {{ place: number }} T @param {T[]} items @param {Span} span @param {number} width
 */
export function spacedOut(items, [from, to], width) {
  const gap = (LABEL_WIDTH * (to - from)) / width;
  /** @type {T[]} */
  const chosen = [];
  for (const item of items.toReversed()) {
    const room = (chosen[0]?.place ?? Infinity) - item.place;
    if (item.place >= from && item.place <= to && room >= gap) chosen.unshift(item);
  }
  return chosen;
}

/** @param {Commit} commit */
export function commitLabels({ commit_sha, dated_at }) {
  return [commit_sha && shortSha(commit_sha).slice(0, 12), formatDate(dated_at)].filter(isPresent);
}

/** @param {Commit} commit @returns {Content[]} */
export function describeCommit({ commit_sha, dated_at, commit_title }) {
  const name = element("strong", commit_sha ? shortSha(commit_sha) : "Unnamed commit");
  return [separated([name, formatDate(dated_at)]), commit_title];
}

/** A runner's annotations, oldest first, numbered from 1. @param {LaneKey} lane */
export function notesOf(lane) {
  const notes = catalogue.triage.filter(
    ({ decision, project, runner }) =>
      decision === "annotate" && project === lane.project && runner === lane.runner,
  );
  return sorted(notes, (note) => note.commit_order).map((note, index) => ({
    ...note,
    number: index + 1,
  }));
}

/**
 * The numbers to show above the notes in view. Neighbours share a label, such as "2–4".
 * @param {{ place: number, number: number }[]} notes @param {Span} span @param {number} width
 */
export function noteMarks(notes, [from, to], width) {
  const gap = (NOTE_MARK_WIDTH * (to - from)) / width;
  /** @type {{ place: number, first: number, text: string }[]} */
  const marks = [];
  for (const { place, number } of notes.filter(({ place }) => place >= from && place <= to)) {
    const last = marks.at(-1);
    if (last && place - last.place < gap) last.text = `${last.first}–${number}`;
    else marks.push({ place, first: number, text: `${number}` });
  }
  return marks;
}

/** The notes in full, under the chart that shows their numbers. @param {LaneKey} lane */
export function noteList(lane) {
  const items = notesOf(lane).map(({ number, commit_sha, commit_order, note }) =>
    element(
      "li",
      element("span.note-mark", `${number}`),
      element(
        "p",
        ["From ", commitLink(lane.project, commit_sha)],
        commit_order === null && " (not measured since)",
        `: ${note ?? "a known change"}`,
      ),
    ),
  );
  return items.length > 0 && element("ol.notes", items);
}
