"""The static report: a site that needs no server and no network."""

from .write import write_report

__all__ = ["write_report"]
