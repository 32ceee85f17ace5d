"""What each character is to the word splitter, in tables that fill as characters are met."""

import sys
import unicodedata

import numpy as np

from ..arrays import Array
from ..runtime.bits import mix
from .writing_systems import INVISIBLE, UNSPACED_RANGES

# An entry of TRAITS is the character after NFKC and case folding, shifted left by 8, plus flags.
WORD = 1  # part of a word
DIGIT = 2
JOINS = 4  # continues the word of the character before, if that joins too
SIGN = 8  # changes the meaning of a number that it touches
CONTEXTUAL = 16  # its normal form is not one character, or depends on its neighbours
KNOWN = 32
TRAITS = np.zeros(sys.maxunicode + 1, np.uint32)

# OPERANDS has four values for each character, in the form that the splitter's loop uses them.
FOLDED_HASH = 0  # with 1 in its DIGIT_FIELD for a digit, and else 0
WRITTEN_HASH = 1  # of the character as it is written; 0 for white space
JOIN_MASK = 2  # all ones if it joins
IN_WORD = 3  # its WORD flag
DIGIT_FIELD = (1 << 24) - 1
OPERANDS = np.zeros(4 * len(TRAITS), np.uint64)

_PAGE = 16
_SIGNS = "-+−–±.,%‰(<>"
# Ideographs and Hangul syllables, which are all alike and too many to look up one by one.
_UNIFORM_RANGES = (0x3400, 0x4D00), (0x4E00, 0xA000), (0xAC00, 0xD700)


def composed(text: str) -> str:
    """The text as it looks, whichever way its accents were encoded."""
    return unicodedata.normalize("NFC", _visible(text))


def folded(text: str) -> str:
    """The text that words are taken from."""
    compatible = unicodedata.normalize("NFKC", _visible(text))
    return unicodedata.normalize("NFKC", compatible.casefold())


def learn(codes: Array) -> None:
    """Fill in the tables for these code points and their neighbours."""
    unknown = codes[TRAITS[codes] == 0]
    for start, stop in _UNIFORM_RANGES:
        if (inside := (start <= unknown) & (unknown < stop)).any():
            own, unknown = np.arange(start, stop, dtype=np.uint64), unknown[~inside]
            _enter(own, own << 8 | KNOWN | WORD, np.ones(len(own), bool))
    pages = np.flatnonzero(np.bincount(unknown // _PAGE))
    own = (pages[:, None] * _PAGE + np.arange(_PAGE)).ravel().astype(np.uint64)
    characters = list(map(chr, own.tolist()))
    visible = [not (one.isspace() or one == "\u200b") for one in characters]
    _enter(own, np.array(list(map(_traits, characters)), np.uint64), np.array(visible, bool))


def _enter(codes: Array, traits: Array, visible: Array) -> None:
    operands = OPERANDS.reshape(-1, 4)
    hashes = mix(traits >> 8 | 1 << 32) & ~np.uint64(DIGIT_FIELD)
    operands[codes, FOLDED_HASH] = hashes | traits // DIGIT & 1
    operands[codes, WRITTEN_HASH] = (mix(codes | 2 << 32) | 1) * visible
    operands[codes, JOIN_MASK] = -(traits // JOINS & 1)
    operands[codes, IN_WORD] = traits & WORD
    # Last, because other threads take a character's traits to mean that all is there.
    TRAITS[codes] = traits


def _traits(character: str) -> int:
    normal = folded(character)
    flags = KNOWN
    if len(normal) > 1 and not any(map(_in_words, normal)):
        normal = normal[0]  # such as "…": no word is touched, so one character stands for all
    if len(normal) != 1 or _combines(normal) or composed(character) != character:
        flags |= CONTEXTUAL
        normal = character
    if _in_words(normal):
        is_unspaced = any(first <= ord(normal) <= last for first, last in UNSPACED_RANGES)
        flags |= WORD if is_unspaced else WORD | JOINS
    if normal.isdecimal():
        flags |= DIGIT
    if normal in _SIGNS or unicodedata.category(normal) == "Sc":
        flags |= SIGN
    return ord(normal) << 8 | flags


def _visible(text: str) -> str:
    for character in INVISIBLE:
        text = text.replace(character, "")
    return text


def _in_words(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def _combines(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"


learn(np.arange(128))
