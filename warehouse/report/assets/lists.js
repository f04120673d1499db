// The searchable list of tests, and the ranking of the noisiest.

function testsPage({ q = "" }) {
  if (!catalogue.series.length) return emptyPage();
  const columns = [
    testColumn(),
    runnerColumn(),
    numberColumn(
      "Level",
      "level",
      (level, { unit }) => formatValue(level, unit),
      "The latest fitted level",
    ),
    numberColumn(
      "Change",
      "total_change_pct",
      changeLabel,
      "From the first level to the latest; negative is worse",
    ),
    noiseColumn(formatPercent),
    numberColumn("Commits", "points", formatCount),
    { title: "State", cell: seriesBadges, sortBy: (series) => series.open_verdict },
  ];
  return [element("h1", "Tests"), searchableTable(columns, catalogue.series, q)];
}

function noisePage({ q = "" }) {
  if (!catalogue.series.length) return emptyPage();
  const ranked = sorted(
    catalogue.series.filter((series) => isPresent(series.noise_pct)),
    (series) => series.detectable_pct,
    -1,
  );
  const title = element("h1", "Noisiest tests");
  if (!ranked.length)
    return [title, remark("The history is too short to measure any test's noise.")];
  const largest = ranked.reduce((most, { noise_pct }) => Math.max(most, noise_pct), 0) || 1;
  const bar = (noise) => [
    element("span.bar", element("i", { style: `width: ${(100 * noise) / largest}%` })),
    formatPercent(noise),
  ];
  const columns = [
    testColumn(),
    runnerColumn(),
    noiseColumn(bar),
    { title: "Pattern", cell: ({ label }) => badge(label), sortBy: ({ label }) => label },
    numberColumn(
      "One run shows",
      "detectable_pct",
      formatPercent,
      "The smallest slowdown that a single run can show",
    ),
    numberColumn(
      "False alarms",
      "false_alarms",
      formatCount,
      "Dips that a 5% rule would have flagged",
    ),
  ];
  return [
    title,
    remark("How much each test varies from run to run, once slow and fast hosts are allowed for."),
    shortHistoryNotice(),
    searchableTable(columns, ranked, q),
  ];
}

function noiseColumn(format) {
  return numberColumn("Noise", "noise_pct", format, "The run-to-run standard deviation");
}

function seriesBadges({ open_verdict, is_drifting, label, is_muted }) {
  const isErratic = label === "spiky" || label === "two-speed";
  return [open_verdict, is_drifting && "drifting", isErratic && label, is_muted && "muted"]
    .filter(Boolean)
    .map(badge);
}

function searchBox(query, onSearch) {
  const oninput = ({ target }) => {
    remember({ q: target.value });
    onSearch(target.value);
  };
  const label = "Search by test, metric or runner";
  return element("input", {
    type: "search",
    value: query,
    placeholder: label,
    "aria-label": label,
    oninput,
  });
}

function searchableTable(columns, allSeries, query) {
  const count = element("output.faint");
  const results = element("div.card");
  function show(text) {
    const found = allSeries.filter((series) => matchesSearch(series, text));
    count.textContent = `${formatCount(found.length)} of ${counted(allSeries.length, "series", "series")}`;
    replaceContent(results, found.length ? table(columns, found) : remark("No test matches."));
  }
  show(query);
  return [element("div.controls", searchBox(query, show), count), results];
}
