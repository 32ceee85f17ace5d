"""Splitting texts into hashed words, and the digests that tell the kinds of match apart."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import Array, bounds_of
from ..runtime.bits import mix, u32, u64
from ..runtime.kernels import I64, U8, U32, U64, U64Rows, helper, kernel
from . import alphabet
from .alphabet import (
    CONTEXTUAL,
    DIGIT_FIELD,
    FOLDED_HASH,
    IN_WORD,
    JOIN_MASK,
    JOINS,
    KNOWN,
    OPERANDS,
    SIGN,
    TRAITS,
    WORD,
    WRITTEN_HASH,
)

# The columns of a row of digests. Each continues from the value it is given, so that a long text
# can be taken in pieces.
CHARACTERS, LETTER_SUM, SEQUENCE, SKELETON, NUMBERS = range(5)

_STEP = 0x9E3779B97F4A7C15

# Beside a number a month is part of a date, so invoices of two months differ in numbers only.
_MONTHS = """
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
    januar februar märz mai juni juli oktober dezember
    janvier février mars avril juin juillet août septembre octobre novembre décembre
"""
_LONGEST_NUMBER = 16
_NO_MONTHS = np.zeros(1, u64)


@dataclass(frozen=True)
class Words:
    """The words of several texts, one text after the other."""

    codes: Array  # the texts' code points
    code_bounds: Array
    hashes: Array
    ends: Array  # where in `codes` each word ends
    bounds: Array

    def letters(self) -> Words:
        """The same texts, with each character of a word as a word of its own."""
        digests = new_digests(len(self.bounds) - 1)
        return _split(self.codes, self.code_bounds, False, _NO_MONTHS, digests)

    def spelled(self) -> list[str]:
        """Each word, normalised."""
        entries = TRAITS[self.codes]
        in_word = entries & WORD != 0
        letters = (entries[in_word] >> 8).astype("<u4").tobytes().decode("utf-32-le")
        stops = np.cumsum(in_word)[self.ends - 1].tolist()
        return [letters[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]


def new_digests(texts: int) -> Array:
    return np.zeros((texts, 5), u64)


def split_words(texts: Sequence[str], digests: Array | None = None) -> Words:
    """Split the texts, and bring their rows of `digests` up to date."""
    months = _NO_MONTHS if digests is None else _months()
    if digests is None:
        digests = new_digests(len(texts))
    codes, bounds, unusual = _encode(texts)
    if not unusual:
        return _split(codes, bounds, True, months, digests)
    # The table cannot normalise these texts. Case and compatibility forms (10⁵) still count
    # for "same text", so that digest comes from a second, unfolded pass.
    as_written = digests[unusual]
    codes, bounds, _ = _encode([alphabet.composed(texts[at]) for at in unusual])
    _split(codes, bounds, True, months, as_written)
    texts = list(texts)
    for at in unusual:
        texts[at] = alphabet.folded(texts[at])
    codes, bounds, _ = _encode(texts)
    words = _split(codes, bounds, True, months, digests)
    digests[unusual, :SEQUENCE] = as_written[:, :SEQUENCE]
    return words


def _encode(texts: Sequence[str]) -> tuple[Array, Array, list[int]]:
    """The texts' code points, all known to the tables, and which texts have CONTEXTUAL ones."""
    bounds = bounds_of(map(len, texts))
    codes, start = np.empty(bounds[-1], u32), 0
    for is_ascii, run in groupby(texts, str.isascii):
        text = "".join(run)
        # NumPy widens ASCII without holding the GIL.
        part = np.frombuffer(text.encode(), np.uint8) if is_ascii else np.array([text]).view(u32)
        codes[start : start + len(text)] = part
        start += len(text)
    flags = np.zeros(len(texts), u32)
    pending = np.array([not text.isascii() for text in texts], np.uint8)
    while _survey(codes, bounds, TRAITS, pending, flags):
        for at in np.flatnonzero(pending).tolist():
            alphabet.learn(codes[bounds[at] : bounds[at + 1]])
    return codes, bounds, np.flatnonzero(flags & CONTEXTUAL).tolist()


@functools.cache
def _months() -> Array:
    """The months' hashes, each at its low bits, in the smallest table where none collide."""
    hashes = split_words([_MONTHS]).hashes
    size = 256
    while len(set((hashes % size).tolist())) < len(hashes):
        size *= 2
    table = np.zeros(size, u64)
    table[hashes % size] = hashes
    return table


def _split(codes: Array, code_bounds: Array, join: bool, months: Array, digests: Array) -> Words:
    hashes, ends = np.empty(len(codes) + 1, u64), np.empty(len(codes) + 1, u32)
    bounds, numbers = np.zeros_like(code_bounds), np.empty(np.diff(code_bounds).max(initial=0), u32)
    tables = TRAITS, OPERANDS, months
    _split_texts(codes, code_bounds, *tables, -join, hashes, ends, numbers, bounds, digests)
    return Words(codes, code_bounds, hashes[: bounds[-1]], ends[: bounds[-1]], bounds)


