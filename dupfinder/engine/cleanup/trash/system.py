"""Which trash this system has. Windows and macOS run theirs themselves."""

import errno
import sys
from collections.abc import Callable, Container
from dataclasses import dataclass

from ..destinations import Destination, Place
from ..transfer import Transfer
from .freedesktop import FreedesktopTrash


def system_trash(hand_over: Callable[[str], str]) -> Destination:
    """On Windows and macOS, `hand_over` gives the system a file and returns where that went."""
    return _NativeTrash(hand_over) if sys.platform in ("win32", "darwin") else FreedesktopTrash()


@dataclass
class _NativeTrash:
    """The system chooses the place, so it is not known ahead."""

    hand_over: Callable[[str], str]
    folder: str = ""

    def place_for(self, path: str, taken: Container[str]) -> Place:
        if any("\ud800" <= character <= "\udfff" for character in path):
            # Those characters would be dropped on the way, which names another file.
            raise OSError(errno.EILSEQ, "its name is not valid Unicode")
        return Place()

    def receive(self, transfer: Transfer, place: Place) -> str:
        return transfer.take(lambda: self.hand_over(transfer.source.path))
