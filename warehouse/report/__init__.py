"""The static report: a site that needs no server and no network."""

from benchhouse.report.write import write_report

__all__ = ["write_report"]
