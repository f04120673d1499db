"""Where a pull request stands in a stack, from the list that ghstack puts in its description."""

import re

_STACK = re.compile(
    r"^Stack from .*ghstack.*oldest at bottom.*\n\s*((?:[*-] .*#\d+.*(?:\n|\Z))+)", re.MULTILINE
)
_THIS_ONE = "->"


def is_stack_bottom(description: str) -> bool | None:
    """Whether the pull request sits directly on main; None if it lists no stack."""
    stack = _STACK.search(description)
    if not stack or _THIS_ONE not in stack[1]:
        return None
    return _THIS_ONE in stack[1].strip().rpartition("\n")[2]
