"""Spreading a job over the cores, in batches of about equal cost."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

import numpy as np

from ..arrays import Array, run_starts
from .progress import Progress

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def batches(rows: Array, costs: Array, budget: int) -> list[Array]:
    """Runs of `rows`. One that is over budget stands alone and comes first, lest it finish last."""
    heavy = costs[rows] >= budget
    alone, rows = rows[heavy], rows[~heavy]
    alone = alone[np.argsort(-costs[alone], kind="stable")]
    starts = np.flatnonzero(run_starts(np.cumsum(costs[rows]) // budget))
    return [*alone.reshape(-1, 1), *np.split(rows, starts)[1:]]


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], threads: int, progress: Progress
) -> Generator[Outcome, None, None]:
    """Yield `work(job)` for each job as it finishes, with few outcomes waiting in memory."""
    waiting = iter(jobs)
    name = threading.current_thread().name
    with ThreadPoolExecutor(threads, thread_name_prefix=name) as pool:
        try:
            running = {pool.submit(work, job) for job in islice(waiting, 4 * threads)}
            while running:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                progress.check()
                running.update(pool.submit(work, job) for job in islice(waiting, len(finished)))
                for future in finished:
                    yield future.result()
        except BaseException:
            # Leaving the pool waits for its threads, so they must be told to give up.
            progress.cancel()
            pool.shutdown(cancel_futures=True)
            raise
