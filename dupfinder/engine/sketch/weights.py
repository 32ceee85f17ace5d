"""How much each shingle counts in a SimHash."""

import numpy as np

from ..arrays import Array
from .shingles import Shingles

# Weights are whole sixteenths, so that sums are exact and do not depend on their order.
UNIT = 16


class Frequencies:
    """In how many documents each shingle occurs.

    Shingles share a limited number of counters, which bounds memory. Sharing can only raise a
    count, and by far less than sets a letterhead apart.
    """

    def __init__(self, total_bytes: int) -> None:
        self._counts = np.zeros(1 << min(max(total_bytes.bit_length() + 2, 20), 24), np.uint32)
        self._documents = 0

    def add(self, shingles: Shingles) -> None:
        np.add.at(self._counts, self._counters(shingles), np.uint32(1))
        self._documents += len(shingles.bounds) - 1

    def rarity(self, shingles: Shingles) -> Array:
        """The smoothed inverse document frequency, from 1 up."""
        counts = self._counts.take(self._counters(shingles))
        rarity = 1 + np.log((1 + self._documents) / (1 + np.arange(self._documents + 1)))
        return rarity.take(counts, mode="clip")

    def _counters(self, shingles: Shingles) -> Array:
        return shingles.keys.view(np.int64) & (len(self._counts) - 1)


def weigh(shingles: Shingles, weighting: str, frequencies: Frequencies | None) -> Array:
    """A whole-number weight for each shingle, or an empty array if all weigh the same."""
    if weighting == "uniform" and shingles.emphasis is None:
        return np.empty(0, np.int64)
    weights = np.full(len(shingles.keys), float(UNIT))
    if weighting == "count":
        weights *= shingles.counts
    elif weighting != "uniform":
        again = np.flatnonzero(shingles.counts > 1)
        weights[again] *= 1 + np.log(shingles.counts[again])
    if frequencies:
        weights *= frequencies.rarity(shingles)
    if shingles.emphasis is not None:
        weights *= shingles.emphasis
    return np.asarray(np.maximum(np.rint(weights, out=weights), 1, out=weights), np.int64)
