import pytest

from tests.sql.judge.story import tell_story


@pytest.fixture(scope="package")
def story(tmp_path_factory):
    """The warehouse of story.py, shared by these tests: read it, but do not change it."""
    return tell_story(tmp_path_factory.mktemp("story"))
