"""Turns bytes into text, however an editor, a shell or a CI service saved them."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # begins with UTF-16's mark, so it is tried first
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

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


def detect_encoding(head: bytes) -> str:
    """The codec of a file that begins with `head`."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    even_nuls, odd_nuls = head[0:512:2].count(0), head[1:512:2].count(0)
    if abs(even_nuls - odd_nuls) > len(head[:512]) // 4:
        return "utf-16-be" if even_nuls > odd_nuls else "utf-16-le"
    # A file with any valid multi-byte character is UTF-8, even if it is damaged elsewhere.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    is_legacy = "\ufffd" in text and text.replace("\ufffd", "").isascii()
    return "cp1252" if is_legacy else "utf-8"


def decode(data: bytes) -> str:
    """Clean text. Bytes that make no sense become U+FFFD, so they cannot pass for a figure."""
    try:
        text = data.decode() if b"\0" not in data[:512] else None
    except UnicodeDecodeError:
        text = None
    return clean(data.decode(detect_encoding(data), "replace") if text is None else text)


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
