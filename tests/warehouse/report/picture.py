"""Remakes the README's picture from data/: `python -m tests.warehouse.report.picture`."""

import tempfile
from pathlib import Path

from tests.support import DATA, ROOT, run_ok
from tests.warehouse.report.browser import chromium


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        db, site = Path(folder, "sample.duckdb"), Path(folder, "site")
        run_ok("ingest", "--db", db, DATA)
        run_ok("report", "--db", db, site)
        browser.open(site)
        browser.emulate(height=browser.script("return document.body.scrollHeight") + 1)
        browser.settle()
        browser.driver.save_screenshot(ROOT / "docs" / "images" / "report.png")


if __name__ == "__main__":
    main()
