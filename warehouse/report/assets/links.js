// Addresses inside the report, made of names so that they outlive it, and links out to GitHub.

function address(page, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => isPresent(value) && value !== "");
  return given.length ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

function currentAddress() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { page, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** Keep a control's state in the address, without drawing the page again. */
function remember(changed) {
  const { page, parameters } = currentAddress();
  history.replaceState(null, "", address(page, { ...parameters, ...changed }));
}

function testAddress({ project, test_id, metric }) {
  return address("test", { project, test: test_id, metric });
}

function chartAddress({ project, test_id, metric, runner, environment }) {
  return address("test", { project, test: test_id, metric, runner, environment });
}

function heatmapAddress({ project, runner, environment }) {
  return address("heatmap", { project, runner, environment });
}

function incidentLink(id) {
  return element("a", { href: address("incident", { id }) }, `Incident ${id}`);
}

function testLink(series) {
  const link = element("a", { href: chartAddress(series) }, shortTestName(series.test_id));
  const detail = [testFile(series.test_id), hasManyMetrics && series.metric];
  return [link, element("small", separated(detail))];
}

/** Undefined unless the project is named like a GitHub repository. */
function githubAddress(project, path) {
  return /^[a-z\d][\w-]*\/(?!\.+$)[\w.-]+$/i.test(project)
    ? `https://github.com/${project}/${path}`
    : undefined;
}

function commitAddress(project, sha) {
  return isSha(sha) ? githubAddress(project, `commit/${sha}`) : undefined;
}

function isSha(text) {
  return /^[0-9a-f]{6,64}$/i.test(text ?? "");
}

function outwardLink(href, text) {
  return element(href ? "a" : "span", { href, rel: href && "noreferrer" }, text);
}

function commitLink(project, sha) {
  return sha
    ? element("code", outwardLink(commitAddress(project, sha), shortSha(sha)))
    : "an unnamed commit";
}

function rangeLink({ project, previous_sha, commit_sha }) {
  if (!previous_sha || !commit_sha) return commitLink(project, commit_sha);
  const href =
    [previous_sha, commit_sha].every(isSha) &&
    githubAddress(project, `compare/${previous_sha}...${commit_sha}`);
  return element("code", outwardLink(href, `${shortSha(previous_sha)}…${shortSha(commit_sha)}`));
}

function pullLink(project, pr) {
  return outwardLink(githubAddress(project, `pull/${pr}`), `#${pr}`);
}
