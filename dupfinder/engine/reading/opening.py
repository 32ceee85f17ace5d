"""The first step for a batch of files: tell each one's family, and digest it.

It takes values and returns values, so any thread or process can run it.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..formats.extract import SMALL, Source, examine
from ..outcomes import Status
from ..records import OPENING, set_digests
from ..runtime.progress import Progress
from ..sources.small_files import read_small


class Opened(NamedTuple):
    openings: Array
    sources: dict[int, Source]  # by their places in the batch, the files that may hold text


def open_batch(paths: list[str], sizes: Array, progress: Progress) -> Opened:
    openings, sources = np.zeros(len(paths), OPENING), {}
    digests, families, statuses = ([0] * len(paths) for _ in range(3))
    small = read_small(paths, sizes, SMALL, progress)
    for at, (path, size) in enumerate(zip(paths, sizes.tolist(), strict=True)):
        try:
            source = examine(path, size, progress, small[at])
        except OSError as error:
            statuses[at], openings["error"][at] = Status.UNREADABLE, error.errno or 0
            continue
        digests[at], families[at] = source.digest, source.family
        if obstacle := source.obstacle():
            statuses[at] = obstacle
        else:
            sources[at] = source
    openings["family"], openings["status"] = families, statuses
    set_digests(openings, slice(None), digests)
    return Opened(openings, sources)
