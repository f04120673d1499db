"""The repository around the current folder, which is only ever read, and copies of it."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from benchhouse.ingest.context.clone import git
from benchhouse.ingest.errors import BenchhouseError


class Repository:
    def __init__(self) -> None:
        try:
            self.root = Path(git(Path.cwd(), "rev-parse", "--show-toplevel").strip())
        except BenchhouseError as error:
            raise BenchhouseError(f"run this in the project's git repository ({error})") from None

    def git(self, *arguments: str) -> str:
        """What git prints, or nothing if it fails."""
        with suppress(BenchhouseError):
            return git(self.root, *arguments).strip()
        return ""

    def name(self) -> str:
        """OWNER/REPO of its origin, or else its folder's name."""
        origin = self.git("config", "remote.origin.url")
        found = re.fullmatch(r"\w+(?:://|@).*[:/]([\w.-]+/[\w.-]+?)(\.git)?/?", origin)
        return found[1] if found else self.root.name

    def commit(self, revision: str) -> str:
        for name in (revision, f"origin/{revision}"):  # a CI checkout often has only origin's
            if sha := self.git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"):
                return sha
        raise BenchhouseError(f"{self.root} has no commit {revision!r}; check it, or fetch it")

    def merge_base(self, one: str, other: str) -> str:
        if sha := self.git("merge-base", one, other):
            return sha
        remedy = "fetch it with `git fetch --unshallow`"
        raise BenchhouseError(f"{one[:7]} and {other[:7]} share no history here; {remedy}")

    def between(self, old: str, new: str) -> list[str]:
        """The commits after `old` up to `new`, oldest first, along first parents."""
        return git(self.root, "rev-list", "--first-parent", "--reverse", f"{old}..{new}").split()

    def title(self, sha: str) -> str:
        return self.git("log", "-1", "--no-show-signature", "--format=%s", sha, "--")

    def check_out(self, sha: str | None, folder: Path) -> None:
        """A clone that borrows the objects, at that commit or, for None, as the working tree is.

        A worktree would be noted in the user's repository, and left there by a crash.
        """
        origin = str(self.root)
        git(folder.parent, "clone", "--shared", "--no-checkout", origin, str(folder), local=True)
        if self.git("rev-parse", "--is-shallow-repository") == "true":  # then nothing is borrowed
            git(folder, "fetch", "--update-shallow", origin, sha or "HEAD", local=True)
        if sha:
            git(folder, "-c", "core.hooksPath=", "checkout", "--quiet", "--detach", sha)
            return
        git(folder, "reset", "--quiet", self.commit("HEAD"))
        listing = git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in {*listing.split("\0")} - {""}:
            source, copy = self.root / name, folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink() or source.is_file():
                shutil.copy(source, copy, follow_symlinks=False)
            elif source.is_dir():  # a submodule
                shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
