"""Putting the report together from its assets, the charting library and the warehouse."""

import json
import secrets
from base64 import b64encode
from collections import defaultdict
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from string import Template

from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.sqlfiles import SQL_ROOT, sql_text
from .site import replacing_site

_ASSETS = Path(__file__).parent / "assets"
# The views of sql/report that every page needs.
_CATALOGUE = ["runners", "series", "incidents", "withdrawn", "stopped", "triage"]
# The others are loaded on demand. Each kind of file has its key, beside the project, and its views.
_FILES = {
    "project": ([], ["commits", "pulls", "improvements", "pairs"]),
    "incident": (["incident_id"], ["causes"]),
    "pull": (["pr"], ["results"]),
    "test": (["test_id", "metric"], ["trends", "steps", "diamonds"]),
    "family": (["family", "metric"], ["curves"]),
    "heatmap": (["runner", "environment"], ["heat"]),
    "comparison": (["pair"], ["changes", "means", "notes"]),
}


def write_report(connection: DuckDBPyConnection, directory: Path, project: str | None) -> Path:
    """Write the report on one project or all into `directory`, and return its front page."""
    plotly = _plotly_script()
    with replacing_site(directory) as site:
        _define_views(connection)
        catalogue = _read(connection, project, [], _CATALOGUE).get("[]", "{}")
        files = [
            ([kind, *json.loads(key)], site.add(f"{kind}.js", _data_script(data)))
            for kind, (columns, views) in _FILES.items()
            for key, data in _read(connection, project, ["project", *columns], views).items()
        ]
        index = {view: [] for view in _CATALOGUE} | json.loads(catalogue)
        index |= {"files": files, "plotly": site.add("plotly.js", plotly.read_bytes())}
        styles = b"\n".join(path.read_bytes() for path in sorted(_ASSETS.glob("styles/*.css")))
        page = Template((_ASSETS / "index.html").read_text(encoding="utf-8")).substitute(
            catalogue=site.add("catalogue.js", _data_script(json.dumps(index))),
            styles=site.add("styles.css", styles),
            modules=json.dumps({"imports": _modules()}),
            nonce=secrets.token_hex(),
            written_at=f"{datetime.now(UTC):%Y-%m-%d %H:%M}",
        )
        site.publish(page.encode())
    return site.front_page


def _define_views(connection: DuckDBPyConnection) -> None:
    """They are temporary, so the warehouse is not changed."""
    for path in sorted(SQL_ROOT.glob("report/*.sql")):
        connection.execute(path.read_text(encoding="utf-8"))
    connection.execute(f"create temp view page_notes as {sql_text('queries/comparison_notes')}")


def _read(
    connection: DuckDBPyConnection, project: str | None, key: list[str], views: list[str]
) -> dict[str, str]:
    """For each value of the `key` columns, the rows of each view in their order. Both are JSON."""
    rows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for view in views:
        # A row that names no project, such as a mute, applies to all. A join would lose the order.
        result = connection.execute(
            f"select json_array({', '.join(key)}),"
            f" to_json(struct_pack(*columns(lambda name: name not in {key}::varchar[])))"
            f" from page_{view} where coalesce(project = ?, true)",
            [project],
        )
        for value, row in result.fetchall():
            rows[value][view].append(row)
    return {
        value: "{" + ",".join(f'"{view}":[{",".join(some)}]' for view, some in parts.items()) + "}"
        for value, parts in sorted(rows.items())
    }


def _data_script(data: str) -> bytes:
    """JSON as a script, since a page opened from file:// may load scripts but not fetch."""
    return f"document.currentScript.data = {data};\n".encode()


def _modules() -> dict[str, str]:
    """An import map that holds the scripts themselves: browsers load no module from file://."""
    root = _ASSETS / "scripts"
    return {
        f"#{path.relative_to(root).as_posix()}": "data:text/javascript;base64,"
        + b64encode(path.read_bytes()).decode()
        for path in sorted(root.rglob("*.js"))
    }


def _plotly_script() -> Path:
    """The JavaScript inside plotly's Python package, which is itself never imported."""
    spec = find_spec("plotly")
    if spec is not None and spec.origin is not None:
        script = Path(spec.origin).parent / "package_data" / "plotly.min.js"
        if script.is_file():
            return script
    raise BenchhouseError(
        "the report draws its charts with plotly, which is not installed; "
        "run `pip install plotly`, or install benchhouse with its `report` extra"
    )
