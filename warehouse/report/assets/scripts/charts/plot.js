// What the charts that plotly draws share. The page does the pointing itself: see explore.js.

import { catalogue } from "../data/catalogue.js";
import { loadScript } from "../data/files.js";
import { whileShown } from "../state/visit.js";
import { keepDrawn, themeColor } from "./drawing.js";
import { DOUBLE_CLICK_MS } from "./explore.js";

export const MARGIN = { l: 58, r: 34, t: 24, b: 42, autoexpand: false };

/** plotly reads a subset of HTML in every label. @param {string} text */
export function plotText(text) {
  return text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function axisStyle() {
  return { gridcolor: themeColor("grid"), linecolor: themeColor("border"), zeroline: false };
}

/**
 * Draw a figure and keep it drawn. Resolves to a function that draws it again, or to nothing if
 * the page was left meanwhile.
 * @param {HTMLElement} node @param {() => { traces: object[], layout: object }} figure
 */
export async function plot(node, figure) {
  await loadScript(catalogue.plotly);
  if (!node.isConnected) return undefined;
  const config = {
    // A finger drags to scroll the page.
    staticPlot: matchMedia("(pointer: coarse)").matches,
    displayModeBar: false,
    showTips: false,
    showAxisDragHandles: false,
    doubleClick: false,
    doubleClickDelay: DOUBLE_CLICK_MS,
  };
  function draw() {
    const { traces, layout } = figure();
    return Plotly.react(node, traces, { ...themedLayout(node), ...layout }, config);
  }
  whileShown().addEventListener("abort", () => Plotly.purge(node));
  keepDrawn(node, draw);
  await draw();
  return draw;
}

/** @param {HTMLElement} node */
function themedLayout(node) {
  const clear = "rgba(0, 0, 0, 0)";
  return {
    width: node.clientWidth,
    height: node.clientHeight,
    margin: MARGIN,
    font: { family: getComputedStyle(node).fontFamily, size: 11, color: themeColor("faint") },
    paper_bgcolor: clear,
    plot_bgcolor: clear,
    showlegend: false,
    hovermode: false,
  };
}

/**
 * Maps a point of the data, as now drawn, to the window's pixels.
 * @param {HTMLElement} node @returns {(x: number, y: number) => [number, number]}
 */
export function projection(node) {
  const { xaxis, yaxis } = /** @type {PlotNode} */ (node).layout;
  const { left, bottom, width, height } = node.getBoundingClientRect();
  /** @param {typeof xaxis} axis @param {number} value */
  const share = ({ type, range: [from, to] }, value) =>
    ((type === "log" ? Math.log10(value) : value) - from) / (to - from);
  return (x, y) => [
    left + MARGIN.l + share(xaxis, x) * (width - MARGIN.l - MARGIN.r),
    bottom - MARGIN.b - share(yaxis, y) * (height - MARGIN.t - MARGIN.b),
  ];
}
