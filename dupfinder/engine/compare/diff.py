"""The differences between two texts, word by word. White space is ignored.

The alignment holds the GIL and can take seconds, so a window runs these in a worker process.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, bounds_of
from ..formats.extract import read_text
from ..formats.plain import decode
from ..runtime.progress import Progress
from ..sketch.alphabet import composed
from ..sketch.writing_systems import UNSPACED

MAX_DIFF_CHARACTERS = 2_000_000
_CONTEXT = 2000
_ANCHOR = 8  # tokens
_MOST_CELLS = 25_000_000
_EXCERPT = 160

_PUNCTUATION = r"!-/:-@\[-`{-~\u00a1-\u00bf\u2010-\u205e\u3001-\u3004\u3008-\u303f\uff01-\uff0f"
_LETTER = rf"[^\s\u200b{_PUNCTUATION}{UNSPACED}]"
# A number is one token with its sign and separators, so that all of it is marked.
_TOKEN = rf"((?:(?<!\w)[-+−])?\d++(?:[.,]\d++)*+{_LETTER}*+|{_LETTER}++|[^\s\u200b])"

_CODE_EXTENSIONS = """
    c h cc cpp hpp cs java kt go rs py pyi rb php pl lua r js jsx ts tsx vue css scss sh bash ps1
    bat sql swift m s asm json yaml yml toml ini cfg conf xml csv tsv log diff patch mk dts dtsi
