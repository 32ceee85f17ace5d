"""Mending the words that PDFium gives: broken at a line's end, or with a ligature reversed."""

import re
import string
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

_BREAK = "\ufffe"  # stands for a hyphen at the end of a line, whether soft or real
_LAST_WORD, _FIRST_WORD = re.compile(r"\w*$"), re.compile(r"\w*")
_LONGEST_WORD = 40
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation.replace("-", "") + "“”‘’—", " "))
_ARABIC = re.compile("[\u0621-\u064a]{2,}")


def page_text(page: Any) -> str:
    layer = page.get_textpage()
    text: str = layer.get_text_range()
    if text.isascii():
        return text
    return _ARABIC.sub(lambda word: _with_ligatures(layer, word), text)


def with_hyphens(text: str) -> str:
    """A broken word is written as the text writes it elsewhere, or else as most such words are."""
    if _BREAK not in text:
        return text
    known = set(text.lower().translate(_PUNCTUATION).split())
    pieces = text.split(_BREAK)
    votes = []  # for each break: 1 for a soft hyphen, -1 for a real one, 0 if it cannot be told
    for before, after in pairwise(pieces):
        ends = _LAST_WORD.search(before[-_LONGEST_WORD:]), _FIRST_WORD.match(after)
        first, second = (found[0] if found else "" for found in ends)
        is_real = f"{first}-{second}".lower() in known or (first.islower() and second.istitle())
        votes.append(((first + second).lower() in known) - is_real)
    usual = 1 if votes.count(1) and sum(votes) >= 0 else -1
    hyphens = ["" if (vote or usual) > 0 else "-" for vote in votes]
    return "".join(piece + hyphen for piece, hyphen in zip(pieces, [*hyphens, ""], strict=True))


def _with_ligatures(layer: Any, word: re.Match[str]) -> str:
    """PDFium turns a line from right to left around, and with it the letters of one glyph."""
    glyphs: list[tuple[object, str]] = []
    for at, letter in enumerate(word[0], word.start()):
        index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, at)
        box = layer.get_charbox(index) if index >= 0 else at
        if glyphs and glyphs[-1][0] == box:
            glyphs[-1] = box, letter + glyphs[-1][1]
        else:
            glyphs.append((box, letter))
    return "".join(letters for _, letters in glyphs)
