"""The only bridge between the window's thread and those that run the engine."""

import queue
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ...engine import (
    PARSE_SECONDS,
    Cancelled,
    DupfinderError,
    NoText,
    Progress,
    Worker,
    result_of,
)

# A job that is no longer wanted gets this long, since killing its process means starting another.
_GRACE_MILLISECONDS = 150
_LATEST = "latest"


class Lane(QObject):
    """Runs jobs one after the other on a thread of its own, and answers on the window's."""

    failed = Signal(object)  # a DupfinderError
    _posted = Signal(object)

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._latest: dict[str, object] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def submit[Outcome](
        self,
        job: Callable[[], Outcome],
        done: Callable[[Outcome], object] = lambda outcome: None,
        *,
        always: Callable[[], object] = lambda: None,
        topic: str = "",
    ) -> None:
        """A job that has not begun is dropped when a later one has the same `topic`."""
        self._latest[topic] = job

        def run() -> None:
            try:
                if not topic or self._latest[topic] is job:
                    self.post(done, job())
            except Cancelled:
                pass
            except DupfinderError as error:
                self.post(self.failed.emit, error)
            except Exception as error:
                self.post(_raise, error)
            self.post(always)

        self._jobs.put(run)

    def submit_latest[Outcome](
        self, job: Callable[[], Outcome], done: Callable[[Outcome], object]
    ) -> None:
        """Answered only if no other is submitted in this way meanwhile, and it is not forgotten."""

        def answer(outcome: Outcome) -> None:
            if self._latest[_LATEST] is job:
                done(outcome)

        self.submit(job, answer, topic=_LATEST)

    def forget_latest(self) -> None:
        self._latest[_LATEST] = None

    def post(self, function: Callable[..., object], *args: object) -> None:
        """Call a function on the window's thread."""
        if not self._closed:
            self._posted.emit((function, args))

    def close(self, wait_seconds: float) -> None:
        """Let the waiting jobs run, unanswered, and give them this long."""
        self._closed = True
        self._jobs.put(None)
        self._thread.join(wait_seconds)

    def _serve(self) -> None:
        while job := self._jobs.get():
            job()

    def _deliver(self, call: tuple[Callable[..., object], tuple[object, ...]]) -> None:
        if not self._closed:
            call[0](*call[1])


class ProcessLane(Lane):
    """For jobs that read documents or hold the GIL. Only the latest one is answered."""

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent, name)
        self._worker, self._progress = Worker(), Progress()

    def ask[Outcome](
        self,
        function: Callable[..., Outcome],
        args: tuple[Any, ...],
        done: Callable[[Outcome | NoText], object],
    ) -> None:
        self.drop()
        progress = self._progress

        def job() -> Outcome | NoText:
            progress.check()
            ticket = self._worker.submit(function, *args, seconds=2 * PARSE_SECONDS)
            try:
                return result_of(ticket, progress)
            except NoText as reason:
                return reason

        self.submit(job, lambda outcome: progress is self._progress and done(outcome), topic="ask")

    def drop(self) -> None:
        unwanted, self._progress = self._progress, Progress()
        # Not the bound method itself: PySide would call that even after its object is freed.
        QTimer.singleShot(_GRACE_MILLISECONDS, lambda: unwanted.cancel())

    def close(self, wait_seconds: float) -> None:
        self._progress.cancel()
        self.submit(self._worker.close)
        super().close(wait_seconds)


def _raise(error: Exception) -> None:
    raise error
