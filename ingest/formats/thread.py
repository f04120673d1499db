"""A pull request's page saved as text, or the body of one comment on it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..batch import DEFAULT_NAME, PullRequest, Result, Run
from ..bots.comments import comment_findings
from ..bots.drci import OWN_LINK, is_drci, read_drci
from ..bots.tables import find_tables, has_table
from ..builder import BadRow, Finding
from ..source.decoding import strip_log_marks
from ..source.document import Document
from ..source.limits import MOST_LOG_LINES, PAGE_LIMIT

_JSON_START = re.compile(r'\s*(?:window\.\w+\s*=\s*)?[\[\s]*\{\s*"')
# Mirror sites put the repository's name, the page's age and the owner, twice, above the title.
_MIRROR_BANNER = re.compile(r"^Published\n.{1,40} ago •\n(.{1,100})\n\1\n", re.MULTILINE)
_NOT_A_TITLE = re.compile(r"^(?:[<|$]|\[[^\]]*\]$)|Helpful Links|hud\.pytorch\.org|Result of ")
_LONGEST_TITLE = 256
_LATE_TABLE = re.compile(r"Total Benchmarks: \d")  # after a conversation that fills the head
_HTML_START = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


def recognises(document: Document) -> bool:
    if _JSON_START.match(document.head):
        return False
    head = _plain(document.head)
    if is_drci(head) or (has_table(head) and find_tables(head)):
        return True
    return bool(_LATE_TABLE.search(document.searched_text))


def read(document: Document) -> Iterator[Finding]:
    text = _plain(document.text(PAGE_LIMIT, MOST_LOG_LINES))
    if _HTML_START.match(text):
        remedy = "save the page as text, or use `gh pr view NUMBER --json comments`"
        raise document.error(f"is HTML; {remedy}")
    findings = [each for page in _pages(text) for each in _read_page(document, *page)]
    if not any(isinstance(each, Result) for each in findings):
        bad_rows = [each for each in findings if isinstance(each, BadRow)]
        why = "".join(f" (line {each.line}: {each.reason})" for each in bad_rows[:1])
        if not is_drci(text):
            raise document.error(f"holds no rows of a bot's benchmark table{why}")
        if not why:
            document.warn("has no benchmark table")
    yield from findings


def _read_page(document: Document, first_line: int, page: str) -> Iterator[Finding]:
    drci = read_drci(page)
    yield from comment_findings(document, page, Run(document.source), drci, first_line)
    if drci.pr and first_line == 1 and (title := _title(page)):
        yield PullRequest(drci.project or document.hints.project or DEFAULT_NAME, drci.pr, title)


def _plain(text: str) -> str:
    return strip_log_marks(text).replace("\N{NO-BREAK SPACE}", " ")


def _pages(text: str) -> Iterator[tuple[int, str]]:
    """Each page with its first line number, as several may have been joined into one file."""
    starts = [link.start() for link in OWN_LINK.finditer(text)]
    line = 1
    for start, end in pairwise([0, *starts[1:], len(text)]):
        yield line, text[start:end]
        line += text.count("\n", start, end)


def _title(page: str) -> str | None:
    top = "\n".join(filter(None, map(str.strip, page[:2000].split("\n"))))
    banner = _MIRROR_BANNER.search(top)
    title = top[banner.end() if banner else 0 :].partition("\n")[0].lstrip("# ")
    return None if len(title) > _LONGEST_TITLE or _NOT_A_TITLE.search(title) else title
