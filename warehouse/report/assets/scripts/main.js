// Shows the page that the address names.

import { hideTooltip } from "#charts/plot.js";
import { catalogue, chosenProject, projects } from "#data.js";
import { element, fill, fixture, setAttributes } from "#lib/dom.js";
import { address, beginVisit, resumeVisit, saveVisit, visit } from "#lib/visit.js";
import { comparePage } from "#pages/compare.js";
import { heatmapPage } from "#pages/heatmap.js";
import { incidentPage } from "#pages/incident.js";
import { fasterPage, overviewPage } from "#pages/overview.js";
import { pullPage, pullsPage } from "#pages/pulls.js";
import { noisePage, testPage, testsPage } from "#pages/tests.js";
import { command, failure, missingPage, remark } from "#parts/text.js";

/**
 * A page either has a tab with a `title`, or comes `under` one that has.
 * @type {{ name: string, build(query: Query): Content | Promise<Content>, title?: string, under?:
 * string }[]}
 */
const PAGES = [
  { name: "", build: overviewPage, title: "Incidents" },
  { name: "incident", build: incidentPage, under: "" },
  { name: "faster", build: fasterPage, title: "Faster" },
  { name: "tests", build: testsPage, title: "Tests" },
  { name: "test", build: testPage, under: "tests" },
  { name: "pulls", build: pullsPage, title: "Pull requests" },
  { name: "pr", build: pullPage, under: "pulls" },
  { name: "compare", build: comparePage, title: "Compare" },
  { name: "heatmap", build: heatmapPage, title: "Heat maps" },
  { name: "noise", build: noisePage, title: "Noise" },
];

const main = fixture("main");
const chooser = /** @type {HTMLSelectElement} */ (fixture("header select"));
const tabs = PAGES.filter(({ title }) => title);
const links = tabs.map(({ title }) => element("a", title));
const currentPage = () => PAGES.find(({ name }) => name === visit.page);
const currentTab = () => currentPage()?.under ?? currentPage()?.name;

async function buildPage() {
  const project = chosenProject();
  if (!catalogue.series.length) {
    const advice = remark("Load some with ", command("ingest"), ", then write the report again.");
    return [element("h1", "No benchmark results yet"), advice];
  }
  if (project && !projects.includes(project)) return missingPage("project", project);
  try {
    return (await currentPage()?.build(visit.query)) ?? missingPage("page", visit.page);
  } catch (error) {
    return [element("h1", "This page did not load"), failure(error)];
  }
}

/** @param {Event} [navigation] */
async function showPage(navigation) {
  beginVisit();
  hideTooltip();
  const { signal } = visit.ended;
  main.ariaBusy = "true";
  const content = await buildPage();
  if (signal.aborted) return;
  fill(main, content);
  const project = projects.find((name) => name === chosenProject());
  chooser.value = project ?? "";
  for (const [index, { name }] of tabs.entries()) {
    const href = address(name, { project: projects.length > 1 && project });
    setAttributes(links[index], { href, "aria-current": name === currentTab() && "page" });
  }
  const heading = Object.assign(fixture("h1"), { tabIndex: -1 });
  document.title = [heading.textContent, project, "benchhouse"].filter(Boolean).join(" · ");
  resumeVisit(navigation && document.activeElement !== chooser && heading);
  main.ariaBusy = null;
  dispatchEvent(new Event("pageready"));
}

fill(fixture("header nav"), links);
fill(
  chooser,
  projects.length !== 1 && element("option", { value: "" }, "All projects"),
  projects.map((project) => element("option", { value: project }, project)),
);
// The same list of another project: a search and an order still apply, and a runner does not.
chooser.onchange = () => {
  const { q, sort } = visit.query;
  location.assign(address(currentTab() ?? "", { project: chooser.value, q, sort }));
};
addEventListener("popstate", showPage);
addEventListener("pagehide", saveVisit);
showPage();
