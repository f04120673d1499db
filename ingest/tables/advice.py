"""Says which --column flags would make a table readable, in the table's own words."""

import shlex
from pathlib import PurePath

from ..errors import InputError
from ..source.document import Document
from .columns import is_other_view
from .dialect import candidates
from .layout import Layout, layout_of
from .records import first_records, sample_of
from .roles import VALUE, holds_figures, holds_times
from .sample import Sample, is_sha

_TABLE_SUFFIXES = ("", ".csv", ".tsv")
_MOST_HEADERS_SHOWN = 30


def refuse_table(document: Document) -> None:
    """Raise InputError with the flags to pass, if this is a table that no reader took."""
    if advice := table_advice(document):
        raise InputError(document.source, advice)


def table_advice(document: Document) -> str | None:
    sample = _sample(document)
    if sample is None or is_other_view(sample.header):
        return None
    if not any(holds_figures(sample, at) for at in range(len(sample.header))):
        return None
    return unclear_columns(layout_of(sample, document.column_roles))


def unclear_columns(layout: Layout) -> str:
    headers = [layout.heading(at) for at in range(len(layout.roles))][:_MOST_HEADERS_SHOWN]
    guesses = {**_guessed_places(layout), **_guessed_results(layout)}
    flags = " ".join(column_flag(role, layout.heading(at)) for role, at in guesses.items())
    return (
        f"cannot tell which of its columns ({', '.join(filter(None, headers))}) is which; "
        f"say so, as in: {flags or '--column test=HEADER --column value=HEADER'}"
    )


def place_flags(layout: Layout) -> str:
    """The flags for unread columns that look like the commit or the time, which the table lacks."""
    places = _guessed_places(layout).items()
    return " ".join(column_flag(role, layout.heading(at)) for role, at in places)


def column_flag(role: str, header: str) -> str:
    return f"--column {role}={shlex.quote(header)}"


def _sample(document: Document) -> Sample | None:
    if records := first_records(document):
        return sample_of(records)
    if PurePath(document.name).suffix.lower() not in _TABLE_SUFFIXES:
        return None
    tables = (each for each in candidates(document, lambda _: True) if each.is_table)
    return next((each.sample for each in tables), None)


def _unread(layout: Layout) -> list[int]:
    return [at for at, role in enumerate(layout.roles) if role in (None, VALUE)]


def _guessed_places(layout: Layout) -> dict[str, int]:
    sample, guesses = layout.sample, {}
    for at in reversed(_unread(layout)):
        is_hash = sample.holds(at, is_sha) and not sample.holds(at, str.isdecimal)
        if is_hash and "commit_sha" not in layout.roles:
            guesses["commit"] = at
        elif "run_at" not in layout.roles and holds_times(sample, at):
            guesses["time"] = at
    return guesses


def _guessed_results(layout: Layout) -> dict[str, int]:
    """The first column of text is likely the test, and the first with fractions the value."""
    sample = layout.sample
    others = [at for at in _unread(layout) if at not in _guessed_places(layout).values()]
    figures = [at for at in others if holds_figures(sample, at)]
    texts = [at for at in others if at not in figures and sample.holds(at, bool)]
    guesses = {}
    if texts and "test_id" not in layout.roles:
        guesses["test"] = texts[0]
    if figures:
        fractions = [at for at in figures if not sample.holds(at, str.isdecimal)]
        guesses["value"] = fractions[0] if fractions else figures[-1]
    return guesses
