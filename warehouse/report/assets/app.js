// Shows the page that the address names. The report joins all of these scripts into one.

const PAGES = new Map([
  ["", { build: overviewPage, tab: "#/" }],
  ["incident", { build: incidentPage, tab: "#/" }],
  ["tests", { build: testsPage, tab: "#/tests" }],
  ["test", { build: testPage, tab: "#/tests" }],
  ["heatmap", { build: heatmapPage, tab: "#/heatmap" }],
  ["noise", { build: noisePage, tab: "#/noise" }],
]);

function missingPage(explanation) {
  return [
    element("h1", "Not in this report"),
    remark(explanation, " ", element("a", { href: "#/tests" }, "Search the tests"), "."),
  ];
}

function showPage() {
  const { page, parameters } = currentAddress();
  const { build, tab } = PAGES.get(page) ?? { build: () => missingPage("There is no such page.") };
  const main = document.querySelector("main");
  releasePlots(main);
  replaceContent(main, build(parameters));
  document.title = `${main.querySelector("h1").textContent} · benchhouse`;
  for (const link of document.querySelectorAll("header nav a"))
    link.ariaCurrent = link.hash === tab ? "page" : null;
}

addEventListener("DOMContentLoaded", () => {
  const { written_at } = catalogue;
  document
    .querySelector("footer")
    .append(`Written ${written_at} UTC. A negative change is worse, in any unit.`);
  showPage();
});

addEventListener("hashchange", () => {
  showPage();
  scrollTo(0, 0);
});

// plotly takes its colours as values, so it does not follow the style sheet by itself.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showPage);
