// How a family's time grows with the parameter that is a size.

import { isSameRunner } from "../data/catalogue.js";
import { element } from "../lib/dom.js";
import { formatCount, formatValue, runnerName } from "../lib/format.js";
import { clamped, extent, grouped, sorted } from "../lib/lists.js";
import { drawnLater } from "../parts/controls.js";
import { remark, section } from "../parts/text.js";
import { chartAddress } from "../state/address.js";
import { spacedOut } from "./commits.js";
import { themeColor } from "./drawing.js";
import { makeExplorable, POINT_REACH } from "./explore.js";
import { axisStyle, plot, plotText, projection } from "./plot.js";

const COLORS = 6;
const LABELLED_WIDTH = 500;

/** A plot for each size that this test has, on its runner. @param {Series} series @param {Curve[]} all */
export function scalingSections(series, all) {
  const hasTest = (/** @type {Curve} */ { points }) =>
    points.some(({ test_id }) => test_id === series.test_id);
  const onRunner = all.filter((curve) => isSameRunner(curve, series));
  return grouped(onRunner, ({ place, unit }) => `${place} ${unit}`).map((group) => {
    const curves = sorted(group, (curve) => Number(!hasTest(curve))).slice(0, COLORS);
    const [{ parameter, unit }] = curves;
    const [measure, size] = [unit === "s" ? "Time" : series.metric, parameter ?? "size"];
    const title = `${measure} against ${size}`;
    const keys = curves.map(({ variant, exponent }, index) =>
      element(
        "li",
        element("i.key-curve", { style: `background: var(--curve-${index + 1})` }),
        element(
          "span",
          variant && `${variant}: `,
          `grows as ${size}`,
          element("sup", exponent.toFixed(1)),
          " between the two largest",
        ),
      ),
    );
    return section(
      title,
      remark(
        `The latest level of each size, on the runner ${runnerName(series)}. Both axes are logarithmic.`,
        group.length > COLORS && ` These are ${COLORS} of ${group.length} variants.`,
      ),
      element("figure.card", scalingChart(series, curves, title), element("ul.legend", keys)),
    );
  });
}

/** @param {Series} series @param {Curve[]} curves @param {string} title */
function scalingChart(series, curves, title) {
  const marks = curves.flatMap(({ points, variant, unit }) =>
    points.map((point) => ({ ...point, variant, unit })),
  );
  const chart = drawnLater(element("div.chart.scaling"), (node) =>
    plot(node, () => scalingFigure(series, curves)),
  );
  const positionOf = (/** @type {(typeof marks)[number]} */ { size, cost }) =>
    projection(chart)(size, cost);
  const drawn = () => ("layout" in chart ? marks : []);
  makeExplorable(chart, title, {
    marksAt(x, y) {
      const away = (/** @type {(typeof marks)[number]} */ mark) =>
        Math.hypot(positionOf(mark)[0] - x, positionOf(mark)[1] - y);
      return sorted(
        drawn().filter((mark) => away(mark) <= POINT_REACH),
        away,
      ).slice(0, 1);
    },
    markBeside: (mark, across, down) =>
      drawn()[mark ? clamped(marks.indexOf(mark) + across + down, 0, marks.length - 1) : 0],
    positionOf,
    read: ({ test_id, variant, size, cost, unit }) => ({
      lines: [variant, [`${formatCount(size)}: `, element("strong", formatValue(cost, unit))]],
      link: { href: chartAddress({ ...series, test_id }), text: "Open its history" },
    }),
  });
  return chart;
}

/** @param {Series} series @param {Curve[]} curves */
function scalingFigure(series, curves) {
  const traces = curves.map(({ points }, index) => ({
    x: points.map(({ size }) => size),
    y: points.map(({ cost }) => cost),
    mode: "lines+markers",
    line: { color: themeColor(`curve-${index + 1}`), width: 1.5 },
    marker: {
      size: points.map(({ test_id }) => (test_id === series.test_id ? 13 : 7)),
      opacity: 1,
    },
  }));
  const { range, tickvals } = logScale(traces.flatMap(({ y }) => y));
  const ticktext = tickvals.map((tick) => plotText(formatValue(tick, curves[0].unit)));
  return {
    traces,
    layout: {
      dragmode: false,
      xaxis: {
        ...axisStyle(),
        type: "log",
        tickformat: "~s",
        tickvals: roomy(traces.flatMap(({ x }) => x)),
      },
      yaxis: { ...axisStyle(), type: "log", range, tickvals, ticktext, ticklabelstandoff: 6 },
    },
  };
}

/** The sizes that have room for a label. @param {number[]} sizes */
function roomy(sizes) {
  const places = sorted(sizes, Number).map((size) => ({ place: Math.log(size), size }));
  const span = extent(places.map(({ place }) => place));
  return spacedOut(places, span, LABELLED_WIDTH).map(({ size }) => size);
}

/** Whole powers of ten around the values, so that a flat curve looks flat. @param {number[]} values */
function logScale(values) {
  const [least, most] = extent(values.map(Math.log10));
  const [from, to] = [Math.floor(least - 0.05), Math.ceil(most + 0.05)];
  const tickvals = Array.from({ length: to - from + 1 }, (_, index) => 10 ** (from + index));
  return { range: [from, to], tickvals };
}
