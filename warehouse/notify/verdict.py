"""The one comment in which `check` keeps its verdict on a pull request."""

import os
from contextlib import closing

from benchhouse.ingest.context.actions import current_job
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import Client, GitHubError
from benchhouse.ingest.github.posts import Posts
from benchhouse.ingest.github.repository import repository_of

from ..config import Config


def post_verdict(
    config: Config, text: str, pr: int | None, project: str | None, runner: str | None
) -> None:
    job = current_job(os.environ)
    if (pr := pr or job.pr) is None:
        raise BenchhouseError("there is no pull request to comment on; pass --pr NUMBER")
    repository = repository_of(project, config.repositories) or job.project
    if repository is None:
        raise BenchhouseError(
            "there is no repository to comment in; pass --project OWNER/REPO, "
            "or set GITHUB_REPOSITORY"
        )
    # Jobs that judge different things must not overwrite each other's verdicts.
    subject = [name for name in (project, runner) if name and name != repository]
    with closing(Client(os.environ, config.rate_limit_wait_s, lambda *_: None)) as client:
        try:
            Posts(client, repository).put_comment(pr, " ".join(["check", *subject]), text)
        except GitHubError as error:
            raise BenchhouseError(f"cannot comment on {repository}#{pr}: {error}") from None
