// The chart of one series: points, fitted level, noise band, change points and pull requests.

const BAND_DEVIATIONS = 2;
const LEAST_SPAN = 0.08;
const LOG_SCALE_RATIO = 30;

/** `range` is the first and last commit to show, which charts side by side have in common. */
function drawChart(node, series, { points, changes, pulls }, commits, [first, last]) {
  const margin = Math.max(0.5, (last - first) / 60);
  const notes = annotationMarks(series, (order) => order ?? NaN);
  const shown = [...commits].filter(([order]) => order >= first && order <= last);
  return plot(node, {
    traces: [
      bandTrace(series, points),
      pullTrace(pulls),
      ...pointTraces(points),
      levelTrace(points),
      changeTrace(changes),
    ],
    layout: {
      margin: { l: 8, r: 36, t: 24, b: 8 },
      xaxis: { ...commitAxis(shown, node.clientWidth), range: [first - margin, last + margin] },
      yaxis: valueAxis(series.unit, points),
      shapes: [...changes.map(changeLine), ...notes.shapes],
      annotations: notes.annotations,
    },
    describe: ({ x, data, pointIndex }) => {
      const item = data.customdata[pointIndex];
      if (item.pr) return describePull(item, commits.get(x), series);
      const [point, change] = [points, changes].map((items) =>
        items.find(({ order }) => order === x),
      );
      return [
        ...describeCommit(commits.get(x)),
        ...describePoint(point, series),
        change && describeChange(change),
      ];
    },
    follow: ({ x, data, pointIndex }) => {
      const { pr } = data.customdata[pointIndex];
      const href = pr
        ? githubAddress(series.project, `pull/${pr}`)
        : commitAddress(series.project, commits.get(x).commit_sha);
      if (href) open(href, "_blank", "noreferrer");
    },
  });
}

function valueAxis(unit, points) {
  const [least, most] = extent(points.map(({ value }) => value));
  const isWide = least > 0 && most > LOG_SCALE_RATIO * least;
  const scale = isWide
    ? { type: "log", dtick: 1 }
    : { nticks: 7, autorangeoptions: { include: surroundings(points) } };
  const isPrefixed = takesPrefix(unit) && (unit === "s" || most >= 1000);
  const ticks = isPrefixed && { tickformat: "~s", ticksuffix: unit === "ops/s" ? "" : unit };
  return { ...axisStyle(), ...scale, ...ticks, ticklabelstandoff: 6 };
}

/** Values around the level to keep in view, so that a quiet test's noise is not blown up. */
function surroundings(points) {
  const [least, most] = extent(points.map(({ level }) => level));
  return [most * (1 - LEAST_SPAN), least * (1 + LEAST_SPAN)].filter(Number.isFinite);
}

/** The level as a staircase, which steps halfway between two measured commits. */
function staircase(points) {
  return points.flatMap(({ order, level }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    return [
      before?.level !== level && {
        order: before ? (before.order + order) / 2 : order - 0.25,
        level,
      },
      after?.level !== level && { order: after ? (order + after.order) / 2 : order + 0.25, level },
    ].filter(Boolean);
  });
}

function lineTrace(name, corners, style) {
  const [x, y] = [corners.map(({ order }) => order), corners.map(({ level }) => level)];
  return { name, x, y, mode: "lines", hoverinfo: "skip", ...style };
}

function markerTrace(name, items, valueOf, marker) {
  const [x, y] = [items.map(({ order }) => order), items.map(valueOf)];
  return { name, x, y, customdata: items, mode: "markers", hoverinfo: "none", marker };
}

function levelTrace(points) {
  return lineTrace("level", staircase(points), { line: { color: themeColor("text"), width: 1.5 } });
}

function bandTrace({ noise_pct }, points) {
  const factor = (1 + noise_pct / 100) ** BAND_DEVIATIONS;
  const edge = (scale) =>
    staircase(points).map(({ order, level }) => ({ order, level: level * scale }));
  const outline = [...edge(factor), ...edge(1 / factor).reverse()];
  return lineTrace("noise", outline, {
    fill: "toself",
    fillcolor: themeColor("band"),
    line: { width: 0 },
  });
}

function pointTraces(points) {
  const size = points.length > 400 ? 3 : points.length > 30 ? 5 : 8;
  const moved = points.filter(({ value, adjusted }) => value !== adjusted);
  return [
    markerTrace("measured", moved, ({ value }) => value, { size, color: themeColor("ghost") }),
    markerTrace("main", points, ({ adjusted }) => adjusted, { size, color: themeColor("point") }),
  ];
}

function pullTrace(pulls) {
  const size = pulls.length > 100 ? 5 : 9;
  return markerTrace("pulls", pulls, ({ value }) => value, {
    size,
    symbol: "diamond-open",
    color: themeColor("pull"),
  });
}

function changeColor({ change_pct }) {
  return themeColor(change_pct < 0 ? "worse" : "better");
}

function changeTrace(changes) {
  return markerTrace("changes", changes, ({ level_after }) => level_after, {
    size: 14,
    symbol: changes.map(({ level_before, level_after }) =>
      level_after < level_before ? "triangle-down" : "triangle-up",
    ),
    color: changes.map(changeColor),
    line: { color: themeColor("surface"), width: 1 },
  });
}

function changeLine(change) {
  const line = {
    color: changeColor(change),
    width: 1,
    dash: change.verdict === "unconfirmed" ? "dash" : "solid",
  };
  return {
    type: "line",
    layer: "below",
    opacity: 0.5,
    x0: change.order,
    x1: change.order,
    yref: "paper",
    y0: 0,
    y1: 1,
    line,
  };
}

function describePoint({ value, adjusted, level }, { unit }) {
  return [
    ["Measured ", element("strong", formatValue(value, unit))],
    adjusted !== value && `Allowing for the host ${formatValue(adjusted, unit)}`,
    `Level ${formatValue(level, unit)}`,
  ];
}

function describeChange({ change_pct, verdict }) {
  return [changeLabel(change_pct), " from here ", badge(verdict)];
}

function describePull({ pr, title, value, change_pct, verdict }, base, { unit }) {
  return [
    [element("strong", `PR #${pr}`), base.commit_sha && ` on ${shortSha(base.commit_sha)}`],
    title,
    ["Measured ", element("strong", formatValue(value, unit))],
    [isPresent(change_pct) && [changeLabel(change_pct), " against its baseline "], badge(verdict)],
  ];
}

function chartLegend() {
  const keys = {
    point: "main, allowing for the host",
    ghost: "as measured",
    level: "fitted level",
    band: `noise (±${BAND_DEVIATIONS}σ)`,
    change: "change point",
    pull: "pull request, at its base",
  };
  const entries = Object.entries(keys).map(([key, text]) =>
    element("li", element("i", { class: `key-${key}` }), text),
  );
  return element("ul.legend", entries);
}
