"""Whether two texts match at a threshold, and which of two pairs is the closer.

The Hamming distance decides. But 256 bits measure it only to about 7, so near the threshold a pair
must also show, by its MinHashes and its lengths, roughly the overlap that the threshold stands for.
That second opinion knows nothing of weights, and is not asked when shingles have any.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Array
from ..runtime.bits import hamming
from ..runtime.kernels import I64, U16Rows, U64Rows, helper, inlined, kernel
from ..settings import FingerprintSettings
from ..sketch.minhash import PERMUTATIONS, agreement

# Below this share of what the threshold stands for, an overlap is clearly too small. At the default
# threshold that is two standard errors of a MinHash.
_TOLERATED = 5 / 6


@dataclass(frozen=True, eq=False)
class Yardstick:
    """What distances and overlaps stand for. An overlap is a count of equal MinHash entries."""

    limit: int  # the loosest threshold
    least_overlap: Array  # by threshold
    distance_at: Array  # by overlap; empty where shingles have weights

    @classmethod
    def of(cls, settings: FingerprintSettings) -> Self:
        limit = settings.max_threshold
        if settings.weights != "uniform" or any(weight for _, weight in settings.word_weights):
            return cls(limit, np.zeros(limit + 1, np.int64), np.zeros(0, np.int64))
        overlaps = PERMUTATIONS * np.array(
            [settings.overlap_at(distance) for distance in range(settings.bits // 2)]
        )
        least = np.ceil(_TOLERATED * overlaps[: limit + 1]).astype(np.int64)
        return cls(limit, least, np.searchsorted(-overlaps, -np.arange(PERMUTATIONS + 1.0)))

    def loosest(self, threshold: int) -> int:
        """The largest `looseness` that a match is expected to have."""
        return int(looseness(self.distance_at, threshold, self.least_overlap[threshold]))


@helper
def looseness(distance_at: I64, distance: Any, overlap: Any) -> Any:
    """The best estimate of a pair's distance. The overlap is the sharper, so it counts twice."""
    return (distance + 2 * distance_at[overlap]) // 3 if len(distance_at) else distance


@inlined
def are_a_match(texts: Any, a: Any, b: Any) -> bool:
    """`texts` is a tuple, since a kernel can make no other record."""
    prints, signatures, slots, words, least_overlap, threshold = texts
    distance = hamming(prints, a, b)
    if distance > threshold or 2 * distance <= threshold or not least_overlap:
        return bool(distance <= threshold)
    # A text that repeats itself has few shingles for its length.
    by_length = PERMUTATIONS * min(words[a], words[b]) // max(words[a], words[b])
    overlap = min(agreement(signatures, slots[a], slots[b]), by_length)
    return bool(overlap >= least_overlap)


@helper
def by_distance_alone(texts: Any) -> Any:
    """A much quicker test, which every match passes."""
    prints, signatures, slots, words, _, threshold = texts
    return prints, signatures, slots, words, np.int64(0), threshold


def first_thresholds(measures: tuple[Array, ...], first: Array, second: Array) -> Array:
    """For each pair of texts, the threshold from which they match, or one past the loosest."""
    found = np.empty(len(first), np.int64)
    prints, signatures, slots, words, least_overlap = measures
    _first_thresholds(prints, signatures, slots, words, least_overlap, first, second, found)
    return found


@kernel
def _first_thresholds(
    prints: U64Rows,
    signatures: U16Rows,
    slots: I64,
    words: I64,
    least_overlap: I64,
    first: I64,
    second: I64,
    found: I64,
) -> None:
    beyond = len(least_overlap)
    for at in range(len(found)):
        a, b = first[at], second[at]
        threshold = min(hamming(prints, a, b), beyond)
        while threshold < beyond and not are_a_match(
            (prints, signatures, slots, words, least_overlap[threshold], threshold), a, b
        ):
            threshold += 1
        found[at] = threshold
