// Addresses inside the report. They are made of names, so that they outlive it.

import { isPresent } from "../lib/lists.js";

/** @param {string} page @param {Record<string, string | number | Absent>} parameters */
export function address(page, parameters) {
  const given = Object.entries(parameters)
    .filter(([, value]) => isPresent(value) && value !== "")
    .map(([name, value]) => [name, String(value)]);
  return given.length ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

/** @type {{ hash?: string, page: string, query: Query }} */
let parsed = { page: "", query: {} };

export function currentAddress() {
  const { hash } = location;
  if (hash !== parsed.hash) {
    const [, page, query] = hash.match(/^#?\/?([^?]*)\??(.*)$/) ?? [];
    parsed = { hash, page, query: Object.fromEntries(new URLSearchParams(query)) };
  }
  return parsed;
}

/**
 * State that is worth sharing in a link. Setting it does not draw the page again.
 * @param {string} name @returns {Memory<string>}
 */
export function inAddress(name) {
  return {
    get: () => currentAddress().query[name],
    set(value) {
      const { page, query } = currentAddress();
      history.replaceState(history.state, "", address(page, { ...query, [name]: value }));
    },
  };
}

/** @param {SeriesKey} series */
export function chartAddress({ project, test_id, metric, runner, environment }) {
  return address("test", { project, test: test_id, metric, runner, environment });
}

/** @param {LaneKey} lane */
export function heatmapAddress({ project, runner, environment }) {
  return address("heatmap", { project, runner, environment });
}

/** @param {Incident} incident */
export function incidentAddress({ incident_id, project }) {
  return address("incident", { id: incident_id, project });
}

/** @param {string} project @param {number} pr */
export function pullAddress(project, pr) {
  return address("pr", { project, pr });
}
