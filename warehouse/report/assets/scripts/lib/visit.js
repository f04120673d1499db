// The page's address, and how the page was left: scroll, focus, open lists, zoom and the like.
//
// Each entry of the browser's history is a visit with an id. Its state is stored under that id and
// not in the entry, because the browser tells of Back only once the entry can no longer be changed.

import { isPresent } from "#lib/dom.js";

const FOCUSABLE = "a[href], button, input, select, summary, [tabindex]";

/** The current visit. `ended` is aborted when it ends, for whatever must not outlive its page. */
export const visit = {
  page: "",
  query: /** @type {Query} */ ({}),
  state: /** @type {Record<string, any>} */ ({}),
  ended: new AbortController(),
};
/** @type {string | undefined} */
let shownId;

/**
 * An address is made of names, so that it outlives the report.
 * @param {string} page @param {Record<string, string | number | Absent>} parameters
 */
export function address(page, parameters) {
  const given = Object.entries(parameters)
    .filter(([, value]) => isPresent(value) && value !== "")
    .map(([name, value]) => [name, String(value)]);
  return given.length ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

/** Put state that is worth sharing into the address, without drawing again. @param {Query} more */
export function amendAddress(more) {
  history.replaceState(history.state, "", address(visit.page, Object.assign(visit.query, more)));
}

export function saveVisit() {
  if (!shownId) return;
  // The same state gives the same page, so a control's place among the others identifies it.
  const focus = [...document.querySelectorAll(FOCUSABLE)].indexOf(Object(document.activeElement));
  const state = JSON.stringify({ ...visit.state, scroll: scrollY, focus });
  storage()?.setItem(shownId, state);
}

/** Move on to the browser's current entry. */
export function beginVisit() {
  saveVisit();
  shownId = undefined;
  visit.ended.abort();
  visit.ended = new AbortController();
  history.scrollRestoration = "manual";
  history.replaceState(history.state ?? `benchhouse-${Math.random()}`, "");
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/) ?? [];
  visit.page = page;
  visit.query = Object.fromEntries(new URLSearchParams(query));
  visit.state = JSON.parse(storage()?.getItem(history.state) ?? "{}");
}

/** Return to where the visit was left. @param {HTMLElement | Absent} otherwise takes the focus */
export function resumeVisit(otherwise) {
  const control = document.querySelectorAll(FOCUSABLE)[visit.state.focus] ?? otherwise;
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  scrollTo(0, visit.state.scroll ?? 0);
  shownId = history.state;
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    return undefined; // A browser that forbids storage starts each page afresh.
  }
}
