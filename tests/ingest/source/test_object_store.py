import gzip
import sys
from pathlib import Path

import pytest

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.source import object_store
from tests.ingest.reading import PAGES, figures, pick, read, write
from tests.s3 import bucket, s3_server  # noqa: F401

# ruff: noqa: F811


def table(commit, ops=5):
    return f"commit,date,test,ops\n{commit},2025-01-01,parse,{ops}\n"


def test_a_prefix_is_read_like_a_folder(bucket):
    first = bucket.put("runs/runner=arm/a [1]*?.csv", table("aaa1111"))
    second = bucket.put("runs/x/b.csv.gz", gzip.compress(table("bbb2222").encode()))
    for key in ("runs/.partial/c.csv", "runs/../d.csv", "runs-old/e.csv"):
        bucket.put(key, table("ccc3333"))
    bucket.put("runs/x/", "")
    bucket.put("runs/notes.md", "Nothing here.")
    found = read(f"{bucket.address}/runs/")
    assert not found.errors
    assert pick(found.rows, "source", "runner") == [(first, "arm"), (second, "default")]
    assert found.warnings == [f"{bucket.address}/runs: skipped notes.md (not benchmark input)"]
    assert not found.errors


def test_one_object_and_its_baseline(bucket):
    run, baseline = bucket.put("pr.csv", table("bbb2222", 4)), bucket.put("m.csv", table("aaa1111"))
    for path in (run, bucket.address):
        found = read(path, baseline=baseline, pr=7)
        assert pick(found.rows, "source", "value", "baseline_value") == [(run, 4, 5)]
    with pytest.raises(InputError, match="no such object"):
        read(run, baseline=f"{bucket.address}/absent.csv")


@pytest.mark.parametrize("is_remote", [True, False])
def test_only_new_and_rewritten_files_are_read(bucket, is_remote):
    put, folder = (bucket.put, f"{bucket.address}/runs") if is_remote else (write, "runs")
    seen = set()

    def is_new(file):
        return file not in seen and not seen.add(file)

    def read_new():
        inputs = read_paths([folder], Hints(), is_new=is_new)
        return [
            value for batches in inputs for batch in batches for value in batch.results["value"]
        ]

    put("runs/a.csv", table("aaa1111", 1))
    put("runs/b.csv", table("bbb2222", 2))
    assert read_new() == [1, 2]
    put("runs/notes.md", "Nothing here.")
    assert read_new() == []
    put("runs/a.csv", table("aaa1111", 10))
    assert read_new() == [10]


def test_what_is_uploaded_can_be_listed_and_deleted(bucket):
    address = f"{bucket.address}/out/a.txt"
    object_store.upload(write("a.txt", "text"), address)
    assert [each.source for each in object_store.list_objects(bucket.address)] == [address]
    object_store.download(address, Path("copy/a.txt"))
    assert Path("copy/a.txt").read_text() == "text"
    object_store.delete(address)
    assert bucket.keys() == []


def test_a_bad_address_costs_only_itself(bucket):
    addresses = {
        "s3://no-such-bucket/runs": "no such bucket",
        f"{bucket.address}/nothing": "holds no benchmark files",
        "s3://": "names no bucket",
        "s3://id:secret@bucket/runs": "cannot hold credentials",
        "ftp://id:secret@127.0.0.1/a.csv": "only s3://, gs:// and az://",
    }
    found = read(*addresses, bucket.put("a.csv", table("aaa1111")))
    assert len(found.rows) == 1
    for error, cause in zip(found.errors, addresses.values(), strict=True):
        assert cause in error
        assert "secret" not in error


def test_a_missing_client_names_its_extra(s3_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "fsspec", None)
    assert "pip install 'benchhouse[s3]'" in read("s3://bucket/runs").errors[0]


@pytest.mark.parametrize("tool", ["asv", "criterion"])
def test_a_tools_folder_is_read_with_its_companions(bucket, tool):
    folder = PAGES.parent / "formats" / tool
    for path in folder.rglob("*.json"):
        bucket.put(f"{tool}/{path.relative_to(folder)}", path.read_bytes())
    remote, local = read(f"{bucket.address}/{tool}", pr=1), read(folder, pr=1)
    assert figures(remote) == figures(local) != []
    assert all(run.source.startswith(bucket.address) for run in remote.runs)
