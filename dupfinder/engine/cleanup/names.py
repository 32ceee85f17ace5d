"""Finding a free name, and taking it without ever overwriting a file."""

import contextlib
import ctypes
import errno
import itertools
import os
import sys
from collections.abc import Container

_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
_NAME_BYTES = 255
_renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None


def tagged(name: str, tag: str, room: int = _NAME_BYTES) -> str:
    """The name with a tag before its extension, cut to so many bytes."""
    stem, extension = os.path.splitext(name)
    while len(os.fsencode(stem + tag + extension)) > room:
        stem, extension = (stem[:-1], extension) if stem else (stem, extension[:-1])
    return stem + tag + extension


def free_name(path: str, taken: Container[str] = ()) -> str:
    """The path itself, or else "name (2).txt" and so on."""
    folder, name = os.path.split(path)
    others = (os.path.join(folder, tagged(name, f" ({n})")) for n in itertools.count(2))
    paths = itertools.chain([path], others)
    return next(one for one in paths if one not in taken and not os.path.lexists(one))


def rename_new(source: str, target: str, is_private: bool = False) -> None:
    """Rename on one drive. `is_private` says that no other program uses the source's name."""
    names = _AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target)
    if _renameat2 and _renameat2(*names, _RENAME_NOREPLACE) == 0:
        return
    # Either that is not to be had here, or the lines below fail too, and say why.
    if is_private and os.name == "posix":
        with contextlib.suppress(OSError):
            os.link(source, target, follow_symlinks=False)
            os.unlink(source)
            return
    if os.path.lexists(target):
        raise name_taken()
    os.rename(source, target)


def name_taken() -> OSError:
    return FileExistsError(errno.EEXIST, "another file has that name now")
