// The small charts of the first screen, in plain SVG so that it need not wait for plotly.

const SPARKLINE = { width: 200, height: 60, padding: 7, mostPerSide: 60, leastBefore: 15 };

/** A link to the series' chart that shows its history: all of it, or that around a `change`. */
function sparkline(series, label, change = {}) {
  const picture = drawnLater(element("div.picture"), async (node) => {
    const { points } = await loadHistory(series);
    node.append(sparklinePicture(pointsAround(points, change), change));
  });
  const detail = separated([runnerName(series), hasManyMetrics && series.metric]);
  return element(
    "a.sparkline",
    { href: chartAddress(series), title: series.test_id },
    picture,
    element("span", label, " ", detail),
    element("span", shortTestName(series.test_id)),
  );
}

/** A recent change gets less of the past, so that its few points are not squeezed into a corner. */
function pointsAround(points, { commit_order }) {
  const start = points.findIndex(({ order }) => order >= commit_order);
  if (start < 0) return points;
  const { mostPerSide, leastBefore } = SPARKLINE;
  const after = Math.min(mostPerSide, points.length - start);
  const before = Math.min(mostPerSide, Math.max(leastBefore, 3 * after));
  return points.slice(Math.max(0, start - before), start + after);
}

/** A function that maps a range of values onto the pixels from `from` to `to`. */
function pixelScale([least, most], from, to) {
  const share = (value) => (most > least ? (value - least) / (most - least) : 0.5);
  return (value) => (from + share(value) * (to - from)).toFixed(1);
}

function sparklinePicture(points, { commit_order, level_before, level_after }) {
  const { width, height, padding } = SPARKLINE;
  const steps = staircase(points);
  const x = pixelScale(extent(steps.map(({ order }) => order)), padding, width - padding);
  const y = pixelScale(
    extent([
      ...surroundings(points),
      ...points.flatMap(({ adjusted, level }) => [adjusted, level]),
    ]),
    height - padding,
    padding,
  );
  const dots = (style, chosen) =>
    svgElement("path", {
      class: style,
      "stroke-width": points.length > 60 ? 2.5 : points.length > 10 ? 3.5 : 6,
      d: chosen.map(({ order, adjusted }) => `M${x(order)} ${y(adjusted)}h0`).join(""),
    });
  const isSlowed = ({ order, level }) =>
    order >= commit_order && (level - level_before) / (level_after - level_before) > 0.5;
  return svgElement(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svgElement("polyline", {
      points: steps.map(({ order, level }) => `${x(order)},${y(level)}`).join(" "),
    }),
    dots(
      "usual",
      points.filter((point) => !isSlowed(point)),
    ),
    dots("slowed", points.filter(isSlowed)),
  );
}
