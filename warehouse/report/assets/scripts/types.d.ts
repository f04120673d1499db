// The shapes of the data, as sql/report/*.sql writes it, and of what the modules pass each other.

declare const Plotly: {
  react(node: HTMLElement, traces: object[], layout: object, config: object): Promise<PlotNode>;
  purge(node: HTMLElement): void;
};

interface PlotNode extends HTMLElement {
  layout: Record<"xaxis" | "yaxis", { range: Span; type?: string }>;
  on(event: string, listener: (update: Record<string, unknown>) => void): void;
}

type Absent = null | undefined | false;
type Content = Node | string | Absent | Content[];
type Attributes = Record<string, unknown>;
type Query = Record<string, string | undefined>;
type Span = [number, number];

/** A value that outlives the page that shows it. */
interface Memory<T> {
  get(): T | undefined;
  set(value: T | undefined): void;
}

interface Column<Row> {
  title: string;
  cell(row: Row): Content;
  style?: string;
  sortBy?(row: Row): string | number | null | undefined;
}

interface Runner {
  runner: string;
  environment: string;
}

interface LaneKey extends Runner {
  project: string;
}

interface TestKey {
  test_id: string;
  metric: string;
}

interface SeriesKey extends LaneKey, TestKey {}

interface Lane extends LaneKey {
  runs: number;
  undated_runs: number;
  last_run_at: string | null;
}

interface Series extends SeriesKey {
  name: string;
  path: string | null;
  family: string;
  test_name: string;
  statistic: string | null;
  unit: string;
  higher_is_better: boolean;
  points: number;
  level: number | null;
  total_change_pct: number | null;
  drift_pct: number | null;
  is_drifting: boolean | null;
  is_muted: boolean | null;
  noise_pct: number | null;
  label: string;
  false_alarms: number;
  alert: string | null;
}

interface Noise extends SeriesKey {
  detectable_pct: number;
  reason: string;
}

interface Commit {
  commit_order: number;
  commit_sha: string | null;
  commit_title: string | null;
  dated_at: string | null;
}

interface Levels {
  change_pct: number;
  /** How much the measurement itself rose, where lower is better. */
  rise_pct: number | null;
  level_before: number;
  level_after: number;
}

interface Step extends SeriesKey, Levels {
  commit_order: number;
}

interface Slowdown extends Step {
  verdict: string;
  reason: string;
  is_muted: boolean;
  is_counted: boolean;
}

interface CommitRange {
  project: string;
  commit_sha: string | null;
  previous_sha: string | null;
  commits: number | null;
  measured_at: string | null;
}

interface Incident extends CommitRange {
  incident_id: number;
  status: string;
  verdict: string;
  is_stale: boolean;
  worst_change_pct: number;
  typical_change_pct: number;
  reason: string;
  cause: string;
  cause_reason: string | null;
  is_cause_proven: boolean;
  culprit_sha: string | null;
  note: string | null;
  owner: string | null;
  link: string | null;
  blamed_prs: number[] | null;
  suspects: Suspect[] | null;
  suspect_count: number;
  changes: Slowdown[];
}

interface Suspect {
  commit_sha: string | null;
  pr: number | null;
  title: string | null;
}

interface WeighedSuspect extends Suspect {
  is_measured: boolean;
  touches: string[] | null;
  reason: string;
  is_cleared: boolean;
}

interface Evidence {
  cause: string;
  is_for: boolean;
  is_decisive: boolean;
  statement: string;
}

interface Causes {
  incident_id: number;
  next_step: string | null;
  evidence: Evidence[] | null;
  suspects: WeighedSuspect[] | null;
  profile: Growth[] | null;
}

interface Growth {
  function_name: string;
  before_pct: number;
  after_pct: number;
}

interface Withdrawn {
  incident_id: number;
  project: string;
  test_ids: string[];
  withdrawn_at: string;
  reason: string;
  merged_into: number | null;
}

interface Improvement extends CommitRange {
  status: string;
  commit_order: number;
  commit_title: string | null;
  best_change_pct: number;
  typical_change_pct: number;
  is_suite_wide: boolean;
  is_from_commits: boolean | null;
  prs: number[];
  changes: Step[];
}

interface Stopped extends LaneKey {
  test_id: string | null;
  metric: string | null;
  last_sha: string | null;
  last_measured_at: string | null;
  missed_commits: number;
}

