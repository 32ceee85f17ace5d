"""Qt's call into the trash of Windows and macOS. The engine imports no Qt, so it is lent this."""

import errno
import os

lazy from PySide6.QtCore import QFile


def hand_over(path: str) -> str:
    """Returns where the file went. Qt refuses where a drive has no bin."""
    file = QFile(path)
    if not file.moveToTrash():
        raise OSError(errno.EIO, file.errorString())
    return os.path.normpath(file.fileName())
