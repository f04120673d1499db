"""Well-known output that is not read, and how to get the same results in a form that is."""

import re

from .source.decoding import strip_log_marks

_GO = "ingest the output of `go test -bench` that it was made from"
_HYPERFINE = "run it with --export-json FILE"
_GOOGLE = "run it with --benchmark_out=FILE --benchmark_out_format=json"
_PYTEST = "run pytest with --benchmark-json FILE"
_DOTNET = "run it with --exporters json, and ingest BenchmarkDotNet.Artifacts/results"
_CRITERION = "run `cargo bench`, and ingest its output or the folder target/criterion"
_VITEST = "run `vitest bench --outputJson FILE` or, from 5.0, `--reporter=json --outputFile=FILE`"
_BY_HAND = 'write the results as JSON: [{"name": ..., "unit": ..., "value": ...}]'

# Each is a mark in the first 64 KB, what it is the mark of, and the remedy. A table reader could
# make something of several, but would lose their units or their parameters.
_NEAR_MISSES = [
    (r"\APK\x03\x04", "a zip archive or a workbook", "unzip it, or save the sheet as CSV"),
    (
        r"\u2502 +(?:sec|B|allocs)/op |^,(?:sec|B|allocs)/op,CI"
        r"|^name[ ,]+(?:old )?(?:time|alloc)/op|^benchmark +old ns/op",
        "benchstat's summary",
        _GO,
    ),
    (
        r"^\W?command\W+mean\W+stddev\W+median\W+user\W+system\W+min\W+max(?:\W+parameter_|\W?$)",
        "hyperfine's CSV",
        _HYPERFINE,
    ),
    (r"Time \(mean ± |\|\s*Command\s*\|\s*Mean \[", "hyperfine's summary", _HYPERFINE),
    (r"Name \(time in \w+\)", "pytest-benchmark's table", _PYTEST),
    (r"^name,(?:param:[^,]*,)*min,max,mean,stddev,median,iqr,", "pytest-benchmark's CSV", _PYTEST),
    (r'^"?name"?[,;]"?iterations"?[,;]"?real_time', "Google Benchmark's CSV", _GOOGLE),
    (r"Time +CPU +(?:Iterations|Time Old)", "Google Benchmark's table", _GOOGLE),
    (r"Mode +(?:Cnt|Samples) +Score", "JMH's table", "run it with -rf json"),
    (r"Mean \+- std dev:", "pyperf's summary", "run it with -o FILE"),
    (r"^Target[,;]Target_Namespace[,;]", "BenchmarkDotNet's raw measurements", _DOTNET),
    (r"^\|? *Method +\|.* Mean +\| +(?:Error|StdDev) +\|", "BenchmarkDotNet's table", _DOTNET),
    (r"name +hz +min +max +mean", "Vitest's table", _VITEST),
    (r'\A\s*\{\s*"numTotalTestSuites"[\s\S]*"hz"', "an old Vitest's report", _VITEST),
    (
        r'^group,function,value,throughput_num|"point_estimate"\s*:|"directory_name"\s*:'
        r'|"sampling_mode"\s*:',
        "one of criterion's files",
        "ingest the whole folder target/criterion",
    ),
    (r'"reason"\s*:\s*"benchmark-complete"', "cargo-criterion's messages", _CRITERION),
    (r"^group {2,}\S.*\n-----  ", "critcmp's table", _CRITERION),
    (
        r"\| *Change *\| *Before \[|^ +before +after +ratio",
        "asv's comparison",
        "ingest the folder .asv/results",
    ),
    (r"benchmark name +samples +iterations +est", "Catch2's table", _BY_HAND),
    (r"ops/sec ±[\d.]+% \(\d+ runs? sampled\)", "Benchmark.js's output", _BY_HAND),
    (r"fastest +\u2502 slowest +\u2502 median", "divan's table", _BY_HAND),
]  # fmt: skip


def near_miss(head: str) -> str | None:
    """What the start of a document looks like, and what to do instead."""
    head = strip_log_marks(head)
    for mark, name, remedy in _NEAR_MISSES:
        if re.search(mark, head, re.MULTILINE):
            return f"looks like {name}; {remedy}"
    return None
