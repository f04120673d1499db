"""[[causes]]: what a project's files are, and which projects it installs from their main branch."""

from collections.abc import Iterable
from typing import NamedTuple

from .tomlfile import Section

SETTINGS = ("code", "benchmark", "dependency", "ci", "tests", "docs", "installs_from_main")


class CauseRule(NamedTuple):
    """A row of store.cause_rules. For each file the last pattern that matches wins."""

    position: int
    project: str | None
    setting: str
    value: str


def read_cause_rules(sections: Iterable[Section]) -> tuple[CauseRule, ...]:
    rules: list[CauseRule] = []
    for section in sections:
        section.expect(["project", *SETTINGS])
        project = section.text("project")
        for setting in filter(SETTINGS.__contains__, section.values):
            for value in section.texts(setting):
                rules.append(CauseRule(len(rules) + 1, project, setting, value))
    return tuple(rules)
