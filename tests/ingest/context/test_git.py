from datetime import UTC, datetime

import pytest

from benchhouse.ingest.batch import GitCommit
from benchhouse.ingest.context.git import read_history
from benchhouse.ingest.errors import InputError
from tests.ingest.repository import Repository


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "origin")


def positions(repository):
    return {commit.title: commit.position for commit in read_history(repository.path, "p")}


def test_a_child_dated_before_its_parent_still_follows_it(repository):
    parent = repository.commit("Größer (#12)\n\nThe body.", day=9)
    child = repository.commit("", day=2)
    assert set(read_history(repository.path, "p")) == {
        GitCommit("p", parent, 0, datetime(2024, 1, 9, 12, tzinfo=UTC), "Größer (#12)"),
        GitCommit("p", child, 1, datetime(2024, 1, 2, 12, tzinfo=UTC), ""),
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
            read_history(directory, "p")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="needs git"):
        positions(repository)
