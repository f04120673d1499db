import pytest

from benchhouse.ingest.github.items import is_stack_bottom

HEADING = "Stack from [ghstack](https://github.com/ezyang/ghstack) (oldest at bottom):\r\n"


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        (HEADING + "* #12\r\n* __->__ #11\r\n\r\nFixes:\r\n* #3", True),
        ("Why.\n\n" + HEADING + "\n* __->__ #11", True),
        (HEADING + "* __->__ #12\n* #11\n", False),
        (HEADING + "* (to be filled)\n", None),
        ("* __->__ #11", None),
    ],
)
def test_the_bottom_of_a_stack_is_listed_last(description, expected):
    assert is_stack_bottom(description) is expected
