"""Reports inside logs, and inputs that only resemble a report."""

import pytest

from tests.ingest.reading import figures, pick, read, read_text
from tests.ingest.tool_support import SAMPLES

REPORTS = ["google-benchmark", "hyperfine", "jmh", "pyperf", "bmf", "custom-json", "vitest"]
REPORTS += ["benchmarkdotnet"]


@pytest.mark.parametrize("prefix", ["", "2024-01-01T10:00:00.1234567Z ", "[10:00:00] \x1b[1;39m"])
@pytest.mark.parametrize("name", REPORTS)
def test_json_is_found_in_a_log_and_keeps_the_logs_line_numbers(name, prefix):
    path = SAMPLES / f"{name}.json"
    lines = ["Building", '{"level": "info"}', *path.read_text("utf-8").split("\n"), "Done"]

    found = read_text("\n".join(prefix + line for line in lines), is_stored=False)

    alone = read(path, is_stored=False)
    assert figures(found) == figures(alone) != []
    assert pick(found.rows, "line") == [line + 2 for line in pick(alone.rows, "line")]


def test_a_second_report_in_a_log_is_not_passed_over():
    report = '[{"name": "a", "unit": "ms", "value": 3}]\n'

    (error,) = read_text(f"Running\n{report}{report}").errors

    assert error.startswith("input:3: a second JSON report")


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("Name (time in us)   Min   Max\n", "--benchmark-json"),
        ("Benchmark   Time   CPU   Iterations\n", "--benchmark_out"),
        (b"PK\x03\x04\x14\0", "unzip it"),
        (
            "goos: linux\n  \u2502 old.txt \u2502\n  \u2502 sec/op \u2502\nGet-2  1.5n ± 2%\n",
            "go test -bench",
        ),
        ("goos: linux\n,old.txt,\n,sec/op,CI\nGet-2,1.5e-09,2%\n", "go test -bench"),
        (
            "name  old time/op  new time/op  delta\nGet-2  2ns ± 1%  1ns ± 1%  -50%\n",
            "go test -bench",
        ),
        ("command,mean,stddev,median,user,system,min,max\nls,1,0,1,1,0,1,1\n", "--export-json"),
        (
            "command,mean,stddev,median,user,system,min,max,parameter_n\nls,1,0,1,1,0,1,1,2\n",
            "--export-json",
        ),
        (
            "| Command | Mean [ms] | Min [ms] |\n|:--|--:|--:|\n| `ls` | 1 ± 0 | 1 |\n",
            "--export-json",
        ),
        ('name,iterations,real_time,cpu_time,time_unit\n"BM_A",9,1,1,ns\n', "--benchmark_out"),
        ("name,min,max,mean,stddev,median,iqr,outliers\nt,1,1,1,0,1,0,0;0\n", "--benchmark-json"),
        (
            "| Method | Mean | Error | StdDev |\n|--|--|--|--|\n| A | 1 ns | 1 ns | 1 ns |\n",
            "--exporters json",
        ),
        ("  name   hz   min   max   mean   p75\n", "--outputJson"),
        ('{"mean": {"point_estimate": 1.0}}', "target/criterion"),
        (
            "group,function,value,throughput_num,sample_measured_value,unit\na,b,1,,5,ns\n",
            "target/criterion",
        ),
        ('{"reason":"benchmark-complete","id":"a","unit":"ns"}\n', "cargo bench"),
        ("| Change | Before [4f2a9c1] | After [abcdef0] | Ratio |\n", ".asv/results"),
        ("fib x 1,431 ops/sec ±0.74% (93 runs sampled)\n", "write the results as JSON"),
    ],
)
def test_a_near_miss_says_what_to_save_instead(content, remedy):
    assert remedy in read_text(content).errors[0]


@pytest.mark.parametrize(
    "table",
    [
        "Benchmark,Mode,Threads,Samples,Score,Unit,commit\na,avgt,1,5,2.5,ms/op,4f2a9c1\n",
        "commit,Method,Mean,Error,StdDev\n4f2a9c1,a,2.5 ms,0.1 ms,0.1 ms\n",
    ],
)
def test_a_tools_table_with_a_commit_added_does_not_lose_it(table):
    found = read_text(table, "history.csv")
    assert set(pick(found.rows, "commit_sha")) == {"4f2a9c1"}
