"""The spellings of a commit's name. sql/macros/shas.sql has the same rule for SQL."""

import re

SHORTEST_SHA = 7

_HEXADECIMAL = re.compile(r"[0-9a-fA-F]+")


def tidy_sha(sha: str | None) -> str | None:
    sha = (sha or "").strip()
    return sha.lower() if _HEXADECIMAL.fullmatch(sha) else sha or None


def is_same_commit(one: str | None, other: str | None) -> bool:
    """Whether two names are equal, or one is a sha that abbreviates the other."""
    if not (one and other):
        return False
    short, long = sorted((one, other), key=len)
    is_abbreviation = len(short) >= SHORTEST_SHA and _HEXADECIMAL.fullmatch(short) is not None
    return short == long or (is_abbreviation and long.startswith(short))
