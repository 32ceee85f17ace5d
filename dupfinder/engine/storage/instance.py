"""One window for each user. A later launch leaves its folders in a file for the first to take."""

import contextlib
import json
import os
import time
from pathlib import Path

from .. import locations
from ..errors import DupfinderError
from ..runtime.atomic import replacing
from .locks import Lock

ANSWER_SECONDS = 30.0


class Instance:
    def __init__(self) -> None:
        self.mailbox = locations.data_folder() / "launches"
        self._lock = Lock("window")

    def claim(self, folders: tuple[str, ...]) -> bool:
        """True if this process is to open the window, and False if an open one took the folders."""
        try:
            is_first = self._lock.acquire()
            self.mailbox.mkdir(mode=0o700, exist_ok=True)
        except DupfinderError, OSError:
            return True  # where nothing can be stored, no file can be moved either
        return is_first or self._hand_over(folders)

    def release(self) -> None:
        self._lock.release()

    def collect(self) -> list[tuple[str, ...]]:
        """The folders of each launch since the last call."""
        launches = []
        for letter in sorted(self.mailbox.glob("*.json")):
            with contextlib.suppress(OSError, ValueError):
                text = letter.read_text(encoding="ascii")
                letter.unlink()
                launches.append(tuple(json.loads(text)))
        return launches

    def _hand_over(self, folders: tuple[str, ...]) -> bool:
        letter = self.mailbox / f"{time.time_ns()}-{os.getpid()}.json"
        deadline = time.monotonic() + ANSWER_SECONDS
        try:
            _write(letter, folders)
            while letter.exists():
                if self._lock.acquire(0.05):  # the other window was closing
                    return True
                if time.monotonic() > deadline:
                    raise DupfinderError("its window is open already, and does not answer")
            return False
        finally:
            letter.unlink(missing_ok=True)


def _write(letter: Path, folders: tuple[str, ...]) -> None:
    with replacing(letter) as file:
        file.write(json.dumps(folders).encode())
