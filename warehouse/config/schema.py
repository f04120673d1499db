"""What benchhouse.toml may hold. docs/configuration.md describes each key."""

import re
from collections.abc import Mapping
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from benchhouse.ingest.hints import Hints

Text = Annotated[str, Meta(min_length=1)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Seconds = Annotated[float, Meta(ge=0)]
Row = dict[str, object]

REPOSITORY_NAME = re.compile(r"\w[\w-]*/(?!\.\.?$)[\w.-]+", re.ASCII)
# Nothing that would end a link in Markdown or in Slack.
REPORT_ADDRESS = re.compile(r"https?://[^\s<>()|@]+")


class Texts(tuple[str, ...]):
    """A list of texts, or one alone."""


class Location(str):
    """An address, or a path that the file gave relative to itself."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def seconds(duration: str | float) -> float:
    """Of 90, "90s", "10m" or "1.5h"."""
    found = re.fullmatch(r"(\d+\.?\d*) ?(s|m|min|h)?", str(duration).strip().lower())
    if not (found and float(found[1])):
        raise ValueError(f"{duration!r} is not a length of time such as 90s, 10m or 2h")
    return float(found[1]) * {"m": 60, "min": 60, "h": 3600}.get(found[2], 1)


def _pairs(table: Mapping[str, Texts]) -> tuple[tuple[str, str], ...]:
    return tuple((name, text) for name, texts in table.items() for text in texts)


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Detection(Table, frozen=True):
    """None matches everything, or leaves a setting as it is."""

    project: Text | None = None
    tests: Text | None = None
    metric: Text | None = None
    min_change_pct: Percent | None = None
    confidence_sigma: Annotated[float, Meta(ge=1, le=100)] | None = None
    confirm_runs: Annotated[int, Meta(ge=1, le=1000)] | None = None
    statistic: Annotated[str, Meta(pattern="^(auto|min|median|mean)$")] | None = None
    is_gated: bool | None = field(default=None, name="gate")
    limit: float | str | None = None

    def __post_init__(self) -> None:
        self.rows()

    def rows(self) -> list[Row]:
        """Of store.settings."""
        row = asdict(self)
        value, unit = row.pop("limit"), None
        if isinstance(value, str):
            from benchhouse.ingest.values.units import is_unit, normalise

            found = re.fullmatch(r"\s*(\d+\.?\d*(?:[eE][-+]?\d+)?)\s*(\D.*)", value)
            if not (found and is_unit(found[2])):
                raise ValueError('limit must be a number, or a quantity such as "250 ms"')
            value, unit = normalise(found[2]).scale(found[1]), normalise(found[2]).name
        elif value is not None:
            require(isfinite(value), "limit must be a finite number")
            require(self.metric, 'limit must have a unit, as in "250 ms", or a metric in its rule')
        return [row | {"limit_value": value, "limit_unit": unit}]


class Causes(Table, frozen=True):
    """What a project's files are. For each file the last pattern that matches wins."""

    project: Text | None = None
    code: Texts = Texts()
    benchmark: Texts = Texts()
    dependency: Texts = Texts()
    ci: Texts = Texts()
    tests: Texts = Texts()
    docs: Texts = Texts()
    installs_from_main: Texts = Texts()

    def rows(self) -> list[Row]:
        """Of store.cause_rules."""
        patterns = asdict(self)
        project = patterns.pop("project")
        return [
            {"project": project, "setting": kind, "value": text} for kind, text in _pairs(patterns)
        ]


class Run(Table, frozen=True):
    command: Text
    setup: Text | None = None
    select: Text | None = None
    profile: Text | None = None
    timeout: float | str = "30m"

    def __post_init__(self) -> None:
        seconds(self.timeout)


class Repository(Table, frozen=True):
    name: str
    project: Text | None = None
    authors: Texts = Texts(["github-actions[bot]", "pytorch-bot[bot]"])
    pages_branch: Text = "gh-pages"
    data_js: Texts = Texts(["dev/bench/data.js"])
    artifacts: Texts = Texts()

    def __post_init__(self) -> None:
        require(REPOSITORY_NAME.fullmatch(self.name), 'name must be "OWNER/REPO"')
        fields = "".join(pattern.replace("{runner}", "", 1) for pattern in self.artifacts)
        require(not {*fields} & {*"{}"}, "artifacts must hold only *, ? and one {runner}")


class Folder(Table, frozen=True):
    path: Location
    project: Text | None = None
    runner: Text | None = None
    git: Location | None = None
    main_branch: Text | None = None
    ignore_dirty: bool = False
    higher_is_better: Texts = Texts()
    lower_is_better: Texts = Texts()
    columns: dict[str, Texts] = field(default_factory=dict)

    @property
    def hints(self) -> Hints:
        given = {name: value for name, value in asdict(self).items() if name != "path"}
        git = Path(self.git) if self.git else None
        return replace(Hints(**given), git=git, columns=_pairs(self.columns))


class Export(Table, frozen=True):
    """A view or query written to a file or, with `all`, every view written to a folder."""

    path: Location
    query: Text | None = None
    all: bool = False
    file_format: Annotated[str, Meta(pattern="^(parquet|csv)$")] = field(
        default="parquet", name="format"
    )
    partition: bool = False

    def __post_init__(self) -> None:
        require(self.all != bool(self.query), "an export needs either a query or all = true")
        is_plain = self.file_format == "parquet" and not self.partition
        require(self.all or is_plain, "format and partition go with all = true")


class Target(Table, frozen=True):
    kind: Annotated[str, Meta(pattern="^(webhook|slack|github-issue|pr-comment)$")]
    url_env: str | None = None
    repository: str | None = None  # for issues, if not each project's own
    labels: Texts = Texts()
    project: Text = "*"
    min_change_pct: Percent = 0
    # Time enough to set a target up, or for a few syncs to fail, and no more than people remember.
    max_age_commits: Annotated[int, Meta(ge=0, le=1_000_000)] = 25
    report_url: str | None = None

    def __post_init__(self) -> None:
        # No message quotes a value, as it may be the secret itself.
        is_hook = self.kind in ("webhook", "slack")
        is_variable = re.fullmatch(r"[A-Za-z_]\w*", self.url_env or "", re.ASCII)
        require(is_variable or not is_hook, "url_env must name the variable with the address")
        require(is_hook or self.url_env is None, "url_env must go with the kind webhook or slack")
        if self.repository or self.labels:
            require(self.kind == "github-issue", "repository and labels go with github-issue")
        if self.repository:
            require(REPOSITORY_NAME.fullmatch(self.repository), 'repository must be "OWNER/REPO"')
        if self.report_url:
            is_address = REPORT_ADDRESS.fullmatch(self.report_url)
            require(is_address, "report_url must start with https://, and hold no password")

    @property
    def name(self) -> str:
        """What its deliveries are recorded under. A new secret or filter does not change it."""
        return " ".join(filter(None, [self.kind, self.url_env, self.repository]))


class Config(Table, frozen=True):
    db: Path = Path("benchhouse.duckdb")
    store: Text | None = None  # with one, `db` is its copy in the cache
    memory_limit: str | None = None
    lock_wait_s: Seconds = 15
    rate_limit_wait_s: Seconds = 120
    # None unless the file states some, or an empty list: the rules in the warehouse then stay.
    detection: tuple[Detection, ...] | None = None
    causes: tuple[Causes, ...] | None = None
    run: Run | None = None
    repositories: tuple[Repository, ...] = field(default=(), name="repository")
    folders: tuple[Folder, ...] = field(default=(), name="folder")
    exports: tuple[Export, ...] = field(default=(), name="export")
    targets: tuple[Target, ...] = field(default=(), name="notify")
    column_table: dict[str, Texts] = field(default_factory=dict, name="columns")
    metadata: Texts = Texts()

    def __post_init__(self) -> None:
        is_size = re.fullmatch(r"\d+(\.\d+)? ?[KMGT]i?B", self.memory_limit or "1GB", re.IGNORECASE)
        require(is_size, 'memory_limit must be a size such as "1GB" or "512MB"')

    def repository_of(self, project: str) -> str | None:
        """The OWNER/REPO that is stored as this project, or that the project is named after."""
        configured = (each.name for each in self.repositories if each.project == project)
        return next(configured, project if REPOSITORY_NAME.fullmatch(project) else None)

    def completing(self, hints: Hints) -> Hints:
        """The hints, with the file's columns and the metrics that its rules ask for."""
        metrics = dict.fromkeys(rule.metric for rule in self.detection or () if rule.metric)
        return replace(
            hints,
            columns=_pairs(self.column_table) + hints.columns,
            extra_metrics=(*hints.extra_metrics, *metrics),
            keep_metadata=(*hints.keep_metadata, *self.metadata),
        )
