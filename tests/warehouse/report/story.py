"""A warehouse in which one of everything happens."""

import csv
import json
from random import Random

from benchhouse.config import Config
from benchhouse.store.update import updating
from tests.support import query, run_ok, sha, write_history

PROJECT = "acme/lib"
COMMITS = 60
CHANGE = 40
SLOW_HOST = 25
ANNOTATED = 10
SPED_UP = 15
PR = 77  # to blame for CHANGE
PR_TITLE = "Sort <b>stably</b>"
INNOCENT_PR = 78  # based on CHANGE

SLOWED = "bench/test_sort.py::test_sort[1000]"
SIBLING = "bench/test_sort.py::test_sort[200]"
MARKUP = '<script>document.title="x"</script><b>&amp;'
NOTE = "new <b>driver</b>"
ACKED = "test_acked"
MUTED = "test_muted"
CALMED = "test_calmed"  # very noisy, but no longer
WILD = "test_wild"
OWNER = "storage team"
TICKET = "https://example.com/tickets/1"

# A project of times, with awkward names and notes.
TIMED = "acme/tools"
TIMED_COMMITS = 30
TIMED_CHANGE = 18
LONG_NAMES = [
    f"test_buffer[{'PrioritizedReplay' * 3}-{kind}-{'SamplerWithoutReplacement' * 2}]"
    for kind in ("List", "Memmap")
] + ["解析非常长的配置文件并且验证其中每一个字段的类型以及取值范围是否全部正确"]
NAMESAKES = ["a.py::test_clone", "b.py::test_clone"]
LONG_NOTE = "moved to a new pool of machines, " * 6 + "at last"
SPELLINGS = ["Vec::push", "Map::push", "BM_Sort<std::less>", "two  spaces"]
SPARSE = "test_sparse"  # measured at every third commit
SIZES = (10, 100, 1000)
KINDS = (("linear", 1), ("quadratic", 2))

WIDE = "in-house"  # many tests, and three commits
NEW = "acme/new"  # one run of main
REPEATED_PR = 9
ROUNDS = "rounds"


def step(at, factor, until=COMMITS):
    return [1000 * factor if at <= index < until else 1000 for index in range(COMMITS)]


def histories():
    flat = [1000] * COMMITS
    common = {f"test_flat_{index}": flat for index in range(12)}
    common |= {SLOWED: step(CHANGE, 0.6), SIBLING: flat}
    cpu = common | {
        MARKUP: step(50, 0.8),
        "test_fixed": step(CHANGE, 0.3, until=48),  # in the same incident as SLOWED
        ACKED: step(32, 0.7),
        MUTED: step(20, 0.7),
        "test_recovered": step(8, 0.7, until=16),
        "test_drifting": [1000 * 0.995**index for index in range(COMMITS)],
        "test_jumpy": [1000 + 40 * (index * 7 % 11) for index in range(COMMITS)],
        CALMED: [1000 + 30 * (index * 7 % 11 - 5) * (index < 25) for index in range(COMMITS)],
        WILD: [1000 * Random(index).lognormvariate(0, 0.57) for index in range(COMMITS)],
        "test_tuned": step(SPED_UP, 2),
    }
    hosts = step(SLOW_HOST, 0.75, until=SLOW_HOST + 1)
    gpu = {
        test: [value * host / 1000 for value, host in zip(values, hosts, strict=True)]
        for test, values in (common | {"test_new_driver": step(ANNOTATED, 0.7)}).items()
    }
    return {"CPU": cpu, "GPU": gpu}


def write_table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def write_pulls(folder):
    rows = [
        [PR, sha(CHANGE - 1), "2024-02-10", SLOWED, 600, 1000],
        [PR, sha(CHANGE - 1), "2024-02-10", "test_added", 50, None],
        [INNOCENT_PR, sha(CHANGE), "2024-02-11", SLOWED, 200, 600],  # a push that was then mended
        [INNOCENT_PR, sha(CHANGE), "2024-02-12", SLOWED, 600, 600],
    ]
    header = "project runner pr base_sha run_at test_id ops baseline_ops"
    return write_table(folder / "pr.csv", header, [[PROJECT, "CPU", *row] for row in rows])


