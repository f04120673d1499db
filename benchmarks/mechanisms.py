"""The detector's mechanisms, each with the constants that switch it off."""

import shutil
from pathlib import Path

import duckdb

from benchhouse import Warehouse
from benchhouse.build.phases import build

NEVER = 1_000_000

MECHANISMS: dict[str, dict[str, float]] = {
    "host": {"most_sensitivity": 0},
    "peers": {"most_peers": 0},
    "own share": {"own_share": -NEVER},
    "clipping": {"clip_sigmas": NEVER},
    "streaks": {"streak_evidence": 1 / NEVER},
    "wander": {"most_wander": 0, "lasting_variance": 0},
    "shared commits": {"lone_support": NEVER},
    "record dips": {"most_record_growth": -1},
    "first stalls": {"most_first_stall": 0},
    "unexcused drops": {"unexcused_margin": NEVER},
    "unseen stalls": {"unseen_stall": 0},
    "family votes": {"family_share": 1},
    "CPU pools": {"pool_switches": NEVER},
    "upheavals": {"upheaval_size": NEVER},
    "first points": {"first_points_margin": NEVER},
    "slides": {"slide_sigmas": NEVER},
    "drifts": {"drift_sigmas": NEVER},
}


def without(mechanism: str, warehouse: Warehouse, copy: Path) -> Warehouse:
    """A copy of the warehouse, analysed again with one mechanism switched off."""
    shutil.copyfile(warehouse.db, copy)
    with duckdb.connect(copy) as connection:
        for constant, value in MECHANISMS[mechanism].items():
            connection.execute(f"create or replace macro analysis.{constant}() as {value}")
        connection.execute("update analysis.analysed_windows set fingerprint = 'stale'")
        build(connection)
    return Warehouse(copy)
