from pathlib import Path

from benchhouse.ingest.source import folders
from tests.s3 import bucket, s3_server  # noqa: F401
from tests.support import query, run, run_ok, sha

DB = Path("benchhouse.duckdb")


def table(index):
    return f"Git Rev,run_at,Case,ops\n{sha(index)},2024-01-0{index},test_parse,10{index}\n"


def test_only_the_objects_that_are_new_or_failed_are_downloaded(bucket, monkeypatch):  # noqa: F811
    downloaded, download = [], folders.download
    monkeypatch.setattr(
        folders, "download", lambda *ends: (downloaded.append(Path(ends[0]).name), download(*ends))
    )
    Path("benchhouse.toml").write_text(
        f'[[folder]]\npath = "{bucket.address}/in"\n'
        'columns = {commit = "Git Rev", test = "Case"}\n'
        f'[[export]]\npath = "{bucket.address}/runs.csv"\nquery = "runs"'
    )
    assert run_ok("sync").stdout == f"{bucket.address}/in: nothing new\n"

    bucket.put("in/lab-1/a.csv", table(1))
    bucket.put("in/lab-2/b.csv.gz", b"\x1f\x8bcut off")
    assert run("sync").status == 2
    downloaded.clear()
    bucket.put("in/lab-2/b.csv.gz", table(2))
    bucket.put("in/lab-2/c.csv", table(3))
    assert "added 2 runs" in run_ok("sync").stdout
    assert sorted(downloaded) == ["b.csv.gz", "c.csv"]
    assert {row["commit_sha"] for row in query(DB, "from runs")} == {sha(1), sha(2), sha(3)}
    assert bucket.get("runs.csv").count(b"\n") == 1 + 3

    before = DB.read_bytes()
    assert "nothing new" in run_ok("sync").stdout
    assert (len(downloaded), DB.read_bytes()) == (2, before)


def test_files_are_read_again_when_the_folders_settings_change():
    Path("in").mkdir()
    Path("in/a.csv").write_text(f"commit,run_at,test,ops\n{sha(1)},2024-01-01,test_parse,100\n")
    for runner in ("old", "new"):
        Path("benchhouse.toml").write_text(f'[[folder]]\npath = "in"\nrunner = "{runner}"')
        assert run_ok("sync").stdout == "in: added 1 run and 1 result\n"
