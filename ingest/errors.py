"""The errors that benchhouse reports to people: one line, with the remedy, and no traceback."""

from .credentials import without_credentials

# What reading a record raises if it lacks its format's structure.
RECORD_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


class BenchhouseError(Exception):
    """Something the user can put right. The command line prints it and exits with status 2."""

    def __init__(self, message: str = "") -> None:
        super().__init__(without_credentials(message))


class InputError(BenchhouseError):
    """An input that cannot be read at all."""

    def __init__(self, source: str, problem: str, line: int | None = None) -> None:
        super().__init__(f"{source}:{line}: {problem}" if line else f"{source}: {problem}")
        self.source = source
        self.problem = problem
        self.line = line
