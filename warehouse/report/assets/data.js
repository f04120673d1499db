// The catalogue, which comes with the page, and the files that are loaded on demand.

const catalogue = document.getElementById("catalogue").data;
const fileAddresses = new Map(
  catalogue.files.map(([key, address]) => [JSON.stringify(key), address]),
);
const loadedScripts = new Map();
const hasManyProjects = distinct(catalogue.lanes, (lane) => lane.project).length > 1;
const hasManyMetrics = distinct(catalogue.series, (series) => series.metric).length > 1;

function loadScript(address) {
  if (!loadedScripts.has(address)) {
    const loading = new Promise((resolve, reject) => {
      const onload = ({ target }) => resolve(target.data);
      const onerror = () => {
        loadedScripts.delete(address);
        reject(
          new Error(`${address} did not load. If the report has been rewritten, reload the page.`),
        );
      };
      document.head.append(element("script", { src: address, onload, onerror }));
    });
    loadedScripts.set(address, loading);
  }
  return loadedScripts.get(address);
}

/** The data stored under a key, or undefined when the report has none. */
async function loadData(...key) {
  const address = fileAddresses.get(JSON.stringify(key));
  return address && loadScript(address);
}

/** A project's commits by their `commit_order`. */
async function loadCommits(project) {
  const commits = (await loadData("commits", project)) ?? [];
  return new Map(commits.map((commit) => [commit.commit_order, commit]));
}

/** One series' points on main, its change points and its pull requests' measurements. */
async function loadHistory(series) {
  const { project, test_id, metric } = series;
  const [lanes = [], titled = []] = await Promise.all([
    loadData("test", project, test_id, metric),
    loadData("pulls", project),
  ]);
  const titles = new Map(titled.map(({ pr, title }) => [pr, title]));
  const history = lanes.find((lane) => isSameRunner(lane, series));
  return {
    points: (history?.points ?? []).map(([order, value, adjusted, level]) => ({
      order,
      value,
      adjusted,
      level,
    })),
    changes: history?.changes ?? [],
    pulls: (history?.pulls ?? []).map((pull) => ({ ...pull, title: titles.get(pull.pr) })),
  };
}

function isSameRunner(one, other) {
  return one.runner === other.runner && one.environment === other.environment;
}

function isSameTest(one, other) {
  return (
    one.project === other.project && one.test_id === other.test_id && one.metric === other.metric
  );
}

function isSameLane(one, other) {
  return one.project === other.project && isSameRunner(one, other);
}

function annotationsOf(lane) {
  return catalogue.triage.filter(
    ({ decision, project, runner }) =>
      decision === "annotate" && project === lane.project && runner === lane.runner,
  );
}

function laneName(lane) {
  return hasManyProjects ? `${lane.project} · ${runnerName(lane)}` : runnerName(lane);
}

/** The first item for each key. */
function distinct(items, keyOf) {
  const firsts = new Map();
  for (const item of items) if (!firsts.has(keyOf(item))) firsts.set(keyOf(item), item);
  return [...firsts.values()];
}

function total(items, valueOf) {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}

/** The least and the greatest of some numbers. */
function extent(numbers) {
  return numbers
    .filter(Number.isFinite)
    .reduce(
      ([least, most], number) => [Math.min(least, number), Math.max(most, number)],
      [Infinity, -Infinity],
    );
}

/** Whether every word of the query occurs in the series' names. */
function matchesSearch(series, query) {
  const names = `${series.test_id} ${series.metric} ${laneName(series)}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => names.includes(word));
}
