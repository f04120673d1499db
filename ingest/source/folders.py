"""Finds the files in a folder that may hold benchmarks."""

import os
from pathlib import Path

from ..errors import InputError
from .document import unreadable

# asv describes its result files in these; its reader opens them itself.
COMPANION_FILES = frozenset({"benchmarks.json", "machine.json"})

_PYTEST_BENCHMARK_STORAGE = ".benchmarks"
_TOOL_FOLDERS = frozenset({"__pycache__", "node_modules"})


def list_files(folder: Path) -> tuple[list[Path], list[InputError]]:
    """The regular files under `folder`, sorted, and an error for each unreadable folder."""
    files: list[Path] = []
    failures: list[OSError] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=failures.append, followlinks=True):
        if (real_path := os.path.realpath(parent)) in visited:  # a link led back here
            folders.clear()
            continue
        visited.add(real_path)
        folders[:] = sorted(filter(_is_searched, folders))
        files += (Path(parent, name) for name in names if not name.startswith("."))
    errors = [unreadable(str(failure.filename), failure) for failure in failures]
    return sorted(filter(os.path.isfile, files)), errors


def _is_searched(name: str) -> bool:
    is_hidden = name.startswith(".") and name != _PYTEST_BENCHMARK_STORAGE
    return not is_hidden and name not in _TOOL_FOLDERS
