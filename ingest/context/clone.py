"""Running git."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import InputError

# Hooks set these, and git would then read the hook's repository rather than the one asked for.
_OVERRIDING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


def require_history(directory: Path) -> None:
    """Refuse all but a repository with its whole history. It may lack the files' contents."""
    if not directory.is_dir():
        raise InputError(str(directory), "--git needs the folder of a git repository")
    if git(directory, "rev-parse", "--is-shallow-repository").strip() == "true":
        remedy = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        raise InputError(str(directory), f"a shallow clone cannot order commits; {remedy}")
    if not git(directory, "rev-list", "--all", "--max-count=1"):
        raise InputError(str(directory), "the repository has no commits")


def git(directory: Path, *arguments: str, stdin: str = "", local: bool = False) -> str:
    """What git prints. It reaches no other repository but, if `local`, those on this machine."""
    # A partial clone would download what it lacks, one object at a time.
    offline = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "file" if local else "none"}
    return run_git(str(directory), ["-C", str(directory), *arguments], offline, stdin)


def run_git(
    subject: str, arguments: Sequence[str], variables: Mapping[str, str], stdin: str = ""
) -> str:
    environ = {key: text for key, text in os.environ.items() if key not in _OVERRIDING_VARIABLES}
    environ |= variables
    try:
        process = subprocess.run(
            ["git", *arguments], input=stdin.encode(), capture_output=True, env=environ
        )
    except OSError as error:
        raise InputError(subject, "this needs git; install it, or put it on PATH") from error
    if process.returncode:
        complaint = " ".join(process.stderr.decode(errors="replace").split())
        raise InputError(subject, f"git failed: {complaint.removeprefix('fatal: ')}")
    return process.stdout.decode(errors="replace")
