"""A project's commits, branches and tags, from its git repository."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from ..batch import Batch, CommitPaths, GitCommit, GitRef
from ..errors import InputError
from .actions import current_job
from .branches import is_lasting
from .clone import git, require_history
from .trailers import trailer_pr, trailers_in

# Comparing trees is the slow part, and the suspects that people ask about are recent.
COMMITS_WITH_PATHS = 5000

_USUAL_MAIN_BRANCHES = ("main", "master")
_LOCAL, _REMOTE, _TAG = "refs/heads/", "refs/remotes/origin/", "refs/tags/"
_ADDRESS = re.compile(r"\S+@\S+")
_SETUP_FILES = (":(glob)**/*.yml", ":(glob)**/*.yaml", ":(glob)**/Dockerfile*")
# A line of a diff that picks the machine, the image or the toolchain.
_SETUP_LINE = re.compile(
    r"([-+])[\s-]*(FROM(?= )"
    r"|(?:runs-on|image|container|vmImage|resource_class|toolchain|[a-z]+-version)(?=:))"
)


class _Commit(NamedTuple):
    parent: str  # the first; empty for a root
    tree: str
    committed_at: datetime
    title: str
    author: str | None


def read_repository(clone: Path, project: str, main_branch: str | None = None) -> Batch:
    """Every commit that git knows. Those along main's first parents have a position."""
    require_history(clone)
    job = current_job(os.environ)  # actions/checkout leaves no origin/HEAD
    default = job.default_branch if job.project == project else None
    refs = _refs(clone)
    main_name, main_tip = _main(clone, refs, main_branch, default or "")
    commits = _commits(clone)
    main_line = list(_first_parents(main_tip, commits))[::-1]
    branches = _named(refs, _LOCAL) | _named(refs, _REMOTE)
    branches.pop("HEAD", None)
    batch = Batch(git_refs=[GitRef(project, "main", main_name)] if main_name else [])
    batch.git_refs += [GitRef(project, "branch", *each) for each in branches.items()]
    batch.git_refs += [GitRef(project, "tag", *each) for each in _named(refs, _TAG).items()]
    pulls = _trailer_prs(clone, project, main_tip)
    for position, sha in enumerate(main_line):
        _, _, committed_at, title, author = commits[sha]
        commit = GitCommit(project, sha, position, committed_at, title, author=author)
        batch.git_commits.append(commit._replace(trailer_pr=pulls.get(sha)))
    tips = [tip for prefix in (_REMOTE, _LOCAL) for tip in _named(refs, prefix).items()]
    side_tips = [(name, sha) for name, sha in tips if name not in ("HEAD", main_name)]
    batch.git_commits += _side_commits(project, commits, main_line, side_tips)
    try:
        batch.commit_paths = _changed_paths(clone, project, main_line)
    except InputError:
        batch.warnings.append(
            f"{clone}: the clone lacks trees, so the files that each commit changed are not"
            " known; clone it with --filter=blob:none, or in full"
        )
    return batch


def _lines(clone: Path, *arguments: str) -> list[str]:
    return git(clone, *arguments).split("\n")[:-1]


def _refs(clone: Path) -> dict[str, str]:
    """Each ref's commit, through any tag object; for a symbolic ref, the ref that it names."""
    listing = _lines(clone, "for-each-ref", "--format=%(refname) %(symref)", _LOCAL, _REMOTE, _TAG)
    aliases = {ref: target for ref, _, target in (line.partition(" ") for line in listing)}
    request = "".join(f"{ref}^{{}}\n" for ref in aliases)
    answers = git(clone, "cat-file", "--batch-check=%(objectname)", stdin=request).split("\n")
    return {
        ref: alias or sha
        for (ref, alias), sha in zip(aliases.items(), answers, strict=False)
        if not sha.endswith(" missing")
    }


def _named(refs: Mapping[str, str], prefix: str) -> dict[str, str]:
    return {ref.removeprefix(prefix): sha for ref, sha in refs.items() if ref.startswith(prefix)}


def _main(
    clone: Path, refs: Mapping[str, str], chosen: str | None, default: str
) -> tuple[str | None, str]:
    """Main's name and tip: the remote's, unless the local branch has only added to it."""
    default = refs.get(f"{_REMOTE}HEAD", "").removeprefix(_REMOTE) or default
    checked_out = git(clone, "branch", "--show-current").strip()
    if not default and _lines(clone, "rev-parse", "--is-bare-repository") == ["true"]:
        default = checked_out  # nobody works there, so HEAD is still the remote's default
    for name in [chosen] if chosen else [default, *_USUAL_MAIN_BRANCHES]:
        local, remote = refs.get(_LOCAL + name), refs.get(_REMOTE + name)
        if local and remote and _lines(clone, "rev-list", "-1", f"{local}..{remote}", "--"):
            return name, remote
        if tip := local or remote:
            return name, tip
    if chosen:
        raise InputError(str(clone), f"has no branch {chosen}; check --main-branch")
    return checked_out or None, git(clone, "rev-parse", "HEAD").strip()


