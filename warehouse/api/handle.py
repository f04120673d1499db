"""What every part of the API starts from: which warehouse, and its settings."""

from __future__ import annotations

from pathlib import Path

from benchhouse.ingest.hints import Hints

from ..config import load_config

NO_HINTS = Hints()


class Handle:
    def __init__(self, db: str | Path | None = None, *, config: str | Path | None = None) -> None:
        self._config = load_config(Path(config) if config else None, Path(db) if db else None)

    def __repr__(self) -> str:
        return f"Warehouse({str(self.db)!r})"

    @property
    def db(self) -> Path:
        return self._config.db
