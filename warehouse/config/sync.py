"""[[repository]], [[folder]] and [[export]]: what `sync` does."""

from dataclasses import dataclass
from pathlib import Path

from benchhouse.ingest.github.repository import REPOSITORY_NAME, RUNNER_FIELD, Repository
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.source.object_store import is_address

from .tomlfile import Section


@dataclass(frozen=True)
class Folder:
    path: Path | str  # text for an address in an object store
    hints: Hints


@dataclass(frozen=True)
class Export:
    """A view or query written to a file or, without `query`, every view written to a folder."""

    path: Path | str
    query: str | None = None
    file_format: str = "parquet"
    partition: bool = False


def read_repository(section: Section) -> Repository:
    keys = ["name", "project", "authors", "pages_branch", "data_js", "artifacts"]
    section.expect(keys, required=["name"])
    name = section.text("name") or ""
    if not REPOSITORY_NAME.fullmatch(name):
        raise section.error("name", f'name must be "OWNER/REPO", not {name!r}')
    artifacts = section.texts("artifacts")
    for pattern in artifacts:
        if set(pattern.replace(RUNNER_FIELD, "", 1)) & set("{}"):
            raise section.error("artifacts", f"a pattern may hold *, ? and one {RUNNER_FIELD}")
    return Repository(
        name,
        project=section.text("project"),
        authors=section.texts("authors", Repository.authors),
        pages_branch=section.text("pages_branch") or Repository.pages_branch,
        data_js=section.texts("data_js", Repository.data_js),
        artifacts=artifacts,
    )


def read_folder(section: Section) -> Folder:
    keys = ["path", "project", "runner", "git", "main_branch", "ignore_dirty", "columns"]
    section.expect([*keys, "higher_is_better", "lower_is_better"], required=["path"])
    hints = Hints(
        project=section.text("project"),
        runner=section.text("runner"),
        git=section.path("git"),
        main_branch=section.text("main_branch"),
        ignore_dirty=section.flag("ignore_dirty"),
        higher_is_better=section.texts("higher_is_better"),
        lower_is_better=section.texts("lower_is_better"),
        columns=section.pairs("columns"),
    )
    return Folder(_location(section), hints)


def _location(section: Section) -> Path | str:
    text = section.text("path") or ""
    return text if is_address(text) else section.path("path") or Path()


def read_export(section: Section) -> Export:
    path = _location(section)
    if not section.flag("all"):
        section.expect(["path", "query", "all"], required=["path"])
        if "query" not in section.values:
            raise section.error("query", "an export needs a query (a view or SQL), or all = true")
        return Export(path, section.text("query"))
    section.expect(["path", "all", "format", "partition"], required=["path"])
    file_format = section.text("format", choices=["parquet", "csv"]) or Export.file_format
    return Export(path, None, file_format, section.flag("partition"))
