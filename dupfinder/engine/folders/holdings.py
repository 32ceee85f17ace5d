"""What each folder and archive holds.

An *entry* is a file of the snapshot, or after those a member of an archive. A *holder* is a folder
of the snapshot's tree, or after those an archive. Each holder's entries are one stretch.
"""

import functools
import os
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import xxhash

from ..arrays import Array, bounds_of, classify
from ..indexes import FileId, FileIds, FolderId
from ..layout.places import Places
from ..layout.tree import Tree
from ..layout.units import NO_UNIT, Unit, find_units
from ..outcomes import Status
from ..records import are_skipped
from ..relate.snapshot import Snapshot
from ..runtime.bits import mix, u64
from ..settings import LITTER
from ..sources.archives import Member
from ..sources.same_size import identities
from .archives import Archives

EMPTY_DIGEST = xxhash.xxh3_128_intdigest(b"")
_LOW_HALF = 2**64 - 1
_LITTER = frozenset(name.lower() for name in LITTER)
NO_HOLDER = -1


class Role(IntEnum):
    COMPARED = 0
    UNCOMPARED = 1  # excluded, a link, unreadable and so on
    LITTER = 2  # not compared either, but no difference between folders
    SIDECAR = 3  # a "._" file, which goes with its file


@dataclass(frozen=True, eq=False)
class Holdings:
    snapshot: Snapshot
    archives: Archives

    # For each entry.

    @functools.cached_property
    def sizes(self) -> Array:
        sizes = np.array([max(member.size, 0) for _, member in self._members], np.int64)
        return np.asarray(np.r_[self.snapshot.files.items["size"], sizes])

    @functools.cached_property
    def roles(self) -> Array:
        table, status = self.snapshot.files, self.snapshot.files.status
        roles = np.zeros(len(self.sizes), np.uint8)
        odd = np.flatnonzero(are_skipped(status) & (status != Status.EMPTY)).tolist()
        for entry, (_, member) in enumerate(self._members, len(table)):
            name = member.name.rpartition("/")[2]
            if member.size < 0 or name.lower() in _LITTER or name.startswith("._"):
                odd.append(entry)
        for entry in odd:
            folder, name = os.path.split(self.path(entry))
            if name.startswith("._"):
                has_its_file = table.find(os.path.join(folder, name[2:])) is not None
                roles[entry] = Role.SIDECAR if has_its_file else Role.LITTER
            else:
                roles[entry] = Role.LITTER if name.lower() in _LITTER else Role.UNCOMPARED
        return roles

    @functools.cached_property
    def contents(self) -> Array:
        """A number that only entries with the same bytes share."""
        table = self.snapshot.files
        digests = [member.digest & _LOW_HALF for _, member in self._members]
        keys = np.r_[table.short_digests, np.array(digests, u64)]
        keys[list(self.archives.digests)] = [
            one & _LOW_HALF for one in self.archives.digests.values()
        ]
        unknown = mix(np.arange(1, len(keys) + 1, dtype=u64))
        keys = np.where(keys == 0, unknown, keys)
        # Only the first name of a file is read.
        linked = np.flatnonzero(
            (self.snapshot.classes.status == Status.LINK)
            & (self.roles[: len(table)] == Role.COMPARED)
        )
        if len(linked):
            names, first, _ = classify(identities(table.items) + mix(table.items["size"].view(u64)))
            keys[linked] = keys[first[names[linked]]]
        keys[self.sizes == 0] = EMPTY_DIGEST & _LOW_HALF
        return classify(np.where(self.roles == Role.COMPARED, keys, unknown))[0]

    @functools.cached_property
    def copies(self) -> tuple[Array, Array]:
        """The entries by their content and then in order, and the bounds of each content."""
        count = len(self.contents)
        return np.sort(self.contents * count + np.arange(count)) % max(count, 1), bounds_of(
            np.bincount(self.contents)
        )

    @functools.cached_property
    def holder_of(self) -> Array:
        archives = np.repeat(np.arange(len(self.archive_files)), np.diff(self._member_bounds))
        return np.asarray(np.r_[self.tree.of_file, len(self.tree) + archives])

    @functools.cached_property
    def units(self) -> tuple[list[Unit], Array]:
        """Also those within archives, and each entry's place among them or NO_UNIT."""
        on_disk, paths = (
            self.snapshot.units,
            [self.path(e) for e in range(len(self.snapshot.files), len(self.sizes))],
        )
        order = sorted(range(len(paths)), key=paths.__getitem__)
        paths = [paths[at] for at in order]
        packed = find_units(
            paths,
            Places(Tree.of(paths), ()),
            [self.holder_path(h) for h in range(len(self.tree), len(self))],
        )
        of_member = np.empty(len(paths), np.int32)
        of_member[order] = np.where(
            packed.of_file == NO_UNIT, NO_UNIT, packed.of_file + len(on_disk.units)
        )
        return [*on_disk.units, *packed.units], np.r_[on_disk.of_file, of_member]

    def path(self, entry: int) -> str:
        """A member's goes on from its archive's."""
        table = self.snapshot.files
        if entry < len(table):
            return table.paths[entry]
        file, member = self._members[entry - len(table)]
        return table.paths[file] + os.sep + member.name.replace("/", os.sep)

    def entry_at(self, path: str) -> int | None:
        file = self.snapshot.files.find(path)
        return self._members_by_path.get(path) if file is None else file

    def digest(self, file: FileId) -> str:
        """Of a file that has a copy. A further name of a file goes by the first."""
        table = self.snapshot.files
        if not self.sizes[file]:
            return f"{EMPTY_DIGEST:032x}"
        for one in (
            [file] if table.short_digests[file] else FileIds(self.copies_of(file, 0, len(table)))
        ):
            if table.short_digests[one]:
                return table.digest(one)
            if one in self.archives.digests:
                return f"{self.archives.digests[one]:032x}"
        return ""

    def are_one_file(self, file: int, other: int) -> bool:
        """As two hard links are."""
        inodes, devices = (self.snapshot.files.items[name] for name in ("inode", "device"))
        return bool(
            inodes[file] and inodes[file] == inodes[other] and devices[file] == devices[other]
        )

    def copies_of(self, entry: int, start: int, stop: int) -> Array:
        """The entries with its bytes, within this stretch."""
        entries, bounds = self.copies
        own = entries[bounds[self.contents[entry]] : bounds[self.contents[entry] + 1]]
        return np.asarray(own[own.searchsorted(start) : own.searchsorted(stop)])

    # For each holder.

    @property
    def tree(self) -> Tree:
        return self.snapshot.places.tree

    def __len__(self) -> int:
        return len(self.tree) + len(self.archive_files)

    @functools.cached_property
    def archive_files(self) -> FileIds:
        readable = [file for file, one in self.archives.contents.items() if one.members]
        return FileIds(np.array(sorted(readable), np.int64))

    @functools.cached_property
    def starts(self) -> Array:
        return np.asarray(np.r_[self.tree.starts, self._member_bounds[:-1]])

    @functools.cached_property
    def stops(self) -> Array:
        return np.asarray(np.r_[self.tree.stops, self._member_bounds[1:]])

    @functools.cached_property
    def is_scanned(self) -> Array:
        """False for the folders above the chosen ones."""
        roots = np.zeros(len(self.tree), np.int64)
        roots[[at for root in self.snapshot.roots if (at := self.tree.find(root)) is not None]] = 1
        return np.asarray(
            np.r_[self.tree.inherited(roots) > 0, np.ones(len(self.archive_files), bool)]
        )

    @functools.cached_property
    def parents(self) -> Array:
        """NO_HOLDER for an outermost chosen folder, and for an archive."""
        parents = np.where(self.is_scanned[self.tree.parents], self.tree.parents, NO_HOLDER)
        return np.asarray(np.r_[parents, np.full(len(self.archive_files), NO_HOLDER)])

    def totals(self, values: Array) -> Array:
        """The sum of a value over its entries."""
        sums = bounds_of(values)
        return np.asarray(sums[self.stops] - sums[self.starts])

    def entries(self, holder: int) -> range:
        return range(self.starts[holder], self.stops[holder])

    def archive(self, holder: int) -> FileId | None:
        return self.archive_files[holder - len(self.tree)] if holder >= len(self.tree) else None

    def holder_path(self, holder: int) -> str:
        file = self.archive(holder)
        return self.tree.path(FolderId(holder)) if file is None else self.snapshot.files.paths[file]

    def find(self, path: str) -> int | None:
        if (file := self.snapshot.files.find(path)) is None:
            return self.tree.find(path)
        at = int(self.archive_files.searchsorted(file))
        return len(self.tree) + at if file in self.archive_files[at : at + 1] else None

    @functools.cached_property
    def _members(self) -> list[tuple[FileId, Member]]:
        contents = self.archives.contents
        return [
            (file, one) for file in self.archive_files.tolist() for one in contents[file].members
        ]

    @functools.cached_property
    def _members_by_path(self) -> dict[str, int]:
        return {
            self.path(entry): entry for entry in range(len(self.snapshot.files), len(self.sizes))
        }

    @functools.cached_property
    def _member_bounds(self) -> Array:
        counts = (len(self.archives.contents[file].members) for file in self.archive_files.tolist())
        return len(self.snapshot.files) + bounds_of(counts)
