"""A warehouse on a git branch, which an atomic push replaces."""

import os
import subprocess
import time
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from benchhouse.ingest.errors import BenchhouseError

from . import pieces

RETRY_DELAYS_S = (1, 4)
# The user's own settings must not sign, convert or skip anything.
_SETTINGS = {
    "user.name": "benchhouse", "user.email": "benchhouse@localhost", "commit.gpgsign": "false",
    "core.autocrlf": "false", "core.hooksPath": os.devnull, "core.attributesFile": os.devnull,
}  # fmt: skip


class Branch:
    """`address` is git:URL#BRANCH. `cache` holds a bare repository with the commits fetched."""

    def __init__(self, address: str, cache: Path) -> None:
        self._url, _, self._name = address.removeprefix("git:").rpartition("#")
        self._branch = f"refs/heads/{self._name}"
        # GitHub's pages neither show nor delete this ref, so it outlives a deleted branch.
        self._spare = f"refs/benchhouse/{self._name}"
        self._folder = cache / "data.git"
        self._git("init", "--quiet", "--bare")

    def latest(self) -> str | None:
        tips = self._tips()
        if self._spare in tips and self._branch not in tips:
            raise BenchhouseError(
                f"the branch {self._name}, which holds the warehouse, was deleted; to restore it,"
                f" run `git fetch origin {self._spare}` and"
                f" `git push origin FETCH_HEAD:{self._branch}`"
            )
        return tips.get(self._branch)

    def fetch(self, version: str, db: Path) -> None:
        self._over_network("fetch", "--quiet", "--no-tags", "--depth=1", "--", self._url, version)
        if pieces.SCHEMA not in self._git("ls-tree", "--name-only", version).split():
            raise BenchhouseError(f"the branch {self._name} holds no warehouse; name another")
        with TemporaryDirectory(prefix="benchhouse-") as folder:
            self._git("read-tree", version)
            self._git(f"--work-tree={folder}", "checkout-index", "--all")
            pieces.assemble(Path(folder), db)

    def save(self, db: Path, parent: str | None, *, erases: bool) -> str | None:
        with TemporaryDirectory(prefix="benchhouse-") as folder:
            pieces.take_apart(db, Path(folder))
            self._git("read-tree", "--empty")
            self._git(f"--work-tree={folder}", "add", "--all", "--force")
        parents = ["-p", parent] if parent and not erases else []
        commit = self._git(
            "commit-tree", *parents, "-m", "Save benchmarks", self._git("write-tree")
        )
        lease = f"--force-with-lease={self._branch}:{parent or ''}"
        refs = [f"{commit}:{self._branch}", f"+{commit}:{self._spare}"]
        for delay_s in (*RETRY_DELAYS_S, None):
            try:
                self._git("push", "--quiet", "--atomic", lease, "--", self._url, *refs)
                break
            except BenchhouseError as error:
                if (tip := self._tips().get(self._branch)) != parent:
                    return commit if tip == commit else None  # only the answer may have been lost
                if delay_s is None:
                    raise BenchhouseError(f"nothing was saved to {self._name}: {error}") from None
                time.sleep(delay_s)
        return commit

    def _tips(self) -> dict[str, str]:
        listing = self._over_network("ls-remote", "--", self._url, self._branch, self._spare)
        return {ref: sha for sha, ref in map(str.split, listing.splitlines())}

    def _over_network(self, *arguments: str) -> str:
        for delay_s in RETRY_DELAYS_S:
            try:
                return self._git(*arguments)
            except BenchhouseError:
                time.sleep(delay_s)
        return self._git(*arguments)

    def _git(self, *arguments: str) -> str:
        settings = dict(_SETTINGS)
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        if token := os.environ.get("GITHUB_TOKEN"):
            login = b64encode(f"x-access-token:{token.strip()}".encode()).decode()
            settings[f"http.{server}/.extraheader"] = f"Authorization: Basic {login}"
        # In the environment, as any user may list a command's arguments.
        environ = {
            **os.environ,
            "GIT_DIR": str(self._folder),
            "GIT_INDEX_FILE": str(self._folder / "index"),
            "GIT_CONFIG_COUNT": str(len(settings)),
            **{f"GIT_CONFIG_KEY_{at}": key for at, key in enumerate(settings)},
            **{f"GIT_CONFIG_VALUE_{at}": value for at, value in enumerate(settings.values())},
        }
        process = subprocess.run(
            ["git", *arguments], env=environ, capture_output=True, text=True, errors="replace"
        )
        if process.returncode:
            raise BenchhouseError(" ".join(["git:", *process.stderr.split()]))
        return process.stdout.strip()
