"""What one refresh found: the files, which of them are equal, and which pairs of texts match."""

import functools
import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..files import NO_SLOT, Files
from ..formats.table import FORMATS
from ..indexes import FileId, FileIds
from ..layout.layout import Layout
from ..layout.places import Places
from ..layout.units import Units
from ..outcomes import Extra, Status
from ..records import File, Match
from ..settings import ScanSettings
from ..sketch.minhash import overlaps
from ..sketch.simhash import distances
from ..wording import local_time
from .classes import Classes
from .closeness import first_thresholds
from .families import Families, families_of
from .pairs import Pairs
from .proofs import Proofs
from .relations import Relation, Relations, shares


class Totals(NamedTuple):
    """How many files were compared as text, compared by bytes only, and skipped."""

    text: int
    by_bytes: int
    skipped: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    roots: tuple[str, ...]
    offline: tuple[str, ...]
    settings: ScanSettings
    files: Files
    sketches: Array  # by slot
    classes: Classes
    proofs: Proofs
    pairs: Pairs
    layout: Layout

    def is_final_for(self, files: Files, offline: tuple[str, ...]) -> bool:
        """Whether working it out again for these files would give the same."""
        is_proved = not self.proofs.records["is_passing"].any()
        return is_proved and files == self.files and offline == self.offline

    @functools.cached_property
    def counts(self) -> dict[Status, int]:
        """How many files had each outcome. An excluded or unreadable folder counts as one."""
        counts = np.bincount(self.classes.status).tolist()
        return {Status(status): count for status, count in enumerate(counts) if count}

    @property
    def totals(self) -> Totals:
        text = self.counts.get(Status.TEXT, 0)
        skipped = sum(count for status, count in self.counts.items() if status.skipped)
        return Totals(text, len(self.files) - text - skipped, skipped)

    def file(self, file: FileId) -> File:
        item, content = self.files.items[file], self.files.contents[file]
        error = self.files.error(file)
        return File(
            id=file,
            path=self.files.paths[file],
            status=Status(self.classes.status[file]),
            error=os.strerror(error) if error else "",
            size=int(item["size"]),
            modified=local_time(item["modified"]),
            digest=self.files.digest(file),
            words=int(self.words(FileIds(np.array([file])))[0]),
            created=local_time(content["created"]) if content["created"] else None,
            edited=local_time(content["edited"]) if content["edited"] else None,
            extras=Extra(int(content["extras"])),
            members=int(content["members"]),
        )

    def words(self, files: FileIds) -> Array:
        slots, words = self.files.slots[files], np.zeros(len(files), np.int64)
        words[slots != NO_SLOT] = self.sketches["summary"]["words"][slots[slots != NO_SLOT]]
        return words

    def with_status(self, status: Status) -> list[FileId]:
        return list(map(FileId, np.flatnonzero(self.classes.status == status).tolist()))

    @property
    def places(self) -> Places:
        return self.layout.places

    @property
    def units(self) -> Units:
        return self.layout.units

    @functools.cached_property
    def families(self) -> Families:
        return families_of(self.pairs)

    @functools.cached_property
    def nearest(self) -> Array:
        """For each class, the other of its closest pair, or -1."""
        nearest, ends = np.full(len(self.classes.lead), -1), np.column_stack(self.pairs.unpacked())
        nearest[ends.ravel()[::-1]] = ends[::-1].ravel()
        return nearest

    @functools.cached_property
    def histogram(self) -> list[int]:
        """For each distance on the slider, how many files have their closest match there."""
        copies, beyond = self.classes.copies, self.settings.fingerprint.max_threshold + 1
        closest = np.where(copies > 1, 0, beyond)
        first, second = self.pairs.unpacked()
        distance = first_thresholds(self.pairs.measures, first, second)
        np.minimum.at(closest, first, distance)
        np.minimum.at(closest, second, distance)
        return list(map(int, np.bincount(closest, copies, beyond + 1)[:beyond]))

    @functools.cached_property
    def kin(self) -> Array:
        """For each file, a number that only those with its words and its format share."""
        return np.asarray(self.classes.of_file * len(FORMATS) + self.proofs.formats)

    def differences(self, first: FileId, second: FileId) -> tuple[str, ...]:
        """What besides words is known to differ. Across formats, nothing can be known."""
        proofs, of_file = self.proofs, self.classes.of_file
        if (
            proofs.same[first] == proofs.same[second]
            or proofs.formats[first] != proofs.formats[second]
        ):
            return ()
        if of_file[first] == of_file[second]:
            return proofs.differences(first, second)
        extras = self.files.contents["extras"]
        return tuple(extra.label for extra in Extra(int(extras[first] ^ extras[second])))

    def differences_of_each(self, files: FileIds, others: FileIds) -> list[tuple[str, ...]]:
        """`differences` for many pairs, of which most are sure to have none."""
        proofs, of_file, extras = self.proofs, self.classes.of_file, self.files.contents["extras"]
        is_told = (of_file[files] == of_file[others]) | (extras[files] != extras[others])
        may_differ = is_told & (proofs.same[files] != proofs.same[others])
        found: list[tuple[str, ...]] = [()] * len(files)
        for at in np.flatnonzero(may_differ).tolist():
            found[at] = self.differences(files[at], others[at])
        return found

    def fingerprint(self, file: FileId) -> bytes | None:
        """Its SimHash, unless it has too little text for one."""
        own = self.classes.of_file[file]
        return self.pairs.fingerprints[own].tobytes() if 0 <= own < len(self.pairs.texts) else None

    def relation(self, first: FileId, second: FileId) -> Relation | None:
        """How any two files relate, or None if there is nothing to compare them by."""
        files = FileIds(np.array([first, second]))
        own, other = self.classes.of_file[files]
        if own != other and not (self.fingerprint(first) and self.fingerprint(second)):
            return None
        found = self.compare(files[:1], files[1:])
        match, distance, similarity = (int(column[0]) for column in found)
        sizes = (1, 1) if own == other else self.classes.texts["shingles"][[own, other]].tolist()
        return Relation(
            Match(match),
            distance,
            similarity,
            *shares(100 if own == other else similarity, *sizes),
            has_same_words=bool(own == other),
            are_the_same=bool(self.proofs.same[first] == self.proofs.same[second]),
            differs=self.differences(first, second),
        )

    def compare(self, files: FileIds, others: FileIds) -> Relations:
        """The two of a pair must be of one class or both have a fingerprint, as in a group."""
        classes, pairs = self.classes, self.pairs
        match = np.full(len(files), Match.IDENTICAL, np.uint8)
        match[classes.same_bytes[files] != classes.same_bytes[others]] = Match.SAME_TEXT
        distance, similarity = np.zeros(len(files), np.int16), np.full(len(files), 100, np.uint8)
        a, b = classes.of_file[files], classes.of_file[others]
        same, formats = self.proofs.same, self.proofs.formats
        disproved = (same[files] != same[others]) & (formats[files] == formats[others])
        match[disproved], similarity[disproved] = Match.SIMILAR, 99
        apart = np.flatnonzero(a != b)
        a, b = a[apart], b[apart]
        same_words = classes.texts["skeleton"][a] == classes.texts["skeleton"][b]
        other_numbers = classes.texts["numbers"][a] != classes.texts["numbers"][b]
        match[apart] = np.where(same_words & other_numbers, Match.NUMBERS_DIFFER, Match.SIMILAR)
        distance[apart] = distances(pairs.fingerprints, a, b)
        overlap = overlaps(pairs.signatures, pairs.slots[a], pairs.slots[b])
        similarity[apart] = np.minimum(np.rint(100 * overlap), 99)
        return Relations(match, distance, similarity)
