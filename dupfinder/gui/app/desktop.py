"""Handing files to the desktop, and taking folders from it."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget


def choose_folder(parent: QWidget, title: str) -> str | None:
    folder = QFileDialog.getExistingDirectory(parent, title)
    return os.path.realpath(folder) if folder else None


def dropped_folders(data: QMimeData) -> list[str]:
    urls = [url for url in data.urls() if url.isLocalFile()]
    paths = [url.toLocalFile() for url in urls]
    if sys.platform == "linux":
        encoded = (url.path(QUrl.ComponentFormattingOption.FullyEncoded) for url in urls)
        paths = [os.fsdecode(unquote_to_bytes(path)) for path in encoded]
    return [path for path in paths if os.path.isdir(path)]


def open_path(path: str) -> bool:
    # As a URI made from the name's bytes, so that one that is not UTF-8 arrives unchanged.
    return QDesktopServices.openUrl(QUrl.fromEncoded(Path(path).as_uri().encode()))


def show_in_folder(path: str) -> bool:
    if sys.platform == "win32":
        subprocess.Popen(["explorer", "/select,", path])
    elif sys.platform == "darwin":
        subprocess.Popen(["open", "-R", path])
    else:
        return open_path(os.path.dirname(path))
    return True
