"""Targets that take one POST per event: a JSON webhook, and Slack's incoming webhooks."""

import json
import os
import re
import time
from collections.abc import Iterator
from itertools import takewhile

import httpx

from benchhouse.ingest.network import USER_AGENT, NetworkSettingError, Transport, origin

from ..config.schema import Target
from ..markup import ZERO_WIDTH_SPACE, one_line, unlinked
from .channel import DeliveryError, Message, TargetError
from .messages import Event, Style, details, headline, next_step, report_link

TIMEOUT_S = 15.0
RATE_LIMIT_RETRIES = 3
SLACK_PAUSE_S = 1.0  # it takes one message a second
LONGEST_SLACK_TEXT = 3000  # in one block

# Refusals that are about one message. Any other would meet the next as well.
_BAD_MESSAGE = (400, 409, 413, 422)
_SLACK_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_PLAIN = Style(one_line, one_line)


class Webhook:
    def __init__(self, target: Target, report_url: str | None, longest_wait_s: float) -> None:
        self._variable = str(target.url_env)
        self._address = os.environ.get(self._variable, "").strip()
        self._report_url = report_url
        self._longest_wait_s = longest_wait_s
        # Used directly, as httpx's client logs each address, and follows redirects with it.
        self._transport = Transport()

    def messages(self, events: list[Event]) -> Iterator[Message]:
        for event in events:
            if not (event["delivered_at"] or event["is_silenced"]):
                yield Message([event], headline(event, _PLAIN), self._text(event))

    def open(self) -> None:
        if not self._address:
            raise TargetError(f"{self._variable} is not set; put the address in it")
        if origin(self._address) is None:
            raise TargetError(f"{self._variable} must hold an address that starts with https://")

    def send(self, message: Message) -> None:
        payload = self._payload(message)
        for _ in range(RATE_LIMIT_RETRIES + 1):
            response, said = self._post(payload)
            wait_s = response.headers.get("retry-after", "")
            is_limited = response.status_code == httpx.codes.TOO_MANY_REQUESTS
            if not (is_limited and wait_s.isdecimal() and int(wait_s) <= self._longest_wait_s):
                break
            time.sleep(int(wait_s))
        if not response.is_success:
            # Slack answers with a word such as no_service. Other texts may repeat the address.
            is_code = re.fullmatch("[a-z_]{1,40}", said) and said not in self._address
            cause = said if is_code else httpx.codes.get_reason_phrase(response.status_code)
            failure = DeliveryError if response.status_code in _BAD_MESSAGE else TargetError
            raise failure(f"the server answered {response.status_code} ({cause})")

    def close(self) -> None:
        self._transport.close()

    def _text(self, event: Event) -> str:
        published = dict(takewhile(lambda column: column[0] != "step", event.items()))
        published["noticed_at"] = f"{event['noticed_at']:%Y-%m-%dT%H:%M:%S.%fZ}"
        return json.dumps(published | {"report_url": report_link(event, self._report_url)})

    def _payload(self, message: Message) -> str:
        return message.text

    def _post(self, payload: str) -> tuple[httpx.Response, str]:
        """The response, and the start of its text."""
        request = httpx.Request(
            "POST",
            self._address,
            content=payload,
            headers={"Content-Type": "application/json", "User-Agent": USER_AGENT},
            extensions={"timeout": httpx.Timeout(TIMEOUT_S).as_dict()},
        )
        if request.url.userinfo:
            next(httpx.BasicAuth(request.url.username, request.url.password).auth_flow(request))
        try:
            response = self._transport.handle_request(request)
            try:
                said = b"" if response.is_success else next(response.iter_raw(), b"")
            finally:
                response.close()
        except NetworkSettingError as error:
            raise TargetError(str(error)) from None
        except (httpx.HTTPError, UnicodeError) as error:  # whose text may name the host
            cause = type(error).__name__
            raise TargetError(f"cannot reach the address in {self._variable} ({cause})") from None
        return response, said.decode(errors="replace")


class Slack(Webhook):
    _sent_at = 0.0

    def send(self, message: Message) -> None:
        time.sleep(max(self._sent_at + SLACK_PAUSE_S - time.time(), 0))
        try:
            super().send(message)
        finally:
            self._sent_at = time.time()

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


def _for_slack(text: str) -> str:
    return unlinked(one_line(text)).replace("@", f"@{ZERO_WIDTH_SPACE}").translate(_SLACK_ENTITIES)


def _plain_text(text: str) -> dict[str, object]:
    return {"type": "plain_text", "text": text[:LONGEST_SLACK_TEXT], "emoji": False}
