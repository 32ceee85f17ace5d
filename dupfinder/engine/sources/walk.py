"""Listing the files below some paths. Nothing is opened and no link is followed."""

import os
import stat
import sys
from collections.abc import Iterable
from operator import attrgetter

import numpy as np
import xxhash

from ..arrays import Array, joined
from ..errors import DupfinderError
from ..files import Files
from ..outcomes import Status
from ..records import ITEM, MAX_FILES
from ..runtime.bits import mix
from ..runtime.progress import Progress, Stage
from .scope import Scope

# Windows: FILE_ATTRIBUTE_OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS. macOS: SF_DATALESS.
_RECALLED = 0x1000 | 0x40000 | 0x400000
_DATALESS = 0x40000000
_JUNCTION = 0xA0000003

_PATH = attrgetter("path")
_FACTS = attrgetter("st_size", "st_mtime", "st_ctime", "st_ino", "st_dev")
_STAT = np.dtype(
    [(name, ITEM[name]) for name in ("size", "modified", "changed", "inode", "device")]
)
_NO_FACTS = (0, 0.0, 0.0, 0, 0)
_PACK_EVERY = 8192

# Elsewhere the type of a directory entry tells all that matters, at no cost.
HAS_PLACEHOLDERS = sys.platform != "linux"


def status_of(info: os.stat_result) -> Status:
    """Whether what `lstat` describes is to be read (or, if a folder, entered), or else why not."""
    if stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == _JUNCTION:
        return Status.LINK
    if (
        getattr(info, "st_file_attributes", 0) & _RECALLED
        or getattr(info, "st_flags", 0) & _DATALESS
    ):
        return Status.ONLINE_ONLY
    if stat.S_ISREG(info.st_mode) or stat.S_ISDIR(info.st_mode):
        return Status.UNREAD
    return Status.SPECIAL


def walk(targets: Iterable[str], scope: Scope, progress: Progress) -> Files:
    """Everything at or below the targets. Files to read have status UNREAD."""
    progress.begin(Stage.FINDING)
    found = _Walk(scope)
    for target in targets:
        found.folders += scope.roots_within(target)
        found.look_at(target)
    while found.folders:
        found.enter(found.folders.pop(), progress)
    return found.files()


def would_enter(folder: str, scope: Scope) -> bool:
    """Whether a walk that came to this path would look inside."""
    trial = _Walk(scope)
    trial.look_at(folder)
    return bool(trial.folders) and trial.entries_of(folder) is not None


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self.folders: list[str] = []
        self._scope = scope
        self._paths: list[str] = []
        self._facts: list[tuple[int, float, float, int, int]] = []
        self._packed: list[Array] = []
        self._skipped: list[tuple[int, Status, int]] = []

    def entries_of(self, folder: str) -> dict[str, os.DirEntry[str]] | None:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except FileNotFoundError:
            return None
        except OSError as error:
            self._skip(folder, Status.UNREADABLE, error.errno)
            return None
        if not self._scope.markers.isdisjoint(entries) and not self._scope.is_root(folder):
            self._skip(folder, Status.EXCLUDED)
            return None
        return entries

    def enter(self, folder: str, progress: Progress) -> None:
        scope, paths, facts = self._scope, self._paths, self._facts
        entries = self.entries_of(folder) or {}
        left_out = scope.left_out(list(map(_PATH, entries.values())), entries)
        is_usual = not (HAS_PLACEHOLDERS or scope.filters_files)
        names, depth = sorted(entries), len(self.folders)
        for start in range(0, len(names), _PACK_EVERY):
            before = len(paths)
            for name in names[start : start + _PACK_EVERY]:
                entry = entries[name]
                path = entry.path
                try:
                    if is_usual and entry.is_file(follow_symlinks=False) and path not in left_out:
                        facts.append(_FACTS(entry.stat(follow_symlinks=False)))
                        paths.append(path)
                        continue
                except OSError:
                    pass
                self._note(path, name, path in left_out)
            if len(facts) >= _PACK_EVERY:
                self._pack()
            progress.advance(len(paths) - before)
        # Entering folders in order leaves the paths nearly sorted.
        self.folders[depth:] = self.folders[depth:][::-1]

    def look_at(self, path: str) -> None:
        name = os.path.basename(path)
        self._note(path, name, bool(self._scope.left_out([path], [name])))

    def _note(self, path: str, name: str, is_left_out: bool) -> None:
        scope = self._scope
        if scope.is_root(path) or scope.is_own(path):
            return None
        try:
            info = os.lstat(path)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            return self._skip(path, Status.UNREADABLE, error.errno)
        status = Status.EXCLUDED if is_left_out else status_of(info)
        if status != Status.UNREAD:
            self._skip(path, status)
        elif stat.S_ISDIR(info.st_mode):
            self.folders.append(path)
        elif scope.admits(name, info.st_size):
            size, modified, changed, inode, device = _FACTS(info)
            # ReFS has 128-bit file numbers. 0 stands for "not known".
            self._facts.append((size, modified, changed, 0 if inode >> 64 else inode, device))
            self._paths.append(path)
        else:
            self._skip(path, Status.EXCLUDED)
        return None

    def files(self) -> Files:
        self._pack()
        items = joined(self._packed, ITEM)
        items["status"][items["size"] == 0] = Status.EMPTY
        rows, statuses, errors = np.array(self._skipped, np.int64).reshape(-1, 3).T
        items["status"][rows], items["error"][rows] = statuses, errors
        order = sorted(range(len(items)), key=self._paths.__getitem__)
        return Files.listed([self._paths[at] for at in order], items.take(order))

    def _skip(self, path: str, status: Status, error: int | None = None) -> None:
        self._skipped.append((len(self._paths), status, error or 0))
        self._paths.append(path)
        self._facts.append(_NO_FACTS)

    def _pack(self) -> None:
        if len(self._paths) >= MAX_FILES:
            raise DupfinderError(f"more than {MAX_FILES:,} files: choose fewer folders")
        items = np.zeros(len(self._facts), ITEM)
        items[list(_STAT.names or ())] = np.array(self._facts, _STAT)
        items["key"] = _keys(self._paths[len(self._paths) - len(items) :], items)
        self._packed.append(items)
        self._facts.clear()


def _keys(paths: list[str], items: Array) -> Array:
    """Not by device, whose number may change each time a drive is plugged in."""
    names = "\0".join(paths).encode(errors="surrogatepass").split(b"\0")
    keys = np.fromiter(map(xxhash.xxh3_64_intdigest, names), np.uint64, len(paths))
    for field in ("size", "modified", "changed", "inode"):
        keys = mix(keys + items[field].view(np.uint64))
    return keys
