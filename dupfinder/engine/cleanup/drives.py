"""Telling whether a path is on the drive that it was on before."""

import contextlib
import os
import sys

from ..sources.mounts import Mount, Mounts
from ..storage.history import Drive

_BY_UUID = "/dev/disk/by-uuid"


class Drives:
    def __init__(self) -> None:
        self._mounts = Mounts()
        self._seen: dict[str, tuple[int | None, Drive]] = {}  # by mount point

    def of(self, path: str) -> Drive:
        mount = self._mounts.of(os.path.dirname(path))
        device = _device(mount.point)
        if mount.point not in self._seen:
            self._seen[mount.point] = device, Drive(mount.point, _identity(mount))
        if self._seen[mount.point][0] != device:
            # It was unplugged or replaced just now.
            self._mounts, self._seen = Mounts(), {}
            return self.of(path)
        return self._seen[mount.point][1]

    def is_there(self, drive: Drive | None, path: str) -> bool:
        """Whether the drive that held `path` is in its place. None is a drive not on record."""
        folder = os.path.dirname(path)
        if drive is None:
            return os.path.isdir(folder) or not _is_below_empty_folder(folder)
        at_point = self.of(os.path.join(drive.point, "any"))
        if at_point.point != drive.point or not os.path.isdir(drive.point):
            return False
        # Some drives get a new identity each time that they are plugged in.
        return self.of(path) == drive or (folder != drive.point and os.path.isdir(folder))


def _device(point: str) -> int | None:
    with contextlib.suppress(OSError):
        return os.stat(point).st_dev
    return None


def _identity(mount: Mount) -> str:
    with contextlib.suppress(OSError):
        for name in os.listdir(_BY_UUID):
            if os.path.realpath(os.path.join(_BY_UUID, name)) == os.path.realpath(mount.source):
                return name + mount.root
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            return str(os.stat(mount.point).st_dev)
        return f"{os.statvfs(mount.point).f_fsid}{mount.root}"
    return ""


def _is_below_empty_folder(path: str) -> bool:
    """As it is when its drive is not mounted."""
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    with contextlib.suppress(OSError):
        return not os.listdir(path)
    return True
