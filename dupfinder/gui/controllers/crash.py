"""Unexpected errors: a dialog for the user and a log for a bug report."""

import contextlib
import platform
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from ... import __version__
from ...engine import log_folder, private_file
from ..dialogs.message import show_message

_MAX_LOG_BYTES = 1 << 20


def report_crashes() -> None:
    sys.excepthook = _report


def log_file() -> Path:
    return log_folder() / "errors.log"


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    # An exception's message may quote a document, so only its type and place are written.
    entry = (
        f"{time.strftime('%Y-%m-%d %H:%M:%S')} dupfinder {__version__}, "
        f"Python {platform.python_version()}, {platform.platform()}\n"
        f"{''.join(traceback.format_tb(trace))}{kind.__name__}\n\n"
    )
    with contextlib.suppress(OSError):
        log = private_file(log_file())
        with log.open(
            "w" if log.stat().st_size > _MAX_LOG_BYTES else "a", encoding="utf-8"
        ) as file:
            file.write(entry)
    if not isinstance(QApplication.activeModalWidget(), QMessageBox):
        show_message(
            QApplication.activeWindow(),
            QCoreApplication.translate("Crash", "Something went wrong in dupfinder"),
            QCoreApplication.translate(
                "Crash", "The last step may not have finished. For a bug report, see\n{}"
            ).format(log_file()),
            details=entry,
        )
