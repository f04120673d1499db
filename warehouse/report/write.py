"""Putting the report together from its assets, the charting library and the warehouse."""

import json
from importlib.util import find_spec
from pathlib import Path
from string import Template

from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from .bundle import bundle
from .data import page_data, prepare, read_catalogue
from .site import replacing_site

_ASSETS = Path(__file__).parent / "assets"
# Later ones override earlier ones.
_STYLES = ("base", "components", "tables", "incidents", "charts", "heatmap")


def write_report(connection: DuckDBPyConnection, directory: Path, project: str | None) -> Path:
    """Write the report on one project or all into `directory`, and return its front page."""
    plotly = _plotly_script()
    prepare(connection)
    with replacing_site(directory) as site:
        catalogue = read_catalogue(connection, project)
        catalogue["plotly"] = site.add("plotly.js", plotly.read_bytes())
        catalogue["files"] = [
            ([kind, *key], site.add(f"{kind}.js", _data_script(payload)))
            for kind, key, payload in page_data(connection, project)
        ]
        styles = "\n".join(_asset(f"styles/{name}.css") for name in _STYLES)
        page = Template(_asset("index.html")).substitute(
            catalogue=site.add("catalogue.js", _data_script(json.dumps(catalogue))),
            styles=site.add("styles.css", styles.encode()),
            app=site.add("app.js", bundle(_ASSETS / "scripts" / "main.js").encode()),
        )
        site.publish(page.encode())
    return site.front_page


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


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _data_script(payload: str) -> bytes:
    """JSON as a script, since a page opened from file:// may load scripts but not fetch."""
    return f"document.currentScript.data = {payload};\n".encode()
