"""The last check before a move: the safety rule, asked about the files as they are now."""

import errno
import os
import stat
from operator import attrgetter
from pathlib import Path

from ..paths import Region
from ..runtime.progress import Progress
from ..sources.digest import digest_of, open_file
from ..sources.sidecars import is_sidecar, owner_of
from ..storage import journal
from ..storage.journal import Decision
from ..storage.ledger import ledger_file
from ..storage.preferences import preferences_file, protected_folders
from ..storage.protected import remembered
from .plan import Part, Plan, Removal
from .protection import Protection
from .safety import Copy, Fault, objection
from .trees import STATE, entries_of

_VERSION = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")


class LastCheck:
    """The safety rule's facts, read from the disk."""

    def __init__(self, plan: Plan, progress: Progress) -> None:
        self._plan, self._progress = plan, progress
        self._stores = preferences_file(), ledger_file()
        self._real_folders: set[tuple[str, int, int]] = set()
        self._kept: set[str] = set()
        self._faults: dict[Copy, Fault | None] = {}
        self._stamps: object = None
        self._protection = Protection(())
        self._decisions: list[Decision] = []
        self._leaving = {removal.item.path for removal in plan.removals}
        self._folders_leaving = Region(one.item.path for one in plan.removals if one.is_folder)
        self._read: dict[str, os.stat_result] = {}  # the files, as they were before reading

    def approve(self, removal: Removal) -> tuple[os.stat_result, object]:
        """Raises OSError unless it may go. Returns its stat, and a folder's state, as checked."""
        self._read.clear()
        self._faults.clear()
        self.catch_up()
        path, state = removal.item.path, None
        parts = [Part(removal.item, removal.kept)] if removal.parts is None else removal.parts
        if removal.is_folder:
            found, state = os.lstat(path), self._state_of_folder(removal)
        for item, kept in parts:
            if reason := objection(item, kept, self):
                about = (
                    f"“{os.path.relpath(item.path, path)}” in it must stay: " * removal.is_folder
                )
                raise OSError(errno.ESTALE, about + reason)
        # Reading a large file takes long enough for either to change meanwhile.
        if any(_VERSION(os.lstat(one)) != _VERSION(was) for one, was in self._read.items()):
            raise OSError(errno.ESTALE, "it or the copy to keep changed just now")
        self._kept = {kept.path for _, kept in parts}
        return found if removal.is_folder else self._read[path], state

    def _state_of_folder(self, removal: Removal) -> object:
        """Raises OSError if it holds anything that the plan has not compared."""
        folder, planned = removal.item.path, {item.path for item, _ in removal.parts or ()}
        if self.is_behind_link(os.path.join(folder, "any")):
            raise OSError(errno.ESTALE, f"it {Fault.REPLACED}")
        entries = dict(entries_of(folder))
        for name, info in [("", os.lstat(folder)), *entries.items()]:
            path = os.path.join(folder, name)
            if stat.S_ISDIR(info.st_mode):
                if self.is_protected(os.path.join(path, "any")):
                    raise OSError(errno.EPERM, "it is or holds a protected folder")
            elif path not in planned and not (owner_of(path) in planned and is_sidecar(path)):
                raise OSError(errno.ESTALE, f"“{name}” in it was not compared")
        return {name: STATE(info) for name, info in entries.items()}

    def confirm_kept(self) -> None:
        """Asked once the file is taken, which takes the kept one too if they were one file."""
        for kept in self._kept:
            try:
                # Opened, since the system may answer a stat from memory.
                os.close(open_file(kept))
                is_there = _VERSION(os.lstat(kept)) == _VERSION(self._read[kept])
            except OSError:
                is_there = False
            if not is_there:
                raise OSError(errno.ESTALE, "the copy to keep changed just now")

    def is_protected(self, path: str) -> bool:
        return self._protection.covers(path)

    def is_leaving(self, path: str) -> bool:
        return path in self._leaving or path in self._folders_leaving

    def fault(self, copy: Copy) -> Fault | None:
        if copy not in self._faults:
            self._faults[copy] = self._fault(copy)
        return self._faults[copy]

    def _fault(self, copy: Copy) -> Fault | None:
        try:
            self._read[copy.path] = info = os.lstat(copy.path)
            if not stat.S_ISREG(info.st_mode) or self.is_behind_link(copy.path):
                return Fault.REPLACED
            is_same = digest_of(copy.path, self._progress) == int(copy.digest, 16)
        except FileNotFoundError, NotADirectoryError:
            return Fault.GONE
        except OSError:
            return Fault.UNREADABLE
        return None if is_same else Fault.CHANGED

    def are_one_file(self, item: Copy, kept: Copy) -> bool:
        own, other = self._read[item.path], self._read[kept.path]
        return bool(own.st_ino) and os.path.samestat(own, other)

    def are_apart(self, item: Copy, kept: Copy) -> bool:
        return any(one.sets_apart(item.path, kept.path) for one in self._decisions)

    def is_behind_link(self, path: str) -> bool:
        folder = os.path.dirname(path)
        info = os.stat(folder)
        if (known := (folder, info.st_dev, info.st_ino)) not in self._real_folders:
            if os.path.realpath(folder) != folder:
                return True
            self._real_folders.add(known)
        return False

    def catch_up(self) -> None:
        """The user may have protected a folder or set a file apart since, in another process."""
        stamps = [_stamp(path) for path in self._stores]
        if stamps != self._stamps:
            folders = {*self._plan.protected, *protected_folders()}
            self._protection = Protection(folders, remembered())
            self._decisions = journal.decisions(other_than=self._plan.decisions)
            self._stamps, self._real_folders = stamps, set()


def _stamp(path: Path) -> object:
    try:
        return _VERSION(os.stat(path))
    except OSError:
        return None
