"""The posts that are kept up to date: an incident's issue or comment, and a check's verdict."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from benchhouse.ingest.context.actions import current_job
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import Client, GitHubError
from benchhouse.ingest.github.posts import Posts, require_token

from ..config import Config
from ..config.schema import Target
from ..markup import ZERO_WIDTH_SPACE, escape_markdown, one_line, shortened, unlinked
from .messages import Event, Message, Style, details, headline, next_step, report_link

LONGEST_TITLE = 240  # GitHub takes 256 characters
CLOCK_ERROR = timedelta(days=1)

_ORDINARY_NAME = re.compile(r"(?!.*://)[\w./:=,+\[\] -]+")
_STATES = {
    "recovered": {"state": "closed", "state_reason": "completed"},
    "withdrawn": {"state": "closed", "state_reason": "not_planned"},
    "worsened": {"state": "open", "state_reason": "reopened"},
    "reopened": {"state": "open", "state_reason": "reopened"},
}


def _prose(text: str) -> str:
    return escape_markdown(unlinked(text))


def _for_title(text: str) -> str:
    """A title is no Markdown, but GitHub does act on mentions, references and backticks in it."""
    text = unlinked(one_line(text)).replace("`", "'")
    return re.sub(r"(?<=[@<\]])(?=\S)", ZERO_WIDTH_SPACE, text)


_MARKDOWN = Style(
    lambda name: f"`{name}`" if _ORDINARY_NAME.fullmatch(name) else _prose(name), _prose
)
_TITLE = Style(
    lambda name: name if _ORDINARY_NAME.fullmatch(name) else _for_title(name), _for_title
)


class _Posting:
    def __init__(self, config: Config, target: Target, report_url: str | None) -> None:
        self._config = config
        self._target = target
        self._report_url = report_url
        self._client = Client(config.rate_limit_wait_s)

    def messages(self, events: list[Event]) -> Iterator[Message]:
        """A silenced incident's post is still closed, as an open one would be untrue."""
        threads: dict[str, list[Event]] = defaultdict(list)
        for event in events:
            threads[event["opening_event_id"]].append(event)
        for thread in threads.values():
            opening, latest = thread[0], thread[-1]
            title = shortened(headline(latest, _TITLE), LONGEST_TITLE)
            is_comment = self._target.kind == "pr-comment"
            number = opening["number"] or (opening["culprit_pr"] if is_comment else None)
            message = Message(thread, title, self._text(latest, number), number)
            is_stale = not latest["delivered_at"] or message.digest != opening["text_digest"]
            if is_stale and (latest["is_over"] or not latest["is_silenced"]):
                yield message

    def require_access(self) -> None:
        require_token(self._client)

    def _posts(self, project: str) -> Posts:
        if repository := self._target.repository or self._config.repository_of(project):
            return Posts(self._client, repository)
        remedy = "name its repository in benchhouse.toml"
        raise BenchhouseError(f"project {project} is not named OWNER/REPO; {remedy}")

    def _text(self, event: Event, number: int | None) -> str:
        link = report_link(event, self._report_url)
        more = f"[Report]({link}) · `{next_step(event)}`" if link else f"`{next_step(event)}`"
        lines = [f"- {line}" for line in details(event, _MARKDOWN)]
        return "\n".join([f"**{headline(event, _MARKDOWN)}**", "", *lines, "", more])


class Issues(_Posting):
    def send(self, message: Message) -> int | None:
        opening, latest = message.events[0], message.events[-1]
        posts, topic = self._posts(opening["project"]), f"incident {opening['event_id']}"
        # An issue cannot be older than the run that it is about.
        earliest = min(filter(None, [opening["noticed_at"], latest["measured_at"]]))
        number = message.number or posts.find_issue(topic, earliest - CLOCK_ERROR)
        if number is None:
            if latest["is_over"]:
                return None
            return posts.open_issue(topic, message.title, message.text, self._target.labels)
        # Only news moves it, so an issue that someone closed stays closed through edits.
        state = {} if latest["delivered_at"] else _STATES.get(latest["kind"], {})
        posts.edit_issue(number, topic, message.title, message.text, state)
        return number


class CulpritComments(_Posting):
    def _text(self, event: Event, number: int | None) -> str:
        text = super()._text(event, number)
        if event["is_over"]:
            return text
        if event["culprit_pr"] == number:
            return f"This pull request is the one suspect for a regression on main.\n\n{text}"
        return f"Newer evidence no longer singles out this pull request.\n\n{text}"

    def send(self, message: Message) -> int | None:
        opening, latest, number = message.events[0], message.events[-1], message.number
        is_blamed = latest["culprit_pr"] == number and not latest["is_over"]
        # A comment that someone has deleted stays deleted.
        is_first = is_blamed and not opening["delivered_at"]
        if number:
            posts, topic = self._posts(opening["project"]), f"incident {opening['event_id']}"
            posts.put_comment(number, topic, message.text, may_create=is_first)
        return number


def comment(
    config: Config,
    text: str,
    *,
    pr: int | None = None,
    project: str | None = None,
    runner: str | None = None,
) -> None:
    """Post Markdown on a pull request, in place of what was last posted for this runner."""
    job = current_job(os.environ)
    if (pr := pr or job.pr) is None:
        raise BenchhouseError("there is no pull request to comment on; pass --pr NUMBER")
    if (repository := config.repository_of(project or "") or job.project) is None:
        remedy = "pass --project OWNER/REPO, or set GITHUB_REPOSITORY"
        raise BenchhouseError(f"there is no repository to comment in; {remedy}")
    # Jobs that judge different things must not overwrite each other's verdicts.
    topic = " ".join(name for name in ("check", project, runner) if name and name != repository)
    try:
        Posts(Client(config.rate_limit_wait_s), repository).put_comment(pr, topic, text)
    except GitHubError as error:
        raise BenchhouseError(f"cannot comment on {repository}#{pr}: {error}") from None
