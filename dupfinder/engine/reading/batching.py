"""Taking files through both steps on all cores, so that equal bytes are parsed only once.

Which file of each content goes on is decided between the steps, on the caller's thread.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from operator import call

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

# Costs are in bytes of plain text.
_BATCH_COST = 1 << 20
_FILE_COST = 1500
_MOST_DOCUMENTS = 48  # in a batch
_MOST_COST = 64 << 20


@dataclass(frozen=True)
class Batch[Outcome]:
    rows: Array
    openings: Array  # one for each row
    keys: Array  # of the contents that went on to the second step
    outcome: Outcome


def in_batches[Outcome](
    files: Files,
    rows: Array,
    known: Array,
    second_step: Callable[[list[Source], Worker, Progress], Outcome],
    stage: Stage,
    workers: Workers,
    progress: Progress,
) -> Iterator[Batch[Outcome]]:
    """`known` has the sorted keys of the contents that need no second step."""
    sizes, costs = files.items["size"], _costs(files, rows, workers.count)
    claimed: set[int] = set()

    def first(some: Array) -> tuple[Array, Opened]:
        return some, open_batch(files.paths_of(some), sizes[some], progress)

    def second(some: Array, opened: Opened) -> Batch[Outcome]:
        with workers.borrowed() as worker:
            outcome = second_step(list(opened.sources.values()), worker, progress)
        keys = content_keys(opened.openings)[list(opened.sources)]
        return Batch(some, opened.openings, keys, outcome)

    _keep_work_space()
    progress.begin(stage, len(rows), costs[rows].sum())
    steps: deque[Callable[[], tuple[Array, Opened] | Batch[Outcome]]]
    steps = deque(partial(first, some) for some in batches(rows, costs, _BATCH_COST))
    with closing(in_parallel(call, steps, workers.count, progress)) as finished:
        for step in finished:
            if isinstance(step, Batch):
                yield step
                progress.advance(len(step.rows), costs[step.rows].sum())
            else:
                some, opened = step
                steps.appendleft(partial(second, some, _claim(opened, known, claimed)))


def _claim(opened: Opened, known: Array, claimed: set[int]) -> Opened:
    """With only the sources that are the first of their content. They are added to `claimed`."""
    keys, sources = content_keys(opened.openings), {}
    is_known, listed = among(known, keys).tolist(), keys.tolist()
    for at, source in opened.sources.items():
        if not is_known[at] and listed[at] not in claimed:
            claimed.add(listed[at])
            sources[at] = source
    return Opened(opened.openings, sources)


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
