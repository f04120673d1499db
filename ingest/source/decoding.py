"""Turns bytes into text, however an editor, a shell or a CI service saved them."""

import re

# Left to choose among all, a detector takes a lone µ for Chinese.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE_BYTES = 1024  # from the first that is not ASCII

# The two micro signs and ±, after a Windows shell has read their UTF-8 in its own code page.
_GARBLED = {
    sign.encode().decode(code_page): sign for sign in "µμ±" for code_page in ("cp437", "cp1252")
}

_ANSI_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z])")
_CLOCK = re.compile(r":\d\d:\d\d")
_STAMP = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_LOG_PREFIX = re.compile(
    rf"""^(?:[^\t\n]{{1,200}}\t[^\t\n]{{1,200}}\t)?  # job and step, from `gh run`
        (?:{_STAMP}(?:[ ]\d\d[OE]\+?)?(?:[ ]|$)   # GitHub, Azure, GitLab
          |\[{_STAMP}\](?:[\w ]?:)?(?:[ \t]|$)     # Jenkins, Buildkite, TeamCity
        )""",
    re.MULTILINE | re.VERBOSE,
)


def detect_encoding(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:  # as most input is; chardet takes 0.1 s to start
        return "ascii"
    import chardet

    needed = len(data) - len(data.lstrip(bytes(range(1, 128)))) + _SAMPLE_BYTES
    found = chardet.detect(data, max_bytes=needed, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """Clean text. Bytes that make no sense become U+FFFD, so they cannot pass for a name."""
    return clean(data.decode(detect_encoding(data), "replace"))


def clean(text: str) -> str:
    """`text` with plain line ends, no byte order marks and its micro signs intact."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text.replace("\ufeff", "")
        for garbled, sign in _GARBLED.items():
            if garbled[0] in text:  # one character is far quicker to look for than two
                text = text.replace(garbled, sign)
    return text


def strip_log_marks(text: str) -> str:
    """`text` without colour codes, or the timestamps that CI services put before each line."""
    text = _ANSI_CODE.sub("", text)
    return _LOG_PREFIX.sub("", text) if _CLOCK.search(text) else text
