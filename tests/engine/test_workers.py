"""Calls in a worker process, each with its ticket."""

import contextlib
import os
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dupfinder.engine import Cancelled, Progress, Worker
from dupfinder.engine.runtime.workers import WorkerFailed, Workers

pytestmark = pytest.mark.fresh_workers


@pytest.fixture
def worker():
    made = Worker()
    yield made
    made.close()


def test_results_come_in_any_order_and_need_not_all_be_taken(worker):
    tickets = [worker.submit(pow, 2, power, seconds=60) for power in (1, 2, 2, 3, 4)]
    assert [tickets[at].result(Progress()) for at in (3, 0, 2, 3)] == [8, 2, 4, 8]
    failing, last = (worker.submit(int, text, seconds=60) for text in ("x", "7"))
    assert last.result(Progress()) == 7
    with pytest.raises(ValueError, match="'x'"):
        failing.result(Progress())


@pytest.mark.parametrize(
    ("call", "cause"), [((os._exit, 1), "crashed"), ((time.sleep, 60), "took too long")]
)
def test_a_death_fails_only_the_call_that_was_running(worker, call, cause):
    before = worker.submit(abs, -1, seconds=60)
    fatal = worker.submit(*call, seconds=0.2 if cause == "took too long" else 60)
    after = worker.submit(abs, -2, seconds=60)
    assert (after.result(Progress()), before.result(Progress())) == (2, 1)
    with pytest.raises(WorkerFailed, match=cause):
        fatal.result(Progress())


def test_cancelling_ends_the_waiting_calls_and_not_the_worker(worker):
    tickets, stopped = [worker.submit(time.sleep, 60, seconds=90) for _ in range(2)], Progress()
    stopped.cancel()
    for ticket, progress in zip(tickets, (stopped, Progress()), strict=True):
        with pytest.raises(Cancelled):
            ticket.result(progress)
    assert worker.submit(abs, -3, seconds=60).result(Progress()) == 3


def test_a_cancel_that_comes_with_the_answer_does_not_fail_the_next_call(worker, monkeypatch):
    progress, load = Progress(), pickle.load
    with monkeypatch.context() as patch, contextlib.suppress(Cancelled):
        patch.setattr(pickle, "load", lambda pipe: (load(pipe), progress.cancel())[0])
        worker.submit(abs, -1, seconds=60).result(progress)
    assert worker.submit(abs, -2, seconds=60).result(Progress()) == 2


def test_a_borrowed_worker_outlives_the_thread_that_used_it():
    def process():
        with workers.borrowed() as worker:
            return worker.submit(os.getpid, seconds=60).result(Progress())

    with Workers(1) as workers:
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(process).result()
        assert process() == first
