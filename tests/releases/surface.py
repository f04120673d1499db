"""Describes what programs can rely on in whichever benchhouse is installed.

To record a release, run this file with that release's Python:

    python tests/releases/surface.py > tests/releases/NAME/surface.txt
"""

import csv
import dataclasses
import inspect
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import benchhouse
from benchhouse.cli import main

DATA = Path(__file__).resolve().parents[2] / "data"
TEST = "test_simple"
PRINTING_COMMANDS = [
    ["regressions"],
    ["trend", TEST],
    ["noise"],
    ["check", "--pr", "2308"],
    ["schema"],
    ["schema", "runs"],
]


def describe(db):
    """{part: its items, in order}. `db` is a warehouse of data/."""
    warehouse = benchhouse.Warehouse(db)
    parts = [_commands(), _signatures(), _views(warehouse), _answers(warehouse), _printed(db)]
    return {name: list(items) for part in parts for name, items in part}


def _commands():
    for name in main.list_commands(None):
        parameters = main.get_command(None, name).params
        options = [each for each in parameters if isinstance(each, click.Option)]
        yield f"flags of {name}", [flag for option in options for flag in _flags(option)]
        arguments = [each for each in parameters if isinstance(each, click.Argument)]
        yield f"arguments of {name}", ["any" if each.nargs < 0 else "one" for each in arguments]
        yield f"required by {name}", [each.opts[0] for each in parameters if each.required]


def _flags(option):
    values = [""] if option.is_flag else [f"={v}" for v in getattr(option.type, "choices", ["X"])]
    for flag in option.opts + option.secondary_opts:
        yield from (flag + value for value in values)
        if option.multiple:
            yield f"{flag}..."


def _signatures():
    yield "names of benchhouse", benchhouse.__all__
    methods = inspect.getmembers(benchhouse.Warehouse, inspect.isfunction)
    public = {f"Warehouse.{name}": method for name, method in methods if name[0] != "_"}
    for name, function in {
        "Hints": benchhouse.Hints,
        "Warehouse": benchhouse.Warehouse,
        **public,
    }.items():
        parameters = [
            p for p in inspect.signature(function).parameters.values() if p.name != "self"
        ]
        by_position = [p for p in parameters if p.kind < p.KEYWORD_ONLY]
        yield f"positions of {name}", [_parameter(p) for p in by_position]
        yield f"keywords of {name}", [_parameter(p) for p in parameters if p not in by_position]
        yield f"required by {name}", [p.name for p in parameters if _is_required(p)]


def _is_required(parameter):
    is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_variadic


def _parameter(parameter):
    """Its name, with a default that decides what happens when it is left out."""
    is_plain = isinstance(parameter.default, bool | int | str)
    return f"{parameter.name}={parameter.default}" if is_plain else parameter.name


def _views(warehouse):
    for view in warehouse.schema()["view"]:
        columns = warehouse.query(f"select column_name, column_type from (describe v1.{view})")
        typed = [f"{name}:{kind}".replace(" ", "_") for name, kind in columns.rows()]
        yield f"columns of view {view}", typed


def _answers(warehouse):
    check = warehouse.check(pr=2308)
    frames = {
        "regressions()": warehouse.regressions(),
        "incidents()": warehouse.incidents(),
        "trend()": warehouse.trend(TEST),
        "noise()": warehouse.noise(),
        "check().results": check.results,
        "check().suites": check.suites,
        "forget()": warehouse.forget(source="*2308*", dry_run=True),
    }
    yield from ((f"columns of {name}", frame.columns) for name, frame in frames.items())
    yield "attributes of check()", _attributes(check)
    yield "attributes of ingest()", _attributes(warehouse.ingest(DATA))


def _attributes(answer):
    fields = (
        [field.name for field in dataclasses.fields(answer)]
        if dataclasses.is_dataclass(answer)
        else []
    )
    return sorted({name for name in [*fields, *dir(answer)] if name[0] != "_"})


def _printed(db):
    for command in PRINTING_COMMANDS:
        printed = CliRunner().invoke(main, [*command, "--db", str(db), "--format", "csv"]).stdout
        yield f"columns printed by {' '.join(command)}", next(csv.reader(printed.splitlines()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "sample.duckdb")
        benchhouse.Warehouse(db).ingest(DATA)
        for name, items in describe(db).items():
            print(f"{name}:", *items)