@kernel
def _survey(codes: U32, bounds: I64, traits: U32, pending: U8, flags: U32) -> int:
    """Give each pending text the flags of its characters. Returns how many stay pending, because
    the tables do not know all their characters yet.
    """
    count = 0
    for text in range(len(flags)):
        if pending[text]:
            of_any, of_all = u32(0), u32(KNOWN)
            for at in range(bounds[text], bounds[text + 1]):
                entry = traits[codes[u64(at)]]
                of_any, of_all = u32(of_any | entry), u32(of_all & entry)
            flags[text], pending[text] = of_any, of_all != KNOWN
            count += pending[text]
    return count


@kernel
def _split_texts(
    codes: U32,
    code_bounds: I64,
    traits: U32,
    operands: U64,
    months: U64,
    join_mask: int,
    hashes: U64,
    ends: U32,
    numbers: U32,
    bounds: I64,
    digests: U64Rows,
) -> None:
    for at in range(len(digests)):
        text, digest = codes[code_bounds[at] : code_bounds[at + 1]], digests[at]
        found, own_ends = hashes[bounds[at] :], ends[bounds[at] :]
        count = _find_words(text, operands, u64(join_mask), found, own_ends, digest)
        bounds[at + 1] = bounds[at] + count
        words = found[:count]
        _digest_numbers(text, traits, months, words, own_ends, numbers, digest)
        sequence, skeleton, offset = digest[SEQUENCE], digest[SKELETON], code_bounds[at]
        for word in range(count):
            counted = u64(words[word] & u64(DIGIT_FIELD) != 0) - u64(1)
            words[word] = value = _hash(words[word])
            own_ends[word] += offset
            sequence = sequence * u64(_STEP) + value
            skeleton += (skeleton * u64(_STEP - 1) + value) & counted
        digest[SEQUENCE], digest[SKELETON] = sequence, skeleton


@helper
def _find_words(
    text: U32, operands: U64, join_mask: Any, found: U64, ends: U32, digest: U64
) -> int:
    """Write each word as a polynomial in its characters' hashes, and where it ends.

    Where a word ends cannot be predicted, so there is no branch: the word so far is always
    written, and `count` moves past it when it has ended.
    """
    count = word = in_word = joins = u64(0)
    characters, letter_sum = digest[CHARACTERS], digest[LETTER_SUM]
    for at in range(len(text)):
        row = u64(text[at]) * u64(4)
        found[count], ends[count] = word, at
        joined = joins & operands[row + u64(JOIN_MASK)]
        count += in_word + joined
        # The characters' hashes are random, so 3 does as well as a dearer multiplier.
        word = (word & joined) * u64(3) + operands[row + u64(FOLDED_HASH)]
        in_word = operands[row + u64(IN_WORD)]
        joins = operands[row + u64(JOIN_MASK)] & join_mask
        # The running sums of a text's characters spell it out, and white space adds nothing.
        written = operands[row + u64(WRITTEN_HASH)]
        characters += (letter_sum ^ written) * written
        letter_sum += written
    found[count], ends[count] = word, len(text)
    digest[CHARACTERS], digest[LETTER_SUM] = characters, letter_sum
    return int(np.int64(count + in_word))


@helper
def _hash(found: Any) -> Any:
    return mix(found & ~u64(DIGIT_FIELD))


@helper
def _digest_numbers(
    text: U32, traits: U32, months: U64, words: U64, ends: U32, numbers: U32, digest: U64
) -> None:
    """Digest the words that hold a digit, with their signs. A month beside one is flagged too."""
    count, total = u64(0), digest[NUMBERS]
    for word in range(len(words)):
        numbers[count] = word
        count += u64(words[word] & u64(DIGIT_FIELD) != 0)
    for at in range(count):
        number = int(np.int64(numbers[at]))
        signs = _signs(text, traits, int(np.int64(ends[u64(number)])))
        total = mix(total + _hash(words[u64(number)])) + signs
        for beside in (u64(max(number - 1, 0)), u64(min(number + 1, len(words) - 1))):
            value = _hash(words[beside])
            if months[value & u64(len(months) - 1)] == value:
                total += value
                words[beside] |= u64(1)
    digest[NUMBERS] = total


@helper
def _signs(text: U32, traits: U32, end: int) -> Any:
    """The signs that touch the number that ends here: two before it, as in -$5, and one after."""
    start, least = end - 1, max(end - _LONGEST_NUMBER, 0)
    while start > least and traits[text[u64(start - 1)]] & JOINS:
        start -= 1
    before = _sign(text, traits, start - 1)
    further = _sign(text, traits, start - 2) if before else u64(0)
    return further << u64(42) | before << u64(21) | _sign(text, traits, end)


@helper
def _sign(text: U32, traits: U32, at: int) -> Any:
    entry = u64(traits[text[u64(at)]]) if 0 <= at < len(text) else u64(0)
    return (entry >> u64(8)) * (entry // u64(SIGN) & u64(1))
