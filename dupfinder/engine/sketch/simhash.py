"""SimHash: a fingerprint whose Hamming distance measures the angle between texts.

Hash each shingle. For each bit, add the shingle's weight where the hash has a 1 and subtract it
where it has a 0. The fingerprint has a 1 where the sum is positive.
"""

from collections.abc import Callable, Iterable
lazy import hashlib

import numpy as np
import xxhash

from ..arrays import Array
from ..runtime.bits import hamming, odd_constants, u32, u64
from ..runtime.kernels import I64, U32, U64, U32Rows, U64Rows, helper, kernel
from ..settings import FingerprintSettings
from .shingles import Shingles

MULTIPLIERS = odd_constants(16, seed=1)

# Four byte-wide counters share a 32-bit word, so a block has fewer than 256 shingles. Blocks are
# padded to whole vectors.
_BLOCK, _VECTOR = 224, 32
_PLANES = 63

_LIBRARY_HASHES: dict[str, Callable[[bytes], bytes]] = {
    "xxh3": xxhash.xxh3_64_digest,
    "md5": lambda data: hashlib.md5(data, usedforsecurity=False).digest(),
    "sha1": lambda data: hashlib.sha1(data, usedforsecurity=False).digest(),
}


def simhash(shingles: Shingles, weights: Array, settings: FingerprintSettings) -> Array:
    """One fingerprint for each text, as rows of 64-bit words."""
    words = settings.bits // 32
    given = np.empty((0, words), u32)
    if settings.hash != "fast":
        assert shingles.spelled is not None
        given = library_hashes(shingles.spelled, settings.hash, settings.bits)
    fingerprints = np.zeros((len(shingles.bounds) - 1, words), u32)
    lanes, masks = np.zeros((3, _BLOCK), u32), np.zeros((_PLANES, _BLOCK), u32)
    ones = np.empty(settings.bits, np.int64)
    _merge(
        shingles.keys,
        given,
        weights,
        shingles.bounds,
        MULTIPLIERS,
        lanes,
        masks,
        ones,
        fingerprints,
    )
    return fingerprints.view(u64)


def distances(fingerprints: Array, first: Array, second: Array) -> Array:
    """The Hamming distance of each pair of rows."""
    found = np.empty(len(first), np.int64)
    _distances(fingerprints, first, second, found)
    return found


def library_hashes(shingles: Iterable[str], name: str, bits: int) -> Array:
    """The last `bits` of ... + H(shingle + b"\\2") + H(shingle + b"\\1") + H(shingle)."""
    digest = _LIBRARY_HASHES[name]
    size, encoded = len(digest(b"")), [shingle.encode() for shingle in shingles]
    suffixes = [b"", *(bytes([block]) for block in range(1, -(-bits // (8 * size))))]
    blocks = [b"".join([digest(data + suffix) for data in encoded]) for suffix in suffixes]
    rows = np.hstack([np.frombuffer(block, np.uint8).reshape(-1, size) for block in blocks[::-1]])
    return np.ascontiguousarray(rows[:, -bits // 8 :]).view(u32)


@kernel
def _distances(fingerprints: U64Rows, first: I64, second: I64, found: I64) -> None:
    for pair in range(len(found)):
        found[pair] = hamming(fingerprints, first[pair], second[pair])


@helper
def fast_hash(low: u32, high: u32, multiplier: u32) -> u32:
    """32 bits of the default hash, from the halves of a shingle's key."""
    value = u32(low * multiplier + high)
    value = u32((value ^ (value >> u32(15))) * u32(0x846CA68B))
    return u32(value ^ (value >> u32(16)))


@kernel
def _merge(
    keys: U64,
    given: U32Rows,
    weights: I64,
    bounds: I64,
    multipliers: U32,
    lanes: U32Rows,
    masks: U32Rows,
    ones: I64,
    fingerprints: U32Rows,
) -> None:
    """`ones` sums the weights of the shingles that have each bit set.

    Weights are taken one binary digit (plane) at a time, which turns the sums into counts.
    """
    for text in range(len(fingerprints)):
        for bit in range(len(ones)):
            ones[bit] = 0
        total = 0
        for start in range(bounds[text], bounds[text + 1], _BLOCK):
            count = min(_BLOCK, bounds[text + 1] - start)
            padded = (count + _VECTOR - 1) // _VECTOR * _VECTOR
            planes = 0
            for at in range(count):
                weight = weights[u64(start + at)] if len(weights) else 1
                planes |= weight
                total += weight
                lanes[0, at] = keys[u64(start + at)]
                lanes[1, at] = keys[u64(start + at)] >> u64(32)
            plane = 0
            while planes >> plane:
                for at in range(count if planes >> plane & 1 else 0):
                    weight = weights[u64(start + at)] if len(weights) else 1
                    masks[u64(plane), at] = (weight >> plane & 1) * 0x01010101
                for at in range(count, padded):
                    masks[u64(plane), u64(at)] = 0
                plane += 1
            for word in range(fingerprints.shape[1]):
                if len(given):
                    for at in range(count):
                        lanes[2, at] = given[u64(start + at), word]
                else:
                    multiplier = multipliers[word]
                    for at in range(padded):
                        lanes[2, at] = fast_hash(lanes[0, at], lanes[1, at], multiplier)
                _tally(lanes, masks, padded, planes, ones, 32 * word)
        for bit in range(len(ones)):
            fingerprints[text, bit >> 5] |= (2 * ones[bit] > total) << (bit & 31)


@helper
def _tally(lanes: U32Rows, masks: U32Rows, count: int, planes: int, ones: I64, base: int) -> None:
    plane = 0
    while planes >> plane:
        if planes >> plane & 1:
            for shift in range(8):
                counters = u32(0)
                for at in range(count):
                    counters = u32(counters + (lanes[2, at] >> u32(shift) & masks[u64(plane), at]))
                for byte in range(4):
                    ones[u64(base + 8 * byte + shift)] += (int(counters) >> 8 * byte & 255) << plane
        plane += 1
