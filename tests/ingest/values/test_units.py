import pytest

from benchhouse.ingest.values.units import normalise


@pytest.mark.parametrize(
    ("text", "printed", "value", "unit", "metric", "higher_is_better"),
    [
        ("KOps/s", 3.0422, 3042.2, "ops/s", "ops", True),
        ("iter/sec", 5, 5, "ops/s", "ops", True),
        ("ops/ms", 1.1, 1100, "ops/s", "ops", True),
        ("operations per second", 2, 2, "ops/s", "ops", True),
        ("\N{MICRO SIGN}s", 1.1, 1.1e-6, "s", "time", False),
        ("\N{GREEK SMALL LETTER MU}s", 1.1, 1.1e-6, "s", "time", False),
        ("us", 1.1, 1.1e-6, "s", "time", False),
        ("ns/op", 990, 9.9e-7, "s", "time", False),
        ("s/iter", 3, 3, "s", "time", False),
        (" Milliseconds ", 7, 0.007, "s", "time", False),
        ("p99-ns", 12, 1.2e-8, "s", "p99_time", False),
        ("ns/B", 2, 2e-9, "s/B", "time_per_B", False),
        ("B/op", 16, 16, "B", "bytes", False),
        ("KiB", 2, 2048, "B", "bytes", False),
        ("allocs/op", 1, 1, "allocs", "allocs", False),
        ("MB/s", 1.5, 1.5e6, "B/s", "throughput", True),
        ("MiB/s", 2, 2097152, "B/s", "throughput", True),
        ("Mbps", 8, 8e6, "bit/s", "bits_per_second", True),
        ("Melem/s", 1.2, 1.2e6, "items/s", "items_per_second", True),
        ("frames/s", 60, 60, "frames/s", "frames/s", True),
        ("MS/s", 9, 9, "MS/s", "MS/s", True),
        ("errors/s", 3, 3, "errors/s", "errors/s", None),
        ("ms/s", 3, 3, "ms/s", "ms/s", None),
        ("mb_per_s", 2, 2e6, "B/s", "throughput", True),
        ("B/cycle", 2, 2, "B/cycle", "bytes_per_cycle", True),
        ("Instructions", 7, 7, "instructions", "instructions", False),
        ("%", 50, 50, "%", "%", None),
        ("", 1, 1, "", "value", None),
    ],
)
def test_units(text, printed, value, unit, metric, higher_is_better):
    meaning = normalise(text)
    assert meaning.scale(printed) == value
    assert meaning[:3] == (unit, metric, higher_is_better)
