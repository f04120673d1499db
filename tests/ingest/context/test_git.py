from datetime import UTC, datetime

import pytest

from benchhouse.ingest.batch import GitCommit
from benchhouse.ingest.context.git import read_repository
from benchhouse.ingest.errors import InputError
from tests.ingest.repository import Repository


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "origin")


def read(repository, project="p", **options):
    return read_repository(repository.path, project, **options)


def positions(repository):
    return {commit.title: commit.position for commit in read(repository).git_commits}


def test_a_child_dated_before_its_parent_still_follows_it(repository):
    parent = repository.commit("Größer (#12)\n\nThe body.", day=9)
    child = repository.commit("", day=2)
    assert set(read(repository).git_commits) == {
        GitCommit(
            "p", parent, 0, datetime(2024, 1, 9, 12, tzinfo=UTC), "Größer (#12)", author="test"
        ),
        GitCommit("p", child, 1, datetime(2024, 1, 2, 12, tzinfo=UTC), "", author="test"),
    }


def test_merged_unmerged_and_rewritten_commits_are_off_main(repository):
    repository.commit("root")
    repository.commit("rewritten")
    repository.git("reset", "--hard", "HEAD~")
    repository.git("switch", "-c", "feature")
    repository.commit("merged")
    repository.git("switch", "main")
    repository.git("merge", "--no-ff", "-m", "merge", "feature")
    repository.git("switch", "feature")
    repository.commit("unmerged")
    off_main = dict.fromkeys(["rewritten", "merged", "unmerged"])
    assert positions(repository) == {"root": 0, "merge": 1} | off_main


@pytest.mark.parametrize("branch", ["master", "trunk"])
def test_other_names_of_main(tmp_path, branch):
    repository = Repository(tmp_path / "origin", branch)
    repository.commit("root")
    assert positions(repository) == {"root": 0}


def test_a_clone_follows_origins_default_branch_unless_it_is_only_ahead(tmp_path):
    origin = Repository(tmp_path / "origin", "develop")
    origin.commit("root")
    clone = Repository(tmp_path / "clone", clone=[origin.path])
    clone.git("branch", "main")
    clone.commit("local")
    assert positions(clone) == {"root": 0, "local": 1}
    origin.commit("pushed")
    clone.git("fetch")
    assert positions(clone) == {"root": 0, "pushed": 1, "local": None}


def test_a_bare_clone_follows_the_default_branch_though_there_is_a_master(tmp_path):
    origin = Repository(tmp_path / "origin", "development")
    origin.commit("root")
    origin.git("branch", "master")
    origin.commit("tip")

    assert positions(Repository(tmp_path / "bare", clone=["--bare", origin.path])) == {
        "root": 0,
        "tip": 1,
    }


def test_a_shallow_clone_is_refused(repository, tmp_path):
    repository.commit("root")
    repository.commit("tip")
    clone = Repository(tmp_path / "clone", clone=["--depth=1", repository.path.as_uri()])
    with pytest.raises(InputError, match="fetch-depth: 0"):
        positions(clone)


def test_a_hooks_repository_is_not_read_instead(repository, tmp_path, monkeypatch):
    repository.commit("root")
    monkeypatch.setenv("GIT_DIR", str(Repository(tmp_path / "other").path / ".git"))
    assert positions(repository) == {"root": 0}


def test_errors_name_their_cause(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("LC_ALL", "C")
    for directory, cause in [
        (repository.path, "no commits"),
        (tmp_path, "not a git repository"),
        (tmp_path / "absent", "needs the folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_repository(directory, "p")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="needs git"):
        positions(repository)


def test_a_branchs_commits_know_their_fork_and_go_to_the_branch_that_lasts(repository):
    repository.commit("root")
    repository.commit("fork")
    repository.git("switch", "-c", "release/1.0")
    repository.commit("backport")
    repository.git("switch", "-c", "fix")
    tip = repository.commit("attempt")
    repository.git("tag", "-a", "rc1", "-m", "annotated")
    repository.git("tag", "-a", "v1", "-m", "a tag of a tag", "rc1")
    repository.git("switch", "main")
    repository.commit("later")

    batch = read(repository)

    assert {c.title: (c.branch, c.fork_position, c.depth) for c in batch.git_commits[3:]} == {
        "backport": ("release/1.0", 1, 1),
        "attempt": ("fix", 1, 2),
    }
    assert {("p", "main", "main", None), ("p", "tag", "v1", tip)} < set(batch.git_refs)


def test_main_can_be_named(repository):
    repository.commit("root")
    repository.git("switch", "-c", "next")
    repository.commit("ahead")

    assert [each.position for each in read(repository, main_branch="next").git_commits] == [0, 1]
    with pytest.raises(InputError, match="has no branch nxet"):
        read(repository, main_branch="nxet")


@pytest.mark.parametrize("project", ["acme/lib", "Acme/Lib", "lib"])
def test_trailers_name_pull_requests_of_the_projects_own_repository(repository, project):
    pulls = "https://github.com/acme/lib/pull"
    for message in [
        f"one\n\nghstack-source-id: 1f\nPull-Request: {pulls}/1",
        f"two\n\nPull Request resolved: {pulls}/2\n\nApproved by: a reviewer",
        f"three\n\nPull-Request-resolved: {pulls}/3",
        f"mention\n\nThis undoes {pulls}/3",
        "imported\n\nPull-Request: https://github.com/other/tool/pull/9",
    ]:
        repository.commit(message)

    found = [commit.trailer_pr for commit in read(repository, project).git_commits]

    assert found == [1, 2, 3, None, None]


def test_paths_are_against_the_first_parent_and_need_no_blobs(repository, tmp_path):
    repository.commit("root", files=["a.py"])
    repository.git("switch", "-c", "feature")
    repository.commit("side", files=["docs/größe note.md"])
    repository.git("switch", "main")
    repository.git("mv", "a.py", "b.py")
    repository.commit("rename")
    repository.git("merge", "--no-ff", "-m", "merge", "feature")
    repository.commit("empty")
    repository.git("config", "uploadpack.allowFilter", "true")
    blobless, treeless = (
        Repository(
            tmp_path / name, clone=["-n", f"--filter={name}:{rule}", repository.path.as_uri()]
        )
        for name, rule in (("blob", "none"), ("tree", "0"))
    )

    assert [each.paths for each in read(blobless).commit_paths] == [
        ["a.py"],
        ["a.py", "b.py"],
        ["docs/größe note.md"],
        [],
    ]
    without_trees = read(treeless)
    assert (len(without_trees.git_commits), without_trees.commit_paths) == (5, [])
    assert "lacks trees" in without_trees.warnings[0]
