"""Running git."""

import os
import subprocess
from pathlib import Path

from ..errors import InputError

# Hooks set these, and git would then read the hook's repository rather than the one asked for.
_OVERRIDING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class Clone:
    """A repository with its whole history, though perhaps without its files' contents."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        if not directory.is_dir():
            raise InputError(str(directory), "--git needs the folder of a git repository")
        if self.lines("rev-parse", "--is-shallow-repository") == ["true"]:
            raise InputError(
                str(directory),
                "a shallow clone lacks the history that orders commits; run "
                "`git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`",
            )
        if not self.lines("rev-list", "--all", "--max-count=1"):
            raise InputError(str(directory), "the repository has no commits")

    def lines(self, *arguments: str) -> list[str]:
        return self.output(*arguments).split("\n")[:-1]

    def output(self, *arguments: str, stdin: str = "") -> str:
        return git(self.directory, *arguments, stdin=stdin)


def git(directory: Path, *arguments: str, stdin: str = "", local: bool = False) -> str:
    """What git prints. It reaches no other repository but, if `local`, those on this machine."""
    environ = {key: text for key, text in os.environ.items() if key not in _OVERRIDING_VARIABLES}
    # A partial clone would download what it lacks, one object at a time.
    environ |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "file" if local else "none"}
    try:
        process = subprocess.run(
            ["git", "-C", str(directory), *arguments],
            input=stdin.encode(),
            capture_output=True,
            env=environ,
            check=False,
        )
    except OSError as error:
        raise InputError(str(directory), "this needs git; install it, or put it on PATH") from error
    if process.returncode:
        complaint = " ".join(process.stderr.decode(errors="replace").split())
        raise InputError(str(directory), f"git failed: {complaint.removeprefix('fatal: ')}")
    return process.stdout.decode(errors="replace")
