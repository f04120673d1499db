"""Joining ES modules into one classic script, since browsers load no modules from file://.

A bundler proper would need Node. This one knows two forms, which are all that the report uses:
`import { a, b } from "./path.js";` and `export` before a function or a constant.
"""

import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def bundle(entry: Path) -> str:
    """`entry` and all that it imports, each in a scope of its own and after its dependencies."""
    root = entry.resolve().parent
    scripts: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    waiting = [entry.name]
    while waiting:
        name = waiting.pop()
        if name not in scripts:
            scripts[name], imports[name] = _as_script(root, name)
            waiting += imports[name]
    ordered = "".join(scripts[name] for name in TopologicalSorter(imports).static_order())
    return f'"use strict";\n{{\nconst $modules = {{}};\n{ordered}}}\n'


def _as_script(root: Path, name: str) -> tuple[str, list[str]]:
    """A module as a statement that stores its exports, and the modules that it imports."""
    imports = []

    def look_up(statement: re.Match[str]) -> str:
        imports.append((root / name).parent.joinpath(statement[2]).resolve().relative_to(root))
        return f'const {statement[1]} = $modules["{imports[-1].as_posix()}"];'

    source = (root / name).read_text(encoding="utf-8")
    exports = ", ".join(export[2] for export in _EXPORT.finditer(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(look_up, source))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{name}: cannot bundle `{other[0]}`; use named imports and exports")
    script = f'$modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'
    return script, [path.as_posix() for path in imports]
