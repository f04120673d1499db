// The files that are loaded on demand. They are scripts, since a page on file:// cannot fetch.

import { element } from "../lib/dom.js";
import { catalogue, chosenProject, isSameRunner, projects } from "./catalogue.js";

const addresses = new Map(catalogue.files.map(([key, src]) => [JSON.stringify(key), src]));
const loaded = new Map();

/** @param {string} src @returns {Promise<any>} the data that the script holds */
export function loadScript(src) {
  if (!loaded.has(src)) {
    const loading = new Promise((resolve, reject) => {
      const script = element("script", { src });
      script.onload = () => resolve(Reflect.get(script, "data"));
      script.onerror = () => {
        loaded.delete(src);
        reject(new Error(`${src} did not load. If the report was rewritten, reload the page.`));
      };
      document.head.append(script);
    });
    loaded.set(src, loading);
  }
  return loaded.get(src);
}

/** The data stored under a key, or undefined when the report has none. @param {unknown[]} key */
async function loadData(...key) {
  const src = addresses.get(JSON.stringify(key));
  return src && loadScript(src);
}

/** A project's commits by their `commit_order`. @param {string} project */
export async function loadCommits(project) {
  /** @type {Commit[]} */
  const commits = (await loadData("commits", project)) ?? [];
  return new Map(commits.map((commit) => [commit.commit_order, commit]));
}

/** @param {SeriesKey} series @returns {Promise<SeriesHistory>} */
export async function loadHistory(series) {
  /** @type {(Runner & Omit<SeriesHistory, "points"> & { points: number[][] })[]} */
  const lanes = (await loadData("test", series.project, series.test_id, series.metric)) ?? [];
  const lane = lanes.find((one) => isSameRunner(one, series));
  const points = lane?.points ?? [];
  return {
    points: points.map(([order, value, adjusted, level]) => ({ order, value, adjusted, level })),
    changes: lane?.changes ?? [],
    pulls: lane?.pulls ?? [],
  };
}

/** @param {LaneKey} lane @returns {Promise<{ orders: number[], tests: HeatRow[] } | undefined>} */
export function loadHeatmap({ project, runner, environment }) {
  return loadData("heatmap", project, runner, environment);
}

/** A list that is stored by project, of one project or all. @param {string} kind */
async function loadList(kind, project = chosenProject()) {
  const lists = (project ? [project] : projects).map((name) => loadData(kind, name));
  return (await Promise.all(lists)).flatMap((list) => list ?? []);
}

/** @param {string} [project] @returns {Promise<Pull[]>} */
export function loadPulls(project) {
  return loadList("pulls", project);
}

/** @param {string} [project] @returns {Promise<Improvement[]>} */
export function loadImprovements(project) {
  return loadList("improvements", project);
}

/** @param {Incident} incident @returns {Promise<Causes>} */
export async function loadCauses({ project, incident_id }) {
  return (await loadList("causes", project)).find((one) => one.incident_id === incident_id);
}

/** @returns {Promise<Noise[]>} */
export function loadNoise() {
  return loadList("noise");
}

/** @param {Pull} pull @returns {Promise<PullDetail | undefined>} */
export function loadPull({ project, pr }) {
  return loadData("pull", project, pr);
}

/** @param {Series} series @returns {Promise<Curve[]>} */
export async function loadCurves({ project, family, metric }) {
  return (await loadData("scaling", project, family, metric)) ?? [];
}

/** @param {string} project @returns {Promise<Comparable | undefined>} */
export function loadComparable(project) {
  return loadData("compare", project);
}

/** @param {LaneKey} lane @param {Span} orders @returns {Promise<Mean[]>} */
export async function loadMeans({ project, runner, environment }, orders) {
  return (await loadData("means", project, runner, environment, ...orders)) ?? [];
}
