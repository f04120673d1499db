"""Targets that keep one post per incident up to date: an issue, or a comment on its culprit."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from benchhouse.ingest.github.client import Client, GitHubError, PassingError, RateLimitError
from benchhouse.ingest.github.posts import Posts, require_token
from benchhouse.ingest.github.repository import repository_of

from ..config import Config
from ..config.schema import Target
from ..markup import ZERO_WIDTH_SPACE, escape_markdown, one_line, shortened, unlinked
from .channel import DeliveryError, Message, TargetError
from .messages import Event, Style, details, headline, next_step, report_link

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
        self._client = Client(os.environ, config.rate_limit_wait_s, lambda *_: None)

    def messages(self, events: list[Event]) -> Iterator[Message]:
        """A silenced incident's post is still closed, as an open one would be untrue."""
        threads: dict[str, list[Event]] = defaultdict(list)
        for event in events:
            threads[event["opening_event_id"]].append(event)
        for thread in threads.values():
            opening, latest = thread[0], thread[-1]
            title = shortened(headline(latest, _TITLE), LONGEST_TITLE)
            number = self._number(opening)
            message = Message(thread, title, self._text(latest, number), number)
            is_stale = not latest["delivered_at"] or message.digest != opening["text_digest"]
            if is_stale and (latest["is_over"] or not latest["is_silenced"]):
                yield message

    def open(self) -> None:
        try:
            require_token(self._client)
        except GitHubError as error:
            raise TargetError(str(error)) from None

    def send(self, message: Message) -> int | None:
        opening = message.events[0]
        project = opening["project"]
        repository = self._target.repository or repository_of(project, self._config.repositories)
        if repository is None:
            raise DeliveryError(
                f"project {project} is not named OWNER/REPO; name its repository in benchhouse.toml"
            )
        topic = f"incident {opening['event_id']}"
        try:
            return self._post(Posts(self._client, repository), topic, message)
        except RateLimitError:
            raise TargetError("stopped by GitHub's rate limit") from None
        except PassingError as error:
            raise TargetError(f"{repository}: {error}") from None
        except GitHubError as error:
            raise DeliveryError(f"{repository}: {error}") from None

    def close(self) -> None:
        self._client.close()

    def _text(self, event: Event, number: int | None) -> str:
        link = report_link(event, self._report_url)
        more = f"[Report]({link}) · `{next_step(event)}`" if link else f"`{next_step(event)}`"
        lines = [f"- {line}" for line in details(event, _MARKDOWN)]
        return "\n".join([f"**{headline(event, _MARKDOWN)}**", "", *lines, "", more])

    def _number(self, opening: Event) -> int | None:
        number: int | None = opening["number"]
        return number

    def _post(self, posts: Posts, topic: str, message: Message) -> int | None:
        raise NotImplementedError


class Issues(_Posting):
    def _post(self, posts: Posts, topic: str, message: Message) -> int | None:
        latest = message.events[-1]
        # An issue cannot be older than the run that it is about.
        earliest = min(filter(None, [message.events[0]["noticed_at"], latest["measured_at"]]))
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
    def _number(self, opening: Event) -> int | None:
        number: int | None = opening["number"] or opening["culprit_pr"]
        return number

    def _text(self, event: Event, number: int | None) -> str:
        text = super()._text(event, number)
        if event["is_over"]:
            return text
        if event["culprit_pr"] == number:
            return f"This pull request is the one suspect for a regression on main.\n\n{text}"
        return f"Newer evidence no longer singles out this pull request.\n\n{text}"

    def _post(self, posts: Posts, topic: str, message: Message) -> int | None:
        latest, number = message.events[-1], message.number
        is_blamed = latest["culprit_pr"] == number and not latest["is_over"]
        # A comment that someone has deleted stays deleted.
        is_first = is_blamed and not message.events[0]["delivered_at"]
        if number:
            posts.put_comment(number, topic, message.text, may_create=is_first)
        return number
