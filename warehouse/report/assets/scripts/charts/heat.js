// A heat map. Each row is a name and a canvas of one pixel per commit, which the style sheet
// stretches: so every row is named in full, and the map fits any screen.

import { tellingMetric } from "../data/catalogue.js";
import { element, replaceContent, separated } from "../lib/dom.js";
import { clamped, isPresent } from "../lib/lists.js";
import { drawnLater, paged } from "../parts/controls.js";
import { changeLabel } from "../parts/text.js";
import { chartAddress } from "../state/address.js";
import { commitLabels, describeCommit, noteMarks, notesOf, spacedOut } from "./commits.js";
import { keepDrawn, themeColor } from "./drawing.js";
import { LEAST_DRAG, makeExplorable } from "./explore.js";
import { zoomButtons, zoomOf } from "./zoom.js";

export const ROWS_PER_PAGE = 200;
const FULL_COLOR_PCT = 30;
const SHADES = 121;
const COLOR_STOPS = /** @type {const} */ ([
  [0, "heat-worst"],
  [0.25, "heat-worse"],
  [0.47, "heat-even"],
  [0.53, "heat-even"],
  [0.75, "heat-better"],
  [1, "heat-best"],
]);

/** @typedef {Series & HeatRow} Row */
/** @typedef {{ row: Row, canvas: HTMLCanvasElement }} Strip */
/** @typedef {{ index: number, column: number }} Cell */

export function heatScale() {
  return element(
    "span.scale",
    `−${FULL_COLOR_PCT}%`,
    element("i"),
    `+${FULL_COLOR_PCT}%`,
    element("i.unmeasured"),
    "not measured",
  );
}

/**
 * @param {Lane} lane @param {Commit[]} commits @param {number} recent how many to show at first
 * @returns {{ map: HTMLElement, buttons: HTMLElement, showRows(rows: Row[]): void }}
 */
export function heatMap(lane, commits, recent) {
  /** @type {Strip[]} */
  const strips = [];
  const [ruler, grid, rest] = [element("div.ruler"), element("div.heat-rows"), element("div")];
  const count = commits.length;
  const zoom = zoomOf("heat", [0, count], draw, [Math.max(0, count - recent), count]);
  /** @returns {Span} */
  const columns = () => [Math.floor(zoom.span()[0]), Math.ceil(zoom.span()[1])];
  let shades = palette();

  function draw() {
    shades = palette();
    for (const strip of strips) paint(strip, columns(), shades);
    replaceContent(ruler, rulerMarks(lane, commits, columns(), ruler.clientWidth));
  }

  /** @param {Row[]} rows */
  function showRows(rows) {
    const namesakes = new Map(rows.map(({ name, test_id }) => [name, test_id]));
    const ambiguous = rows.filter(({ name, test_id }) => namesakes.get(name) !== test_id);
    const needsPath = new Set(ambiguous.map(({ name }) => name));
    /** @param {Row} row */
    function build(row) {
      const strip = { row, canvas: document.createElement("canvas") };
      strips.push(strip);
      paint(strip, columns(), shades);
      const name = separated([
        needsPath.has(row.name) ? row.test_id : row.name,
        tellingMetric(row),
      ]);
      // The map is one stop of the Tab key, within which Enter follows the same link.
      const link = element("a", { href: chartAddress(row), tabindex: -1 }, name);
      return element("div.heat-row", link, element("div.strip", strip.canvas));
    }
    strips.length = 0;
    replaceContent(grid);
    replaceContent(rest, paged("heat", grid, rows, ROWS_PER_PAGE, build));
  }

  zoomByDragging(grid, ruler, columns, zoom);
  makeExplorable(grid, "Heat map", heatPicture(strips, commits, columns), zoom);
  const map = element("div.heatmap", element("div.heat-head", ruler), grid, rest);
  drawnLater(ruler, async () => {
    draw();
    keepDrawn(ruler, draw);
  });
  return { map, buttons: zoomButtons(zoom), showRows };
}

/** The colours from worst to best, as pixels. */
function palette() {
  const stops = COLOR_STOPS.map(([at, name]) => ({
    at,
    channels: (themeColor(name).match(/\w\w/g) ?? []).map((hex) => Number.parseInt(hex, 16)),
  }));
  const pixels = Array.from({ length: SHADES }, (_, shade) => {
    const place = shade / (SHADES - 1);
    const next = Math.max(
      1,
      stops.findIndex(({ at }) => at >= place),
    );
    const [low, high] = [stops[next - 1], stops[next]];
    const share = (place - low.at) / (high.at - low.at);
    return [
      ...low.channels.map((value, index) => value + share * (high.channels[index] - value)),
      255,
    ];
  });
  return new Uint32Array(new Uint8ClampedArray(pixels.flat()).buffer);
}

