"""The Python API. Each method imports what it needs, as duckdb and polars are slow to load."""

from .asking import Asking
from .gating import Gating
from .loading import Loading
from .querying import Querying
from .reporting import Reporting
from .syncing import Syncing
from .triage import Triage


class Warehouse(Loading, Syncing, Asking, Querying, Gating, Reporting, Triage):
    """One warehouse file. It holds no connection, so each call sees the newest data.

    `db` defaults to $BENCHHOUSE_DB, then the config file's, then benchhouse.duckdb.
    """
