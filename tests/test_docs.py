"""The manual's examples run, and nothing public is missing from it."""

import json
import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

from benchhouse import Hints, Warehouse
from tests import commands_page
from tests.ingest.repository import Repository
from tests.support import DATA, ROOT

DOCS = ROOT / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def sections(name):
    return dict(re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", page(name), re.MULTILINE | re.DOTALL))


def code_blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_commands_page_says_what_help_says():
    assert page("commands") == commands_page.page(), "run python -m tests.commands_page"


def test_each_method_and_hint_is_documented():
    text = page("python-api")
    methods = [
        name for name in dir(Warehouse) if callable(getattr(Warehouse, name)) and name[0] != "_"
    ]

    assert [name for name in methods if f"`{name}(" not in text] == []
    assert [hint.name for hint in fields(Hints) if f"`{hint.name}`" not in text] == []


def test_each_view_is_documented(sample_db):
    views_table = sections("data-model")["Views"].partition("| Schema |")[0]
    listed = re.findall(r"^\| `(\w+)` \|", views_table, re.MULTILINE)

    assert sorted(listed) == Warehouse(sample_db).schema()["view"].to_list()


def test_the_python_example_runs(capsys):
    shutil.copytree(DATA, "data")
    [example] = code_blocks(page("python-api"), "python")

    exec(example, {})

    printed = capsys.readouterr().out
    assert printed.startswith("7 new runs, 709 new results")
    assert "test_rb_" in printed
    assert Path("results.parquet").exists()


@pytest.fixture(scope="module")
def kitchen(sample_db, tmp_path_factory):
    """The sample, and a project with a clone, a tag, an open incident and a fixed one."""
    folder = tmp_path_factory.mktemp("kitchen")
    repository = Repository(folder / "repository")
    shas = [repository.commit(f"Change {day}", day, ["lib.py"]) for day in range(1, 29)]
    repository.git("tag", "v1", shas[4])
    rows = ["commit_sha,test_id,ops"]
    for day, sha in enumerate(shas):
        rows += [
            f"{sha},fixed,{50 if 8 <= day < 16 else 100}",
            f"{sha},slow,{50 if day > 20 else 100}",
        ]
    (folder / "runs.csv").write_text("\n".join(rows))
    warehouse = Warehouse(shutil.copy(sample_db, folder))
    warehouse.ingest(folder / "runs.csv", hints=Hints(project="acme", git=repository.path))
    return warehouse


@pytest.mark.parametrize("question", sections("cookbook"))
def test_each_recipe_returns_rows(kitchen, question):
    [sql] = code_blocks(sections("cookbook")[question], "sql")

    assert kitchen.query(sql).height


def test_the_recipe_for_growth_finds_the_exponent_of_a_named_parameter():
    [sql] = code_blocks(sections("cookbook")["How does time grow with a size parameter?"], "sql")
    lines = [
        {
            "commit_sha": "abcdef1",
            "test_id": f"sort[{kind}-{n}]",
            "named_params": {"kind": kind, "n": str(n)},
            "value": n**exponent,
            "unit": "ns",
        }
        for kind, exponent in [("bubble", 2), ("radix", 1)]
        for n in (10, 100, 1000)
    ]
    Path("sort.jsonl").write_text("\n".join(map(json.dumps, lines)))
    Warehouse().ingest("sort.jsonl", hints=Hints(project="acme"), strict=True)

    found = Warehouse().query(sql).select("family", "parameter", "others", "exponent")

    assert found.rows() == [("sort", "n", ["bubble"], 2), ("sort", "n", ["radix"], 1)]


@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose)

    assert [link for link in links if not leads_somewhere(path, *link)] == []


def leads_somewhere(source, name, anchor):
    target = source.parent / name if name else source
    if not (anchor and target.is_file()):
        return target.exists()
    headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
