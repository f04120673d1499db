"""Which repository to fetch, and where its benchmarks are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

KNOWN_BOTS = ("github-actions[bot]", "pytorch-bot[bot]")
REPOSITORY_NAME = re.compile(r"\w[\w-]*/(?!\.\.?$)[\w.-]+", re.ASCII)
RUNNER_FIELD = "{runner}"  # in a pattern of artifacts' names


@dataclass(frozen=True)
class Repository:
    name: str  # OWNER/REPO
    project: str | None = None
    authors: tuple[str, ...] = KNOWN_BOTS
    pages_branch: str = "gh-pages"
    data_js: tuple[str, ...] = ("dev/bench/data.js",)
    artifacts: tuple[str, ...] = ()  # patterns of their names


def repository_of(project: str | None, configured: Iterable[Repository]) -> str | None:
    """The OWNER/REPO that is stored as this project, or that the project is named after."""
    for repository in configured:
        if project and project == repository.project:
            return repository.name
    return project if project and REPOSITORY_NAME.fullmatch(project) else None
