"""Replacing a report in a folder that others also use."""

from pathlib import Path

import pytest

from benchhouse import BenchhouseError
from benchhouse.report.site import Site, replacing_site

PAGE = b'<meta name="generator" content="benchhouse">'


def publish(directory, *contents):
    with replacing_site(directory) as site:
        addresses = [site.add("test.js", content) for content in contents]
        site.publish(PAGE + " ".join(addresses).encode())
    return [directory / address for address in addresses]


def files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_a_new_report_keeps_unchanged_files_and_removes_stale_ones(tmp_path):
    kept, _ = publish(tmp_path, b"same", b"old")
    inode = kept.stat().st_ino
    _, new = publish(tmp_path, b"same", b"new")
    assert set(files(tmp_path)) == {tmp_path / "index.html", kept, new}
    assert kept.stat().st_ino == inode


def test_other_files_survive_even_when_named_like_ours(tmp_path):
    (ours,) = publish(tmp_path, b"old")
    theirs = [tmp_path / "CNAME", ours.with_name("notes.txt"), ours.with_stem("test-" + "0" * 16)]
    for path in theirs:
        path.write_text("mine")
    publish(tmp_path, b"new")
    assert [path.read_text() for path in theirs] == ["mine"] * 3


def test_a_foreign_front_page_is_refused_and_nothing_is_written(tmp_path):
    (tmp_path / "index.html").write_text("<h1>Our docs</h1>")
    with pytest.raises(BenchhouseError, match="is not a benchhouse report"):
        publish(tmp_path, b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["<h1>Our docs</h1>"]


def test_an_interruption_leaves_the_old_report_as_it_was(tmp_path):
    publish(tmp_path, b"same", b"old")
    before = files(tmp_path)
    with pytest.raises(KeyboardInterrupt), replacing_site(tmp_path) as site:
        site.add("test.js", b"same")
        site.add("test.js", b"new")
        raise KeyboardInterrupt
    assert files(tmp_path) == before


def test_the_next_report_clears_up_after_one_that_was_killed(tmp_path):
    publish(tmp_path, b"same")
    before = files(tmp_path)
    never_finished = Site(tmp_path)
    never_finished.add("test.js", b"orphan")
    publish(tmp_path, b"same")
    assert files(tmp_path) == before


def test_a_damaged_file_is_written_again(tmp_path):
    (path,) = publish(tmp_path, b"whole")
    path.write_bytes(b"wh")
    publish(tmp_path, b"whole")
    assert path.read_bytes() == b"whole"


def test_a_stale_file_is_recognised_after_git_converted_its_line_ends(tmp_path):
    (stale,) = publish(tmp_path, b"one\ntwo\n")
    stale.write_bytes(b"one\r\ntwo\r\n")
    publish(tmp_path, b"new")
    assert not stale.exists()


def test_a_folder_that_cannot_be_made_is_a_clear_error():
    Path("file").write_text("")
    with pytest.raises(BenchhouseError, match="cannot write the report to file"):
        publish(Path("file", "site"), b"new")
