// How a page was left, for Back and reload: scroll, focus, open lists, zoom and the like.
//
// Each entry of the browser's history is a visit with an id. Its state is stored under that id and
// not in the entry, because the browser tells of Back only once the entry can no longer be changed.

import { focusables } from "../lib/dom.js";

/** @type {{ id: string, state: Record<string, any>, isShown: boolean }} */
let visit = { id: "", state: {}, isShown: false };
let shown = new AbortController();

/** @template T @param {string} name @returns {Memory<T>} */
export function inHistory(name) {
  const { state } = visit;
  return {
    get: () => state[name],
    set(value) {
      state[name] = value;
    },
  };
}

/** Aborted when the visit ends, for whatever must not outlive its page. */
export function whileShown() {
  return shown.signal;
}

export function saveVisit() {
  if (!visit.isShown) return;
  visit.state.scroll = scrollY;
  // The same state gives the same page, so a control's place among the others identifies it.
  visit.state.focus = focusables(document).indexOf(
    /** @type {HTMLElement} */ (document.activeElement),
  );
  withStorage((storage) => storage.setItem(visit.id, JSON.stringify(visit.state)));
}

/** Move on to the browser's current entry. */
export function beginVisit() {
  saveVisit();
  shown.abort();
  shown = new AbortController();
  history.scrollRestoration = "manual";
  const id = history.state?.visit ?? `benchhouse-${Math.random()}`;
  history.replaceState({ visit: id }, "");
  const state = JSON.parse(withStorage((storage) => storage.getItem(id)) ?? "{}");
  visit = { id, state, isShown: false };
}

/** Return to where the visit was left. @param {HTMLElement | Absent} otherwise takes the focus */
export function resumeVisit(otherwise) {
  const { scroll = 0, focus = -1 } = visit.state;
  const control = focusables(document)[focus] ?? otherwise;
  if (control) control.focus({ preventScroll: true });
  scrollTo(0, scroll);
  visit.isShown = true;
}

/** @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined; // A browser that forbids storage starts each page afresh.
  }
}