def _commits(clone: Path) -> dict[str, _Commit]:
    fields = "--format=%H%x00%P%x00%T%x00%ct%x00%an%x00%s"
    listing = _lines(clone, "rev-list", "--all", "--reflog", "--encoding=UTF-8", fields)
    commits = {}
    for line in listing[1::2]:  # rev-list puts a line of its own above each
        sha, parents, tree, seconds, name, title = line.split("\0", 5)
        committed_at = datetime.fromtimestamp(int(seconds or 0), UTC)
        author = _ADDRESS.sub("", name).strip() or None  # some people give one as their name
        commits[sha] = _Commit(parents.partition(" ")[0], tree, committed_at, title, author)
    return commits


def _first_parents(sha: str, commits: Mapping[str, _Commit]) -> Iterator[str]:
    while sha in commits:
        yield sha
        sha = commits[sha].parent


def _side_commits(
    project: str,
    commits: Mapping[str, _Commit],
    main_line: Sequence[str],
    tips: Sequence[tuple[str, str]],
) -> list[GitCommit]:
    """The commits off main. One that several branches share goes to the likeliest to last."""
    forks: dict[str, tuple[int | None, int]] = {sha: (at, 0) for at, sha in enumerate(main_line)}
    # Main holds a tree twice after a revert, and then neither commit is the one.
    tree_counts = Counter(commits[sha].tree for sha in main_line)
    twins = {commits[sha].tree: sha for sha in main_line if tree_counts[commits[sha].tree] == 1}
    named = sorted(tips, key=lambda tip: (not is_lasting(tip[0]), len(tip[0]), tip))
    found = []
    for branch, tip in [*named, *((None, sha) for sha in commits)]:
        unseen = list(takewhile(lambda sha: sha not in forks, _first_parents(tip, commits)))
        for sha in reversed(unseen):
            parent, tree, committed_at, title, author = commits[sha]
            fork, depth = forks.get(parent, (None, 0))
            forks[sha] = fork, depth + 1
            place = (branch, fork, depth + 1, twins.get(tree))
            found.append(GitCommit(project, sha, None, committed_at, title, None, *place, author))
    return found


def _trailer_prs(clone: Path, project: str, main_tip: str) -> dict[str, int | None]:
    """Imported commits name other repositories' pull requests, so only one repository counts."""
    selection = ["--first-parent", "--grep=/pull/", "--encoding=UTF-8", "--format=%x00%H %b%x00"]
    records = git(clone, "rev-list", *selection, main_tip, "--").split("\0")[1::2]
    bodies = {sha: body for sha, _, body in (record.partition(" ") for record in records)}
    named = Counter(name for body in bodies.values() for name, _ in trailers_in(body))
    if not named:
        return {}
    is_repository_name = project.lower() in named or project.count("/") == 1
    own = project if is_repository_name else named.most_common(1)[0][0]
    return {sha: trailer_pr(body, own) for sha, body in bodies.items()}


def _changed_paths(clone: Path, project: str, main_line: Sequence[str]) -> list[CommitPaths]:
    """Without the search for renames, git needs no file's contents."""
    pairs = list(pairwise(["", *main_line]))[-COMMITS_WITH_PATHS:]
    request = "".join(f"{sha} {parent}".strip() + "\n" for parent, sha in pairs)
    options = ["--stdin", "-r", "-z", "--root", "--always", "--name-only", "--no-renames"]
    paths: dict[str, list[str]] = {sha: [] for _, sha in pairs}
    changed: list[str] = []
    for field in git(clone, "diff-tree", *options, stdin=request).split("\0")[:-1]:
        if field in paths:
            changed = paths[field]
        else:
            changed.append(field)
    settings = _replaced_settings(clone, request)
    return [CommitPaths(project, sha, names, settings.get(sha)) for sha, names in paths.items()]


def _replaced_settings(clone: Path, request: str) -> dict[str, list[str]]:
    """A line that is only added or removed belongs to a job that came or went."""
    options = ["--stdin", "-r", "-U0", "--no-renames", "--diff-filter=M", "--", *_SETUP_FILES]
    try:
        diff = git(clone, "diff-tree", *options, stdin=request)
    except InputError:  # a clone without files' contents
        return {}
    signs: dict[tuple[str, str], set[str]] = defaultdict(set)
    sha = path = ""
    for line in diff.split("\n"):
        if re.fullmatch("[0-9a-f]{40,}", line):
            sha = line
        elif line.startswith("+++ b/"):
            path = line.removeprefix("+++ b/")
        elif found := _SETUP_LINE.match(line):
            signs[sha, f"{path}: {found[2]}"].add(found[1])
    settings: dict[str, list[str]] = defaultdict(list)
    for (sha, setting), seen in signs.items():
        settings[sha] += [setting] * (len(seen) == 2)
    return settings
