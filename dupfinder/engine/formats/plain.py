"""Bytes to text."""

import codecs
import logging
from collections.abc import Iterable, Iterator

lazy import bs4

# Its warning about undecodable bytes names no file, and would end up among the results.
logging.getLogger("bs4.dammit").disabled = True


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


def _dammit(data: bytes, is_html: bool = False, declared: str | None = None) -> bs4.UnicodeDammit:
    # UTF-16 is often valid UTF-8 too, so that is not the first guess where there are zero bytes.
    likely = [] if data.find(b"\0", 0, 256) >= 0 else ["utf-8"]
    return bs4.UnicodeDammit(
        data, user_encodings=[declared] if declared else likely, is_html=is_html
    )
