"""[[notify]]: who is told of events."""

import re
from dataclasses import dataclass

from benchhouse.ingest.github.repository import REPOSITORY_NAME

from .tomlfile import Section

_COMMON_KEYS = ["kind", "project", "min_change_pct", "max_age_commits", "report_url"]
_KEYS_BY_KIND = {
    "webhook": ["url_env"],
    "slack": ["url_env"],
    "github-issue": ["repository", "labels"],
    "pr-comment": [],
}
_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# Nothing that would end a link in Markdown or in Slack.
REPORT_ADDRESS = re.compile(r"https?://[^\s<>()|]+")


@dataclass(frozen=True)
class Target:
    kind: str
    url_env: str | None = None
    repository: str | None = None  # for issues, if not each project's own
    labels: tuple[str, ...] = ()
    project: str = "*"
    min_change_pct: float = 0
    # Time enough to set a target up, or for a few syncs to fail, and no more than people remember.
    max_age_commits: int = 25
    report_url: str | None = None

    @property
    def name(self) -> str:
        """What its deliveries are recorded under. A new secret or filter does not change it."""
        return " ".join(filter(None, [self.kind, self.url_env, self.repository]))


def read_target(section: Section) -> Target:
    kind = section.text("kind", choices=_KEYS_BY_KIND)
    if kind is None:
        raise section.error("kind", f"this table needs a kind: {', '.join(_KEYS_BY_KIND)}")
    own_keys = _KEYS_BY_KIND[kind]
    section.expect(_COMMON_KEYS + own_keys, required={"url_env"}.intersection(own_keys))
    # The value is not quoted, as it may be the secret itself.
    url_env = section.values.get("url_env")
    if url_env is not None and not (isinstance(url_env, str) and _VARIABLE_NAME.fullmatch(url_env)):
        raise section.error(
            "url_env", 'url_env must name the variable that holds the address, as in "SLACK_URL"'
        )
    repository, report_url = section.text("repository"), section.text("report_url")
    if repository and not REPOSITORY_NAME.fullmatch(repository):
        raise section.error("repository", f'repository must be "OWNER/REPO", not {repository!r}')
    if report_url and not REPORT_ADDRESS.fullmatch(report_url):
        raise section.error("report_url", "report_url must be an address that starts with https://")
    max_age_commits = section.whole_number("max_age_commits", 0, 1_000_000)
    return Target(
        kind,
        url_env=url_env,
        repository=repository,
        labels=section.texts("labels"),
        project=section.text("project") or Target.project,
        min_change_pct=section.number("min_change_pct", 0, 100) or Target.min_change_pct,
        max_age_commits=Target.max_age_commits if max_age_commits is None else max_age_commits,
        report_url=report_url,
    )
