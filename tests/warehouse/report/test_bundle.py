"""Joining the JavaScript's modules."""

from graphlib import CycleError
from pathlib import Path

import pytest

from benchhouse.report.bundle import bundle


def bundled(**modules):
    for name, source in modules.items():
        Path(f"{name}.js").write_text(source + "\n")
    return bundle(Path("main.js"))


def test_modules_run_once_after_their_imports_each_in_its_own_scope(browser):
    script = bundled(
        main='import { a } from "./a.js";\nimport {\n  z,\n} from "./z.js";\nwindow.sum = a + z();',
        a='import { z } from "./z.js";\nconst own = 10;\nexport const a = own * z();',
        z="let own = 0;\nexport function z() { return ++own; }",
        unused="throw new Error();",
    )
    assert browser.script(f"{script}; return window.sum") == 10 * 1 + 2


@pytest.mark.parametrize(
    "line", ['import * as a from "./a.js";', "export default 1;", "export let a;"]
)
def test_a_form_that_it_would_get_wrong_is_refused(line):
    with pytest.raises(ValueError, match=r"main\.js: cannot bundle"):
        bundled(main=line)


def test_a_cycle_is_refused():
    with pytest.raises(CycleError):
        bundled(main='import { a } from "./a.js";', a='import { b } from "./main.js";')
