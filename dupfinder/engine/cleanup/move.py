"""Moving one file without ever overwriting another."""

import contextlib
import ctypes
import errno
import os
import shutil
import sys

from ..files.atomic import partial_name
from ..files.digest import digest_of
from ..progress import Progress

_AT_FDCWD, _RENAME_NOREPLACE = -100, 1


def rename_new(source: str, target: str) -> None:
    """Rename on one drive. Raises FileExistsError if the name is taken."""
    if sys.platform == "linux":
        rename = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
        names = _AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target)
        if rename and rename(*names, _RENAME_NOREPLACE) == 0:
            return
    # Either that is not to be had here, or the lines below fail too, and say why.
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "another file has that name now")
    os.rename(source, target)


def move_new(source: str, target: str, progress: Progress) -> None:
    """Rename, or between drives copy, check the copy and only then remove the source."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        rename_new(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    partial = partial_name(target)
    try:
        with open(source, "rb") as original, open(partial, "xb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        with contextlib.suppress(OSError):  # not every drive keeps modes and dates
            shutil.copystat(source, partial)
        if digest_of(partial, progress) != digest_of(source, progress):
            raise OSError(errno.EIO, "it changed while it was copied")
        rename_new(partial, target)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(partial)
    try:
        os.unlink(source)
    except FileNotFoundError:
        pass
    except OSError:
        os.unlink(target)
        raise
