// Drawing a chart with plotly, and reading its marks by mouse, finger or keyboard.
//
// A mouse hovers to read and clicks to follow. A finger or the keyboard pins a mark instead, and
// the tooltip then stays, with the mark's link in it. Unlike plotly's, it wraps and is read out.

import { color } from "#charts/axes.js";
import { catalogue, loadScript } from "#data.js";
import { element, fill, fixture, setAttributes } from "#lib/dom.js";
import { clamped } from "#lib/lists.js";
import { visit } from "#lib/visit.js";
import { drawnLater } from "#parts/controls.js";
import { link } from "#parts/text.js";

const DOUBLE_CLICK_MS = 300;
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
/** @type {Record<string, Cell>} */
const STEPS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.5, "=": 0.5, "-": 2 };
const [tooltip, cursor] = [fixture("#tooltip"), fixture("#cursor")];

/**
 * Keep a picture drawn in `node`, also after a "redraw" event on it. A point that can be read has
 * its mark's column as `customdata`; a heat map has two rows of cells for each row of marks.
 * @param {HTMLElement} node @param {Picture} picture
 */
export function plot(node, picture) {
  const { name, zoom } = picture;
  const { state, ended } = visit;
  const { signal } = ended;
  let [isMouse, following] = [true, 0];

  function draw() {
    const [width, height] = [node.clientWidth, node.clientHeight];
    const { traces, layout } = picture.figure(width);
    const theme = {
      font: { family: getComputedStyle(node).fontFamily, size: 11, color: color("faint") },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { l: 58, r: 34, t: 24, b: 42 },
      showlegend: false,
      // A finger drags to scroll the page.
      dragmode: zoom && !matchMedia("(pointer: coarse)").matches ? "zoom" : false,
    };
    return Plotly.react(node, traces, { width, height, ...theme, ...layout }, CONFIG);
  }

  /**
   * The mark that is current, moved by a step. A search may have taken it away.
   * @param {Cell} step
   */
  function move([down, across]) {
    const [rows, columns] = picture.size();
    const along = rows > 1 ? across : across + down;
    // The first key finds the latest commit, unless it is Home.
    const [row, column] = state.mark?.name === name ? state.mark.cell : [-1, columns];
    const cell = [clamped(row + down, 0, rows - 1), clamped(column + along, 0, columns - 1)];
    state.mark = { name, cell };
    return picture.mark(cell[0], cell[1]);
  }

  /** @param {PlotEvent} event @returns {Cell} */
  function cellOf({ points: [{ customdata, pointIndex }] }) {
    return customdata === undefined ? [pointIndex[0] >> 1, pointIndex[1]] : [0, customdata];
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (key === "Escape") return hideTooltip();
    const isOurs = key in STEPS || key in ZOOMS || key === "0" || key === "Enter";
    if (!isOurs || ctrlKey || metaKey || altKey || picture.size().includes(0)) return;
    event.preventDefault();
    const mark = move(STEPS[key] ?? [0, 0]);
    if (key === "Enter") return follow(mark);
    if (key === "0") zoom?.show();
    if (key in ZOOMS) zoom?.scale(ZOOMS[key], mark.x);
    if (zoom && (mark.x < zoom.span[0] || mark.x > zoom.span[1])) zoom.centre(mark.x);
    showTooltip(node, mark, true);
    cursor.scrollIntoView({ block: "nearest" });
  }

  /** @param {PlotEvent} event */
  function onClick(event) {
    state.mark = { name, cell: cellOf(event) };
    const mark = move([0, 0]);
    clearTimeout(following);
    if (isMouse) following = setTimeout(() => signal.aborted || follow(mark), DOUBLE_CLICK_MS);
    else showTooltip(node, mark, true);
  }

  async function start() {
    await loadScript(catalogue.plotly);
    if (signal.aborted) return;
    const chart = await draw();
    chart.on("plotly_hover", (event) => {
      if (isMouse) showTooltip(node, picture.mark(...cellOf(event)), false);
    });
    chart.on("plotly_unhover", () => isMouse && hideTooltip());
    chart.on("plotly_click", onClick);
    chart.on("plotly_relayout", () => zoom?.show(chart.layout.xaxis.range));
    chart.on("plotly_doubleclick", () => {
      // plotly tells of the second click after this.
      setTimeout(() => clearTimeout(following));
      zoom?.show();
    });
    const observer = new ResizeObserver(() => {
      const { width, height } = chart.layout;
      if (width !== node.clientWidth || height !== node.clientHeight) draw();
    });
    observer.observe(node);
    node.addEventListener("redraw", draw);
    node.addEventListener("keydown", onkeydown);
    zoom?.addEventListener("change", draw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      Plotly.purge(node);
    });
    // After Back, the mark that led away shows where the reader was.
    if (state.mark?.name === name && !picture.size().includes(0))
      showTooltip(node, move([0, 0]), true);
  }

  /** @param {PointerEvent} event */
  function onpointerover({ pointerType }) {
    isMouse = pointerType === "mouse";
  }

  const zoomKeys = zoom ? " Plus, minus and 0 zoom." : "";
  const label = `${name}. Arrow keys read it and Enter follows a link.${zoomKeys}`;
  setAttributes(node, { tabindex: 0, role: "application", "aria-label": label, onpointerover });
  return drawnLater(node, start);
}

/** @param {Mark} mark */
function follow({ link }) {
  if (link?.href?.startsWith("#")) location.assign(link.href);
  else if (link?.href) open(link.href, "_blank", "noreferrer");
}

/** @param {HTMLElement} node @param {Mark} mark @param {boolean} isPinned */
function showTooltip(node, mark, isPinned) {
  const { xaxis, yaxis } = Reflect.get(node, "layout");
  /** @param {{ type: string, range: Span }} axis @param {number} value */
  const share = ({ type, range: [from, to] }, value) =>
    ((type === "log" ? Math.log10(value) : value) - from) / (to - from);
  const area = fixture(".nsewdrag", node).getBoundingClientRect();
  const x = area.left + share(xaxis, mark.x) * area.width;
  const y = area.bottom - share(yaxis, mark.y) * area.height;
  if (x < area.left || x > area.right) return hideTooltip();
  const lines = mark.lines.map((line) => line && element("div", line));
  fill(tooltip, lines, isPinned && mark.link?.href && link(mark.link.href, mark.link.text));
  Object.assign(cursor.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clamped(x - width / 2, 4, document.documentElement.clientWidth - width - 4);
  const top = y + height + 14 < innerHeight || y < height + 14 ? y + 14 : y - height - 14;
  Object.assign(tooltip.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}

export function hideTooltip() {
  fill(tooltip);
}

addEventListener("resize", hideTooltip);
addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Node && !tooltip.contains(target)) hideTooltip();
});
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && !target.closest("#tooltip, [role=application]")) hideTooltip();
});
