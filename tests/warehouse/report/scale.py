"""Times the report on 300 tests by 2,000 commits: `python -m tests.warehouse.report.scale`."""

import os
import statistics
import tempfile
from pathlib import Path

from tests.support import run_ok, run_process, write_history
from tests.warehouse.report.browser import chromium

TESTS = 300
COMMITS = 2000
REPEATS = 3
PAGES = {
    "first screen": ("", {}),
    "list of tests": ("tests", {}),
    "chart": ("test", {"project": "acme/lib", "test": "test_30"}),
    "comparison": ("compare", {}),
    "heat map": ("heatmap", {}),
    "heat map of every commit": ("heatmap", {"older": "all"}),
}


def history():
    """Every tenth test loses a fifth of its speed, each at a commit of its own."""
    drops = {test: 100 + 6 * test if test % 10 == 0 else COMMITS for test in range(TESTS)}
    return {f"test_{test}": [1000] * at + [800] * (COMMITS - at) for test, at in drops.items()}


def writing_time(db, site):
    """The CPU seconds of one `benchhouse report` process."""
    before = os.times()
    outcome = run_process("report", "--db", db, site)
    assert outcome.status == 0, outcome.stderr
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def opening_time(browser, site, page, parameters):
    """The CPU seconds of the page's thread, which depend less on a busy machine than a clock's."""

    def thread_time():
        metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    # Unlike about:blank, another file keeps the same process, whose counter runs on.
    blank = site.parent / "blank.html"
    blank.touch()
    browser.driver.get(blank.as_uri())
    browser.driver.execute_cdp_cmd("Performance.enable", {})
    before = thread_time()
    browser.open(site, page, **parameters)
    return thread_time() - before


def main():
    with tempfile.TemporaryDirectory() as folder:
        db, site = Path(folder, "large.duckdb"), Path(folder, "site")
        run_ok("ingest", "--db", db, write_history(Path(folder, "large.csv"), history()))
        print(f"writing: {writing_time(db, site):.1f} s")
        print(f"size: {sum(path.stat().st_size for path in site.glob('*/*')) / 1e6:.0f} MB")
        with chromium() as browser:
            for name, address in PAGES.items():
                times = [opening_time(browser, site, *address) for _ in range(REPEATS)]
                print(f"{name}: {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