def write_rounds(folder):
    """A result that comes with several statistics."""
    stats = {"min": 1, "median": 2, "mean": 3, "max": 9, "rounds": 20}
    report = {
        "machine_info": {},
        "commit_info": {"id": sha(0), "time": "2024-01-01T00:00:00Z", "project": ROUNDS},
        "benchmarks": [{"fullname": "test_rounds", "stats": stats}],
    }
    (folder / "rounds.json").write_text(json.dumps(report))
    return folder / "rounds.json"


def write_repeats(folder):
    rows = [
        [NEW, "CPU", REPEATED_PR, sha(99), sha(0), f"2024-01-0{day}", "test_a", 90 + day]
        for day in (2, 3)
    ]
    header = "project runner pr commit_sha base_sha run_at test_id ops"
    return write_table(folder / "repeats.csv", header, rows)


def write_times(folder):
    seconds = dict.fromkeys([*LONG_NAMES, *NAMESAKES, *SPELLINGS], 1)
    seconds |= {f"test_search[{kind}-{n}]": n**power / 1e6 for kind, power in KINDS for n in SIZES}
    seconds |= {f"test_copy[{size}]": 1 for size in ("512", "4kB", "1MiB")}
    seconds |= {f"test_fill[{size}]": 1 for size in (1, 900, 1000, 1024, 1100, 10**6)}
    seconds |= {f"test_device[{index}]": 1 for index in range(1, 5)}
    rows = []
    for index in range(TIMED_COMMITS):
        at_commit = seconds | {"test_parse": 1.25 if index >= TIMED_CHANGE else 1}
        at_commit |= {SPARSE: 1} if index % 3 == 0 else {}
        title = f"{PR_TITLE} (#5)" if index == TIMED_CHANGE else f"Change {index} (#{100 + index})"
        facts = [TIMED, "ARM", sha(index), title, f"2024-03-{index + 1:02}"]
        rows += [[*facts, test, value] for test, value in at_commit.items()]
    header = "project runner commit_sha commit_title run_at test_id mean_s"
    return write_table(folder / "times.csv", header, rows)


def build_warehouse(folder):
    db = folder / "story.duckdb"
    wide = {f"test_{index}": [100] * 3 for index in range(250)} | {"z": [100, 80, 100]}
    inputs = [
        *(
            write_history(folder / f"{runner}.csv", series, project=PROJECT, runner=runner)
            for runner, series in histories().items()
        ),
        write_pulls(folder),
        write_repeats(folder),
        write_rounds(folder),
        write_times(folder),
        write_history(folder / "wide.csv", wide, project=WIDE),
        write_history(folder / "new.csv", {"test_a": [100]}, project=NEW),
    ]
    run_ok("ingest", "--db", db, *inputs)
    decide(db)
    return db


def decide(db):
    """All decisions are stored in one update, as each command would analyse the warehouse again."""
    ids = {row["test_ids"][0]: row["incident_id"] for row in query(db, "from incidents")}
    notes = [
        (PROJECT, "GPU", sha(ANNOTATED), NOTE),  # it explains the drop of test_new_driver away
        (TIMED, "ARM", sha(TIMED_COMMITS - 2), "new kernel"),
        (TIMED, "ARM", sha(TIMED_COMMITS - 1), LONG_NOTE),
    ]
    acks = [(ids[ACKED], MARKUP, OWNER, TICKET), (ids["test_new_driver"], None, None, None)]
    with updating(Config(db)) as update:
        for table, columns, rows in [
            ("acks", "incident_id, note, owner, link", acks),
            ("mutes", "project, pattern", [(PROJECT, MUTED)]),
            ("annotations", "project, runner, commit_sha, note", notes),
        ]:
            values = "?, " * len(rows[0])
            insert = f"insert into store.{table} ({columns}, decided_at) values ({values} now())"
            update.connection.executemany(insert, rows)
