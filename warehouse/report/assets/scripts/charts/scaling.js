// How a family's time grows with the parameter that is a size.

import { color, key, valueAxis } from "#charts/axes.js";
import { plot } from "#charts/plot.js";
import { isSameRunner, load } from "#data.js";
import { element } from "#lib/dom.js";
import { formatCount, formatValue, runnerName } from "#lib/format.js";
import { extent, grouped, sorted } from "#lib/lists.js";
import { chartAddress, remark, section } from "#parts/text.js";

const COLORS = 6;

/** A plot for each size that this test's family has, on its runner. @param {Series} series */
export async function scalingSections(series) {
  const { project, family, metric } = series;
  const { curves: all = [] } = await load("family", { project, family, metric });
  const onRunner = all.filter((curve) => isSameRunner(curve, series));
  return grouped(onRunner, ({ place, unit }) => `${place} ${unit}`).map((group) => {
    const lacksTest = (/** @type {Curve} */ { points }) =>
      Number(points.every(({ test_id }) => test_id !== series.test_id));
    const curves = sorted(group, lacksTest).slice(0, COLORS);
    const size = curves[0].parameter ?? "size";
    const title = `${curves[0].unit === "s" ? "Time" : metric} against ${size}`;
    const keys = curves.map(({ variant, exponent }, index) => {
      const growth = [`grows as ${size}`, element("sup", exponent.toFixed(1))];
      const words = [variant && `${variant}: `, growth, " between the two largest"];
      return key("━", `curve-${index}`, words);
    });
    const chart = plot(element("div.chart.scaling"), picture(series, curves, title));
    return section(
      title,
      remark(
        `The latest level of each size on ${runnerName(series)}. Both axes are logarithmic.`,
        group.length > COLORS && ` These are ${COLORS} of ${group.length} variants.`,
      ),
      element("figure.card", chart, element("ul.legend", keys)),
    );
  });
}

/** @param {Series} series @param {Curve[]} curves @param {string} name @returns {Picture} */
function picture(series, curves, name) {
  const [{ unit }] = curves;
  const points = curves.flatMap((curve) => curve.points);
  const [least, most] = extent(points.map(({ cost }) => cost));
  return {
    name,
    size: () => [1, points.length],
    figure() {
      const traces = curves.map((curve, index) => ({
        x: curve.points.map(({ size }) => size),
        y: curve.points.map(({ cost }) => cost),
        customdata: curve.points.map((point) => points.indexOf(point)),
        hoverinfo: "none",
        line: { color: color(`curve-${index}`), width: 1.5 },
        marker: { size: curve.points.map(({ test_id }) => (test_id === series.test_id ? 13 : 8)) },
      }));
      // Whole powers of ten around the values, so that a flat curve looks flat.
      const range = [Math.floor(Math.log10(least) - 0.05), Math.ceil(Math.log10(most) + 0.05)];
      const yaxis = { ...valueAxis(unit, most), type: "log", dtick: 1, range };
      const xaxis = { type: "log", tickformat: "~s", gridcolor: color("grid") };
      return { traces, layout: { xaxis, yaxis } };
    },
    mark(_, column) {
      const { test_id, size, cost } = points[column];
      const lines = [
        test_id,
        [`${formatCount(size)}: `, element("strong", formatValue(cost, unit))],
      ];
      const link = { href: chartAddress({ ...series, test_id }), text: "Open its history" };
      return { x: size, y: cost, lines, link };
    },
  };
}
