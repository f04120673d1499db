"""benchhouse.toml: where the warehouse is, what `sync` does, and the detection thresholds."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.repository import Repository

from .causes import CauseRule, read_cause_rules
from .detection import DetectionRule, read_rule
from .notify import Target, read_target
from .sync import Export, Folder, read_export, read_folder, read_repository
from .tomlfile import Section, read_toml

CONFIG_FILE = Path("benchhouse.toml")
DEFAULT_DB = "benchhouse.duckdb"
MEMORY_SIZE = re.compile(r"\d+(\.\d+)? ?[KMGT]i?B", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Config:
    db: Path
    memory_limit: str | None = None
    lock_wait_s: float = 15
    rate_limit_wait_s: float = 120
    # None unless the file states some, or an empty list: the rules already in the warehouse then stay.
    detection: tuple[DetectionRule, ...] | None = None
    causes: tuple[CauseRule, ...] | None = None
    repositories: tuple[Repository, ...] = ()
    folders: tuple[Folder, ...] = ()
    exports: tuple[Export, ...] = ()
    targets: tuple[Target, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()  # (role, header)


def load_config(path: Path | None = None, db: Path | None = None) -> Config:
    """Read `path`, or else benchhouse.toml in the current folder if there is one."""
    has_file = path is not None or CONFIG_FILE.exists()
    top = read_toml(path or CONFIG_FILE) if has_file else Section(CONFIG_FILE, {}, [])
    tables = ["detection", "causes", "repository", "folder", "export", "notify", "columns"]
    top.expect(["db", "memory_limit", "lock_wait_s", "rate_limit_wait_s", *tables])
    rules = tuple(read_rule(*numbered) for numbered in enumerate(top.sections("detection"), 1))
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
        detection=rules if "detection" in top.values else None,
        causes=read_cause_rules(top.sections("causes")) if "causes" in top.values else None,
        repositories=tuple(map(read_repository, top.sections("repository"))),
        folders=tuple(map(read_folder, top.sections("folder"))),
        exports=tuple(map(read_export, top.sections("export"))),
        targets=tuple(map(read_target, top.sections("notify"))),
        columns=top.pairs("columns"),
    )


def _memory_limit(top: Section) -> str | None:
    configured = top.text("memory_limit")
    if configured and not MEMORY_SIZE.fullmatch(configured):
        raise top.error("memory_limit", 'memory_limit must be a size such as "1GB" or "512MB"')
    overriding = os.environ.get("BENCHHOUSE_MEMORY_LIMIT")
    if overriding and not MEMORY_SIZE.fullmatch(overriding):
        raise BenchhouseError("BENCHHOUSE_MEMORY_LIMIT must be a size such as 1GB or 512MB")
    return overriding or configured
