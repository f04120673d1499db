"""Runner names, from the titles that people give their suites."""

import re
from unicodedata import normalize

_TITLE = re.compile(r"(?:results? of )?(?:(.+) )?benchmarks? (?:tests|results)", re.IGNORECASE)
_LONGEST_TITLE = 200


def runner_in(title: str) -> str | None:
    """`CPU` for "CPU Benchmark Results" and "Result of CPU Benchmark Tests" alike.

    Any other title is its own runner, except a tool's default title, which names none.
    """
    title = " ".join(normalize("NFC", title[:_LONGEST_TITLE]).replace("\0", " ").split())
    if match := _TITLE.fullmatch(title):
        return None if (match[1] or "").lower() in ("", "result of") else match[1]
    return None if title in ("", "Benchmark") else title
