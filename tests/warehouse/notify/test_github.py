import re
import shutil

from markdown_it import MarkdownIt

from tests.support import run, run_ok, sha
from tests.warehouse.notify.story import DB, OF_LIB, configure, lib_incident, measure_lib
from tests.warehouse.sync.bodies import data_js
from tests.warehouse.sync.history import serve_range
from tests.warehouse.sync.server import refusal

ISSUES = f'kind = "github-issue"\nlabels = "performance"\n{OF_LIB}'


def test_an_incident_has_one_issue_which_is_updated_and_then_closed(troubled, github):
    configure(ISSUES + 'report_url = "https://example.org/"')
    run_ok("notify")
    [issue] = github.issues.values()
    assert re.fullmatch(
        r"Regression in acme/lib: 2 tests are up to \S+ worse on CPU", issue["title"]
    )
    assert issue["labels"] == ["performance"]
    shown = MarkdownIt().render(issue["body"].partition("-->")[2])
    assert set(re.findall(r"<(\w+)", shown)) == {"p", "strong", "code", "ul", "li", "a"}
    assert re.findall(r'href="(.*?)"', shown) == [
        f"https://example.org/#/incident?id={lib_incident()}"
    ]
    assert not re.search(r"@\w|#\d|http://", shown)
    assert run_ok("notify").stdout == "Nothing to send.\n"

    run_ok("mute", "test_parse")
    assert run_ok("notify").stdout.startswith("Updated github-issue")
    assert "test_parse" not in issue["body"]
    assert not re.search(r"@\w|#\d|http://|`", issue["title"])

    run_ok("ack", lib_incident())
    measure_lib([100] * 8)
    run_ok("notify")
    assert (issue["state"], issue["state_reason"]) == ("closed", "completed")
    assert issue["title"].startswith("Recovered in acme/lib")
    assert [method for method, _ in github.writes()] == ["POST", "PATCH", "PATCH"]


def test_an_issue_whose_making_was_never_recorded_is_found_again(troubled, troubled_db, github):
    configure(ISSUES)

    def lose_the_answer(request):
        if request.method == "POST":
            github.issue(**request.json(), author=github.login)
            return refusal(502)
        return None

    github.intercept = lose_the_answer
    assert run("notify").status == 2
    [issue] = github.issues.values()
    for _ in range(110):
        github.issue("A copy", issue["body"], author="a-person")
    github.intercept = lambda request: None

    shutil.copyfile(troubled_db, DB)  # nor was the warehouse saved
    run_ok("notify")
    assert len(github.issues) == 111
    assert github.writes()[1:] == [("PATCH", f"/repos/acme/lib/issues/{issue['number']}")]


def test_only_the_one_suspect_is_told_and_it_hears_when_that_is_withdrawn(github):
    github.files["gh-pages", "dev/bench/data.js"] = data_js([100] * 30 + [50] * 6)
    commits = {sha(-1): ("Cache the parser (#7)", ["src/parse.py"])}
    serve_range(github, sha(29), commits | {sha(30): ("Fix a typo (#8)", ["README.md"])})
    configure('kind = "pr-comment"')
    assert "Sent to pr-comment" in run_ok("sync", "acme/lib").stdout
    [comment] = github.comments.values()
    assert github.comments_on(7) == [comment]
    assert "the one suspect" in comment["body"]

    configure('kind = "pr-comment"\n[[detection]]\nmin_change_pct = 70')
    run_ok("notify")
    assert github.comments_on(7) == [comment]
    assert "Withdrawn in" in comment["body"]
    assert "suspect" not in comment["body"].lower()


def test_no_pull_request_is_blamed_while_a_direct_push_could_have_done_it(github):
    github.files["gh-pages", "dev/bench/data.js"] = data_js([100] * 30 + [50] * 6)
    commits = {sha(-1): ("Hurry a fix in", ["src/dump.py"])}
    serve_range(github, sha(29), commits | {sha(30): ("Cache it (#7)", ["src/parse.py"])})
    github.pull(7, merged_as=sha(30))
    configure('kind = "pr-comment"', ISSUES)
    run_ok("sync", "acme/lib")
    [issue] = github.issues.values()
    assert "Cause: code, not proven" in issue["body"]
    assert github.comments == {}
