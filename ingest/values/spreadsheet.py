"""Keeps the text in an exported CSV file from running as a spreadsheet formula.

Text that already starts with apostrophes is escaped as well, so that escaping can be undone.
"""

import re

# Valid in Python, Rust and RE2, so that polars and DuckDB can apply it to whole columns.
FORMULA_START = r"^'*[=+\-@\t\r]"


def escape(text: str) -> str:
    return f"'{text}" if re.match(FORMULA_START, text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and re.match(FORMULA_START, text) else text
