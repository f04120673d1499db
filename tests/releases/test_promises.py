"""A program written against a release keeps working: what it could use is only ever added to.

The report's addresses need a browser, so tests/warehouse/report pins those.
"""

import shutil
from pathlib import Path

import pytest

from benchhouse import Warehouse
from tests.releases.surface import describe

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))
# Programs take these by position, so additions go at the end.
ORDERED = ("arguments of", "positions of", "columns ")

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def broken_promises(then, now):
    for part, promised in then.items():
        if part not in now:
            yield f"{part}: gone"
        elif part.startswith("required by"):
            yield from (f"{part}: {name} is new" for name in now[part] if name not in promised)
        elif part.startswith(ORDERED):
            pairs = zip(promised, [*now[part], *["nothing"] * len(promised)], strict=False)
            yield from (f"{part}: {new} stands where {old} did" for old, new in pairs if old != new)
        else:
            yield from (f"{part}: {name} is gone" for name in promised if name not in now[part])


@each_release
def test_commands_flags_signatures_and_columns_stay(release, sample_db):
    lines = (release / "surface.txt").read_text(encoding="utf-8").splitlines()
    then = {part: items.split() for part, _, items in (line.partition(":") for line in lines)}

    now = describe(shutil.copy(sample_db, "sample.duckdb"))

    assert list(broken_promises(then, now)) == []


@each_release
def test_every_config_key_is_still_read(release):
    assert Warehouse(config=release / "benchhouse.toml").db == release / "history.duckdb"


@pytest.mark.parametrize(
    ("part", "now", "is_kept"),
    [
        ("flags of x", ["c", "b", "a"], True),
        ("flags of x", ["a"], False),
        ("columns of x", ["a", "b", "c"], True),
        ("columns of x", ["a", "c", "b"], False),
        ("columns of x", ["a"], False),
        ("required by x", ["a"], True),
        ("required by x", ["a", "b", "c"], False),
    ],
)
def test_only_additions_keep_a_promise(part, now, is_kept):
    assert (not list(broken_promises({part: ["a", "b"]}, {part: now}))) == is_kept
