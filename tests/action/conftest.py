from tests.warehouse.sync.conftest import elsewhere, github  # noqa: F401
