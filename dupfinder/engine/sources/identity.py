"""Telling that two paths name one folder."""

import contextlib
import ctypes
import os
import sys
import unicodedata
from pathlib import PurePath

_AT_FDCWD, _STATX_BTIME = -100, 0x800


class _Statx(ctypes.Structure):
    _fields_ = (
        ("mask", ctypes.c_uint32),
        ("before", ctypes.c_char * 76),
        ("birth_seconds", ctypes.c_int64),
        ("birth_nanoseconds", ctypes.c_uint32),
        ("after", ctypes.c_char * 164),
    )


def birth_of(path: str) -> str | None:
    """When it was made. With the inode, which can be used again, that names it for good."""
    if sys.platform == "linux":
        found, statx = _Statx(), getattr(ctypes.CDLL(None), "statx", None)
        asked = _AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, ctypes.byref(found)
        if statx and statx(*asked) == 0 and found.mask & _STATX_BTIME:
            return f"{found.birth_seconds}.{found.birth_nanoseconds:09d}"
        return None
    with contextlib.suppress(OSError):
        info = os.stat(path)
        return str(getattr(info, "st_birthtime", info.st_ctime))
    return None


def folded(name: str) -> str:
    """Equal for all the spellings that some drive takes for one."""
    return unicodedata.normalize("NFC", name).casefold()


def listed_spelling(path: str) -> str:
    """The path with each name as its folder lists it."""
    spelled, *names = PurePath(path).parts
    for name in names:
        with contextlib.suppress(OSError):
            listed = os.listdir(spelled)
            if name not in listed and os.path.lexists(os.path.join(spelled, name)):
                name = next((other for other in listed if folded(other) == folded(name)), name)
        spelled = os.path.join(spelled, name)
    return spelled
