"""Where a clean-up puts files, and the simplest such places: in a folder of the user's choice."""

import contextlib
import errno
import os
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple, Protocol

from ..paths import is_within
from ..sources.sidecars import owner_of, sidecar_name
from .access import access_of, folders_above, make_folders_above, narrowed
from .copying import Likeness
from .names import free_name
from .transfer import Transfer


class Place(NamedTuple):
    """Where a file is to go. `note` is a file that the trash keeps about it."""

    target: str = ""
    note: str = ""


class Destination(Protocol):
    """Both methods raise OSError if the file cannot go. It then stays where it is."""

    folder: str  # empty for the trash

    def place_for(self, path: str, taken: Container[str]) -> Place:
        """Known ahead where possible, so that undo can find the file even after a crash."""

    def receive(self, transfer: Transfer, place: Place) -> str:
        """Returns where the file went."""


class Folder:
    """A file goes to `folder`/<name of its scanned folder>/<its path in there>."""

    def __init__(self, folder: str, roots: tuple[str, ...]) -> None:
        self.folder, self._roots = os.path.realpath(folder), roots

    def place_for(self, path: str, taken: Container[str]) -> Place:
        root = min((root for root in self._roots if is_within(path, root)), key=len)
        wanted = os.path.join(self.folder, os.path.relpath(path, os.path.dirname(root)))
        if os.path.realpath(wanted) == path:
            raise OSError(errno.EEXIST, "it is in that folder already")
        return Place(free_name(wanted, taken))

    def receive(self, transfer: Transfer, place: Place) -> str:
        return _deliver(transfer, self.folder)


class Planned:
    """Each goes to a place of its own, below `folder`."""

    def __init__(self, folder: str, places: Mapping[str, str]) -> None:
        self.folder, self._places = folder, places

    def place_for(self, path: str, taken: Container[str]) -> Place:
        target = self._places.get(path) or sidecar_name(self._places[owner_of(path)])
        if os.path.lexists(target):
            raise OSError(errno.EEXIST, "another file has come to its new place")
        if os.path.realpath(target) != target:
            raise OSError(errno.ESTALE, "a link has come to its new place")
        return Place(target)

    def receive(self, transfer: Transfer, place: Place) -> str:
        return _deliver(transfer, self.folder)


def _deliver(transfer: Transfer, top: str) -> str:
    found, old, target = transfer.found, folders_above(transfer.source.path), transfer.target.path
    levels = min(os.path.relpath(target, top).count(os.sep), len(old))
    made = make_folders_above(target, old, levels)
    try:
        access = narrowed(access_of(found), old, folders_above(target))
        transfer.run(Likeness(access, found.st_mtime_ns), made)
    except BaseException:
        remove_empty(made)
        raise
    return target


def remove_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
