// Numbers, times and names as people read them.

const MISSING = "–";
const DAY_MS = 86_400_000;
const PREFIXES = {
  "-4": "p",
  "-3": "n",
  "-2": "µ",
  "-1": "m",
  0: "",
  1: "k",
  2: "M",
  3: "G",
  4: "T",
};
const countFormat = new Intl.NumberFormat("en");
const valueFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

function formatCount(count) {
  return countFormat.format(count);
}

function counted(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

function listed(words) {
  return new Intl.ListFormat("en-GB").format(words);
}

function formatPercent(percent) {
  if (!Number.isFinite(percent)) return MISSING;
  const size = Math.abs(percent);
  const needsDecimal = size < 9.95 || (size >= 99 && size < 100);
  return `${size.toFixed(needsDecimal ? 1 : 0)}%`;
}

function formatChange(percent) {
  const sign = percent <= -0.05 ? "−" : percent >= 0.05 ? "+" : "";
  return sign + formatPercent(percent);
}

/** A change in goodness, marked by its sign as well as by its colour. */
function changeLabel(percent) {
  const tone = percent <= -0.05 ? "worse" : percent >= 0.05 ? "better" : "faint";
  return element("span", { class: tone }, formatChange(percent));
}

/** Other units may carry a prefix already, as "MiB" does. */
function takesPrefix(unit) {
  return ["s", "B", "B/s", "ops/s"].includes(unit);
}

function formatValue(value, unit) {
  if (!Number.isFinite(value)) return MISSING;
  const thousands = value && takesPrefix(unit) ? Math.floor(Math.log10(Math.abs(value)) / 3) : 0;
  const [least, most] = unit === "s" ? [-4, 0] : [0, 4];
  const step = Math.max(least, Math.min(most, thousands));
  return `${valueFormat.format(value / 1000 ** step)} ${PREFIXES[step]}${unit}`.trim();
}

function formatDate(timestamp) {
  return timestamp?.slice(0, 10);
}

function daysSince(timestamp) {
  return (Date.now() - Date.parse(`${timestamp.slice(0, 19).replace(" ", "T")}Z`)) / DAY_MS;
}

/** Reckoned when the page is opened, so that a report nobody rewrites does not look fresh. */
function formatAge(timestamp) {
  const days = daysSince(timestamp);
  const units = [
    ["year", 365],
    ["month", 30],
    ["day", 1],
    ["hour", 1 / 24],
  ];
  const [unit, length] = units.find(([, length]) => Math.abs(days) >= 2 * length) ?? [
    "minute",
    1 / 1440,
  ];
  return new Intl.RelativeTimeFormat("en").format(-Math.trunc(days / length), unit);
}

function verdictText(verdict) {
  return verdict === "suite_wide" ? "suite-wide" : verdict.replace("_", " ");
}

function shortSha(sha) {
  return /^[0-9a-f]{8,}$/i.test(sha) ? sha.slice(0, 7) : sha;
}

function runnerName({ runner, environment }) {
  return environment ? `${runner} (${environment})` : runner;
}

/** A test id as its file or package, if it has one, and the rest. */
function splitTestId(testId) {
  return testId.match(/^([^[(<:]*[./][^[(<:]*::)?(.*)$/s).slice(1);
}

/** What siblings such as `sort[8]` and `sort[16]`, or `Sort/8` and `Sort/16`, have in common. */
function testFamily(testId) {
  const [path = "", name] = splitTestId(testId);
  return path + name.match(/^.?[^[(/]*/s)[0];
}

function testFile(testId) {
  return splitTestId(testId)[0]?.slice(0, -"::".length);
}

function shortTestName(testId) {
  return splitTestId(testId)[1];
}
