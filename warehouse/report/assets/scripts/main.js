// Shows the page that the address names.

import { hideTooltip } from "./charts/explore.js";
import { catalogue, chosenProject, projects } from "./data/catalogue.js";
import { element, fixture, replaceContent, setAttributes } from "./lib/dom.js";
import { comparePage } from "./pages/compare.js";
import { fasterPage } from "./pages/faster.js";
import { heatmapPage } from "./pages/heatmap.js";
import { incidentPage } from "./pages/incident.js";
import { noisePage } from "./pages/noise.js";
import { emptyPage, missingPage } from "./pages/nothing.js";
import { overviewPage } from "./pages/overview.js";
import { pullPage } from "./pages/pull.js";
import { pullsPage } from "./pages/pulls.js";
import { testPage } from "./pages/test.js";
import { testsPage } from "./pages/tests.js";
import { failure } from "./parts/text.js";
import { address, currentAddress } from "./state/address.js";
import { beginVisit, resumeVisit, saveVisit, whileShown } from "./state/visit.js";

/**
 * A page either has a tab with a `title`, or comes `under` one that has.
 * @type {{ name: string, build(query: Query): Content | Promise<Content>, title?: string, under?: string }[]}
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
const tabs = PAGES.filter(({ title }) => title).map(({ name, title }) => ({
  name,
  link: element("a", title),
}));

function currentPage() {
  return PAGES.find(({ name }) => name === currentAddress().page);
}

function currentTab() {
  return currentPage()?.under ?? currentPage()?.name;
}

async function buildPage() {
  const { page, query } = currentAddress();
  const project = chosenProject();
  if (!catalogue.series.length) return emptyPage();
  if (project && !projects.includes(project)) return missingPage("project", project);
  try {
    return (await currentPage()?.build(query)) ?? missingPage("page", page);
  } catch (error) {
    return [element("h1", "This page did not load"), failure(error)];
  }
}

/** @param {Event} [navigation] */
async function showPage(navigation) {
  beginVisit();
  const signal = whileShown();
  main.ariaBusy = "true";
  const content = await buildPage();
  if (signal.aborted) return;
  hideTooltip();
  replaceContent(main, content);
  showHeader();
  const heading = Object.assign(fixture("h1"), { tabIndex: -1 });
  document.title = [heading.textContent, chosenProject(), "benchhouse"].filter(Boolean).join(" · ");
  resumeVisit(navigation && document.activeElement !== chooser && heading);
  main.ariaBusy = null;
}

function showHeader() {
  const project = projects.find((name) => name === chosenProject());
  chooser.value = project ?? "";
  for (const { name, link } of tabs) {
    const href = address(name, { project: projects.length > 1 && project });
    setAttributes(link, { href, "aria-current": name === currentTab() && "page" });
  }
}

/** The same list of another project: a search and an order still apply, and a runner does not. */
function chooseProject() {
  const { q, sort } = currentAddress().query;
  location.assign(address(currentTab() ?? "", { project: chooser.value, q, sort }));
}

replaceContent(
  fixture("header nav"),
  tabs.map(({ link }) => link),
);
replaceContent(
  chooser,
  projects.length !== 1 && element("option", { value: "" }, "All projects"),
  projects.map((project) => element("option", { value: project }, project)),
);
fixture("footer").append(
  `Written ${catalogue.written_at} UTC. A negative change is worse in `,
  "any unit: a time that rises 25% is shown as −20%.",
);
chooser.addEventListener("change", chooseProject);
addEventListener("popstate", showPage);
addEventListener("pagehide", saveVisit);
showPage();
