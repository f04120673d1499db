import json
import logging
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support import COMMAND, query, run, run_ok, sha, write_history
from tests.warehouse.notify.story import (
    DB,
    LEVEL,
    OF_LIB,
    SECRET,
    WEBHOOK,
    configure,
    lib_incident,
    measure_lib,
)
from tests.warehouse.sync.server import Answer, refusal

SLACK = 'kind = "slack"\nurl_env = "HOOK_URL"\n'


def test_a_target_hears_once_of_what_is_recent_and_then_of_its_end(troubled, hook):
    configure(WEBHOOK + 'report_url = "https://example.org/report/"')
    run_ok("notify")
    assert hook.heard() == [("acme/lib", "confirmed"), ("acme/small", "confirmed")]
    [event] = query(DB, "from events where project = 'acme/lib'")
    link = f"https://example.org/report/#/incident?id={event['incident_id']}"
    assert hook.received[0] == event | {"noticed_at": f"{event['noticed_at']}Z", "report_url": link}

    before = DB.read_bytes()
    assert run_ok("notify").stdout == "Nothing to send.\n"
    assert DB.read_bytes() == before

    measure_lib([100] * 8)
    run_ok("notify")
    assert hook.heard()[2:] == [("acme/lib", "recovered")]
    assert hook.received[2]["opening_event_id"] == event["event_id"]
    configure(WEBHOOK.replace("HOOK_URL", "NEW_URL") + OF_LIB)
    assert run_ok("notify", "--dry-run").stdout == "Nothing to send.\n"


@pytest.mark.parametrize(
    ("settings", "projects"),
    [
        ("min_change_pct = 30", ["lib"]),
        ('project = "*/s*"', ["small"]),
        ('project = "acme/l"', []),
        ("max_age_commits = 100", ["lib", "old", "small"]),
    ],
)
def test_a_dry_run_shows_what_the_filters_let_by_and_does_nothing(
    troubled, hook, settings, projects
):
    configure(WEBHOOK + settings)
    before = DB.read_bytes()
    lines = run_ok("notify", "--dry-run").stdout.splitlines()
    payloads = [json.loads(line) for line in lines if line.startswith("    ")]
    assert sorted(payload["project"].removeprefix("acme/") for payload in payloads) == projects
    assert (hook.received, DB.read_bytes()) == ([], before)


def test_muted_and_acknowledged_incidents_are_silent(troubled, hook):
    configure(WEBHOOK)
    run_ok("ack", lib_incident())
    run_ok("mute", "test_dump")
    assert run_ok("notify").stdout == "Nothing to send.\n"


def test_a_failed_delivery_is_kept_however_old_it_grows_and_names_no_address(
    troubled, hook, caplog
):
    caplog.set_level(logging.DEBUG)
    configure(WEBHOOK + OF_LIB)
    hook.refusals = [Answer(500, f"cannot POST /services/{SECRET}".encode())]
    failed = run("notify")
    assert failed.status == 2
    assert "webhook HOOK_URL: the server answered 500" in failed.stderr

    measure_lib([55] * 40 + [100] * 8)
    run_ok("notify")
    assert hook.heard() == [("acme/lib", "confirmed"), ("acme/lib", "recovered")]
    assert "s3cret" not in failed.stderr + caplog.text + DB.read_bytes().decode("latin-1")


def test_one_refusal_holds_up_neither_other_events_nor_other_targets(troubled, hook, monkeypatch):
    monkeypatch.setenv("NO_SCHEME", SECRET)
    configure(SLACK.replace("HOOK_URL", "UNSET"), SLACK.replace("HOOK_URL", "NO_SCHEME"), WEBHOOK)
    hook.refusals = [Answer(400, b"invalid_payload"), refusal(429, retry_after=0)]
    outcome = run("notify")
    assert outcome.status == 2
    for part in ("UNSET is not set", "NO_SCHEME must hold an address", "400 (invalid_payload)"):
        assert part in outcome.stderr
    assert "s3cret" not in outcome.stderr
    assert hook.heard() == [("acme/small", "confirmed")]


