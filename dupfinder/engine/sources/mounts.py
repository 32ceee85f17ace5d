"""The system's mounts: which drive a path is on, and where else the same folder shows."""

import functools
import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

lazy import psutil

from ..paths import is_within

_NETWORK_KINDS = ("nfs", "cifs", "smb", "afp", "9p", "webdav", "davfs", "ceph", "vboxsf", "fuse.")
_OCTAL = re.compile(rb"\\([0-7]{3})")


@dataclass(frozen=True)
class Mount:
    point: str
    device: str = ""  # the same for all mounts of one file system
    root: str = os.sep  # the folder of that file system which shows at `point`
    kind: str = ""
    source: str = ""

    @property
    def is_remote(self) -> bool:
        """Whether other computers can change it unseen."""
        is_share = self.point.startswith("\\\\")
        return is_share or self.kind.startswith(_NETWORK_KINDS)


class Mounts:
    """The mounts at one moment. Give it real paths."""

    def __init__(self) -> None:
        self._at: dict[str, Mount] = {}
        self._found: dict[str, Mount] = {}
        for mount in _listed():
            if mount.kind.startswith("fuse") and _names_folder(mount.source):
                # A bind mount in user space, as bindfs makes.
                shown = self._find(mount.source)
                root = _rebased(mount.source, shown.point, shown.root)
                mount = replace(mount, device=shown.device, root=root)
            self._at[mount.point] = mount  # the last at a point hides those before it

    def of(self, path: str) -> Mount:
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def _find(self, path: str) -> Mount:
        while path not in self._at:
            if path == os.path.dirname(path) or (sys.platform == "win32" and os.path.ismount(path)):
                return Mount(path, path)
            path = os.path.dirname(path)
        return self._at[path]

    def views_of(self, folder: str) -> set[str]:
        """Every path at which the folder shows, or a part of it does."""
        own = self.of(folder)
        parts = [(own.device, _rebased(folder, own.point, own.root))]
        parts += [(m.device, m.root) for m in self._at.values() if is_within(m.point, folder)]
        views = {folder}
        for device, part in parts:
            for mount in (mount for mount in self._at.values() if mount.device == device):
                if is_within(mount.root, part):
                    views.add(mount.point)
                elif is_within(part, mount.root):
                    view = _rebased(part, mount.root, mount.point)
                    if self.of(view) is mount:
                        views.add(view)
        return views


def _rebased(path: str, old: str, new: str) -> str:
    return str(PurePath(new, os.path.relpath(path, old)))


def _names_folder(source: str) -> bool:
    return os.path.isabs(source) and not source.startswith("/dev/") and os.path.isdir(source)


def _listed() -> list[Mount]:
    if sys.platform == "win32":
        return []  # listing them would wake every drive, and wait for those that are away
    if sys.platform == "linux" and os.path.exists(table := "/proc/self/mountinfo"):
        return [_parsed(line) for line in Path(table).read_bytes().splitlines()]
    return [
        Mount(point, point, os.sep, kind, source)
        for source, point, kind, *_ in psutil.disk_partitions(all=True)
    ]


@functools.lru_cache(maxsize=4096)
def _parsed(line: bytes) -> Mount:
    fields = [
        os.fsdecode(_OCTAL.sub(lambda code: bytes([int(code[1], 8)]), field))
        for field in line.split(b" ")
    ]
    _, _, device, root, point, *rest = fields
    kind, source, *_ = rest[rest.index("-") + 1 :]
    return Mount(point, device, root, kind, source)
