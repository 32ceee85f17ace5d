"""Finding the pairs of texts that match, without comparing all pairs.

Signatures are cut into bands (locality-sensitive hashing), and only texts that share a band's
bucket are compared. In a crowded bucket, such as letters from one template make, each text is
linked only to its closest follower: enough to connect the crowd, in time and memory that grow with
its size and not with its square.

A pair remembers the band that found it. So after a change only the buckets that the changed texts
fall in are searched again, and the outcome equals that of a search from nothing.
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ..arrays import Array, lookup
from ..indexes import Slots
from ..runtime.bits import hamming, mix, u64
from ..runtime.kernels import I64, U8, U64, U8Rows, U16Rows, U64Rows, helper, kernel
from ..runtime.parallel import in_parallel
from ..runtime.progress import Progress, Stage
from ..settings import FingerprintSettings
from ..sketch.minhash import PERMUTATIONS, agreement
from ..sketch.store import signatures_of
from .closeness import Yardstick, looseness

# A band is three entries: 42 bands of neighbours, and 42 more of entries that lie 42 apart.
BANDS, _PLAIN_BANDS = 84, 42
CROWD = 64
_WINDOW = 24
_BANDS_AT_ONCE = 7

# Which buckets to search is a table by band and hash. With one column it stands for all buckets.
_WANTED_COLUMNS = 1 << 16

# Close fingerprints over hardly any shared shingles are chance, or one phrase with a huge weight.
_LEAST_AGREEMENT = PERMUTATIONS // 5

# A pair is 64 bits, so that sorting puts the closest first: looseness, text, later text, band.
LOOSENESS_SHIFT, FIRST_SHIFT, SECOND_SHIFT, TEXT_MASK = 56, 32, 8, 0xFFFFFF


@dataclass(frozen=True)
class Pairs:
    """The matching pairs among distinct texts, which are numbered in the order of their digests."""

    texts: Array
    yardstick: Yardstick
    words: Array
    slots: Slots  # each text's row of `signatures`
    fingerprints: Array
    signatures: Array
    packed: Array
    crowded: Array  # by band and text: whether its bucket is crowded

    @property
    def measures(self) -> tuple[Array, Array, Array, Array, Array]:
        """What `are_a_match` goes by."""
        least_overlap = self.yardstick.least_overlap
        return self.fingerprints, self.signatures, self.slots, self.words, least_overlap

    def unpacked(self) -> tuple[Array, Array]:
        """Each pair's texts."""
        packed = self.packed.view(np.int64)
        return packed >> FIRST_SHIFT & TEXT_MASK, packed >> SECOND_SHIFT & TEXT_MASK


def find_pairs(
    sketches: Array,
    slots: Slots,
    settings: FingerprintSettings,
    old: Pairs | None,
    threads: int,
    progress: Progress,
) -> Pairs:
    """The pairs up to the slider's end among the sketches in these slots, reusing `old`."""
    progress.begin(Stage.MATCHING)
    texts, fingerprints = sketches["summary"]["text"][slots], sketches["simhash"][slots]
    signatures = signatures_of(sketches)
    crowded = np.zeros((BANDS, len(texts)), np.uint8)
    words = sketches["summary"]["words"][slots].astype(np.int64)
    measures = Yardstick.of(settings), words, slots, fingerprints, signatures
    pairs = Pairs(texts, *measures, np.empty(0, u64), crowded)
    if old is None:
        return _search(pairs, np.ones((BANDS, 1), np.uint8), threads, progress)
    if np.array_equal(texts, old.texts):
        return replace(pairs, packed=old.packed, crowded=old.crowded)

    wanted = np.zeros((BANDS, _WANTED_COLUMNS), np.uint8)
    renumbered = lookup(texts, old.texts)
    stayed = np.zeros(len(texts), bool)
    stayed[renumbered[renumbered >= 0]] = True
    _want(old.signatures, old.slots[renumbered < 0], wanted)
    _want(signatures, slots[~stayed], wanted)
    for band in range(BANDS):
        crowded[band][stayed] = old.crowded[band][renumbered >= 0]
    first, second = old.unpacked()
    first, second = renumbered[first], renumbered[second]
    packed = old.packed & u64(0xFF << LOOSENESS_SHIFT | 0xFF)
    packed |= (first << FIRST_SHIFT | second << SECOND_SHIFT).view(u64)
    pairs = replace(pairs, packed=packed[(first >= 0) & (second >= 0)])

    before = crowded.copy()
    pairs = _search(pairs, wanted, threads, progress)
    # A bucket that became or ceased to be a crowd changes which band owns its members' pairs.
    if (flipped := (before != crowded).any(axis=0) & stayed).any():
        wanted[:] = 0
        _want(signatures, slots[flipped], wanted)
        pairs = _search(pairs, wanted, threads, progress)
    return pairs


