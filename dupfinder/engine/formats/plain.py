"""Bytes to text."""

import codecs
import csv
import functools
import io
import logging
from collections.abc import Iterable, Iterator

lazy import bs4

# Its warning about undecodable bytes names no file, and would end up among the results.
logging.getLogger("bs4.dammit").disabled = True

# Pages and mail that name one of these are mostly in its superset.
_AS_BROWSERS_READ = {
    **dict.fromkeys(["iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1"], "windows-1252"),
    "iso-8859-9": "windows-1254",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
}
_SAMPLE = 4096
_ESCAPE = 0x1B  # one byte is found many times faster than two


def decode(data: bytes, is_html: bool = False, declared: str | None = None) -> str:
    return _dammit(data, is_html, declared).unicode_markup or ""


def decode_stream(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of a file too long to hold, in the encoding of its first block."""
    rest = iter(blocks)
    first = next(rest, b"")
    # Whole lines, in a whole number of UTF-16 units, so that no character is cut.
    sample = first[: first.rfind(b"\n") + 1 or None]
    sample = sample[: len(sample) // 4 * 4] if b"\0" in sample else sample
    decoder = codecs.getincrementaldecoder(_dammit(sample).original_encoding or "utf-8")
    decode_block = decoder("backslashreplace").decode
    yield decode_block(first).removeprefix("\ufeff")
    yield from map(decode_block, rest)
    yield decode_block(b"", True)


def tabulated(text: str) -> str:
    """A CSV table as a spreadsheet's text is, with tabs between its cells."""
    separator = max(",;\t", key=text[:_SAMPLE].count)
    if '"' not in text:
        return text.replace(separator, "\t")
    try:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        return "\n".join(map("\t".join, rows))
    except csv.Error:
        return text


def _dammit(data: bytes, is_html: bool = False, declared: str | None = None) -> bs4.UnicodeDammit:
    # UTF-16 and ISO 2022 are often valid UTF-8 too, so their signs keep that from being the guess.
    is_other = data.find(b"\0", 0, 256) >= 0 or (_ESCAPE in data and b"\x1b$" in data)
    guesses = [declared] if declared else [] if is_other else ["utf-8"]
    return _decoder()(data, user_encodings=guesses, is_html=is_html)


@functools.cache
def _decoder() -> type[bs4.UnicodeDammit]:
    aliases = bs4.UnicodeDammit.CHARSET_ALIASES | _AS_BROWSERS_READ
    return type("Decoder", (bs4.UnicodeDammit,), {"CHARSET_ALIASES": aliases})
