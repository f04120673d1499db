"""Test ids, as every reader spells them."""

from collections.abc import Sequence


def with_params(name: str, params: Sequence[str]) -> str:
    """The id of a test whose source lists its parameters apart from its name."""
    return f"{name}[{'-'.join(params)}]" if params else name
