"""Digests for files without text, read only if another has their size: ends first, then all."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Array, classify, repeated
from ..files import Files
from ..outcomes import Status
from ..records import are_skipped, set_digests
from ..runtime.bits import mix
from ..runtime.parallel import batches, in_parallel
from ..runtime.progress import Progress, Stage
from .digest import END_BYTES, digest_of, digest_of_ends

# Up to here, reading all costs no more than reading the ends.
_SMALL = 8 * END_BYTES
_BATCH_BYTES = 1 << 24


def identities(items: Array) -> Array:
    """Equal for the names of one file, such as hard links."""
    return np.asarray(mix(items["device"]) + items["inode"])


def other_names(files: Files) -> Array:
    """Which files are a further name of an earlier one. An inode of 0 says nothing."""
    items = files.items
    rows = np.flatnonzero((items["inode"] != 0) & (items["status"] != Status.EMPTY))
    # Some network drives repeat inodes, so the rest of the stat must agree too.
    keys = mix(identities(items) + mix(items["size"].view("u8"))) + items["modified"].view("u8")
    others = np.zeros(len(files), bool)
    others[rows] = True
    others[rows[classify(keys[rows])[1]]] = False
    return others


def compare_same_sizes(files: Files, others: Array, threads: int, progress: Progress) -> Files:
    """The files, with a digest for each that may equal another."""
    sizes, has_digest = files.items["size"], files.short_digests != 0
    rows = np.flatnonzero(~are_skipped(files.status) & ~others)
    rows = rows[np.isin(sizes[rows], sizes[rows[~has_digest[rows]]])]
    rows = rows[repeated(sizes[rows])]
    if not len(rows):
        return files
    small, large = rows[sizes[rows] <= _SMALL], rows[sizes[rows] > _SMALL]
    paths, records = files.paths, files.comparisons.copy()

    def read(rows: Array, effort: Array, digest: Callable[[int], int]) -> list[int]:
        found = _digests(rows, effort + _SMALL, digest, threads, progress)
        for row, error in zip(rows.tolist(), found, strict=True):
            if isinstance(error, OSError):
                records["status"][row], records["error"][row] = Status.UNREADABLE, error.errno or 0
        return [0 if isinstance(one, OSError) else one for one in found]

    by_ends = large[records["ends"][large] == 0]
    ends = read(by_ends, 0 * by_ends, lambda row: digest_of_ends(paths[row], int(sizes[row])))
    records["ends"][by_ends] = np.array(ends, np.uint64)
    large = large[records["status"][large] != Status.UNREADABLE]
    whole = np.concatenate([large[repeated(records["ends"][large])], small])
    whole = whole[~has_digest[whole]]
    digests = read(whole, sizes[whole], lambda row: digest_of(paths[row], progress))
    set_digests(records, whole, digests)
    return replace(files, comparisons=records)


def _digests(
    rows: Array, costs: Array, digest: Callable[[int], int], threads: int, progress: Progress
) -> list[int | OSError]:
    def attempt(row: int) -> int | OSError:
        try:
            return digest(row)
        except OSError as error:
            return error

    def read_batch(places: Array) -> tuple[Array, list[int | OSError]]:
        return places, list(map(attempt, rows[places].tolist()))

    found = np.zeros(len(rows), object)
    if len(rows):
        progress.begin(Stage.DIGESTING, len(rows), costs.sum())
        work = batches(np.arange(len(rows)), costs, _BATCH_BYTES)
        for places, digests in in_parallel(read_batch, work, threads, progress):
            found[places] = np.array(digests, object)
            progress.advance(len(places), costs[places].sum())
    return list(found)
