"""What the bots post, and what github-action-benchmark keeps."""

import json
import random

from tests.support import sha


def table(ops):
    change = f"{ops - 100:+.2f}%"
    return (
        "## Result of CPU Benchmark Tests\n"
        "### Total Benchmarks: 2. Improved: 0. Worsened: 0.\n\n"
        "| Name | Ops | Ops on Repo `HEAD` | Change |\n"
        "| --- | --- | --- | --- |\n"
        f"| test_parse | {ops} Ops/s | 100 Ops/s | {change} |\n"
        "| test_dump | 2.5 KOps/s | 2.4 KOps/s | +4.17% |\n"
    )


def dr_ci(pr, commit, base, failed_job=None):
    failure = (
        "<details open><summary><b>NEW FAILURE</b> - The following job has failed:</summary><p>\n\n"
        f"* [{failed_job}](https://example.com/job) ([gh](https://example.com/log))\n"
        "    `exit code 1`\n</p></details>\n"
    )
    return (
        "<!-- drci-comment-start -->\n"
        f"### See artifacts and rendered test results at [hud.pytorch.org/pr/acme/lib/{pr}]()\n"
        f"As of commit {commit} with merge base {base} "
        '(<img src="https://img.shields.io/date/1717000000?label=">):\n'
        f"{failure if failed_job else ''}<!-- drci-comment-end -->"
    )


def data_js(levels):
    """A history of test_parse, with one run at each of the levels."""
    noise = random.Random(0)
    entries = [
        {
            "commit": {"id": sha(index), "message": f"Change {index}"},
            "date": 1_700_000_000_000 + index * 86_400_000,
            "tool": "pytest",
            "benches": [
                {"name": "test_parse", "value": level * noise.gauss(1, 0.005), "unit": "iter/sec"}
            ],
        }
        for index, level in enumerate(levels)
    ]
    data = {"repoUrl": "https://github.com/fork/lib", "entries": {"CPU Benchmark Results": entries}}
    return f"window.BENCHMARK_DATA = {json.dumps(data)}".encode()
