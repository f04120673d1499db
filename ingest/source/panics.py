"""Keeps Rust's report of a panic off the terminal, where a clear error follows it."""

import faulthandler
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

_STDERR = 2
_REDIRECTION = threading.RLock()


@contextmanager
def quiet_panics() -> Iterator[None]:
    """Rust writes to the descriptor itself, so hold what comes there, and drop it on failure."""
    with _REDIRECTION, TemporaryFile() as held:
        try:
            terminal = os.dup(_STDERR)
        except OSError:  # it is closed, so nothing can show
            yield
            return
        os.dup2(held.fileno(), _STDERR)
        # polars aborts where damage asks for exabytes of memory, and that must not be silent.
        if watches_aborts := not faulthandler.is_enabled():
            faulthandler.enable(terminal)
        try:
            yield
        finally:
            if watches_aborts:
                faulthandler.disable()
            os.dup2(terminal, _STDERR)
            os.close(terminal)
        held.seek(0)
        if said := held.read():
            os.write(_STDERR, said)
