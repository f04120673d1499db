"""[[repository]], [[folder]] and [[export]]: what `sync` does."""

from dataclasses import dataclass
from pathlib import Path

from benchhouse.ingest.github.repository import REPOSITORY_NAME, Repository
from benchhouse.ingest.hints import Hints

from .tomlfile import Section


@dataclass(frozen=True)
class Folder:
    path: Path
    hints: Hints


@dataclass(frozen=True)
class Export:
    """A view or query written to a file or, without `query`, every view written to a folder."""

    path: Path
    query: str | None = None
    file_format: str = "parquet"
    partition: bool = False


def read_repository(section: Section) -> Repository:
    section.expect(["name", "project", "authors", "pages_branch", "data_js"], required=["name"])
    name = section.text("name") or ""
    if not REPOSITORY_NAME.fullmatch(name):
        raise section.error("name", f'name must be "OWNER/REPO", not {name!r}')
    return Repository(
        name,
        project=section.text("project"),
        authors=section.texts("authors", Repository.authors),
        pages_branch=section.text("pages_branch") or Repository.pages_branch,
        data_js=section.texts("data_js", Repository.data_js),
    )


def read_folder(section: Section) -> Folder:
    section.expect(
        ["path", "project", "runner", "git", "higher_is_better", "lower_is_better"],
        required=["path"],
    )
    hints = Hints(
        project=section.text("project"),
        runner=section.text("runner"),
        git=section.path("git"),
        higher_is_better=section.texts("higher_is_better"),
        lower_is_better=section.texts("lower_is_better"),
    )
    return Folder(section.path("path") or Path(), hints)


def read_export(section: Section) -> Export:
    path = section.path("path") or Path()
    if not section.flag("all"):
        section.expect(["path", "query", "all"], required=["path"])
        if "query" not in section.values:
            raise section.error("query", "an export needs a query (a view or SQL), or all = true")
        return Export(path, section.text("query"))
    section.expect(["path", "all", "format", "partition"], required=["path"])
    file_format = section.text("format", choices=["parquet", "csv"]) or Export.file_format
    return Export(path, None, file_format, section.flag("partition"))