def _search(pairs: Pairs, wanted: Array, threads: int, progress: Progress) -> Pairs:
    """Replace the pairs of the wanted buckets, and bring `crowded` up to date in place."""

    def fill_buckets(first_band: int) -> list[tuple[int, Array, int]]:
        keys = np.empty((_BANDS_AT_ONCE, len(pairs.texts)), u64)
        counts = np.zeros(_BANDS_AT_ONCE, np.int64)
        _band_keys(pairs.signatures, pairs.slots, first_band, wanted, keys, counts)
        buckets = []
        for band, row, count in zip(range(first_band, BANDS), keys, counts, strict=False):
            progress.check()
            if not count:
                continue
            row[:count].sort()
            room = np.zeros(1, np.int64)
            shared = _keep_shared(row[:count], pairs.crowded[band], room)
            if shared:
                buckets.append((band, row[:shared].copy(), int(room[0])))
        return buckets

    def link(band: int, keys: Array, room: int) -> Array:
        progress.check()
        found = np.empty(room, u64)
        arrays = pairs.fingerprints, pairs.signatures, pairs.slots, pairs.crowded
        scale = pairs.yardstick.distance_at, pairs.yardstick.limit
        return found[: _link(keys, band, *arrays, *scale, found)].copy()

    kept = pairs.packed.copy()
    kept = kept[: _drop_wanted(kept, pairs.signatures, pairs.slots, wanted)]
    filled = list(in_parallel(fill_buckets, range(0, BANDS, _BANDS_AT_ONCE), threads, progress))
    linked = in_parallel(lambda bands: [link(*one) for one in bands], filled, threads, progress)
    packed = np.concatenate([kept, *chain.from_iterable(linked)])
    packed.sort()
    return replace(pairs, packed=packed)


@helper
def _band(signatures: U16Rows, slot: Any, band: Any) -> Any:
    row, is_plain = u64(slot), band < _PLAIN_BANDS
    at = u64(3 * band if is_plain else band - _PLAIN_BANDS)
    step = u64(1 if is_plain else _PLAIN_BANDS)
    low, middle = u64(signatures[row, at]), u64(signatures[row, at + step])
    return low | middle << u64(16) | u64(signatures[row, at + step + step]) << u64(32)


@helper
def _bucket(signatures: U16Rows, slot: Any, band: Any) -> Any:
    return mix(_band(signatures, slot, band)) >> u64(32)


@helper
def _column(wanted: U8Rows, bucket: Any) -> Any:
    return bucket & u64(wanted.shape[1] - 1)


@kernel
def _want(signatures: U16Rows, slots: I64, wanted: U8Rows) -> None:
    for at in range(len(slots)):
        for band in range(BANDS):
            wanted[band, _column(wanted, _bucket(signatures, slots[at], band))] = 1


@kernel
def _drop_wanted(packed: U64, signatures: U16Rows, slots: I64, wanted: U8Rows) -> int:
    count = 0
    for at in range(len(packed)):
        band, text = (
            np.int64(packed[at] & u64(255)),
            packed[at] >> u64(FIRST_SHIFT) & u64(TEXT_MASK),
        )
        packed[count] = packed[at]
        count += 1 - wanted[band, _column(wanted, _bucket(signatures, slots[text], band))]
    return count


@kernel
def _band_keys(
    signatures: U16Rows, slots: I64, first_band: int, wanted: U8Rows, keys: U64Rows, counts: I64
) -> None:
    """A key is the bucket's hash, a byte that brings like texts together in it, and the text."""
    for text in range(len(slots)):
        for at in range(len(keys)):
            band = first_band + at
            bucket = _bucket(signatures, slots[text], band)
            near = u64(signatures[u64(slots[text]), u64((3 * band + 3) % PERMUTATIONS)] & 255)
            keys[at, u64(counts[at])] = bucket << u64(32) | near << u64(24) | u64(text)
            counts[at] += wanted[u64(band), _column(wanted, bucket)]


@helper
def _bucket_end(keys: U64, start: int) -> int:
    stop = start + 1
    while stop < len(keys) and keys[u64(stop)] >> u64(32) == keys[u64(start)] >> u64(32):
        stop += 1
    return stop


@kernel
def _keep_shared(keys: U64, crowded: U8, room: I64) -> int:
    """Drop the buckets of one from sorted keys, note crowds, and bound the number of pairs."""
    start = count = 0
    while start < len(keys):
        stop = _bucket_end(keys, start)
        size = stop - start
        room[0] += size if size > CROWD else size * (size - 1) // 2
        for at in range(start, stop):
            crowded[keys[at] & u64(TEXT_MASK)] = size > CROWD
            keys[count] = keys[at]
            count += size > 1
        start = stop
    return count


@helper
def _belongs(signatures: U16Rows, slots: I64, crowded: U8Rows, band: int, a: Any, b: Any) -> bool:
    """Whether this band is the one to report the pair: the first that compares it for certain."""
    for earlier in range(band + 1):
        if _band(signatures, slots[a], earlier) == _band(signatures, slots[b], earlier):
            if earlier == band:
                return True
            if not crowded[earlier, a]:
                return False
    return False


@kernel
def _link(
    keys: U64,
    band: int,
    fingerprints: U64Rows,
    signatures: U16Rows,
    slots: I64,
    crowded: U8Rows,
    distance_at: I64,
    limit: int,
    found: U64,
) -> int:
    start = count = 0
    while start < len(keys):
        stop = _bucket_end(keys, start)
        is_crowd = stop - start > CROWD
        for at in range(start, stop - 1):
            a, reach = keys[u64(at)] & u64(TEXT_MASK), limit
            for other in range(at + 1, min(stop, at + 1 + _WINDOW) if is_crowd else stop):
                b = keys[u64(other)] & u64(TEXT_MASK)
                distance = hamming(fingerprints, a, b)
                if distance > reach:
                    continue
                if not (is_crowd or _belongs(signatures, slots, crowded, band, a, b)):
                    continue
                overlap = agreement(signatures, slots[a], slots[b])
                if overlap < _LEAST_AGREEMENT:
                    continue
                if is_crowd:
                    # A closer follower takes the place of the one before.
                    count -= reach < limit
                    reach = distance - 1
                found[count] = (
                    u64(looseness(distance_at, distance, overlap)) << u64(LOOSENESS_SHIFT)
                    | min(a, b) << u64(FIRST_SHIFT)
                    | max(a, b) << u64(SECOND_SHIFT)
                    | u64(band)
                )
                count += 1
        start = stop
    return count
