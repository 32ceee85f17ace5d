"""The distinct shingles of texts: every run of so many tokens, with how often it occurs."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, bounds_of
from ..runtime.bits import u32, u64
from ..runtime.kernels import I64, U32, U64, kernel
from ..settings import FingerprintSettings
from .tokens import Tokens

_STEP = 0xD6E8FEB86659FD93


@dataclass(frozen=True)
class Shingles:
    keys: Array  # a 64-bit hash of each
    counts: Array
    bounds: Array
    emphasis: Array | None  # the mean word weight of each
    spelled: Array | None  # each as a string

    def take(self, rows: Array) -> Shingles:
        """Some of one text's shingles."""
        return Shingles(
            self.keys[rows],
            self.counts[rows],
            bounds_of([len(rows)]),
            None if self.emphasis is None else self.emphasis[rows],
            None if self.spelled is None else self.spelled[rows],
        )


def shingles_of(tokens: Tokens, settings: FingerprintSettings) -> Shingles:
    size = settings.shingle_size
    keys = np.empty_like(tokens.hashes)
    _roll(tokens.hashes, tokens.bounds, size, keys)
    keys, counts, starts, bounds = _distinct(keys, tokens.bounds, size - 1, np.empty(0, u32))
    emphasis = spelled = None
    if tokens.emphasis is not None:
        emphasis = np.asarray(sum(tokens.emphasis[starts + at] for at in range(size))) / size
    if tokens.spelled is not None:
        join, parts = (" " if settings.shingle_unit == "word" else "").join, tokens.spelled
        spelled = np.array([join(parts[at : at + size]) for at in starts.tolist()], object)
    return Shingles(keys, counts, bounds, emphasis, spelled)


def merged(parts: list[Shingles], most: int) -> Shingles:
    """The shingles of one text, from those of its pieces.

    Past `most`, only those with the lowest keys are kept. That sample is the same for the same
    text however it was cut, and nearly the same for nearly the same text.
    """
    every = np.concatenate([part.keys for part in parts])
    counts = np.concatenate([part.counts for part in parts])
    keys, counts, rows, bounds = _distinct(every, bounds_of([len(every)]), 0, counts)
    emphasis = [part.emphasis for part in parts if part.emphasis is not None]
    spelled = [part.spelled for part in parts if part.spelled is not None]
    whole = Shingles(
        keys,
        counts,
        bounds,
        np.concatenate(emphasis)[rows] if emphasis else None,
        np.concatenate(spelled)[rows] if spelled else None,
    )
    if len(keys) <= most:
        return whole
    return whole.take(np.flatnonzero(keys <= np.partition(keys, most - 1)[most - 1]))


def _distinct(
    keys: Array, bounds: Array, short: int, repeats: Array
) -> tuple[Array, Array, Array, Array]:
    longest = int(np.diff(bounds).max(initial=0))
    slots = np.empty(8 * longest + 8, u32)
    distinct, counts = np.empty(len(keys) + 1, u64), np.empty(len(keys) + 1, u32)
    first, out = np.empty(len(keys) + 1, u32), np.zeros_like(bounds)
    _count(keys, bounds, short, repeats, slots, distinct, counts, first, out)
    found = slice(1, out[-1] + 1)
    return distinct[found], counts[found], first[found], out


@kernel
def _roll(tokens: U64, bounds: I64, size: int, keys: U64) -> None:
    """Write, at each token that starts a whole shingle, a rolling hash of that shingle."""
    leaving = u64(1)
    for _ in range(size):
        leaving *= u64(_STEP)
    for text in range(len(bounds) - 1):
        own, out = tokens[bounds[text] : bounds[text + 1]], keys[bounds[text] :]
        rolling = gone = u64(0)
        for at in range(min(size - 1, len(own))):
            rolling = rolling * u64(_STEP) + own[at]
        for at in range(len(own) - size + 1):
            rolling = rolling * u64(_STEP) + (own[u64(at + size - 1)] - gone)
            out[at], gone = rolling ^ rolling >> u64(32), own[at] * leaving


@kernel
def _count(
    keys: U64,
    bounds: I64,
    short: int,
    repeats: U32,
    slots: U32,
    distinct: U64,
    counts: U32,
    first: U32,
    out: I64,
) -> None:
    """List each text's distinct keys from row 1 on, leaving out its last `short` positions.

    `slots` is an open-addressed table of rows. An empty slot points at row 0, which is given
    the key being sought, so that one comparison ends the search either way.
    """
    row = u64(1)
    for text in range(len(bounds) - 1):
        start, stop = bounds[text], bounds[text + 1] - short
        size = 4
        while size < 4 * (stop - start):
            size *= 2
        for slot in range(size):
            slots[slot] = 0
        mask = u64(size - 1)
        for at in range(start, stop):
            key = distinct[0] = keys[u64(at)]
            place = key & mask
            while distinct[slots[place]] != key:
                place = (place + u64(1)) & mask
            distinct[row], counts[row], first[row] = key, 0, at
            is_new = u64(slots[place] == 0)
            found = u64(slots[place]) | (row & (u64(0) - is_new))
            slots[place] = found
            counts[found] += repeats[u64(at)] if len(repeats) else u32(1)
            row += is_new
        out[text + 1] = row - u64(1)
