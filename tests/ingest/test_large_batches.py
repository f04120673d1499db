"""A long history's results become a frame by another route than one run's."""

from polars.testing import assert_frame_equal

from benchhouse.ingest.batch import SMALL_BATCH, Result, result_frame


def test_a_large_batch_has_the_rows_and_types_of_a_small_one():
    result = Result(
        run=0, test_id="a[1]", metric="time", unit="s", original_unit="ms", higher_is_better=False,
        line=1, value=0.5, samples=3, param_values='["1"]',
    )  # fmt: skip

    large = result_frame([result] * (SMALL_BATCH + 1))

    assert_frame_equal(large.tail(2), result_frame([result] * 2))
