"""The pull request that a commit's message names below its title."""

import re

# ghstack has had three spellings. Node.js writes PR-URL, and Meta's exports the first.
_TRAILER = re.compile(
    r"^(?:Pull[ -]Request(?:[ -]resolved)?|PR-URL): *"
    r"https?://[^/\s]+/([^/\s]+/[^/\s]+)/pull/([1-9]\d{0,8})/?\s*$",
    re.IGNORECASE | re.MULTILINE,
)


def trailers_in(message: str | None) -> list[tuple[str, int]]:
    """The repository and the pull request that each names."""
    return [(name.lower(), int(pr)) for name, pr in _TRAILER.findall(message or "")]


def trailer_pr(message: str | None, repository: str | None) -> int | None:
    """The last pull request of `repository`, or of any if it is None, that a trailer names."""
    wanted = repository and repository.lower()
    own = [pr for name, pr in trailers_in(message) if wanted in (None, name)]
    return own[-1] if own else None
