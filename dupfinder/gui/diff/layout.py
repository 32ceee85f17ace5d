"""From a diff to the two texts that the panes hold: folded, and in Qt's character positions."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass

import numpy as np

from ...engine import Array, Diff

_FOLD_FROM = 5000  # characters
_CONTEXT = 300
_LONGEST_LINE = 4000  # Qt lays out a whole line at once, so a longer one would freeze it

_NOT_BREAKS = re.compile("[\0\r\u2028\u2029\ufdd0\ufdd1]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")

Edit = tuple[int, int, str]


@dataclass(frozen=True, eq=False)
class Page:
    """One side. `changes` and `folds` have a row of start and stop for each."""

    text: str
    changes: Array
    folds: Array
    fold_ids: list[int]
    line_numbers: Array  # of each shown line in the file, or 0


def lay_out(
    diff: Diff, opened: Container[int] | None, caption: Callable[[int], str]
) -> tuple[Page, Page]:
    """Long unchanged stretches are folded, except the `opened` ones; None opens all."""
    # A row for each unchanged stretch, and a column for each side.
    starts = np.column_stack([np.append(0, own.stops) for own in diff.changes])
    stops = np.column_stack(
        [np.append(diff.changes[at].starts, len(diff.texts[at])) for at in (0, 1)]
    )
    folds: dict[int, list[Edit]] = {}
    if opened is not None and diff.change_count:
        for gap in np.flatnonzero((stops - starts).min(axis=1) > _FOLD_FROM).tolist():
            if gap not in opened:
                cuts = [
                    _cut(*side) for side in zip(diff.texts, starts[gap], stops[gap], strict=True)
                ]
                lines = diff.texts[0].count("\n", *cuts[0]) + 1
                folds[gap] = [(*cut, caption(lines)) for cut in cuts]
    return _page(diff, 0, folds), _page(diff, 1, folds)


def _cut(text: str, start: int, stop: int) -> tuple[int, int]:
    """The part of an unchanged stretch to hide: whole lines if it can, less some context."""
    if start:
        line = text.find("\n", start + _CONTEXT, start + 6 * _CONTEXT)
        start = line + 1 if line >= 0 else start + _CONTEXT
    if stop < len(text):
        line = text.rfind("\n", stop - 6 * _CONTEXT, stop - _CONTEXT)
        stop = line if line >= 0 else stop - _CONTEXT
    return int(start), int(stop)


def _page(diff: Diff, side: int, folds: dict[int, list[Edit]]) -> Page:
    original = _NOT_BREAKS.sub(" ", diff.texts[side])
    hidden = [edits[side] for edits in folds.values()]
    places = np.array([edit[:2] for edit in hidden], np.int64).reshape(-1, 2)
    line_starts = _line_starts(original)
    marks = [np.column_stack(diff.changes[side]), places, line_starts]
    numbered = np.searchsorted(places.ravel(), line_starts, "right") % 2 == 0

    text, marks = _edited(original, hidden, marks)
    starts = np.append(_line_starts(text), len(text))
    breaks = [
        (at, at, "\n")
        for line in np.flatnonzero(np.diff(starts) > _LONGEST_LINE).tolist()
        for at in _break_points(text, int(starts[line]), int(starts[line + 1]))
    ]
    text, (changes, places, line_starts) = _edited(text, breaks, marks)
    shown_starts = _line_starts(text)
    numbers = np.zeros(len(shown_starts), np.int64)
    lines = np.searchsorted(shown_starts, line_starts[numbered], "right") - 1
    numbers[lines] = np.flatnonzero(numbered) + 1 + diff.lines_before

    # Qt counts a character beyond the basic plane as two.
    wide = [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]
    changes, places = (at + np.searchsorted(wide, at) for at in (changes, places))
    return Page(text, changes, places, list(folds), numbers)


def _line_starts(text: str) -> Array:
    codes = np.array([text]).view(np.uint32)
    return np.append(0, np.flatnonzero(codes == ord("\n")) + 1)


def _break_points(text: str, start: int, stop: int) -> list[int]:
    limits = range(start + _LONGEST_LINE, stop - 1, _LONGEST_LINE)
    return [text.rfind(" ", limit - 100, limit) + 1 or limit for limit in limits]


def _edited(text: str, edits: list[Edit], marks: list[Array]) -> tuple[str, list[Array]]:
    """The text with these replacements, and where the marked positions are in it."""
    parts: list[str] = []
    shifts, done = [0], 0
    for start, stop, new in edits:
        parts += (text[done:start], new)
        shifts.append(shifts[-1] + len(new) - (stop - start))
        done = stop
    stops = [stop for _, stop, _ in edits]
    moved = [at + np.array(shifts)[np.searchsorted(stops, at, "right")] for at in marks]
    return "".join(parts) + text[done:], moved
