"""The order, dates and titles of a project's commits, from its git repository."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from ..batch import GitCommit
from ..errors import InputError

_USUAL_MAIN_BRANCHES = ("main", "master")
# Hooks set these, and git would then read the hook's repository rather than the one asked for.
_OVERRIDING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")


def read_history(directory: Path, project: str) -> list[GitCommit]:
    """Every commit that git knows. Those along main's first parents have a position."""
    if not directory.is_dir():
        raise InputError(str(directory), "--git needs the folder of a git repository")
    if _git(directory, "rev-parse", "--is-shallow-repository") == ["true"]:
        raise InputError(
            str(directory),
            "a shallow clone lacks the history that orders commits; run `git fetch --unshallow`, "
            "or give actions/checkout `fetch-depth: 0`",
        )
    if not _git(directory, "rev-list", "--all", "--max-count=1"):
        raise InputError(str(directory), "the repository has no commits")
    main_line = _git(directory, "rev-list", "--first-parent", "--reverse", _main(directory), "--")
    positions = {sha: position for position, sha in enumerate(main_line)}
    listing = _git(
        directory, "rev-list", "--all", "--reflog", "--encoding=UTF-8", "--format=%H %ct %s"
    )
    commits = []
    for line in listing[1::2]:  # rev-list puts a line of its own above each
        sha, seconds, title = line.split(" ", 2)
        committed_at = datetime.fromtimestamp(int(seconds or 0), UTC)
        commits.append(GitCommit(project, sha, positions.get(sha), committed_at, title))
    return commits


def _main(directory: Path) -> str:
    """The ref of the main line: the remote's, unless the local branch has only added to it."""
    listing = _git(directory, "for-each-ref", "--format=%(refname) %(symref)")
    targets = {ref: target for ref, _, target in (line.partition(" ") for line in listing)}
    default_branch = targets.get("refs/remotes/origin/HEAD", "").removeprefix(
        "refs/remotes/origin/"
    )
    for branch in (default_branch, *_USUAL_MAIN_BRANCHES):
        local, remote = f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"
        if remote in targets:
            is_local_ahead = local in targets and not _git(
                directory, "rev-list", "--max-count=1", f"{local}..{remote}", "--"
            )
            return local if is_local_ahead else remote
        if local in targets:
            return local
    return "HEAD"


def _git(directory: Path, *arguments: str) -> list[str]:
    """The lines that a git command prints."""
    environ = {key: value for key, value in os.environ.items() if key not in _OVERRIDING_VARIABLES}
    try:
        process = subprocess.run(
            ["git", "-C", str(directory), *arguments], capture_output=True, env=environ, check=False
        )
    except OSError as error:
        raise InputError(
            str(directory), "--git needs git; install it, or put it on PATH"
        ) from error
    if process.returncode:
        complaint = " ".join(process.stderr.decode(errors="replace").split())
        raise InputError(str(directory), f"--git failed: {complaint.removeprefix('fatal: ')}")
    return process.stdout.decode(errors="replace").split("\n")[:-1]
