"""From folders and archives that are to go, to removals with a kept copy of each file."""

import os
from collections.abc import Iterator, Mapping

from .. import locations
from ..arrays import Array
from ..cleanup.plan import Part, Removal
from ..cleanup.safety import Copy, Fault, Refusal
from ..folders.holdings import Holdings, Role
from ..folders.unit_copies import unit_copies
from ..indexes import FileId
from ..paths import is_within
from ..runtime.progress import Progress
from ..sources.digest import digest_of
from .keep import Keeper
from .obstacles import Obstacles


class _Stays(Exception):
    """Its message says why."""


class FolderPlanner:
    """`going` has each folder with the one that it relies on. `leaving` flags every file that goes.

    `stand_ins` has, for files that go because another is provably the same, that other.
    """

    def __init__(
        self,
        holdings: Holdings,
        keeper: Keeper,
        going: Mapping[str, str],
        leaving: Array,
        stand_ins: Mapping[str, Copy],
    ) -> None:
        self._holdings, self._obstacles, self._table = (
            holdings,
            Obstacles(holdings, keeper),
            holdings.snapshot.files,
        )
        self._going, self._leaving, self._stand_ins = going, leaving, stand_ins
        self._fixed = *holdings.snapshot.roots, *locations.personal_folders()

    def plan(self, progress: Progress) -> tuple[list[Removal], list[tuple[str, str]]]:
        """The removals, and the folders that must stay with the reason."""
        removals, refused = [], []
        for folder in sorted(self._going):
            try:
                removals += self._removals(folder, progress)
            except _Stays as reason:
                refused.append((folder, str(reason)))
        return removals, refused

    def _removals(self, folder: str, progress: Progress) -> list[Removal]:
        holdings, other_path = self._holdings, self._last_relied_on(folder)
        holder, other = holdings.find(folder), holdings.find(other_path)
        if holder is None:
            raise _Stays(f"it {Fault.UNREADABLE}")
        if other is None:
            raise _Stays(f"the copy to keep {Fault.GONE}")
        if (obstacle := self._obstacles.of(holder, other)) and obstacle.stops_a_tick:
            raise _Stays(obstacle[0].lower() + obstacle[1:])
        in_units = unit_copies(holdings, holder, other, lambda file: not self._leaving[file])
        if in_units is None:
            raise _Stays("no whole copy stays of a unit in it")
        entries = [one for one in holdings.entries(holder) if holdings.roles[one] == Role.COMPARED]
        kept = [
            self._copy(in_units[one]) if one in in_units else self._kept(one, other)
            for one in entries
        ]
        if not all(is_within(copy.path, other_path) for copy in kept):
            other_path = _folder_of_all([copy.path for copy in kept]) or other_path
        if (archive := holdings.archive(holder)) is not None:
            item, size = self._archive(archive, progress), int(holdings.sizes[archive])
            parts = (Part(item, copy) for copy in dict.fromkeys(kept))
            return [Removal.of_spare(item, Copy(other_path, ""), size, parts)]
        files = [
            (Part(self._copy(one), copy), int(holdings.sizes[one]))
            for one, copy in zip(entries, kept, strict=True)
        ]
        return list(self._pieces(folder, other_path, files))

    def _last_relied_on(self, folder: str) -> str:
        """The folder that it relies on may go as well, relying on a third."""
        seen = {folder}
        while folder in self._going:
            if (folder := self._going[folder]) in seen:
                raise _Stays(Refusal.KEPT_MARKED)
            seen.add(folder)
        return folder

    def _pieces(self, folder: str, other: str, files: list[tuple[Part, int]]) -> Iterator[Removal]:
        """A chosen folder, the system's Downloads or a drive stays, and is emptied by pieces."""
        if not (any(is_within(one, folder) for one in self._fixed) or os.path.ismount(folder)):
            yield Removal.of_folder(
                folder, other, sum(size for _, size in files), [part for part, _ in files]
            )
            return
        inner: dict[str, list[tuple[Part, int]]] = {}
        for part, size in files:
            name, is_deeper, _ = os.path.relpath(part.item.path, folder).partition(os.sep)
            if is_deeper:
                inner.setdefault(os.path.join(folder, name), []).append((part, size))
            else:
                yield Removal.of_spare(*part, size)
        for path, own in inner.items():
            yield from self._pieces(path, other, own)

    def _kept(self, entry: int, other: int) -> Copy:
        holdings, files = self._holdings, len(self._table)
        there = holdings.copies_of(entry, holdings.starts[other], holdings.stops[other])
        name = os.path.basename(holdings.path(entry))
        if not len(there):
            raise _Stays(f"the copy to keep no longer has “{name}”")
        # Its copy there may go too, for a better one.
        for copies in (there, holdings.copies_of(entry, 0, files)):
            for copy in copies[~self._leaving[copies]]:
                if entry >= files or not holdings.are_one_file(entry, copy):
                    return self._copy(int(copy))
        if stand_in := self._stand_ins.get(holdings.path(int(there[0]))):
            return stand_in
        raise _Stays(f"no copy of “{name}” stays")

    def _copy(self, file: int) -> Copy:
        return Copy(self._table.paths[file], self._holdings.digest(FileId(file)))

    def _archive(self, file: FileId, progress: Progress) -> Copy:
        """Only its members have been read, so it is digested now, if it is as it was then."""
        path, item = self._table.paths[file], self._table.items[file]
        try:
            digest, now = digest_of(path, progress), os.lstat(path)
        except OSError:
            raise _Stays(f"it {Fault.UNREADABLE}") from None
        if (now.st_size, now.st_mtime, now.st_ctime) != (
            item["size"],
            item["modified"],
            item["changed"],
        ):
            raise _Stays(f"it {Fault.CHANGED}")
        return Copy(path, f"{digest:032x}")


def _folder_of_all(paths: list[str]) -> str:
    """Empty if they are on several drives."""
    try:
        return os.path.commonpath(map(os.path.dirname, paths))
    except ValueError:
        return ""
