"""Which repository to fetch, and where its benchmarks are."""

import re
from dataclasses import dataclass

KNOWN_BOTS = ("github-actions[bot]", "pytorch-bot[bot]")
REPOSITORY_NAME = re.compile(r"\w[\w-]*/(?!\.\.?$)[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Repository:
    name: str  # OWNER/REPO
    project: str | None = None
    authors: tuple[str, ...] = KNOWN_BOTS
    pages_branch: str = "gh-pages"
    data_js: tuple[str, ...] = ("dev/bench/data.js",)
