"""Mending the words that PDFium gives: broken at a line's end, or with a ligature reversed."""

import re
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

_BREAK = "\ufffe"  # stands for a hyphen at the end of a line, whether soft or real
_FIRST_WORD = re.compile(r"\w*")
_LONGEST_WORD = 40
_REACH = 50_000  # characters to each side of a break in which its word is looked for
_LAM = "\u0644"  # on every page of Arabic, and in its commonest ligature
_ARABIC = re.compile("[\u0621-\u064a]{2,}")


def page_text(page: Any) -> str:
    layer = page.get_textpage()
    text: str = layer.get_text_range()
    if _LAM not in text:
        return text
    return _ARABIC.sub(lambda word: _with_ligatures(layer, word), text)


def with_hyphens(text: str) -> str:
    """A broken word is written as the text writes it elsewhere, or else as most such words are."""
    if _BREAK not in text:
        return text
    pieces, lowered, at = text.split(_BREAK), text.lower(), 0
    votes = []  # for each break: 1 for a soft hyphen, -1 for a real one, 0 if it cannot be told
    for before, after in pairwise(pieces):
        at += len(before) + 1
        ends = _FIRST_WORD.match(before[:-_LONGEST_WORD:-1]), _FIRST_WORD.match(after)
        backwards, second = (found[0] if found else "" for found in ends)
        first = backwards[::-1]
        is_soft, is_real = (_occurs(f"{first}{h}{second}".lower(), lowered, at) for h in ("", "-"))
        votes.append(is_soft - (is_real or (first.islower() and second.istitle())))
    usual = 1 if votes.count(1) and sum(votes) >= 0 else -1
    hyphens = ["" if (vote or usual) > 0 else "-" for vote in votes]
    return "".join(piece + hyphen for piece, hyphen in zip(pieces, [*hyphens, ""], strict=True))


def _occurs(word: str, text: str, near: int) -> bool:
    at = max(near - _REACH, 0) - 1
    while word and (at := text.find(word, at + 1, near + _REACH)) >= 0:
        if not (text[at - 1 : at].isalpha() or text[at + len(word) : at + len(word) + 1].isalpha()):
            return True
    return False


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
