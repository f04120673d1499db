"""How long work reports where it has got to."""

from collections.abc import Callable

# Called with the stage's name, the units done, and their total where it is known.
Progress = Callable[[str, int, int | None], None]
