// The catalogue, which comes with the page, and the files that are loaded on demand.

import { element, fixture } from "#lib/dom.js";
import { runnerName } from "#lib/format.js";
import { visit } from "#lib/visit.js";

/** @type {Catalogue} */
export const catalogue = Reflect.get(fixture("#catalogue"), "data");
export const projects = [...new Set(catalogue.runners.map(({ project }) => project))];

const seriesByKey = new Map(catalogue.series.map((series) => [keyOf(series), series]));
const sources = new Map(catalogue.files.map(([key, src]) => [JSON.stringify(key), src]));
const scripts = new Map();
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
  return catalogue.incidents.find(({ incident_id }) => incident_id === id);
}

/** The project that the page is about, or undefined when it is about several. */
export function chosenProject() {
  const { page, query } = visit;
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
export function runnersOf(project) {
  return catalogue.runners.filter((runner) => runner.project === project);
}

/** The runner, with its project if the page has several. @param {RunnerKey} key */
export function fullRunnerName(key) {
  return chosenProject() ? runnerName(key) : `${key.project} · ${runnerName(key)}`;
}

/** @param {RunnerKey} one @param {Partial<RunnerKey>} other */
export function isSameRunner(one, other) {
  return one.runner === other.runner && one.environment === (other.environment ?? "");
}

/** @param {string} src @returns {Promise<any>} the data that the script holds */
export function loadScript(src) {
  if (!scripts.has(src)) {
    const loading = new Promise((resolve, reject) => {
      const script = element("script", { src });
      script.onload = () => resolve(Reflect.get(script, "data"));
      script.onerror = () => {
        scripts.delete(src);
        reject(new Error(`${src} did not load. If the report was rewritten, reload the page.`));
      };
      document.head.append(script);
    });
    scripts.set(src, loading);
  }
  return scripts.get(src);
}

/**
 * The rows of each view in a file, as write.py lists them. A view without rows is left out.
 * @param {string} kind @param {Record<string, unknown>} key @returns {Promise<Partial<Views>>}
 */
export async function load(kind, key) {
  const src = sources.get(JSON.stringify([kind, ...Object.values(key)]));
  /** @type {[string, object[]][]} */
  const views = Object.entries(src ? await loadScript(src) : {});
  const withKey = (/** @type {object} */ row) => ({ ...key, ...row });
  return Object.fromEntries(views.map(([view, rows]) => [view, rows.map(withKey)]));
}

/**
 * A view that is stored by project, of one project or all.
 * @template {keyof Views} View @param {View} view @returns {Promise<Views[View]>}
 */
export async function loadList(view, project = chosenProject()) {
  const files = (project ? [project] : projects).map((project) => load("project", { project }));
  return Object((await Promise.all(files)).flatMap((file) => Object(file[view] ?? [])));
}

/** @param {Series} series @returns {Promise<SeriesHistory>} */
export async function loadHistory(series) {
  const { project, test_id, metric } = series;
  const {
    trends = [],
    steps = [],
    diamonds = [],
  } = await load("test", { project, test_id, metric });
  const isOwn = (/** @type {RunnerKey} */ row) => isSameRunner(row, series);
  const { points = [], band_pct = null } = trends.find(isOwn) ?? {};
  return {
    ...series,
    band_pct,
    trend: points.map(([x, value, adjusted, level]) => ({ x, value, adjusted, level })),
    steps: steps.filter(isOwn),
    diamonds: diamonds.filter(isOwn),
  };
}
