"""A pytest plugin that runs sql/audits on every warehouse that the tests leave behind."""

import hashlib

import duckdb
import pytest

from benchhouse.build.phases import is_current
from benchhouse.build.steps import as_written
from benchhouse.engine.sqlfiles import SQL_ROOT


def broken_rules(connection):
    """The rows that break each rule in sql/audits."""
    found = {
        path.stem: connection.execute(path.read_text(encoding="utf-8")).fetchall()
        for path in sorted((SQL_ROOT / "audits").glob("*.sql"))
    }
    return {name: rows for name, rows in found.items() if rows}


@pytest.fixture(scope="session", autouse=True)
def audit_every_warehouse(tmp_path_factory):
    """A test that corrupts a warehouse on purpose gives it a name that starts with `damaged`."""
    yield
    opened, audited, failures = set(), set(), {}
    for path in sorted(tmp_path_factory.getbasetemp().rglob("*.duckdb")):
        if path.name.startswith("damaged") or not path.is_file():
            continue
        content = hashlib.sha256(path.read_bytes()).digest()
        if content in opened:  # an untouched copy of a shared warehouse
            continue
        opened.add(content)
        try:
            connection = duckdb.connect(path, read_only=True)
        except duckdb.Error:
            continue  # tests of bad input leave files that are no databases
        with connection, as_written(connection):
            statements = _statements(connection)
            if statements and statements not in audited:
                audited.add(statements)
                failures[path] = broken_rules(connection)
    assert {path: rules for path, rules in failures.items() if rules} == {}


def _statements(connection):
    """A digest of what the warehouse says about incidents. Most are copies, or say nothing."""
    if not is_current(connection):
        return None
    rows = connection.sql("from analysis.incidents order by incident_id").fetchall()
    return hashlib.sha256(repr(rows).encode()).digest() if rows else None
