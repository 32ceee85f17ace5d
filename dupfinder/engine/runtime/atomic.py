"""Writing a file so that it appears whole or not at all."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".dupfinder-partial"
MOVING_SUFFIX = ".dupfinder-moving"  # a whole file, in the last moment of its move to another drive
OWN_SUFFIXES = PARTIAL_SUFFIX, MOVING_SUFFIX


def partial_name(target: str | Path) -> str:
    """An unused name beside `target`, which scans and the watcher pass over."""
    return os.path.join(os.path.dirname(target), f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")


@contextlib.contextmanager
def replacing(target: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `target` if the block ends without an error."""
    target = os.path.realpath(target)
    partial = partial_name(target)
    try:
        with open(partial, "xb") as file:
            with contextlib.suppress(OSError):
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, target)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(partial)


def _replace(partial: str, target: str) -> None:
    # Windows refuses while another process reads the file, which rarely takes long.
    for _ in range(25 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            return os.replace(partial, target)
        time.sleep(0.02)
    return os.replace(partial, target)
