// The shapes of the data, as sql/report writes it, and of what the modules pass each other.

declare const Plotly: {
  react(node: HTMLElement, traces: object[], layout: object, config: object): Promise<PlotNode>;
  purge(node: HTMLElement): void;
};

interface PlotNode extends HTMLElement {
  layout: Numbers<"width" | "height"> & Record<"xaxis" | "yaxis", { range: Span; type: string }>;
  on(event: string, listener: (event: PlotEvent) => void): void;
}
type PlotEvent = { points: { customdata?: number; pointIndex: Cell }[] };

type Absent = null | undefined | false;
type Content = Node | string | Absent | Content[];
type Attributes = Record<string, unknown>;
type Query = Record<string, string | undefined>;
type Span = [from: number, to: number];
type Cell = [row: number, column: number];
/** Columns that are always filled, and columns that may be NULL. */
type Texts<Name extends string> = Record<Name, string>;
type Numbers<Name extends string> = Record<Name, number>;
type Flags<Name extends string> = Record<Name, boolean>;
type Nullable<Columns> = { [Name in keyof Columns]: Columns[Name] | null };

type RunnerKey = Texts<"project" | "runner" | "environment">;
type SeriesKey = RunnerKey & Texts<"test_id" | "metric">;
type Runner = RunnerKey & Numbers<"runs" | "undated_runs"> & Nullable<Texts<"last_run_at">>;
type Commit = Numbers<"commit_order"> & Nullable<Texts<"commit_sha" | "commit_title" | "dated_at">>;
type CommitRange = Texts<"project"> & Nullable<Texts<"commit_sha" | "previous_sha">>;

type Series = SeriesKey &
  Texts<"name" | "path" | "family" | "unit" | "label"> &
  Numbers<"points" | "false_alarms"> &
  Flags<"higher_is_better" | "is_muted"> &
  Nullable<Texts<"statistic" | "alert" | "noise_reason">> &
  Nullable<Numbers<"level" | "total_change_pct" | "drift_pct" | "noise_pct" | "detectable_pct">>;

/** What a step, a pull request's result and a row of a comparison have in common. */
type Change = SeriesKey &
  Texts<"state"> &
  Nullable<Numbers<"change_pct" | "rise_pct" | "level_before" | "level_after">>;
type Finding = Change & Texts<"reason"> & Numbers<"commit_order"> & { incident_id: number | null };
type Step = Finding & CommitRange & Flags<"is_counted">;
type Result = Finding &
  Numbers<"pr"> &
  Texts<"check_verdict"> &
  Flags<"is_latest"> &
  Nullable<Texts<"commit_sha" | "base_sha" | "run_at">>;
type Interval = Nullable<Numbers<"low_pct" | "high_pct">> & { is_noise_assumed?: boolean };
type Mean = Change & Interval & Numbers<"tests"> & Nullable<Texts<"family">>;

/** What an incident and an improvement have in common. */
type Shift = CommitRange &
  Texts<"status"> &
  Numbers<"largest_pct" | "typical_change_pct"> &
  Nullable<Numbers<"commits"> & Texts<"dated_at">> & { steps: Step[] };
type Improvement = Shift &
  Numbers<"commit_order"> &
  Flags<"is_suite_wide"> &
  Nullable<Texts<"commit_title"> & Flags<"is_from_commits">> & { prs: number[] };
type Incident = Shift &
  Numbers<"incident_id"> &
  Texts<"verdict" | "reason" | "cause"> &
  Flags<"is_stale" | "is_cause_proven"> &
  Nullable<Texts<"cause_reason" | "culprit_sha" | "note" | "owner" | "link">> &
  Nullable<{ blamed_prs: number[]; suspects: Suspect[]; suspect_count: number }>;

type Suspect = Nullable<Texts<"commit_sha" | "title"> & Numbers<"pr">>;
type Evidence = Texts<"cause" | "statement"> & Flags<"is_for">;
type Withdrawn = Texts<"withdrawn_at" | "reason"> &
  Numbers<"incident_id"> & { test_ids: string[]; merged_into: number | null };
type Stopped = RunnerKey &
  Numbers<"missed_commits"> &
  Nullable<Texts<"test_id" | "metric" | "last_sha" | "last_measured_at">>;
type Decision = Texts<"decision" | "decided_at"> &
  Nullable<Texts<"project" | "runner" | "commit_sha" | "note">> &
  Nullable<Texts<"pattern" | "old_test_id" | "new_test_id">> &
  Nullable<Numbers<"incident_id" | "commit_order">>;
type Pull = Texts<"project" | "verdict"> &
  Numbers<"pr"> &
  Nullable<Texts<"title" | "state" | "merge_sha" | "merged_at" | "standing">> &
  Nullable<{ results: number; incident_ids: number[]; inherited: number[] }> &
  Nullable<{ failures: Texts<"job" | "category">[] }>;
type Curve = RunnerKey &
  Texts<"variant" | "unit"> &
  Numbers<"place" | "exponent"> &
  Nullable<Texts<"parameter">> & { points: (Numbers<"size" | "cost"> & Texts<"test_id">)[] };
type Strip = Texts<"test_id" | "metric"> & { loss: number; cells: (number | null)[] };

interface Catalogue {
  runners: Runner[];
  series: Series[];
  incidents: Incident[];
  withdrawn: Withdrawn[];
  stopped: Stopped[];
  triage: Decision[];
  files: [key: unknown[], src: string][];
  plotly: string;
}

interface Views {
  commits: Commit[];
  pulls: Pull[];
  improvements: Improvement[];
  pairs: { pair: [string, string] }[];
  causes: {
    next_step: string | null;
    evidence: Evidence[];
    suspects: (Suspect &
      Texts<"reason"> &
      Flags<"is_measured" | "is_cleared"> & { touches: string[] | null })[];
    profile: (Texts<"function_name"> & Numbers<"before_pct" | "after_pct">)[];
  }[];
  results: Result[];
  trends: (RunnerKey & { points: number[][]; band_pct: number | null })[];
  steps: Step[];
  diamonds: Result[];
  curves: Curve[];
  heat: { orders: number[]; tests: Strip[] }[];
  changes: (Change & Interval)[];
  means: Mean[];
  notes: Texts<"note">[];
}

type Point = Numbers<"x" | "value" | "adjusted" | "level">;
type SeriesHistory = Series &
  Pick<Views, "steps" | "diamonds"> & { trend: Point[]; band_pct: number | null };

interface Column<Row> {
  title: string;
  style: string;
  cell(row: Row): Content;
  sortBy?(row: Row): string | number | Absent;
}

/** A point or a cell of a chart: where it is, what it says of itself, and where it leads. */
interface Mark {
  x: number;
  y: number;
  lines: Content[];
  link?: { href: string | undefined; text: string };
}

/** A chart. Its marks form a grid that arrow keys move in, which is one row for a line chart. */
interface Picture {
  name: string;
  figure(width: number): { traces: object[]; layout: object };
  size(): Cell;
  mark(row: number, column: number): Mark;
  zoom?: import("#charts/axes.js").Zoom;
}