/** @param {Strip} strip @param {Span} columns @param {Uint32Array} shades */
function paint({ row, canvas }, [from, to], shades) {
  const image = new ImageData(to - from, 1);
  const pixels = new Uint32Array(image.data.buffer);
  for (const [column, cell] of row.cells.slice(from, to).entries()) {
    const share = (clamped((cell ?? 0) / FULL_COLOR_PCT, -1, 1) + 1) / 2;
    if (isPresent(cell)) pixels[column] = shades[Math.round(share * (SHADES - 1))];
  }
  Object.assign(canvas, { width: image.width, height: 1 });
  // The option keeps hundreds of canvases off the graphics card.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}

/** @param {Lane} lane @param {Commit[]} commits @param {Span} columns @param {number} width */
function rulerMarks(lane, commits, columns, width) {
  const [from, to] = columns;
  const at = (/** @type {number} */ place) => ({
    style: `left: ${(100 * (place - from)) / (to - from)}%`,
  });
  // A name ends at its commit, so it needs room on its left.
  const places = commits.map((commit, column) => ({ place: column + 0.5, commit }));
  const named = spacedOut(places, columns, width).filter(
    ({ place }, index, all) =>
      (place - from) / (to - from) > 64 / width || index === all.length - 1,
  );
  const notes = notesOf(lane).map(({ commit_order, number }) => ({
    place: commits.findIndex((commit) => commit.commit_order >= (commit_order ?? Infinity)),
    number,
  }));
  return [
    named.map(({ place, commit }) =>
      element("span.tick", at(place), commitLabels(commit).join("\n")),
    ),
    noteMarks(notes, columns, width).map(({ place, text }) =>
      element("span.note-mark", at(place), text),
    ),
  ];
}

/** @param {Strip[]} strips @param {Commit[]} commits @param {() => Span} columns @returns {Picture<Cell>} */
function heatPicture(strips, commits, columns) {
  return {
    marksAt(x, y) {
      const target = document.elementFromPoint(x, y);
      const line = target?.closest(".heat-row");
      const index = strips.findIndex(({ canvas }) => line?.contains(canvas));
      if (index < 0 || target?.closest("a")) return [];
      const column = Math.floor(columnAt(strips[index].canvas, x, columns()));
      return [{ index, column: Math.min(column, columns()[1] - 1) }];
    },
    markBeside(cell, across, down) {
      if (!strips.length) return undefined;
      if (!cell) {
        const onScreen = strips.findIndex(({ canvas }) => canvas.getBoundingClientRect().top > 0);
        return { index: Math.max(0, onScreen), column: columns()[1] - 1 };
      }
      return {
        index: clamped(cell.index + down, 0, strips.length - 1),
        column: clamped(cell.column + across, 0, commits.length - 1),
      };
    },
    positionOf({ index, column }) {
      const { left, top, width, height } = strips[index].canvas.getBoundingClientRect();
      const [from, to] = columns();
      return [left + (width * (column + 0.5 - from)) / (to - from), top + height / 2];
    },
    placeOf: ({ column }) => column + 0.5,
    read({ index, column }) {
      const { row } = strips[index];
      const cell = row.cells[column];
      const lines = [
        element("strong", separated([row.name, tellingMetric(row)])),
        ...describeCommit(commits[column]),
        isPresent(cell) ? [changeLabel(cell), " against its best level so far"] : "Not measured",
      ];
      return { lines, link: { href: chartAddress(row), text: "Open the chart" } };
    },
  };
}

/** @param {HTMLElement} node as wide as a strip @param {number} x @param {Span} columns */
function columnAt(node, x, [from, to]) {
  const { left, width } = node.getBoundingClientRect();
  return from + (to - from) * clamped((x - left) / width, 0, 1);
}

/** @param {HTMLElement} grid @param {HTMLElement} ruler @param {() => Span} columns @param {Zoom} zoom */
function zoomByDragging(grid, ruler, columns, zoom) {
  grid.addEventListener("pointerdown", ({ pointerType, button, target, clientX: start }) => {
    if (pointerType !== "mouse" || button || !(target instanceof HTMLCanvasElement)) return;
    const dragging = new AbortController();
    const band = element("div.band");
    const isDrag = (/** @type {number} */ x) => Math.abs(x - start) > LEAST_DRAG;
    /** @param {PointerEvent} event */
    function move({ clientX }) {
      const left = Math.min(start, clientX) - grid.getBoundingClientRect().left;
      Object.assign(band.style, { left: `${left}px`, width: `${Math.abs(clientX - start)}px` });
      if (isDrag(clientX)) grid.append(band);
    }
    /** @param {PointerEvent} event */
    function release({ clientX }) {
      dragging.abort();
      band.remove();
      const [one, other] = [start, clientX].map((x) => columnAt(ruler, x, columns()));
      if (isDrag(clientX)) zoom.show([Math.min(one, other), Math.max(one, other)]);
    }
    addEventListener("pointermove", move, { signal: dragging.signal });
    addEventListener("pointerup", release, { signal: dragging.signal });
  });
}
