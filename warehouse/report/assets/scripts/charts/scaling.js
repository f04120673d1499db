// How a family's time grows with the parameter that is a size.

import { isSameRunner } from "../data/catalogue.js";
import { element, separated } from "../lib/dom.js";
import { formatCount, formatValue, runnerName } from "../lib/format.js";
import { clamped, extent, grouped, sorted } from "../lib/lists.js";
import { drawnLater } from "../parts/controls.js";
import { remark, section } from "../parts/text.js";
import { chartAddress } from "../state/address.js";
import { themeColor } from "./drawing.js";
import { makeExplorable, POINT_REACH } from "./explore.js";
import { axisStyle, plot, projection, valueAxis } from "./plot.js";

const COLORS = 6;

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
        separated(
          [variant, `as ${size} to the power of ${exponent.toFixed(1)} at the large end`],
          ": ",
        ),
      ),
    );
    return section(
      title,
      remark(
        `The latest level of each size on ${runnerName(series)}. Both axes are logarithmic.`,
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
  const [least, most] = extent(traces.flatMap(({ y }) => y));
  const logarithmic = { type: "log", nticks: 7, minorloglabels: "complete" };
  // A curve that is nearly flat must look it.
  const include = [most / 2, least * 2];
  return {
    traces,
    layout: {
      dragmode: false,
      xaxis: { ...axisStyle(), ...logarithmic, tickformat: "~s" },
      yaxis: { ...valueAxis(curves[0].unit, most), ...logarithmic, autorangeoptions: { include } },
    },
  };
}
