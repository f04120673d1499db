import shutil

import pytest

from tests.action.releases import Releases
from tests.warehouse.sync.conftest import elsewhere, github  # noqa: F401


@pytest.fixture
def releases(github, elsewhere):  # noqa: F811
    if not all(map(shutil.which, ["bash", "curl", "jq"])):
        pytest.skip("the action needs bash, curl and jq")
    return Releases(github, elsewhere)
