// What the plotly charts share: loading the library, the theme, commit axes and the tooltip.

const COMMIT_LABEL_WIDTH = 115;
const NOTHING_ON_MAIN = "Nothing to draw: no measurement has a place in the history of main.";
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  showTips: false,
  doubleClickDelay: 300,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** plotly reads a subset of HTML in every label. */
function plotText(text, limit) {
  const letters = [...text];
  const half = Math.floor(limit / 2);
  const short =
    letters.length > limit
      ? [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("")
      : text;
  return short
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll("$", "&#36;");
}

function axisStyle() {
  return {
    gridcolor: themeColor("grid"),
    linecolor: themeColor("border"),
    zeroline: false,
    automargin: true,
  };
}

/**
 * An axis whose places have names. `labels` pairs places with their text, and `meta` keeps them so
 * that zooming in can show more of them.
 */
function labelledAxis(labels, limit) {
  const meta = { labels, limit };
  return { ...axisStyle(), ...ticksWithin([-Infinity, Infinity], meta), meta, showgrid: false };
}

/** Evenly spaced, and ending on the last place so that the newest commit is named. */
function ticksWithin(range, { labels, limit }) {
  const visible = labels.filter(
    ([place]) => place >= Math.min(...range) && place <= Math.max(...range),
  );
  const step = Math.ceil(visible.length / limit);
  const chosen = visible.filter((_, index) => (visible.length - 1 - index) % step === 0);
  return { tickvals: chosen.map(([place]) => place), ticktext: chosen.map(([, text]) => text) };
}

/** `places` pairs each place on the axis with its commit. */
function commitAxis(places, width) {
  const label = ({ commit_sha, dated_at }) =>
    [commit_sha && plotText(shortSha(commit_sha), 12), formatDate(dated_at)]
      .filter(Boolean)
      .join("<br>");
  const labels = places.map(([place, commit]) => [place, label(commit)]);
  const limit = Math.max(2, Math.floor(width / COMMIT_LABEL_WIDTH));
  return {
    ...labelledAxis(labels, limit),
    tickangle: 0,
    showline: true,
    ticks: "outside",
    tickcolor: themeColor("border"),
  };
}

function relabel(node) {
  const update = {};
  for (const axis of ["xaxis", "yaxis"]) {
    const { range, meta } = node.layout[axis];
    for (const [key, value] of Object.entries(meta ? ticksWithin(range, meta) : {}))
      update[`${axis}.${key}`] = value;
  }
  Plotly.update(node, {}, update); // unlike relayout, this does not raise the event again
}

/** Dotted lines, with their notes, where somebody recorded a change to the runner. */
function annotationMarks(lane, placeOf) {
  const notes = annotationsOf(lane)
    .map((annotation) => ({ ...annotation, x: placeOf(annotation.commit_order) - 0.5 }))
    .filter(({ x }) => Number.isFinite(x));
  const color = themeColor("text");
  return {
    shapes: notes.map(({ x }) => ({
      type: "line",
      x0: x,
      x1: x,
      yref: "paper",
      y0: 0,
      y1: 1,
      line: { color, width: 1, dash: "dot" },
    })),
    annotations: notes.map(({ x, note }) => ({
      x,
      yref: "paper",
      y: 0,
      yanchor: "bottom",
      showarrow: false,
      text: plotText(note ?? "known change", 40),
      font: { color },
      bgcolor: themeColor("surface"),
      bordercolor: themeColor("border"),
      borderpad: 3,
    })),
  };
}

/** Draw a chart. `describe` gives a point's tooltip, and `follow` acts on a click. */
async function plot(node, { traces, layout, describe, follow }) {
  await loadScript(catalogue.plotly);
  if (!node.isConnected) return;
  // A finger drags to scroll and taps to see the tooltip, so it neither zooms nor follows.
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const dragmode = !isTouch && "zoom";
  await Plotly.newPlot(node, traces, { ...themedLayout(node), dragmode, ...layout }, PLOT_CONFIG);
  node.on("plotly_relayout", () => relabel(node));
  node.on("plotly_hover", ({ points, event }) => showTooltip(describe(points[0]), event));
  node.on("plotly_unhover", hideTooltip);
  if (!isTouch) onSingleClick(node, follow);
}

function themedLayout(node) {
  const [faint, clear] = [themeColor("faint"), "rgba(0, 0, 0, 0)"];
  return {
    font: { family: getComputedStyle(node).fontFamily, size: 11, color: faint },
    modebar: { bgcolor: clear, color: faint, activecolor: themeColor("text") },
    paper_bgcolor: clear,
    plot_bgcolor: clear,
    showlegend: false,
    hovermode: "closest",
  };
}

/** plotly also reports the first click of a double click, which is meant to zoom out. */
function onSingleClick(node, action) {
  let timer;
  node.on("plotly_click", ({ points, event }) => {
    clearTimeout(timer);
    if (event.detail < 2) timer = setTimeout(action, PLOT_CONFIG.doubleClickDelay, points[0]);
  });
  node.on("plotly_doubleclick", () => clearTimeout(timer));
}

function releasePlots(container) {
  hideTooltip();
  for (const node of container.querySelectorAll(".js-plotly-plot")) Plotly.purge(node);
}

// The tooltip is the page's own rather than plotly's, so that titles stay text and can wrap.
function showTooltip(lines, { clientX, clientY }) {
  const tooltip = document.getElementById("tooltip");
  replaceContent(
    tooltip,
    lines.filter(Boolean).map((line) => element("div", line)),
  );
  tooltip.hidden = false;
  const gap = 14;
  const beside = (pointer, size, room) =>
    pointer + gap + size < room ? pointer + gap : Math.max(0, pointer - gap - size);
  tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, document.documentElement.clientWidth)}px`;
  tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, innerHeight)}px`;
}

function hideTooltip() {
  document.getElementById("tooltip").hidden = true;
}

function describeCommit({ commit_sha, dated_at, commit_title }) {
  const name = element("strong", commit_sha ? shortSha(commit_sha) : "Unnamed commit");
  return [separated([name, formatDate(dated_at)]), commit_title];
}
