"""A benchmark-history warehouse that tells persistent regressions from noise."""

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from .api import Warehouse

__all__ = ["BenchhouseError", "Hints", "Warehouse"]
