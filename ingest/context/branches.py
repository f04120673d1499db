"""The spellings of a branch's name."""

import re

_REF_PREFIX = re.compile(r"^(?:refs/heads/|(?:refs/)?(?:remotes/)?origin/)")
# What git and the tools that ask it print when no branch is checked out.
_NO_BRANCH = re.compile(r"(?i:head|unknown|n/a)|\(.*\)|refs/.*", re.DOTALL)
_LASTING = re.compile(r"(?:release|stable|maint|lts)\w*(?:$|[/._-]v?\d)|dev(?:elop)?$|v?\d+\.[\dx]")


def is_lasting(name: str) -> bool:
    """Whether a branch is named like those that live beside main, rather than merge into it."""
    return _LASTING.match(name) is not None


def tidy_branch(name: str | None) -> str | None:
    """The plain name, or None for a text that names no branch."""
    name = name and _REF_PREFIX.sub("", name.strip())
    return None if not name or _NO_BRANCH.fullmatch(name) else name
