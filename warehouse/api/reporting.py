"""The static site."""

from pathlib import Path

from .handle import Handle


class Reporting(Handle):
    def report(self, directory: str | Path, *, project: str | None = None) -> Path:
        """Write the static site, of one project or all, and return the path of its first page."""
        from ..query.lookup import require_lane
        from ..report import write_report
        from ..store.connecting import reading

        with reading(self.db, memory_limit=self._config.memory_limit) as connection:
            require_lane(connection, project, None)
            return write_report(connection, Path(directory), project)
