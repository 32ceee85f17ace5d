"""Progress and cancelling for long jobs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from ..errors import Cancelled

_REPORT_SECONDS = 0.1


class Stage(StrEnum):
    FINDING = "Finding files"
    COMPILING = "Compiling for this computer (first run only)"
    COUNTING = "Counting common phrases"
    READING = "Reading"
    DIGESTING = "Comparing bytes"
    PROVING = "Checking files with the same words"
    ARCHIVES = "Looking into archives"
    MATCHING = "Matching"
    WAITING = "Waiting for another clean-up to end"
    PLANNING = "Planning"
    MERGING = "Merging"
    MOVING = "Moving"
    RESTORING = "Restoring"


@dataclass(frozen=True)
class Step:
    """How far a stage has come. `total` is 0 and `seconds_left` None while they are unknown."""

    stage: Stage
    done: int
    total: int
    share: float  # of the work, from 0 to 1
    seconds_left: float | None


class Progress:
    """Tells a listener how a job is going, and lets any thread stop the job."""

    def __init__(self, listener: Callable[[Step], None] = lambda step: None) -> None:
        self._listener = listener
        self._interrupts: list[Callable[[], None]] = []
        self._stage = Stage.FINDING
        self._done = self._total = 0
        self._spent = self._effort = 0.0
        self._began = self._reported = 0.0
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True
        for interrupt in tuple(self._interrupts):
            interrupt()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled("stopped")

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Have `cancel` call `interrupt`, to end a wait that cannot call `check`."""
        self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            self._interrupts.remove(interrupt)

    def begin(self, stage: Stage, total: int = 0, effort: float = 0) -> None:
        """Start a stage of `total` items. Time left goes by `effort` where items are unequal."""
        self._stage, self._total, self._effort = stage, total, effort or total
        self._done, self._spent = 0, 0.0
        self._began, self._reported = time.monotonic(), float("-inf")
        self.advance(0)

    def advance(self, items: int = 1, effort: float = 0) -> None:
        self.check()
        self._done += items
        self._spent += effort or items
        now = time.monotonic()
        if now - self._reported >= _REPORT_SECONDS:
            self._reported = now
            elapsed, left = now - self._began, None
            share = min(1.0, float(self._spent / self._effort)) if self._effort else 0.0
            if share and elapsed > 1:
                left = elapsed * (1 / share - 1)
            self._listener(Step(self._stage, self._done, self._total, share, left))