@pytest.mark.parametrize(
    ("waits_s", "status"), [([0, 0, 0], 0), ([0, 0, 0, 0], 2), ([3600], 2)], ids=str
)
def test_a_429_is_waited_out_three_times_if_the_wait_is_short(troubled, hook, waits_s, status):
    configure(WEBHOOK + OF_LIB)
    hook.refusals = [refusal(429, retry_after=wait_s) for wait_s in waits_s]
    assert run("notify").status == status
    assert hook.heard() == ([] if status else [("acme/lib", "confirmed")])


def test_a_programs_own_requests_are_still_logged_after_a_webhook(troubled, hook, caplog):
    caplog.set_level("DEBUG")
    configure(WEBHOOK + OF_LIB)
    run_ok("notify")
    logging.getLogger("urllib3.connectionpool").debug("a request of its own")
    assert "a request of its own" in caplog.text
    assert "s3cret" not in caplog.text


def test_after_a_kill_the_repeat_has_the_same_id_and_a_second_process_adds_none(troubled, hook):
    configure(WEBHOOK + OF_LIB)
    answer, arrived, killed = hook.server.intercept, threading.Event(), threading.Event()
    hook.server.intercept = lambda request: (answer(request), arrived.set(), killed.wait(60))[0]
    with subprocess.Popen([*COMMAND, "notify"]) as process:
        assert arrived.wait(120)
        process.kill()
    killed.set()

    rivals = [subprocess.Popen([*COMMAND, "notify"]) for _ in range(2)]
    assert [rival.wait() for rival in rivals] == [0, 0]
    first, repeat = hook.received
    assert first == repeat
    assert sorted(path.name for path in Path().iterdir()) == [DB.name, "benchhouse.toml"]


def test_slack_gets_the_facts_and_no_name_acts_in_it(troubled, hook, monkeypatch):
    monkeypatch.setenv("BENCHHOUSE_REPORT_URL", "https://example.org/r?a&b")
    configure(SLACK + OF_LIB)
    run_ok("notify")
    [payload] = hook.received
    headline, details, link = payload["blocks"]
    assert headline["text"]["text"].startswith("Regression in acme/lib: 2 tests are up to ")
    assert {headline["text"]["type"], details["text"]["type"]} == {"plain_text"}
    for fact in ("Tests: test_parse and", f"after {sha(29)[:7]}, up to {sha(30)[:7]}", "Cause: "):
        assert fact in details["text"]["text"]
    address = f"https://example.org/r?a&amp;b#/incident?id={lib_incident()}"
    assert link["elements"][0]["text"] == f"<{address}|Report>"
    assert payload["mrkdwn"] is False
    for live in ("@octocat", "<!", "<img", "http://"):
        assert live not in json.dumps(payload)


def test_sync_notifies_at_its_end_unless_told_not_to(hook):
    Path("inbox").mkdir()
    write_history("inbox/runs.csv", {"test_parse": LEVEL + [50] * 6})
    configure(WEBHOOK + '[[folder]]\npath = "inbox"')
    run_ok("sync", "--no-notify")
    assert hook.received == []
    assert "Sent to webhook HOOK_URL: Regression in acme/lib" in run_ok("sync").stdout
    assert hook.heard() == [("acme/lib", "confirmed")]


@pytest.mark.parametrize(
    ("target", "remedy"),
    [
        ('url_env = "A"', "required field `kind`"),
        ('kind = "slack"', "url_env must name"),
        (f'kind = "slack"\nurl_env = "https://example.org/{SECRET}"', "must name the variable"),
        (f'kind = "slack"\nurl = "https://example.org/{SECRET}"', "did you mean url_env"),
        ('kind = "pr-comment"\nlabels = "slow"', "go with github-issue"),
        ('kind = "github-issue"\nreport_url = "report.html"', "must start with https://"),
    ],
)
def test_a_mistaken_target_is_explained_without_its_secret(target, remedy):
    configure(target)
    outcome = run("notify")
    assert outcome.status == 2
    assert remedy in outcome.stderr
    assert "s3cret" not in outcome.stderr
