"""The repository around the current folder, which is only ever read, and copies of it."""

import re
import shutil
from pathlib import Path

from benchhouse.ingest.context.clone import git
from benchhouse.ingest.errors import BenchhouseError


class Repository:
    def __init__(self) -> None:
        try:
            self.root = Path(git(Path.cwd(), "rev-parse", "--show-toplevel").strip())
        except BenchhouseError as error:
            raise BenchhouseError(f"run this in the project's git repository ({error})") from None

    def lines(self, *arguments: str) -> list[str]:
        return git(self.root, *arguments).splitlines()

    def name(self) -> str:
        """OWNER/REPO of its origin, or else its folder's name."""
        origin = self.lines("config", "--default", "", "remote.origin.url")
        found = re.search(r"[:/]([\w.-]+/[\w.-]+?)(\.git)?/?$", origin[0]) if origin else None
        return found[1] if found and re.match(r"\w+(://|@)", origin[0]) else self.root.name

    def commit(self, revision: str) -> str:
        # A CI checkout often has a branch only as origin's.
        for name in (revision, f"origin/{revision}"):
            try:
                return self.lines(
                    "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"
                )[0]
            except BenchhouseError:
                continue
        raise BenchhouseError(
            f"{self.root} has no commit {revision!r}; check the name, or fetch it"
        )

    def merge_base(self, one: str, other: str) -> str:
        try:
            return self.lines("merge-base", one, other)[0]
        except BenchhouseError:
            raise BenchhouseError(
                f"{one[:7]} and {other[:7]} share no history here;"
                " fetch it with `git fetch --unshallow`"
            ) from None

    def between(self, old: str, new: str) -> list[str]:
        """The commits after `old` up to `new`, oldest first, along first parents."""
        return self.lines("rev-list", "--first-parent", "--reverse", f"{old}..{new}", "--")

    def title(self, sha: str) -> str:
        return "".join(self.lines("log", "-1", "--no-show-signature", "--format=%s", sha, "--"))

    def check_out(self, sha: str | None, folder: Path) -> None:
        """A clone that borrows the objects, at that commit or, for None, as the working tree is.

        A worktree would be noted in the user's repository, and left there by a crash.
        """
        git(
            folder.parent,
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            str(self.root),
            folder.name,
            local=True,
        )
        if self.lines("rev-parse", "--is-shallow-repository") == [
            "true"
        ]:  # then nothing is borrowed
            git(
                folder,
                "fetch",
                "--quiet",
                "--update-shallow",
                str(self.root),
                sha or "HEAD",
                local=True,
            )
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
