"""Reading many small files in one call.

Python hands over the GIL at each open, read and close. Threads that do that together spend longer
waking each other than reading, so this kernel calls the C library itself.
"""

import ctypes
import functools
import os
import sys

import numpy as np

from ..arrays import Array, bounds_of
from ..runtime.bits import call_c
from ..runtime.kernels import I64, U8, kernel
from ..runtime.progress import Progress
from .digest import OPEN_FLAGS


def read_small(paths: list[str], sizes: Array, most: int, progress: Progress) -> list[bytes | None]:
    """Each file's bytes, or None if it is over `most`, cannot be read or has another size now."""
    if sys.platform == "win32":
        return [None] * len(paths)
    names = np.frombuffer(os.fsencode("\0".join([*paths, ""])), np.uint8)
    # One byte more than expected shows whether the file has grown.
    bounds = bounds_of(np.where(sizes <= most, sizes + 1, 0))
    room, got = np.empty(bounds[-1], np.uint8), np.full(len(paths), -1)
    stop = np.zeros(1, np.uint8)
    with progress.interrupting(lambda: stop.fill(1)):
        _read(_c_functions(), OPEN_FLAGS | os.O_CLOEXEC, names, bounds, room, got, stop)
    progress.check()
    view, whole = room.data, np.where(got == sizes, got, -1).tolist()
    return [
        view[start : start + size].tobytes() if size >= 0 else None
        for start, size in zip(bounds.tolist(), whole, strict=False)
    ]


@functools.cache
def _c_functions() -> Array:
    library = ctypes.CDLL(None)
    return np.array(
        [ctypes.cast(library[name], ctypes.c_void_p).value for name in ("open", "read", "close")]
    )


@kernel
def _read(functions: I64, flags: int, names: U8, bounds: I64, room: U8, got: I64, stop: U8) -> None:
    name = 0
    for file in range(len(got)):
        start, wanted = bounds[file], bounds[file + 1] - bounds[file]
        if wanted and not stop[0]:
            descriptor = np.int32(call_c(functions[0], names[name:].ctypes.data, flags, 0))
            if descriptor >= 0:
                got[file] = call_c(functions[1], descriptor, room[start:].ctypes.data, wanted)
                call_c(functions[2], descriptor, 0, 0)
        while names[name]:
            name += 1
        name += 1
