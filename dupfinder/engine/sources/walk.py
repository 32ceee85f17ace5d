"""Listing the files below some paths. Nothing is opened and no link is followed."""

import os
import stat
import sys
from collections.abc import Iterable
from operator import attrgetter

import numpy as np

from ..errors import DupfinderError
from ..records import CONTENT, MAX_FILES, STAT, Files, Status, is_within
from ..runtime.progress import Progress, Stage
from .scope import Scope

# Windows: FILE_ATTRIBUTE_OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS. macOS: SF_DATALESS.
_RECALLED = 0x1000 | 0x40000 | 0x400000
_DATALESS = 0x40000000
_JUNCTION = 0xA0000003

_FACTS = attrgetter("st_size", "st_mtime", "st_ctime", "st_ino", "st_dev")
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
    """Everything at or below the targets, sorted by path. Files to read have status UNREAD."""
    progress.begin(Stage.FINDING)
    found = _Walk(scope)
    for target in targets:
        found.folders += [root for root in scope.roots if is_within(root, target)]
        if target not in scope.roots:
            found.look_at(target, os.path.basename(target))
    while found.folders:
        found.enter(found.folders.pop(), progress)
    return found.files()


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self.folders: list[str] = []
        self._scope = scope
        self._paths: list[str] = []
        self._facts: list[tuple[int, float, float, int, int]] = []
        self._packed: list[np.ndarray] = []
        self._skipped: list[tuple[int, Status, int]] = []

    def enter(self, folder: str, progress: Progress) -> None:
        scope, paths, facts = self._scope, self._paths, self._facts
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except FileNotFoundError:
            return None
        except OSError as error:
            return self._skip(folder, Status.UNREADABLE, error.errno)
        if not scope.markers.isdisjoint(entries) and folder not in scope.roots:
            return self._skip(folder, Status.EXCLUDED)
        all_unusual, unusual = HAS_PLACEHOLDERS or scope.filters_files, scope.may_leave_out
        names, depth = sorted(entries), len(self.folders)
        for start in range(0, len(names), _PACK_EVERY):
            before = len(paths)
            for name in names[start : start + _PACK_EVERY]:
                entry = entries[name]
                try:
                    if entry.is_file(follow_symlinks=False) and not (all_unusual or unusual(name)):
                        facts.append(_FACTS(entry.stat(follow_symlinks=False)))
                        paths.append(entry.path)
                        continue
                except OSError:
                    pass
                self.look_at(entry.path, name)
            if len(facts) >= _PACK_EVERY:
                self._pack()
            progress.advance(len(paths) - before)
        # Entering folders in order leaves the paths nearly sorted.
        self.folders[depth:] = self.folders[depth:][::-1]
        return None

    def look_at(self, path: str, name: str) -> None:
        scope = self._scope
        if path in scope.roots or scope.is_own(path):
            return None
        try:
            info = os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return self._skip(path, Status.UNREADABLE, error.errno)
        status = Status.EXCLUDED if scope.excludes(path, name) else status_of(info)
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
        stats = np.frombuffer(bytearray().join(part.data for part in self._packed), STAT)
        contents = np.zeros(len(stats), CONTENT)
        contents["status"] = np.where(stats["size"] == 0, Status.EMPTY, Status.UNREAD)
        rows, statuses, errors = np.array(self._skipped, np.int64).reshape(-1, 3).T
        contents["status"][rows], contents["error"][rows] = statuses, errors
        order = sorted(range(len(stats)), key=self._paths.__getitem__)
        return Files(self._paths, stats, contents).take(np.array(order, np.int64))

    def _skip(self, path: str, status: Status, error: int | None = None) -> None:
        self._skipped.append((len(self._paths), status, error or 0))
        self._paths.append(path)
        self._facts.append(_NO_FACTS)

    def _pack(self) -> None:
        if len(self._paths) >= MAX_FILES:
            raise DupfinderError(f"more than {MAX_FILES:,} files: choose fewer folders")
        self._packed.append(np.array(self._facts, STAT))
        self._facts.clear()
