"""A warehouse on a git branch, which an atomic push replaces."""

import os
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from benchhouse.ingest.context.clone import run_git
from benchhouse.ingest.errors import BenchhouseError, InputError

from . import pieces

_over_network = retry(
    retry=retry_if_exception_type(InputError),
    stop=stop_after_attempt(3),
    wait=wait_exponential(exp_base=4),
    reraise=True,
)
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
        tips = _over_network(self._tips)()
        if self._spare in tips and self._branch not in tips:
            raise BenchhouseError(
                f"the branch {self._name}, which holds the warehouse, was deleted; to restore it,"
                f" run `git fetch origin {self._spare}` and"
                f" `git push origin FETCH_HEAD:{self._branch}`"
            )
        return tips.get(self._branch)

    def fetch(self, version: str, db: Path) -> None:
        _over_network(self._git)("fetch", "-q", "--no-tags", "--depth=1", "--", self._url, version)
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
        tree = self._git("write-tree")
        return self._push(self._git("commit-tree", *parents, "-m", "Save benchmarks", tree), parent)

    @_over_network
    def _push(self, commit: str, parent: str | None) -> str | None:
        lease = f"--force-with-lease={self._branch}:{parent or ''}"
        refs = [f"{commit}:{self._branch}", f"+{commit}:{self._spare}"]
        try:
            self._git("push", "--quiet", "--atomic", lease, "--", self._url, *refs)
        except InputError:
            if (tip := self._tips().get(self._branch)) == parent:
                raise
            return commit if tip == commit else None  # only the answer may have been lost
        return commit

    def _tips(self) -> dict[str, str]:
        listing = self._git("ls-remote", "--", self._url, self._branch, self._spare)
        return {ref: sha for sha, ref in map(str.split, listing.splitlines())}

    def _git(self, *arguments: str) -> str:
        settings = dict(_SETTINGS)
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        if token := os.environ.get("GITHUB_TOKEN"):
            login = b64encode(f"x-access-token:{token.strip()}".encode()).decode()
            settings[f"http.{server}/.extraheader"] = f"Authorization: Basic {login}"
        # In the environment, as any user may list a command's arguments.
        variables = {"GIT_DIR": str(self._folder), "GIT_CONFIG_COUNT": str(len(settings))}
        for at, (key, value) in enumerate(settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{at}": key, f"GIT_CONFIG_VALUE_{at}": value}
        return run_git(f"the branch {self._name}", arguments, variables).strip()
