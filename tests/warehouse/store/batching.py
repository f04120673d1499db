"""Setting a scene with many commands, at the cost of one analysis."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def analysis_put_off():
    """Updates in here store their rows alone. The next one after it analyses them all."""
    with patch("benchhouse.store.update.build"):
        yield