"""


@dataclass(frozen=True, eq=False)
class Diff:
    """Pairs hold the left side, then the right."""

    texts: tuple[str, str]
    changes: Array  # a row for each: left start, left stop, right start, right stop
    words_shared: int
    words_only: tuple[int, int]
    is_code: bool
    lines_before: int  # left out at the start of very long texts, where they agree
    is_cut: bool  # whether the texts go on past what is here

    @property
    def percent_same(self) -> int:
        words = 2 * self.words_shared + sum(self.words_only)
        return min(99, 200 * self.words_shared // max(words, 1)) if len(self.changes) else 100


@dataclass(frozen=True)
class Loss:
    """What a file has that the copy which stays has not."""

    words: int
    excerpt: str
    is_cut: bool


def diff_files(left: str, right: str) -> Diff:
    """Raises NoText if either has none."""
    streams = read_text(left, None, Progress()), read_text(right, None, Progress())
    (left_text, right_text), lines_before = _window(*streams)
    extension = os.path.splitext(left)[1][1:].lower()
    return diff_texts(left_text, right_text, extension in _CODE_EXTENSIONS.split(), lines_before)


def prepare_diffs() -> None:
    """Load what the first comparison in this process would otherwise wait for."""
    diff_texts(decode(b"one"), "two")


def lost_text(path: str, kept: str) -> Loss:
    diff = diff_files(path, kept)
    stretches = [diff.texts[0][start:stop] for start, stop in diff.changes[:, :2].tolist()]
    longest = " ".join(max(stretches, key=len, default="")[: _EXCERPT + 1].split())
    excerpt = longest if len(longest) <= _EXCERPT else longest[:_EXCERPT] + "…"
    return Loss(diff.words_only[0], excerpt, diff.is_cut)


def diff_texts(left: str, right: str, is_code: bool = False, lines_before: int = 0) -> Diff:
    is_cut = max(len(left), len(right)) > MAX_DIFF_CHARACTERS
    texts = composed(left[:MAX_DIFF_CHARACTERS]), composed(right[:MAX_DIFF_CHARACTERS])
    sides = [_Tokens(text) for text in texts]
    edits = np.array(_edits(sides[0].tokens, sides[1].tokens), np.int64).reshape(-1, 4)
    ends = [len(side.tokens) for side in sides]
    while is_cut and len(edits) and edits[-1, 1::2].tolist() == ends:
        ends, edits = edits[-1, ::2].tolist(), edits[:-1]  # it only shows where each was cut
    only = sides[0].words_in(edits[:, :2]), sides[1].words_in(edits[:, 2:])
    edits = _joined(edits, sides[0])
    changes = np.hstack([sides[0].offsets(edits[:, :2]), sides[1].offsets(edits[:, 2:])])
    shared = int(sides[0].words_before[-1]) - only[0]
    return Diff(texts, changes, shared, only, is_code, lines_before, is_cut)


def _edits(left: list[str], right: list[str]) -> list[tuple[int, ...]]:
    """The ranges of tokens that are not in a longest common subsequence.

    That takes quadratic time and memory, so it is sought only between the long equal runs of a
    Levenshtein alignment, which is quick but may replace a word that it could have kept.
    """
    from rapidfuzz.distance import Indel, Levenshtein

    edits: list[tuple[int, ...]] = []
    rough: list[tuple[int, ...]] = []
    end = ("equal", 0, _ANCHOR, 0, _ANCHOR)
    for tag, *ranges in (*Levenshtein.opcodes(left, right, score_hint=32).as_list(), end):
        if tag != "equal":
            rough.append(tuple(map(int, ranges)))
        elif rough and int(ranges[1]) - int(ranges[0]) >= _ANCHOR:
            a, a_stop, b, b_stop = rough[0][0], rough[-1][1], rough[0][2], rough[-1][3]
            if 1 < (a_stop - a) * (b_stop - b) <= _MOST_CELLS:
                steps = Indel.opcodes(left[a:a_stop], right[b:b_stop]).as_list()
                rough = [
                    (a + i, a + j, b + k, b + m) for tag, i, j, k, m in steps if tag != "equal"
                ]
            edits += rough
            rough = []
    return edits


class _Tokens:
    def __init__(self, text: str) -> None:
        parts = re.split(_TOKEN, text)
        self.tokens, self._spaces = parts[1::2], parts[::2]
        edges = bounds_of(map(len, parts))
        self._starts, self._stops = edges[1::2], edges[::2]
        self.words_before = bounds_of(len(token) > 1 or token.isalnum() for token in self.tokens)

    def in_one_line(self, start: int, stop: int) -> bool:
        return "\n" not in "".join(self._spaces[start : stop + 1])

    def words_in(self, ranges: Array) -> int:
        return int(np.diff(self.words_before[ranges]).sum())

    def offsets(self, ranges: Array) -> Array:
        """Token ranges as character ranges. An empty one lies at the end of the token before."""
        stops = self._stops[ranges[:, 1]]
        return np.column_stack([np.minimum(self._starts[ranges[:, 0]], stops), stops])


def _joined(edits: Array, left: _Tokens) -> Array:
    """Join edits that touch, and rewritten stretches that only a chance word or two divides."""
    joined: list[list[int]] = []
    for edit in edits.tolist():
        if joined:
            last = joined[-1]
            gap = edit[0] - last[1]
            sizes = (max(one[1] - one[0], one[3] - one[2]) for one in (last, edit))
            if not gap or (
                gap <= 2 and min(sizes) > 2 * gap and left.in_one_line(last[1], edit[0])
            ):
                last[1], last[3] = edit[1], edit[3]
                continue
        joined.append(edit)
    return np.array(joined, np.int64).reshape(-1, 4)


def _window(*streams: Iterator[str]) -> tuple[list[str], int]:
    """Both texts or, if they are too long, a stretch from where they first differ."""
    from rapidfuzz.distance import Prefix

    texts, lines = ["", ""], 0
    while True:
        for side, stream in enumerate(streams):
            while (
                len(texts[side]) <= MAX_DIFF_CHARACTERS and (part := next(stream, None)) is not None
            ):
                texts[side] += part
        common = texts[0].rfind("\n", 0, max(0, Prefix.similarity(*texts) - _CONTEXT)) + 1
        if max(map(len, texts)) <= MAX_DIFF_CHARACTERS or not common:
            return texts, lines
        lines += texts[0].count("\n", 0, common)
        texts = [text[common:] for text in texts]
