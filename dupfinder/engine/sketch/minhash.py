"""MinHash: for each of 128 permutations, the least hash of a text's shingles.

The share of equal entries in two signatures estimates the overlap (Jaccard) of the shingles. Only
the low 16 bits of an entry are kept, which halves memory at no real cost.
"""

from typing import Any

import numpy as np

from ..arrays import Array
from ..runtime.bits import odd_constants, u32, u64
from ..runtime.kernels import I64, U32, U64, U16Rows, helper, kernel
from .shingles import Shingles

PERMUTATIONS = 128
MULTIPLIERS = odd_constants(PERMUTATIONS, seed=1000)


def minhash(shingles: Shingles) -> Array:
    signatures = np.empty((len(shingles.bounds) - 1, PERMUTATIONS), np.uint16)
    _least(shingles.keys, shingles.bounds, MULTIPLIERS, np.empty(PERMUTATIONS, u32), signatures)
    return signatures


def overlaps(signatures: Array, first: Array, second: Array) -> Array:
    """The estimated overlap, from 0 to 1, of each pair of rows."""
    equal = np.empty(len(first), np.int64)
    _agreements(signatures, first.astype(np.int64), second.astype(np.int64), equal)
    return equal / PERMUTATIONS


@helper
def agreement(signatures: U16Rows, first: Any, second: Any) -> int:
    """How many entries of two rows are equal."""
    equal = np.int16(0)
    for entry in range(PERMUTATIONS):
        equal = np.int16(equal + (signatures[u64(first), entry] == signatures[u64(second), entry]))
    return int(equal)


@kernel
def _agreements(signatures: U16Rows, first: I64, second: I64, equal: I64) -> None:
    for pair in range(len(equal)):
        equal[pair] = agreement(signatures, first[pair], second[pair])


@kernel
def _least(keys: U64, bounds: I64, multipliers: U32, least: U32, signatures: U16Rows) -> None:
    for text in range(len(signatures)):
        for entry in range(PERMUTATIONS):
            least[entry] = 0xFFFFFFFF
        last = bounds[text + 1] - 1
        # Four shingles at a time save three quarters of the loads and stores.
        for at in range(bounds[text], last + 1, 4):
            a, b = u32(keys[u64(at)]), u32(keys[u64(min(at + 1, last))])
            c, d = u32(keys[u64(min(at + 2, last))]), u32(keys[u64(min(at + 3, last))])
            for entry in range(len(least)):
                by = multipliers[entry]
                lowest = min(min(u32(a * by), u32(b * by)), min(u32(c * by), u32(d * by)))
                least[entry] = min(least[entry], lowest)
        for entry in range(PERMUTATIONS):
            signatures[text, entry] = least[entry]
