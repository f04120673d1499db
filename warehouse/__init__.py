"""A benchmark-history warehouse that tells persistent regressions from noise."""

from typing import TYPE_CHECKING

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

if TYPE_CHECKING:
    from .api import Warehouse
else:

    def __getattr__(name):
        # On demand, so that importing a reader does not import the warehouse as well.
        if name == "Warehouse":
            from .api import Warehouse

            return Warehouse
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["BenchhouseError", "Hints", "Warehouse"]
