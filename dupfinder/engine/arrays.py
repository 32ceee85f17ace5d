"""Joins and runs on NumPy arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def lookup(keys: Array, wanted: Array) -> Array:
    """For each of `wanted`, a position where `keys` holds it, or -1."""
    found = np.full(len(wanted), -1)
    if len(keys) and len(wanted):
        if len(wanted) * 8 < len(keys):
            # Few are wanted, so sort only the keys that can be among them.
            possible = np.zeros(1 << 16, bool)
            possible[wanted.astype(np.uint16)] = True
            order = np.flatnonzero(possible[keys.astype(np.uint16)])
            order = order[np.argsort(keys[order])]
            if not len(order):
                return found
        else:
            order = np.argsort(keys)
        # Searching in sorted order stays in the processor's cache.
        asked = np.argsort(wanted)
        at = order[np.searchsorted(keys[order], wanted[asked]).clip(max=len(order) - 1)]
        found[asked] = np.where(keys[at] == wanted[asked], at, -1)
    return found


def among(ordered: Array, wanted: Array) -> Array:
    """Which of `wanted` these sorted keys hold."""
    return np.asarray(np.searchsorted(ordered, wanted) < np.searchsorted(ordered, wanted, "right"))


def joined(parts: Iterable[Array], dtype: np.dtype[Any]) -> Array:
    # As raw bytes, because NumPy compares record types afresh for each part.
    return np.frombuffer(bytearray().join(part.data for part in parts), dtype)


def classify(keys: Array) -> tuple[Array, Array, Array]:
    """Number equal keys alike, in the keys' order.

    Returns each key's class, and each class's first position and size.
    """
    order = np.argsort(keys)
    opens = run_starts(keys[order])
    starts = np.flatnonzero(opens)
    classes = np.empty(len(keys), np.int64)
    classes[order] = np.cumsum(opens) - 1
    return classes, np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys))


def repeated(keys: Array) -> Array:
    """Which keys occur more than once."""
    classes, _, sizes = classify(keys)
    return np.asarray(sizes[classes] > 1)


def varies(sets: Array, values: Array) -> Array:
    """For each entry, whether its set has more than one value. Sets are numbered from 0."""
    some = np.zeros(sets.max(initial=-1) + 1, values.dtype)
    some[sets] = values
    return any_in(sets, values != some[sets])


def any_in(sets: Array, flags: Array) -> Array:
    """For each entry, whether any of its set is flagged."""
    return np.asarray(np.bincount(sets, flags)[sets] > 0)


def most_in(sets: Array, values: Array) -> Array:
    """For each entry, the highest value of its set."""
    most = np.zeros(sets.max(initial=-1) + 1, values.dtype)
    most[sets] = values
    np.maximum.at(most, sets, values)
    return most[sets]


def best_in(sets: Array, keys: Iterable[Array]) -> Array:
    """For each entry, the first of its set with the lowest keys. The weightiest key comes first."""
    left = np.arange(len(sets))
    for key in keys:
        if (values := key[left]).any():
            lower = -values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
            left = left[lower == most_in(sets[left], lower)]
    best = np.zeros(sets.max(initial=-1) + 1, np.int64)
    best[sets[left][::-1]] = left[::-1]
    return best[sets]


def run_starts(values: Array) -> Array:
    """Which values differ from the one before."""
    opens = np.ones(len(values), bool)
    opens[1:] = values[1:] != values[:-1]
    return opens


def bounds_of(lengths: Iterable[int] | Array) -> Array:
    """Where each of consecutive stretches starts, and where the last one ends."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    bounds = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=bounds[1:])
    return bounds


def stretches(starts: Array, lengths: Array) -> Array:
    """The positions of each stretch, one stretch after the other."""
    bounds = bounds_of(lengths)
    return np.asarray(np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1]))


def sort_key(*fields: tuple[Array, int]) -> Array:
    """One number that sorts as these do, the weightiest first. Each is capped to its bits."""
    key = np.zeros(len(fields[0][0]), np.int64)
    for values, bits in fields:
        key <<= bits
        key |= np.minimum(values.astype(np.int64, copy=False), (1 << bits) - 1)
    return key
