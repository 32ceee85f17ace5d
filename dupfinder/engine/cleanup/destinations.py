"""Where a clean-up puts files: the trash, or a folder of the user's choice."""

import contextlib
import errno
import itertools
import os
import stat
import sys
import time
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import quote

from .. import locations
from ..progress import Progress
from ..records import is_within
from .move import move_new, rename_new

_NAME_BYTES = 200


@dataclass(frozen=True)
class Place:
    """Where a file is to go. `note` is a file that the trash keeps about it."""

    target: str = ""
    note: str = ""

    def release(self) -> None:
        if self.note:
            with contextlib.suppress(OSError):
                os.unlink(self.note)


class Destination(Protocol):
    """Both methods raise OSError if the file cannot go. It then stays where it is."""

    def reserve(self, path: str) -> Place:
        """Known ahead where possible, so that undo can find the file even after a crash."""

    def move(self, path: str, place: Place, progress: Progress) -> Place:
        """Returns where the file went."""


class FreedesktopTrash:
    """The trash of Linux desktops (freedesktop.org Trash specification).

    Qt's own call is not used here: given a name that is not UTF-8, it trashes a neighbouring file.
    """

    def reserve(self, path: str) -> Place:
        trash, top = _trash_for(path)
        stem, extension = os.path.splitext(os.path.basename(path))
        while len(os.fsencode(stem + extension)) > _NAME_BYTES:
            stem, extension = (stem[:-1], extension) if stem else (stem, extension[:-1])
        recorded = quote(os.fsencode(os.path.relpath(path, top) if top else path))
        # A random tag finds a free name at once, however many of that name are there.
        for tag in itertools.chain([""], iter(lambda: f".{os.urandom(3).hex()}", None)):
            name = f"{stem}{tag}{extension}"
            place = Place(f"{trash}/files/{name}", f"{trash}/info/{name}.trashinfo")
            if not os.path.lexists(place.target):
                with contextlib.suppress(FileExistsError), open(place.note, "x") as note:
                    when = time.strftime("%Y-%m-%dT%H:%M:%S")
                    note.write(f"[Trash Info]\nPath={recorded}\nDeletionDate={when}\n")
                    break
        return place

    def move(self, path: str, place: Place, progress: Progress) -> Place:
        rename_new(path, place.target)
        return place


def _trash_for(path: str) -> tuple[str, str]:
    """The trash on the file's drive, and that drive's top unless it is the home trash."""
    if sys.platform == "win32":
        raise OSError(errno.ENOTSUP, "this system has another kind of trash")
    top, device = os.path.dirname(path), os.lstat(os.path.dirname(path)).st_dev
    with contextlib.suppress(OSError):
        home = _prepared(str(locations.home_trash()))
        if os.stat(home).st_dev == device:
            return home, ""
    while not os.path.ismount(top):
        top = os.path.dirname(top)
    shared, user = os.path.join(top, ".Trash"), os.getuid()
    choices = [os.path.join(top, f".Trash-{user}")]
    if (
        os.path.isdir(shared)
        and not os.path.islink(shared)
        and os.stat(shared).st_mode & stat.S_ISVTX
    ):
        choices.insert(0, os.path.join(shared, str(user)))
    for trash in choices:
        with contextlib.suppress(OSError):
            if not os.path.islink(trash) and os.stat(_prepared(trash)).st_uid == user:
                return trash, top
    raise OSError(errno.ENOTSUP, "its drive has no trash")


def _prepared(trash: str) -> str:
    for folder in (trash, f"{trash}/files", f"{trash}/info"):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return trash


@dataclass(frozen=True)
class Folder:
    """A file goes to `folder`/<name of its scanned folder>/<its path in there>."""

    folder: str
    roots: tuple[str, ...]

    def reserve(self, path: str) -> Place:
        root = min((root for root in self.roots if is_within(path, root)), key=len)
        wanted = os.path.join(self.folder, os.path.relpath(path, os.path.dirname(root)))
        if os.path.realpath(wanted) == path:
            raise OSError(errno.EEXIST, "it is in that folder already")
        stem, extension = os.path.splitext(wanted)
        others = (f"{stem} ({number}){extension}" for number in itertools.count(2))
        return Place(next(n for n in itertools.chain([wanted], others) if not os.path.lexists(n)))

    def move(self, path: str, place: Place, progress: Progress) -> Place:
        move_new(path, place.target, progress)
        return place
