"""Decisions that people make on GitHub: by a comment, by closing an issue, or with a label."""

import re
from urllib.parse import quote

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import GitHubError, NotFoundError
from benchhouse.ingest.github.posts import Posts

from ..api import Warehouse
from ..engine.sqlfiles import sql_text
from ..markup import escape_markdown, unlinked
from .job import ACCEPTING_LABEL, Job, warn

_REQUEST = re.compile(r"\s*/benchhouse[ \t]+(\S+)[ \t]*([^\r\n]*)")
_USAGE = "Write /benchhouse ack NOTE, /benchhouse mute PATTERN or /benchhouse bisect."


def obey(job: Job, warehouse: Warehouse) -> int:
    """Act on a comment on an incident's issue, or on its being closed as not planned."""
    issue, comment = job.event["issue"], job.event.get("comment")
    person = job.event["sender"]["login"]
    if comment and job.event["action"] == "created" and (found := _REQUEST.match(comment["body"])):
        verb, text = found[1].lower(), found[2].strip()
    elif job.event["action"] == "closed" and issue["state_reason"] == "not_planned":
        verb, text = "ack", "Closed as not planned"
    else:
        return 0
    if "pull_request" in issue or not warehouse.db.exists() or not _may_write(job, person):
        return 0
    subject = {"number": issue["number"], "repository": job.repository}
    for incident, test_ids in warehouse.query(sql_text("notify/issue_incident"), subject).rows():
        try:
            if verb == "ack":
                warehouse.ack(incident, note=text or None, owner=person, link=issue["html_url"])
                answer = f"Incident {incident} is acknowledged."
            elif verb == "mute":
                for pattern in [text] if text else [f"*{test}" for test in test_ids]:
                    warehouse.mute(pattern, note=f"Asked for by {person} in {issue['html_url']}")
                answer = f"Muted {text or f'the tests of incident {incident}'}."
            elif verb == "bisect":
                done = job.benchhouse("bisect", str(incident))
                answer = done.stdout.partition("\n\n")[0] or done.stderr
            else:
                answer = _USAGE
        except BenchhouseError as error:
            answer = f"That did not work: {error}."
        topic = f"reply {comment['id'] if comment else 'to closing'}"
        said = escape_markdown(unlinked(answer))
        Posts(job.client, job.repository).put_comment(issue["number"], topic, said)
    return 0


def ack_accepted(job: Job, warehouse: Warehouse) -> None:
    """Ack each incident that only a pull request with the accepting label can have caused."""
    for incident, pr in warehouse.query(sql_text("notify/sole_suspects"), [job.repository]).rows():
        try:
            if job.is_accepted(pr):
                warehouse.ack(incident, note=f"Pull request {pr} has the label {ACCEPTING_LABEL}")
        except GitHubError as error:
            warn(f"The labels of pull request {pr} could not be read: {error}")


def _may_write(job: Job, person: str) -> bool:
    """The event's author_association also calls a member who may only read a MEMBER."""
    try:
        rights = job.get(f"collaborators/{quote(person)}/permission")
    except NotFoundError:
        return False
    return not person.endswith("[bot]") and rights["permission"] in ("admin", "write")
