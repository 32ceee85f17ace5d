"""This system's trash, for the window and the command. Only Windows and macOS need Qt for it."""

import errno
import os
import sys
from collections.abc import Container

from .engine import Destination, FreedesktopTrash, Place, Transfer


def system_trash() -> Destination:
    return _QtTrash() if sys.platform in ("win32", "darwin") else FreedesktopTrash()


class _QtTrash:
    """The system chooses the place itself. Qt refuses where a drive has no bin."""

    folder = ""

    def place_for(self, path: str, taken: Container[str]) -> Place:
        if any("\ud800" <= character <= "\udfff" for character in path):
            # Qt would drop those characters, and so name another file.
            raise OSError(errno.EILSEQ, "its name is not valid Unicode")
        return Place()

    def receive(self, transfer: Transfer, place: Place) -> str:
        from PySide6.QtCore import QFile

        def move() -> str:
            file = QFile(transfer.source.path)
            if not file.moveToTrash():
                raise OSError(errno.EIO, file.errorString())
            return os.path.normpath(file.fileName())

        return transfer.take(move)
