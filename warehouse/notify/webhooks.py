"""Targets that take one POST per event: a JSON webhook, and Slack's incoming webhooks."""

import json
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import takewhile
from threading import get_ident

from requests import Response

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import PassingError
from benchhouse.ingest.network import cause_of, session

from ..config import Config
from ..config.schema import Target
from ..markup import ZERO_WIDTH_SPACE, one_line, unlinked
from .messages import Event, Message, Style, details, headline, next_step, report_link

TIMEOUT_S = 15.0
RATE_LIMIT_RETRIES = 3
SLACK_PAUSE_S = 1.0  # it takes one message a second
LONGEST_SLACK_TEXT = 3000  # in one block

# Refusals that are about one message. Any other would meet the next as well.
_BAD_MESSAGE = (400, 409, 413, 422)
_SLACK_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_PLAIN = Style(one_line, one_line)


class Webhook:
    def __init__(self, config: Config, target: Target, report_url: str | None) -> None:
        self._variable = str(target.url_env)
        self._address = os.environ.get(self._variable, "").strip()
        self._report_url = report_url
        self._http = session()
        self._longest_wait_s = config.rate_limit_wait_s

    def messages(self, events: list[Event]) -> Iterator[Message]:
        for event in events:
            if not (event["delivered_at"] or event["is_silenced"]):
                yield Message([event], headline(event, _PLAIN), self._text(event))

    def require_access(self) -> None:
        if not self._address:
            raise BenchhouseError(f"{self._variable} is not set; put the address in it")
        if not re.match("https?://", self._address):
            raise BenchhouseError(f"{self._variable} must hold an address like https://HOST/PATH")

    def send(self, message: Message) -> int | None:
        # A POST may have arrived, so it is repeated only if refused with a time to come back.
        response = self._post(message)
        for _ in range(RATE_LIMIT_RETRIES):
            wait_s = response.headers.get("Retry-After", "") if response.status_code == 429 else ""
            if not wait_s.isdecimal() or int(wait_s) > self._longest_wait_s:
                break
            time.sleep(int(wait_s))
            response = self._post(message)
        if response.status_code < 300:
            return None
        # Slack answers with a word such as no_service. Other texts may repeat the address.
        is_code = re.fullmatch("[a-z_]{1,40}", response.text) and response.text not in self._address
        cause = f" ({response.text})" if is_code else ""
        failure = BenchhouseError if response.status_code in _BAD_MESSAGE else PassingError
        raise failure(f"the server answered {response.status_code}{cause}")

    def _post(self, message: Message) -> Response:
        try:
            with _unlogged():
                return self._http.post(
                    self._address,
                    self._payload(message),
                    headers={"Content-Type": "application/json"},
                    timeout=TIMEOUT_S,
                    allow_redirects=False,
                )
        except (OSError, ValueError) as error:
            problem = f"cannot reach the address in {self._variable} ({cause_of(error)})"
            raise PassingError(problem) from None

    def _text(self, event: Event) -> str:
        published = dict(takewhile(lambda column: column[0] != "step", event.items()))
        published["noticed_at"] = f"{event['noticed_at']:%Y-%m-%dT%H:%M:%S.%fZ}"
        return json.dumps(published | {"report_url": report_link(event, self._report_url)})

    def _payload(self, message: Message) -> str:
        return message.text


class Slack(Webhook):
    _sent_at = 0.0

    def send(self, message: Message) -> int | None:
        time.sleep(max(self._sent_at + SLACK_PAUSE_S - time.time(), 0))
        self._sent_at = time.time()
        return super().send(message)

    def _text(self, event: Event) -> str:
        link = report_link(event, self._report_url)
        lines = [headline(event, _PLAIN), *details(event, _PLAIN)]
        return "\n".join([*lines, link or f"More: {next_step(event)}"])

    def _payload(self, message: Message) -> str:
        """Names go in plain-text blocks. `text` is what a phone shows, with formatting off."""
        [event] = message.events
        style = Style(_for_slack, _for_slack)
        lines = [headline(event, style), *details(event, style)]
        link = report_link(event, self._report_url)
        more = f"<{link.translate(_SLACK_ENTITIES)}|Report>" if link else f"`{next_step(event)}`"
        blocks = [
            {"type": "section", "text": _plain_text(lines[0])},
            *[{"type": "section", "text": _plain_text("\n".join(lines[1:]))}] * bool(lines[1:]),
            {"type": "context", "elements": [{"type": "mrkdwn", "text": more, "verbatim": True}]},
        ]
        text = "\n".join([*lines, link.translate(_SLACK_ENTITIES)] if link else lines)
        return json.dumps({"text": text, "mrkdwn": False, "unfurl_links": False, "blocks": blocks})


def _unlogged() -> ExitStack:
    """urllib3 logs addresses, and this one is a secret. Other threads are still logged."""
    undoing, thread = ExitStack(), get_ident()
    for name in ("urllib3.connection", "urllib3.connectionpool"):
        logger = logging.getLogger(name)
        logger.addFilter(is_others := lambda _: get_ident() != thread)
        undoing.callback(logger.removeFilter, is_others)
    return undoing


def _for_slack(text: str) -> str:
    return unlinked(one_line(text)).replace("@", f"@{ZERO_WIDTH_SPACE}").translate(_SLACK_ENTITIES)


def _plain_text(text: str) -> dict[str, object]:
    return {"type": "plain_text", "text": text[:LONGEST_SLACK_TEXT], "emoji": False}
