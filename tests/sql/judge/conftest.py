import pytest

from benchhouse.store.connecting import reading
from tests.sql.judge.story import tell_story


@pytest.fixture(scope="package")
def story(tmp_path_factory):
    """The warehouse of story.py, shared by these tests: read it, but do not change it."""
    told = tell_story(tmp_path_factory.mktemp("story"))
    with reading(told.warehouse.db) as told.connection:
        yield told
