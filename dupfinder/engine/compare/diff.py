"""The differences between two texts, word by word. Labels and wrapping are ignored.

The alignment holds the GIL and can take seconds, so a window runs these in a worker process.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from rapidfuzz.distance import Indel, Levenshtein, Prefix

from ..arrays import Array, bounds_of
from ..formats.document import Document
from ..formats.extract import read_document, text_parts
from ..formats.labels import LABEL
from ..formats.plain import decode
from ..formats.table import is_code
from ..runtime.progress import Progress
from ..sketch.alphabet import composed
from ..sketch.writing_systems import UNSPACED

MAX_DIFF_CHARACTERS = 2_000_000
_CONTEXT = 2000
_ANCHOR = 8  # tokens
_MOST_CELLS = 25_000_000

_PUNCTUATION = r"!-/:-@\[-`{-~\u00a1-\u00bf\u2010-\u205e\u3001-\u3004\u3008-\u303f\uff01-\uff0f"
_LETTER = rf"[^\s\u200b{_PUNCTUATION}{UNSPACED}]"
# A number is one token with its sign and separators, so that all of it is marked.
_TOKEN = rf"(?:(?<!\w)[-+−])?\d++(?:[.,]\d++)*+{_LETTER}*+|{_LETTER}++|[^\s\u200b]"

# Between two files of one format, what puts a cell or a line of code in its place counts too.
_TABS = r"(?<!\t)\t++(?= *+\S)"
_INDENT = r"^ ++(?=\S)"


class Spans(NamedTuple):
    """Where each change lies in one text. It is empty in a text that only lacks something."""

    starts: Array
    stops: Array


class _Edit(NamedTuple):
    """A range of tokens on each side."""

    left_start: int
    left_stop: int
    right_start: int
    right_stop: int

    @property
    def size(self) -> int:
        return max(self.left_stop - self.left_start, self.right_stop - self.right_start)


@dataclass(frozen=True, eq=False)
class Diff:
    """Pairs hold the left side, then the right."""

    texts: tuple[str, str]
    changes: tuple[Spans, Spans]
    words_shared: int
    words_only: tuple[int, int]
    is_code: bool
    lines_before: int  # left out at the start of very long texts, where they agree
    is_cut: bool  # whether the texts go on past what is here

    @property
    def change_count(self) -> int:
        return len(self.changes[0].starts)

    @property
    def percent_same(self) -> int:
        words = 2 * self.words_shared + sum(self.words_only)
        return min(99, 200 * self.words_shared // max(words, 1)) if self.change_count else 100


def diff_files(left: str, right: str) -> Diff:
    """Raises NoText if either has none."""
    return diff_documents([read_document(path, None, Progress()) for path in (left, right)], left)


def diff_documents(documents: list[Document], name: str) -> Diff:
    """The name tells whether they are code."""
    texts, lines_before = _window(*map(text_parts, documents))
    is_one_format = documents[0].format == documents[1].format
    return diff_texts(texts[0], texts[1], is_code(name), lines_before, is_one_format)


def prepare_diffs() -> None:
    """Load what the first comparison in this process would otherwise wait for."""
    diff_texts(decode(b"one"), "two")


def diff_texts(
    left: str, right: str, as_code: bool = False, lines_before: int = 0, by_place: bool = False
) -> Diff:
    is_cut = max(len(left), len(right)) > MAX_DIFF_CHARACTERS
    texts = composed(left[:MAX_DIFF_CHARACTERS]), composed(right[:MAX_DIFF_CHARACTERS])
    places = [_TABS, *[_INDENT] * as_code] if by_place else []
    token = re.compile(f"({'|'.join([_TOKEN, *places])})", re.MULTILINE)
    sides = [_Tokens(text, token) for text in texts]
    edits = _edits(sides[0].tokens, sides[1].tokens)
    ends = len(sides[0].tokens), len(sides[1].tokens)
    while is_cut and edits and (edits[-1].left_stop, edits[-1].right_stop) == ends:
        last = edits.pop()  # it only shows where each was cut
        ends = last.left_start, last.right_start
    on_left, on_right = _spans(edits)
    only = sides[0].words_in(on_left), sides[1].words_in(on_right)
    on_left, on_right = _spans(_joined(edits, sides[0]))
    changes = sides[0].offsets(on_left), sides[1].offsets(on_right)
    shared = int(sides[0].words_before[-1]) - only[0]
    return Diff(texts, changes, shared, only, as_code, lines_before, is_cut)


def _edits(left: list[str], right: list[str]) -> list[_Edit]:
    """The ranges of tokens that are not in a longest common subsequence.

    That takes quadratic time and memory, so it is sought only between the long equal runs of a
    Levenshtein alignment, which is quick but may replace a word that it could have kept.
    """
    edits: list[_Edit] = []
    rough: list[_Edit] = []
    end = ("equal", 0, _ANCHOR, 0, _ANCHOR)
    for tag, *ranges in (*Levenshtein.opcodes(left, right, score_hint=32).as_list(), end):
        if tag != "equal":
            rough.append(_Edit._make(ranges))
        elif rough and int(ranges[1]) - int(ranges[0]) >= _ANCHOR:
            a, b = rough[0].left_start, rough[0].right_start
            a_stop, b_stop = rough[-1].left_stop, rough[-1].right_stop
            if 1 < (a_stop - a) * (b_stop - b) <= _MOST_CELLS:
                steps = Indel.opcodes(left[a:a_stop], right[b:b_stop]).as_list()
                rough = [
                    _Edit(a + i, a + j, b + k, b + m) for tag, i, j, k, m in steps if tag != "equal"
                ]
            edits += rough
            rough = []
    return edits


class _Tokens:
    def __init__(self, text: str, token: re.Pattern[str]) -> None:
        # A label becomes white space of its length that no token is made of.
        parts = token.split(LABEL.sub(lambda label: "\r" * len(label[0]), text))
        self.tokens, self._spaces = parts[1::2], parts[::2]
        edges = bounds_of(map(len, parts))
        self._starts, self._stops = edges[1::2], edges[::2]
        self.words_before = bounds_of(one.isalnum() or len(one.strip()) > 1 for one in self.tokens)

    def in_one_line(self, start: int, stop: int) -> bool:
        return "\n" not in "".join(self._spaces[start : stop + 1])

    def words_in(self, spans: Spans) -> int:
        return int((self.words_before[spans.stops] - self.words_before[spans.starts]).sum())

    def offsets(self, spans: Spans) -> Spans:
        """Token ranges as character ranges. An empty one lies at the end of the token before."""
        stops = self._stops[spans.stops]
        return Spans(np.minimum(self._starts[spans.starts], stops), stops)


def _spans(edits: list[_Edit]) -> tuple[Spans, Spans]:
    left_starts, left_stops, right_starts, right_stops = np.array(edits, np.int64).reshape(-1, 4).T
    return Spans(left_starts, left_stops), Spans(right_starts, right_stops)


def _joined(edits: list[_Edit], left: _Tokens) -> list[_Edit]:
    """Join edits that touch, and rewritten stretches that only a chance word or two divides."""
    joined = edits[:1]
    for edit in edits[1:]:
        last = joined[-1]
        gap = edit.left_start - last.left_stop
        is_chance = gap <= 2 and min(last.size, edit.size) > 2 * gap
        if not gap or (is_chance and left.in_one_line(last.left_stop, edit.left_start)):
            joined[-1] = _Edit(last.left_start, edit.left_stop, last.right_start, edit.right_stop)
        else:
            joined.append(edit)
    return joined


def _window(*streams: Iterator[str]) -> tuple[list[str], int]:
    """Both texts or, if they are too long, a stretch from where they first differ."""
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
