"""Spreading a job over the cores, in batches of about equal cost."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import numpy as np

from ..arrays import Array, run_starts
from .progress import Progress

_QUEUED = 4  # jobs for each thread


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


def in_parallel[Job, Outcome](
    work: Callable[[Job], Outcome], jobs: Iterable[Job], threads: int, progress: Progress
) -> Generator[Outcome]:
    """Yield `work(job)` for each job as it finishes, with few outcomes waiting in memory.

    If `jobs` is a deque, the caller may add to it between outcomes.
    """
    waiting = jobs if isinstance(jobs, deque) else deque(jobs)
    running: set[Future[Outcome]] = set()
    with ThreadPoolExecutor(threads, thread_name_prefix=threading.current_thread().name) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < _QUEUED * threads:
                    running.add(pool.submit(work, waiting.popleft()))
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                progress.check()
                while finished:
                    yield finished.pop().result()
        except BaseException:
            # Leaving the pool waits for its threads, so they must be told to give up.
            progress.cancel()
            pool.shutdown(cancel_futures=True)
            raise