interface Decision {
  decision: string;
  project: string | null;
  incident_id: number | null;
  pattern: string | null;
  old_test_id: string | null;
  new_test_id: string | null;
  runner: string | null;
  commit_sha: string | null;
  commit_order: number | null;
  note: string | null;
  decided_at: string;
}

interface Catalogue {
  written_at: string;
  plotly: string;
  files: [unknown[], string][];
  lanes: Lane[];
  series: Series[];
  incidents: Incident[];
  withdrawn: Withdrawn[];
  stopped: Stopped[];
  triage: Decision[];
}

interface Point {
  order: number;
  value: number;
  adjusted: number;
  level: number;
}

interface Change extends Levels {
  order: number;
  commit_sha: string | null;
  previous_sha: string | null;
  verdict: string;
  reason: string;
  incident_id: number | null;
  /** Set once a slowdown is acknowledged or muted. */
  settled_as: string | null;
}

interface PullPoint {
  order: number;
  pr: number;
  value: number;
  baseline_value: number | null;
  change_pct: number | null;
  verdict: string;
  incident_id: number | null;
}

interface SeriesHistory {
  points: Point[];
  changes: Change[];
  pulls: PullPoint[];
}

interface HeatRow extends TestKey {
  loss_rank: number;
  cells: (number | null)[];
}

interface Pull {
  project: string;
  pr: number;
  title: string | null;
  state: string | null;
  merge_sha: string | null;
  merged_at: string | null;
  standing: string;
  results: number;
  verdicts: { verdict: string; results: number }[] | null;
  blamed_for: number[] | null;
  suspected_of: number[] | null;
  inherited: number[] | null;
}

interface PullResult extends Runner, TestKey {
  commit_sha: string | null;
  base_sha: string | null;
  run_at: string | null;
  value: number | null;
  baseline_value: number | null;
  change_pct: number | null;
  rise_pct: number | null;
  verdict: string;
  reason: string;
  incident_id: number | null;
  is_muted: boolean;
  is_latest: boolean;
}

interface PullDetail {
  results: PullResult[] | null;
  failures: { job: string; category: string }[] | null;
}

interface Curve extends Runner {
  place: number;
  parameter: string | null;
  variant: string;
  unit: string;
  exponent: number;
  points: { size: number; cost: number; test_id: string }[];
}

interface Estimate {
  change_pct: number | null;
  low_pct: number | null;
  high_pct: number | null;
  verdict: string;
}

interface Mean extends Estimate {
  family: string | null;
  metric: string;
  tests: number;
}

interface Ref {
  ref: string;
  commit_order: number;
}

interface StandIn extends Ref {
  distance: number | null;
  is_exact: boolean;
}

interface ComparableTest extends TestKey {
  is_noise_assumed: boolean;
  levels: [first_order: number, last_order: number, value: number][];
  changes: [
    before: number,
    after: number,
    change_pct: number,
    rise_pct: number | null,
    low_pct: number | null,
    high_pct: number | null,
    verdict: string,
  ][];
}

interface ComparableLane extends Runner {
  orders: number[];
  host_changes: { commit_order: number; description: string }[] | null;
  stand_ins: StandIn[] | null;
  tests: ComparableTest[];
}

interface Comparable {
  tags: Ref[] | null;
  latest_releases: string[] | null;
  lanes: ComparableLane[];
}

/** What a point or a cell says of itself, and where it leads. */
interface Reading {
  lines: Content[];
  link?: { href: string; text: string };
}

/** A picture of marks. Positions are in the window's pixels. */
interface Picture<Mark> {
  /** The marks under the pointer, the one that a click follows first. */
  marksAt(x: number, y: number): Mark[];
  /** Where a step of the keyboard leads: `across` and `down` may be infinite. */
  markBeside(mark: Mark | undefined, across: number, down: number): Mark | undefined;
  positionOf(mark: Mark): [number, number];
  /** The mark's place on the axis that zooms. */
  placeOf?(mark: Mark): number;
  read(mark: Mark): Reading;
}

interface Zoom {
  span(): Span;
  show(span: Span | undefined): void;
  scale(factor: number, centre?: number): void;
  shift(share: number): void;
  reveal(place: number): void;
}
