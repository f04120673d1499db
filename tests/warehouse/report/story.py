"""A history in which one of everything happens."""

PROJECT = "acme/lib"
COMMITS = 60
CHANGE = 40
SLOW_HOST = 25
ANNOTATED = 10
PR = 77

SLOWED = "bench/test_sort.py::test_sort[1000]"
SIBLING = "bench/test_sort.py::test_sort[200]"
MARKUP = '<script>document.title="x"</script><b>&amp;'
NOTE = "new <b>driver</b>"
ACKED = "test_acked"
MUTED = "test_muted"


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
    }
    hosts = step(SLOW_HOST, 0.75, until=SLOW_HOST + 1)
    gpu = {
        test: [value * host / 1000 for value, host in zip(values, hosts, strict=True)]
        for test, values in (common | {"test_new_driver": step(ANNOTATED, 0.7)}).items()
    }
    return {"CPU": cpu, "GPU": gpu}
