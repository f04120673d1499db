// The catalogue, which comes with the page: every lane, series, incident and decision.

import { fixture } from "../lib/dom.js";
import { runnerName } from "../lib/format.js";
import { currentAddress } from "../state/address.js";

/** @type {Catalogue} */
export const catalogue = Reflect.get(fixture("#catalogue"), "data");
export const projects = [...new Set(catalogue.lanes.map(({ project }) => project))];

const seriesByKey = new Map(catalogue.series.map((series) => [keyOf(series), series]));
const incidentsById = new Map(catalogue.incidents.map((one) => [one.incident_id, one]));
const metrics = new Map(projects.map((project) => [project, new Set()]));
for (const { project, metric } of catalogue.series) metrics.get(project)?.add(metric);

/** @param {SeriesKey} series */
function keyOf({ project, runner, environment, test_id, metric }) {
  return [project, runner, environment, test_id, metric].join("\0");
}

/** A row with the names and unit of its series. @template {SeriesKey} T @param {T} row */
export function withSeries(row) {
  return { .../** @type {Series} */ (seriesByKey.get(keyOf(row))), ...row };
}

/** @param {number | null} id */
export function findIncident(id) {
  return incidentsById.get(id ?? NaN);
}

/** The project that the page is about, or undefined when it is about several. */
export function chosenProject() {
  const { page, query } = currentAddress();
  const implied = page === "incident" ? findIncident(Number(query.id))?.project : undefined;
  return implied ?? (query.project || (projects.length === 1 ? projects[0] : undefined));
}

/** @template {{ project: string | null }} T @param {T[]} rows */
export function ofChosenProject(rows) {
  const chosen = chosenProject();
  return rows.filter(({ project }) => !chosen || !project || project === chosen);
}

/** The metric, unless the project has no other. @param {SeriesKey} series */
export function tellingMetric({ project, metric }) {
  return metrics.get(project)?.size !== 1 && metric;
}

/** @param {string} project */
export function hasSeveralRunners(project) {
  return catalogue.lanes.filter((lane) => lane.project === project).length > 1;
}

/** @param {LaneKey} lane */
export function laneName(lane) {
  return chosenProject() ? runnerName(lane) : `${lane.project} · ${runnerName(lane)}`;
}

/** @param {Runner} one @param {Partial<Runner>} other */
export function isSameRunner(one, other) {
  return one.runner === other.runner && one.environment === (other.environment ?? "");
}

/** @param {SeriesKey} one @param {SeriesKey} other */
export function isSameTest(one, other) {
  return (
    one.project === other.project && one.test_id === other.test_id && one.metric === other.metric
  );
}
