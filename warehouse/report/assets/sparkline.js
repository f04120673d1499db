// The small charts of the first screen, in plain SVG so that it need not wait for plotly.

const SPARKLINE = { width: 200, height: 60, padding: 5, pointsEitherSide: 60 };

/** A link to the series' chart that shows its history: all of it, or that around `changeOrder`. */
function sparkline(series, changeOrder) {
  const picture = drawnLater(element("div", { class: "picture" }), async (node) => {
    const { points } = await loadHistory(series);
    const change = points.findIndex(({ order }) => order >= changeOrder);
    const reach = SPARKLINE.pointsEitherSide;
    const shown = change < 0 ? points : points.slice(Math.max(0, change - reach), change + reach);
    node.append(sparklinePicture(shown, changeOrder));
  });
  const name = shortTestName(series.test_id);
  const detail = separated([runnerName(series), hasManyMetrics && series.metric]);
  return element(
    "a",
    { class: "sparkline", href: chartAddress(series), title: series.test_id },
    picture,
    element("span", {}, name),
    element("span", {}, changeLabel(series.change_pct ?? series.drift_pct), " ", detail),
  );
}

function sparklinePicture(points, changeOrder) {
  const { width, height, padding } = SPARKLINE;
  const scale = ([least, most], from, to) => (value) =>
    (most > least ? from + ((value - least) / (most - least)) * (to - from) : (from + to) / 2).toFixed(1);
  const steps = staircase(points);
  const x = scale(extent(steps.map(({ order }) => order)), padding, width - padding);
  const y = scale(extent(points.flatMap(({ adjusted, level }) => [adjusted, level])), height - padding, padding);
  const dots = (style, chosen) =>
    svgElement("path", {
      class: `dots ${style}`,
      "stroke-width": points.length > 30 ? 2.5 : 5,
      d: chosen.map(({ order, adjusted }) => `M${x(order)} ${y(adjusted)}h0`).join(""),
    });
  const isAfter = ({ order }) => order >= changeOrder;
  return svgElement(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    dots("before", points.filter((point) => !isAfter(point))),
    dots("after", points.filter(isAfter)),
    svgElement("polyline", { points: steps.map(({ order, level }) => `${x(order)},${y(level)}`).join(" ") }),
  );
}
