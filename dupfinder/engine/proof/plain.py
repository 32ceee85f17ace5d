"""Plain text. Only the encoding, line ends, trailing space and the wrapping of prose are free."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

import xxhash

from ..outcomes import Extra
from .inventory import Inventory

_UNSEEN = str.maketrans("", "", "\u00ad\ufeff")  # a hint where to wrap, and a byte-order mark
_BLANK = " \t\n"
_SHAPE = bytes(byte if chr(byte) in _BLANK else ord("x") for byte in range(256))

# Prose is mostly letters, has several words to a line, and lacks the signs of code and tables.
_LETTER_SHARE, _LINE_LETTERS = 0.6, 12
_NOT_PROSE = re.compile(r"[={}|\\`]|\S\t|\S {3}|[^\s.!?:] {2}|^#!")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ITEM = re.compile(r"[ \t]*+(?:[-*+#>•]++|\d++[.)]) ")
_BEFORE_AN_ITEM = re.compile(rf"\n(?={_ITEM.pattern})")
# Wrapping breaks a line only when it is nearly full. A paragraph's last line may be short.
_FULL_LINE, _EARLY_BREAKS, _STOPS = 0.75, 1 / 3, (".", "!", "?", "。")


def of_text(text: str, may_be_prose: bool) -> Inventory:
    """`text` has "\\n" for line ends."""
    text = _trimmed(text).rstrip(_BLANK)
    if may_be_prose:
        text = "\n\n".join(map(_unwrapped, text.split("\n\n")))
    return _of_parts([text])


def of_stream(parts: Iterable[str]) -> Inventory:
    """A text too long to hold. It is taken for code."""

    def trimmed() -> Iterable[str]:
        blank = ""
        for part in parts:
            text = blank + part
            body = text.rstrip(_BLANK)
            # What is blank at the end matters only if something follows it.
            end = text[len(body) :]
            blank = "\n" * end.count("\n") + end.rpartition("\n")[2]
            yield _trimmed(body)

    return _of_parts(trimmed())


def _of_parts(parts: Iterable[str]) -> Inventory:
    inventory, whole, spacing = Inventory(), xxhash.xxh3_64(), xxhash.xxh3_64()
    for part in parts:
        whole.update(data := part.encode(errors="surrogatepass"))
        spacing.update(data.translate(_SHAPE))
    inventory.count(whole.digest())
    inventory.name(Extra.SPACING, [spacing.digest()])
    return inventory


def _trimmed(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_UNSEEN))
    return "\n".join([line.rstrip(" \t") for line in text.split("\n")])


def _unwrapped(paragraph: str) -> str:
    lines, letters = paragraph.split("\n"), len(_NOT_LETTERS.sub("", paragraph))
    if (
        letters < _LETTER_SHARE * len(paragraph)
        or letters < _LINE_LETTERS * (len(lines) - 1)
        or _NOT_PROSE.search(paragraph)
    ):
        return paragraph
    return "\n".join(map(_flowed, _BEFORE_AN_ITEM.split(paragraph)))


def _flowed(passage: str) -> str:
    """As one line, if wrapping could have made its lines. Those of a list or an outline stay."""
    lines = passage.split("\n")
    first, *indents = (line[: len(line) - len(line.lstrip(" \t"))] for line in lines)
    hanging = found.end() if (found := _ITEM.match(passage)) else len(first)
    if len(set(indents)) > 1 or (indents and len(indents[0]) > hanging):
        return passage
    full = _FULL_LINE * max(map(len, lines))
    early = sum(
        len(line) + len(following.lstrip().partition(" ")[0]) < full and not line.endswith(_STOPS)
        for line, following in pairwise(lines)
    )
    if early > _EARLY_BREAKS * len(indents):
        return passage
    return first + re.sub("[ \t\n]+", " ", passage.strip(_BLANK))
