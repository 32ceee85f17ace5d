"""Worker processes, for code that may crash, hang, hold the GIL or eat memory.

They are plain child processes and not `multiprocessing` ones, which would run the caller's main
script again and so make `dupfinder.scan()` unsafe in a script without a `__main__` guard.
"""

import contextlib
import ctypes
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Self
lazy from concurrent.futures import Executor, ThreadPoolExecutor

from ..errors import Cancelled
from .progress import Progress

MEMORY_LIMIT = 4 << 30
WORKER_FLAG = "--worker"

# PDFium is faster where glibc keeps more of the blocks that it frees.
_MALLOC = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=200:glibc.malloc.top_pad=16777216"}


class WorkerFailed(Exception):
    """A call got no answer. That may be the call's fault, or the machine's."""


@dataclass(eq=False)
class Ticket[Outcome]:
    """A call that a worker has been given."""

    worker: Worker
    request: bytes
    seconds: float
    sent: float = 0.0
    answer: tuple[Outcome, None] | tuple[None, Exception] | None = None

    def result(self, progress: Progress) -> Outcome:
        """What the call returned or raised. Cancelling ends all the worker's calls."""
        while self.answer is None:
            self.worker.receive(progress)
        if self.answer[1] is not None:
            raise self.answer[1]
        return self.answer[0]


class Worker:
    """One process, started at the first call and again after it dies. For use by one thread."""

    def __init__(self, limit_memory: bool = True, starter: Executor | None = None) -> None:
        self._limit_memory, self._starter = limit_memory, starter
        self._process: subprocess.Popen[bytes] | None = None
        self._unanswered: deque[Ticket[Any]] = deque()

    def submit[Outcome](
        self, function: Callable[..., Outcome], *args: object, seconds: float
    ) -> Ticket[Outcome]:
        """Queue a call that may run for `seconds`. Results can be asked for in any order."""
        request = pickle.dumps((function, args, seconds, self._limit_memory))
        ticket: Ticket[Outcome] = Ticket(self, request, seconds)
        if self._process and not self._unanswered and self._process.poll() is not None:
            self._end_process()
        self._send(ticket)
        return ticket

    def receive(self, progress: Progress) -> None:
        """Wait for the oldest call's answer. If the process dies, only that call fails."""
        process, ticket = self._process, self._unanswered[0]
        assert process and process.stdout
        try:
            with progress.interrupting(process.kill):
                ticket.answer = pickle.load(process.stdout)
            # A cancel may have killed it just after it answered.
            progress.check()
            self._unanswered.popleft()
        except OSError, EOFError, pickle.UnpicklingError, Cancelled:
            _, *others = self._unanswered
            self.close()
            progress.check()
            late = time.monotonic() - ticket.sent >= ticket.seconds
            ticket.answer = None, WorkerFailed(_cause_of_death(process.returncode, late))
            for other in others:
                self._send(other)

    def close(self) -> None:
        self._end_process()
        while self._unanswered:
            self._unanswered.pop().answer = None, Cancelled("stopped")

    def _send(self, ticket: Ticket[Any]) -> None:
        try:
            if not self._process:
                self._process = self._starter.submit(_start).result() if self._starter else _start()
        except OSError as error:
            ticket.answer = None, WorkerFailed(f"could not start ({error.strerror})")
            return
        assert self._process.stdin
        ticket.answer, ticket.sent = None, time.monotonic()
        self._unanswered.append(ticket)
        with contextlib.suppress(OSError):  # `receive` finds out that the process has ended
            self._process.stdin.write(ticket.request)
            self._process.stdin.flush()

    def _end_process(self) -> None:
        if self._process:
            # Closing the pipe flushes it, which fails once the process is gone.
            with contextlib.suppress(OSError), self._process:
                self._process.kill()
            self._process.wait()
            self._process = None


class Workers:
    """Workers for up to `count` threads to borrow. They last from stage to stage, until closed."""

    def __init__(self, count: int, limit_memory: bool = True) -> None:
        self.count, self._limit_memory = count, limit_memory
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        # On Linux a worker dies with the thread that started it, so that is not a borrower's.
        self._starter = ThreadPoolExecutor(1, thread_name_prefix=threading.current_thread().name)

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[Worker]:
        with self._lock:
            worker = self._idle.pop() if self._idle else Worker(self._limit_memory, self._starter)
        try:
            yield worker
        finally:
            self._idle.append(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for worker in self._idle:
            worker.close()
        self._starter.shutdown()


def _cause_of_death(status: int, late: bool) -> str:
    if sys.platform == "win32":
        return "took too long" if late else "crashed"
    causes: dict[int, str] = {
        signal.SIGALRM: "took too long",
        signal.SIGKILL: "was killed",
        signal.SIGTERM: "was killed",
    }
    return causes.get(-status, "crashed")


def _start() -> subprocess.Popen[bytes]:
    frozen = getattr(sys, "frozen", False)
    return subprocess.Popen(
        [sys.executable, *([] if frozen else ["-P", "-m", "dupfinder"]), WORKER_FLAG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A parser's complaints may quote the document.
        stderr=subprocess.DEVNULL,
        env=_MALLOC | os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def serve() -> None:
    """The worker's side: answer calls until the parent closes the pipe or dies."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.platform == "linux":
        # PR_SET_PDEATHSIG works even while a hung parser holds the GIL.
        ctypes.CDLL(None).prctl(1, signal.SIGKILL)
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(0, "rb"), calls), daemon=True).start()
    while True:
        function, args, seconds, limit_memory = calls.get()
        _set_limits(limit_memory)
        _end_after(seconds)
        answer: tuple[object, Exception | None]
        try:
            answer = function(*args), None
        except Exception as error:
            answer = None, error
        _end_after(0)
        pickle.dump(answer, answers)
        answers.flush()


def _listen(pipe: IO[bytes], calls: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            calls.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _end_after(seconds: float) -> None:
    """Set the process's time limit, or with 0 lift it. Neither way needs the GIL to end it."""
    if sys.platform != "win32":
        # The parent may have had this signal ignored or blocked.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=1)
    else:
        faulthandler.cancel_dump_traceback_later()


def _set_limits(limit_memory: bool) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            # A core dump would store the document's text.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if limit_memory:
                resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
