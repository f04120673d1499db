"""A pull request's page saved as text, or the body of one comment on it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..batch import DEFAULT_NAME, Batch, CiFailure, PullRequest
from ..bots.comments import add_tables
from ..bots.drci import OWN_LINK, DrCi, is_drci, read_drci
from ..bots.tables import find_tables, has_table
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import NO_PULL_REQUEST, Hints
from ..source.decoding import strip_log_marks
from ..source.document import Document
from ..source.limits import MOST_LOG_LINES, PAGE_LIMIT
from ..source.logs import log_has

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
    return log_has(document, _LATE_TABLE)


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    text = _plain(document.text(PAGE_LIMIT, MOST_LOG_LINES))
    if _HTML_START.match(text):
        problem = "is HTML; save the page as text, or use `gh pr view NUMBER --json comments`"
        raise InputError(document.source, problem)
    builder = BatchBuilder(document.source)
    failures: list[CiFailure] = []
    pulls: list[PullRequest] = []
    for first_line, page in _pages(text):
        drci = read_drci(page) or DrCi()
        add_tables(
            builder, page, project=drci.project, pr=drci.pr, drci=drci, first_line=first_line
        )
        project, pr = drci.project or hints.project or DEFAULT_NAME, drci.pr or hints.pr
        if pr:
            failures += drci.ci_failures(project, pr)
        elif drci.failures and not has_table(page):  # a table's run is asked for it if stored
            raise InputError(document.source, NO_PULL_REQUEST)
        if drci.pr and first_line == 1 and (title := _title(page)):
            pulls.append(PullRequest(project, drci.pr, title))
    batch = builder.build()
    batch.ci_failures, batch.pull_requests = failures, pulls
    if not batch.runs and not is_drci(text):
        why = "".join(f" (line {each.line}: {each.reason})" for each in batch.rejects[:1])
        raise InputError(document.source, f"holds no rows of a bot's benchmark table{why}")
    if not (batch.runs or batch.rejects):
        batch.warnings.append(f"{document.source}: has no benchmark table")
    yield batch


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
