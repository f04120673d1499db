"""Putting the report together from its assets, the charting library and the warehouse."""

import json
from importlib.util import find_spec
from pathlib import Path
from string import Template

from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..store.connecting import reading
from .data import chart_data, read_catalogue
from .site import replacing_site

_ASSETS = Path(__file__).parent / "assets"


def write_report(config: Config, directory: Path) -> Path:
    """Write the warehouse's report into `directory`, and return the path of its front page."""
    plotly = _plotly_bundle()
    with (
        reading(config.db, memory_limit=config.memory_limit) as connection,
        replacing_site(directory) as site,
    ):
        catalogue = read_catalogue(connection)
        catalogue["plotly"] = site.add("plotly.js", plotly.read_bytes())
        catalogue["files"] = [
            ([kind, *key], site.add(f"{kind}.js", _data_script(payload)))
            for kind, key, payload in chart_data(connection)
        ]
        page = Template(_assets("index.html")).substitute(
            catalogue=site.add("catalogue.js", _data_script(json.dumps(catalogue))),
            styles=site.add("styles.css", _assets("*.css").encode()),
            app=site.add("app.js", f'"use strict";\n{_assets("*.js")}'.encode()),
        )
        site.publish(page.encode())
    return site.front_page


def _plotly_bundle() -> Path:
    """The JavaScript inside plotly's Python package, which is itself never imported."""
    spec = find_spec("plotly")
    if spec is not None and spec.origin is not None:
        bundle = Path(spec.origin).parent / "package_data" / "plotly.min.js"
        if bundle.is_file():
            return bundle
    raise BenchhouseError(
        "the report draws its charts with plotly, which is not installed; "
        "run `pip install plotly`, or install benchhouse with its `report` extra"
    )


def _assets(pattern: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_ASSETS.glob(pattern)))


def _data_script(payload: str) -> bytes:
    """JSON as a script, since a page opened from file:// may load scripts but not fetch."""
    return f"document.currentScript.data = {payload};\n".encode()
