"""What the user supplies for inputs that lack it."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

NO_PULL_REQUEST = "does not name its pull request; pass --pr NUMBER"


@dataclass(frozen=True)
class Hints:
    project: str | None = None
    runner: str | None = None
    commit: str | None = None
    base: str | None = None
    pr: int | None = None
    time: datetime | None = None
    baseline: Path | str | None = None  # text keeps the slashes of an address such as s3://
    git: Path | None = None
    input_format: str | None = None
    # Patterns of the metrics, or tests, whose direction the input does not state.
    higher_is_better: tuple[str, ...] = ()
    lower_is_better: tuple[str, ...] = ()
    same_host: bool | None = None
    branch: str | None = None
    meta: tuple[tuple[str, str], ...] = ()  # keys and values
    columns: tuple[tuple[str, str], ...] = ()  # roles, and the headers that play them in a table
    extra_metrics: tuple[str, ...] = ()  # patterns of further numbers to store as metrics
    main_branch: str | None = None  # where neither git nor the usual names tell which it is
    ignore_dirty: bool = False  # the uncommitted changes are the build's own doing
    keep_metadata: tuple[str, ...] = ()  # globs of further keys of a file's metadata to store
