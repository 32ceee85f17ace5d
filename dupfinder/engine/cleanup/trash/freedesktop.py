"""The trash of Linux desktops, as in the freedesktop.org Trash specification.

Qt's own call is not used: given a name that is not UTF-8, it trashes a neighbouring file.
"""

import contextlib
import errno
import itertools
import os
import shutil
import stat
import sys
import time
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from ... import locations
from ...sources.mounts import Mount, Mounts
from ..destinations import Place
from ..names import name_taken, tagged
from ..transfer import Transfer
from .gnome import shows_trash_of

_NAME_BYTES, _NOTE_BYTES = 200, 1 << 15
_RESERVE_SHARE, _RESERVE_BYTES = 0.1, 10 << 30


class _Trash(NamedTuple):
    folder: str
    top: str = ""  # of its drive, unless it is the home trash
    is_abroad: bool = False  # its files come from another drive


class FreedesktopTrash:
    folder = ""

    def __init__(self) -> None:
        self._mounts = Mounts()
        self._trashes: dict[Mount, _Trash] = {}

    def place_for(self, path: str, taken: Container[str]) -> Place:
        trash = self._trash_for(path).folder
        # A random tag finds a free name at once, however many of that name are there.
        for tag in itertools.chain([""], iter(lambda: f".{os.urandom(3).hex()}", None)):
            name = tagged(os.path.basename(path), tag, _NAME_BYTES)
            place = Place(f"{trash}/files/{name}", f"{trash}/info/{name}.trashinfo")
            if place.target not in taken and not any(map(os.path.lexists, place)):
                break
        return place

    def receive(self, transfer: Transfer, place: Place) -> str:
        path = transfer.source.path
        trash = self._trash_for(path)
        if trash.is_abroad:
            total, _, free = shutil.disk_usage(trash.folder)
            if free - transfer.found.st_size < min(total * _RESERVE_SHARE, _RESERVE_BYTES):
                raise OSError(errno.ENOSPC, "the drive that holds the trash is nearly full")
        recorded = quote(os.fsencode(os.path.relpath(path, trash.top) if trash.top else path))
        when = time.strftime("%Y-%m-%dT%H:%M:%S")
        try:
            with open(place.note, "xb") as note:
                note.write(f"[Trash Info]\nPath={recorded}\nDeletionDate={when}\n".encode())
        except FileExistsError:
            raise name_taken() from None
        transfer.run()
        return place.target

    def _trash_for(self, path: str) -> _Trash:
        mount = self._mounts.of(os.path.dirname(path))
        if mount not in self._trashes:
            self._trashes[mount] = _first_usable(self._choices(mount))
        return self._trashes[mount]

    def _choices(self, mount: Mount) -> list[_Trash]:
        home, own = os.path.realpath(locations.home_trash()), _trashes_at(mount.point)
        if self._mounts.of(home) is mount:
            return [_Trash(home), *own]
        # A file of that name is how people turn a drive's trash off.
        if shows_trash_of(mount.point) or os.path.isfile(own[-1].folder):
            return own
        return [_Trash(home, is_abroad=True)]


def is_noted_as_other(note: str, path: str) -> bool:
    """Whether the trash's note says that its file came from somewhere else."""
    with contextlib.suppress(OSError):
        with open(note, "rb", buffering=0) as file:
            lines = file.read(_NOTE_BYTES).splitlines()
        for line in lines:
            if line.startswith(b"Path="):
                noted = os.fsdecode(unquote_to_bytes(line.removeprefix(b"Path=")))
                return not (path == noted or path.endswith(os.sep + noted))
    return False


def drop_note(place: Place, path: str) -> None:
    """Remove the note about `path`, if the trash does not hold the file."""
    if place.note and not os.path.lexists(place.target) and not is_noted_as_other(place.note, path):
        with contextlib.suppress(OSError):
            os.unlink(place.note)


def _trashes_at(top: str) -> list[_Trash]:
    shared, folders = os.path.join(top, ".Trash"), [os.path.join(top, f".Trash-{_user()}")]
    with contextlib.suppress(OSError):
        if stat.S_ISDIR(mode := os.lstat(shared).st_mode) and mode & stat.S_ISVTX:
            folders.insert(0, os.path.join(shared, str(_user())))
    return [_Trash(folder, top) for folder in folders]


def _first_usable(choices: list[_Trash]) -> _Trash:
    for trash in choices:
        with contextlib.suppress(OSError):
            os.makedirs(trash.folder, mode=0o700, exist_ok=True)
            info = os.lstat(trash.folder)
            if not trash.top or (stat.S_ISDIR(info.st_mode) and info.st_uid == _user()):
                for part in ("files", "info"):
                    os.makedirs(os.path.join(trash.folder, part), mode=0o700, exist_ok=True)
                return trash
    raise OSError(errno.ENOTSUP, "its drive has no trash")


def _user() -> int:
    if sys.platform == "win32":
        raise OSError(errno.ENOTSUP, "this system has another kind of trash")
    return os.getuid()
