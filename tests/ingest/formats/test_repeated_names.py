"""Identity comes from parameters before position."""

import pytest

from tests.ingest.tool_support import read, rows

JMH_CSV = (
    '"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit",'
    '"Param: kind","Param: size"\r\n'
    '"a.B.pack","avgt",1,5,1.500000,0.100000,"ms/op",fast,8\r\n'
    '"a.B.pack:\N{MIDDLE DOT}gc.alloc.rate.norm","avgt",1,5,24.000000,NaN,"B/op",fast,8\r\n'
    '"a.B.pack:\N{MIDDLE DOT}stack","avgt",1,1,NaN,NaN,"---",fast,8\r\n'
    '"a.B.pack","avgt",1,5,2.500000,0.100000,"ms/op",fast,64\r\n'
    '"a.B.open","thrpt",1,5,1234.000000,NaN,"ops/s",,\r\n'
    '"a.B.open","thrpt",4,5,4000.000000,NaN,"ops/s",,\r\n'
    '"a.B.cut","thrpt",1,5,12'
)


def scan(*commands):
    results = [{"command": name, "mean": mean, "parameters": each} for name, each, mean in commands]
    return {test: value for (test, _), value in rows(read({"results": results}), "value").items()}


def test_a_command_is_known_by_its_parameters_whatever_else_ran():
    one, five = ("pack", {"level": "1"}, 1), ("pack", {"level": "5"}, 5)
    assert scan(one, five) == scan(five, one) == {"pack[1]": 1, "pack[5]": 5}
    assert scan(five) == {"pack[5]": 5}


def test_a_command_that_shows_its_parameters_keeps_its_name():
    assert scan(("pack -1", {"level": "1"}, 1), ("pack64", {"level": "6"}, 6)) == {
        "pack -1": 1,
        "pack64[6]": 6,
    }


@pytest.mark.parametrize(
    "text",
    [
        JMH_CSV,
        JMH_CSV.replace('",1,', '",1.0,').replace('",4,', '",4.0,'),
        JMH_CSV.replace("99.9", "99,9").replace("1.500000", '"1,500000"'),
        JMH_CSV.replace(",", ";").replace(".500", ",500").replace("4.000", "4,000"),
        JMH_CSV.replace('"Mode"', ' "MODE"').replace("1234.000000", '"1,234.000000"'),
    ],
)
def test_jmhs_csv_gives_the_ids_and_metrics_of_its_json(text):
    batch = read(text)
    assert rows(batch, "value", "named_params") == {
        ("a.B.pack[fast-8]", "time"): (0.0015, '{"kind": "fast", "size": "8"}'),
        ("a.B.pack[fast-8]", "avgt:gc.alloc.rate.norm"): (24, '{"kind": "fast", "size": "8"}'),
        ("a.B.pack[fast-64]", "time"): (0.0025, '{"kind": "fast", "size": "64"}'),
        ("a.B.open", "ops"): (1234, None),
        ("a.B.open[threads=4]", "ops"): (4000, '{"threads": "4"}'),
    }
    assert [(each.line, each.reason) for each in batch.rejects] == [
        (8, "the header has 9 cells, and this row 5")
    ]
