"""Digests for files without text, read only if another has their size: ends first, then all."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, classify, repeated
from ..records import Files, Status, set_digests
from ..runtime.bits import mix
from ..runtime.parallel import batches, in_parallel
from ..runtime.progress import Progress, Stage
from .digest import END_BYTES, digest_of, digest_of_ends

# Up to here, reading all costs no more than reading the ends.
_SMALL = 8 * END_BYTES
_BATCH_BYTES = 1 << 24


def identities(stats: Array) -> Array:
    """Equal for the names of one file, such as hard links."""
    return np.asarray(mix(stats["device"]) + stats["inode"])


def other_names(files: Files) -> Array:
    """Which rows are a further name of a file in an earlier row. An inode of 0 says nothing."""
    rows = np.flatnonzero((files.stats["inode"] != 0) & (files.contents["status"] != Status.EMPTY))
    stats = files.stats
    # Some network drives repeat inodes, so the rest of the stat must agree too.
    keys = mix(identities(stats) + mix(stats["size"].view(np.uint64))) + stats["modified"].view(
        "u8"
    )
    others = np.zeros(len(files), bool)
    others[rows] = True
    others[rows[classify(keys[rows])[1]]] = False
    return others


def digest_twins(files: Files, others: Array, threads: int, progress: Progress) -> Array:
    """Give a digest to each file that may equal another. Returns the rows that changed."""
    contents, sizes = files.contents, files.stats["size"]
    rows = np.flatnonzero((contents["status"] < Status.UNREADABLE) & ~others)
    rows = rows[np.isin(sizes[rows], sizes[rows[contents["digest"][rows] == 0]])]
    rows = rows[repeated(sizes[rows])]
    small, large = rows[sizes[rows] <= _SMALL], rows[sizes[rows] > _SMALL]

    def read(rows: Array, effort: Array, digest: Callable[[int], int]) -> list[int]:
        def read_batch(places: Array) -> Array:
            for at, row in zip(places.tolist(), rows[places].tolist(), strict=True):
                try:
                    digests[at] = digest(row)
                except OSError as error:
                    contents["status"][row] = Status.UNREADABLE
                    contents["error"][row] = error.errno or 0
            return places

        digests, costs = [0] * len(rows), effort + _SMALL
        if len(rows):
            progress.begin(Stage.DIGESTING, len(rows), costs.sum())
            work = batches(np.arange(len(rows)), costs, _BATCH_BYTES)
            for places in in_parallel(read_batch, work, threads, progress):
                progress.advance(len(places), costs[places].sum())
        return digests

    paths, by_ends = files.paths, large[contents["ends"][large] == 0]
    ends = read(by_ends, 0 * by_ends, lambda row: digest_of_ends(paths[row], int(sizes[row])))
    contents["ends"][by_ends] = np.array(ends, np.uint64)
    large = large[contents["status"][large] != Status.UNREADABLE]
    whole = np.concatenate([large[repeated(contents["ends"][large])], small])
    whole = whole[contents["digest"][whole] == 0]
    set_digests(
        contents, whole, read(whole, sizes[whole], lambda row: digest_of(paths[row], progress))
    )
    return np.concatenate([by_ends, np.setdiff1d(whole, by_ends, assume_unique=True)])
