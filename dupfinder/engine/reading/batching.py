"""Taking files through both steps on all cores, so that equal bytes are parsed only once."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from ..arrays import Array, among
from ..files import Files
from ..formats.extract import Source
from ..formats.table import is_named_document
from ..records import content_keys
from ..runtime.parallel import batches, in_parallel
from ..runtime.progress import Progress, Stage
from ..runtime.workers import Worker, Workers
from .opening import Opened, open_batch

Outcome = TypeVar("Outcome")

# Costs are in bytes of plain text.
_BATCH_COST = 1 << 20
_FILE_COST = 1500
_MOST_DOCUMENTS = 48  # in a batch
_MOST_COST = 64 << 20


@dataclass(frozen=True)
class Batch(Generic[Outcome]):
    rows: Array
    openings: Array  # one for each row
    keys: Array  # of the contents that went on to the second step
    outcome: Outcome


def in_batches(
    files: Files,
    rows: Array,
    known: Array,
    second_step: Callable[[list[Source], Worker, Progress], Outcome],
    stage: Stage,
    threads: int,
    progress: Progress,
) -> Iterator[Batch[Outcome]]:
    """`known` has the sorted keys of the contents that need no second step."""
    sizes, costs = files.items["size"], _costs(files, rows, threads)
    claimed: set[int] = set()

    def open_files(some: Array) -> tuple[Array, Opened]:
        return some, open_batch(files.paths_of(some), sizes[some], progress)

    def claim(some: Array, opened: Opened) -> Batch[list[Source]]:
        """Runs between the steps, on the caller's thread alone."""
        keys, mine = content_keys(opened.openings), {}
        is_known, listed = among(known, keys).tolist(), keys.tolist()
        for at, source in opened.sources.items():
            if not is_known[at] and listed[at] not in claimed:
                claimed.add(listed[at])
                mine[at] = source
        return Batch(some, opened.openings, keys[list(mine)], list(mine.values()))

    def parse(batch: Batch[list[Source]]) -> Batch[Outcome]:
        outcome = second_step(batch.outcome, workers.own(), progress)
        return Batch(batch.rows, batch.openings, batch.keys, outcome)

    _keep_work_space()
    progress.begin(stage, len(rows), costs[rows].sum())
    opened = in_parallel(open_files, batches(rows, costs, _BATCH_COST), threads, progress)
    parsed = in_parallel(parse, (claim(*one) for one in opened), threads, progress)
    with Workers() as workers, closing(opened), closing(parsed):
        for batch in parsed:
            yield batch
            progress.advance(len(batch.rows), costs[batch.rows].sum())


def _costs(files: Files, rows: Array, threads: int) -> Array:
    costs = files.items["size"].clip(max=_MOST_COST) + _FILE_COST
    documents = [row for row in rows.tolist() if is_named_document(files.paths[row])]
    # A worker idles between batches, so they are long unless that would leave a core without any.
    together = min(max(len(documents) // (8 * threads), 1), _MOST_DOCUMENTS)
    costs[documents] = costs[documents] // 4 + _BATCH_COST // together
    return np.asarray(costs)


def _keep_work_space() -> None:
    """glibc hands freed memory back to the system unless it has seen a larger block freed.

    Each batch would then pay for its work space in page faults, which doubles its time. This block
    is never touched, so it takes no memory.
    """
    np.empty(31 << 20, np.uint8)
