"""benchhouse.toml: where the warehouse is, what `sync` does, and the detection thresholds."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchhouse.errors import BenchhouseError
from benchhouse.ingest.github.repository import REPOSITORY_NAME, Repository
from benchhouse.ingest.hints import Hints
from benchhouse.tomlfile import Section, read_toml

CONFIG_FILE = Path("benchhouse.toml")
DEFAULT_DB = "benchhouse.duckdb"
MEMORY_SIZE = re.compile(r"\d+(\.\d+)? ?[KMGT]i?B", re.ASCII | re.IGNORECASE)


class DetectionRule(NamedTuple):
    """A row of store.settings. None matches everything, or leaves a threshold as it is."""

    position: int
    project: str | None = None
    tests: str | None = None
    min_change_pct: float | None = None
    confidence_sigma: float | None = None
    confirm_runs: int | None = None


@dataclass(frozen=True)
class Folder:
    path: Path
    hints: Hints


@dataclass(frozen=True)
class Export:
    """A view or query written to a file or, without `query`, every view written to a folder."""

    path: Path
    query: str | None = None
    file_format: str = "parquet"
    partition: bool = False


@dataclass(frozen=True)
class Config:
    db: Path
    memory_limit: str | None = None
    lock_wait_s: float = 15
    rate_limit_wait_s: float = 120
    # None without a config file: the rules already in the warehouse then stay.
    detection: tuple[DetectionRule, ...] | None = None
    repositories: tuple[Repository, ...] = ()
    folders: tuple[Folder, ...] = ()
    exports: tuple[Export, ...] = ()


def load_config(path: Path | None = None, db: Path | None = None) -> Config:
    """Read `path`, or else benchhouse.toml in the current folder if there is one."""
    has_file = path is not None or CONFIG_FILE.exists()
    top = read_toml(path or CONFIG_FILE) if has_file else Section(CONFIG_FILE, {}, [])
    tables = ["detection", "repository", "folder", "export"]
    top.expect(["db", "memory_limit", "lock_wait_s", "rate_limit_wait_s", *tables])
    rules = tuple(_rule(*numbered) for numbered in enumerate(top.sections("detection"), 1))
    configured_db = top.path("db") or top.file.parent / DEFAULT_DB
    lock_wait_s = top.number("lock_wait_s", 0)
    rate_limit_wait_s = top.number("rate_limit_wait_s", 0)
    return Config(
        db=Path(db or os.environ.get("BENCHHOUSE_DB") or configured_db).expanduser(),
        memory_limit=_memory_limit(top),
        lock_wait_s=Config.lock_wait_s if lock_wait_s is None else lock_wait_s,
        rate_limit_wait_s=(
            Config.rate_limit_wait_s if rate_limit_wait_s is None else rate_limit_wait_s
        ),
        detection=rules if has_file else None,
        repositories=tuple(map(_repository, top.sections("repository"))),
        folders=tuple(map(_folder, top.sections("folder"))),
        exports=tuple(map(_export, top.sections("export"))),
    )


def _memory_limit(top: Section) -> str | None:
    configured = top.text("memory_limit")
    if configured and not MEMORY_SIZE.fullmatch(configured):
        raise top.error("memory_limit", 'memory_limit must be a size such as "1GB" or "512MB"')
    overriding = os.environ.get("BENCHHOUSE_MEMORY_LIMIT")
    if overriding and not MEMORY_SIZE.fullmatch(overriding):
        raise BenchhouseError("BENCHHOUSE_MEMORY_LIMIT must be a size such as 1GB or 512MB")
    return overriding or configured


def _rule(position: int, section: Section) -> DetectionRule:
    section.expect(DetectionRule._fields[1:])
    return DetectionRule(
        position,
        project=section.text("project"),
        tests=section.text("tests"),
        min_change_pct=section.number("min_change_pct", 0, 100),
        confidence_sigma=section.number("confidence_sigma", 1, 100),
        confirm_runs=section.whole_number("confirm_runs", 1, 1000),
    )


def _repository(section: Section) -> Repository:
    section.expect(["name", "project", "authors", "pages_branch", "data_js"], required=["name"])
    name = section.text("name") or ""
    if not REPOSITORY_NAME.fullmatch(name):
        raise section.error("name", f'name must be "OWNER/REPO", not {name!r}')
    return Repository(
        name,
        project=section.text("project"),
        authors=section.texts("authors", Repository.authors),
        pages_branch=section.text("pages_branch") or Repository.pages_branch,
        data_js=section.texts("data_js", Repository.data_js),
    )


def _folder(section: Section) -> Folder:
    section.expect(
        ["path", "project", "runner", "git", "higher_is_better", "lower_is_better"],
        required=["path"],
    )
    hints = Hints(
        project=section.text("project"),
        runner=section.text("runner"),
        git=section.path("git"),
        higher_is_better=section.texts("higher_is_better"),
        lower_is_better=section.texts("lower_is_better"),
    )
    return Folder(section.path("path") or Path(), hints)


def _export(section: Section) -> Export:
    path = section.path("path") or Path()
    if not section.flag("all"):
        section.expect(["path", "query", "all"], required=["path"])
        if "query" not in section.values:
            raise section.error("query", "an export needs a query (a view or SQL), or all = true")
        return Export(path, section.text("query"))
    section.expect(["path", "all", "format", "partition"], required=["path"])
    file_format = section.text("format", choices=["parquet", "csv"]) or Export.file_format
    return Export(path, None, file_format, section.flag("partition"))
