// The tests in which a slowdown is hardest to see.

import { catalogue, ofChosenProject, withSeries } from "../data/catalogue.js";
import { loadNoise, loadPulls } from "../data/files.js";
import { element } from "../lib/dom.js";
import { counted, formatCount, formatPercent } from "../lib/format.js";
import { extent } from "../lib/lists.js";
import { numberColumn, runnerColumn, testColumn } from "../parts/columns.js";
import { seriesList } from "../parts/series-list.js";
import { badge, glossary, remark } from "../parts/text.js";

/** @type {[Content, Content][]} */
const TERMS = [
  ["Noise", "The recent spread from run to run, once slow and fast hosts are allowed for."],
  ["False alarms", "Dips that a plain 5% rule would have reported."],
  [badge("spiky"), "Now and then a run lies far from the rest, or all of them are widely spread."],
  [badge("two-speed"), "Runs fall on one of two speeds, and switch between them."],
];

export async function noisePage() {
  const [noises, pulls] = await Promise.all([loadNoise(), loadPulls()]);
  const rows = noises.map(withSeries);
  const title = element("h1", "Noisiest tests");
  if (!rows.length) return [title, remark("The history is too short to measure any test's noise.")];
  const unmeasured = ofChosenProject(catalogue.series).length - rows.length;
  const [, largest] = extent(rows.map(({ detectable_pct }) => detectable_pct));
  const bar = (/** @type {number} */ size) => [
    element("span.bar", element("i", { style: `width: ${(100 * size) / largest}%` })),
    formatPercent(size),
  ];
  /** @type {Column<Series & Noise>[]} */
  const columns = [
    testColumn,
    runnerColumn,
    numberColumn("One run shows", (row) => row.detectable_pct, bar),
    numberColumn("Noise", (row) => row.noise_pct, formatPercent),
    numberColumn("False alarms", (row) => row.false_alarms, formatCount),
    {
      title: "Pattern",
      style: "badges",
      cell: ({ label, is_muted }) => [badge(label), is_muted && badge("muted")],
      sortBy: ({ label }) => label,
    },
    { title: "Why", style: "prose", cell: ({ reason }) => reason },
  ];
  return [
    title,
    remark(
      "Ranked by the smallest slowdown that one run shows: anything less could be chance.",
      unmeasured > 0 &&
        ` Left out: ${counted(unmeasured, "series", "series")} with too few runs to measure noise.`,
    ),
    glossary(TERMS),
    seriesList(columns, rows, pulls, "-one-run-shows"),
  ];
}
