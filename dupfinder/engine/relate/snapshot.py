"""What one refresh found: the files, which of them are equal, and which pairs of texts match."""

import functools
import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, classify, repeated, sort_key
from ..indexes import ClassId, Column, FileId, FileIds
from ..records import FILE_BITS, MAX_FILES, File, Files, Match, Status
from ..runtime.progress import Progress, Stage
from ..settings import ScanSettings
from ..sketch.minhash import overlaps
from ..sketch.simhash import distances
from ..sketch.store import FingerprintStore
from ..wording import local_time
from .pairs import Pairs, find_pairs
from .relations import Relation, Relations, shares

# With fewer distinct shingles a fingerprint is noise, so such a text matches only its equals.
FEW_SHINGLES = 8


class Totals(NamedTuple):
    """How many files were compared as text, compared by bytes only, and skipped."""

    text: int
    by_bytes: int
    skipped: int


@dataclass(frozen=True, eq=False)
class Classes:
    """Files with the same bytes or the same text are one class.

    The first classes are the texts that have a usable fingerprint, in the order of `Pairs.texts`.
    """

    status: Array  # of each file, with further hard links set aside
    same_bytes: Array  # for each file, a number that only files with its bytes share; -1 as below
    of_file: Column[FileId, ClassId]  # -1 for a file that was skipped, or that no other can equal
    lead: Column[ClassId, FileId]  # the file that stands for each class
    copies: Array  # the number of its files
    texts: Array  # the CONTENT record of each class that has a fingerprint

    @property
    def comparable(self) -> FileIds:
        return FileIds(np.flatnonzero(self.of_file >= 0))


@dataclass(frozen=True, eq=False)
class Snapshot:
    roots: tuple[str, ...]
    offline: tuple[str, ...]
    settings: ScanSettings
    files: Files
    classes: Classes
    pairs: Pairs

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
        stat, content = self.files.stats[file], self.files.contents[file]
        return File(
            id=file,
            path=self.files.paths[file],
            status=Status(self.classes.status[file]),
            error=os.strerror(content["error"]) if content["error"] else "",
            size=int(stat["size"]),
            modified=local_time(stat["modified"]),
            digest=self.files.digest(file),
            words=int(content["words"]),
        )

    def with_status(self, status: Status) -> list[FileId]:
        return list(map(FileId, np.flatnonzero(self.classes.status == status).tolist()))

    @functools.cached_property
    def histogram(self) -> list[int]:
        """For each distance on the slider, how many files have their closest match there."""
        copies, beyond = self.classes.copies, self.settings.fingerprint.max_threshold + 1
        closest = np.where(copies > 1, 0, beyond)
        first, second, distance = self.pairs.unpacked()
        np.minimum.at(closest, first, distance)
        np.minimum.at(closest, second, distance)
        return list(map(int, np.bincount(closest, copies, beyond + 1)[:beyond]))

    @functools.cached_property
    def closest(self) -> Array:
        """For each file: IDENTICAL or SAME_TEXT if it has such a copy, or else SIMILAR."""
        files = self.classes.comparable
        closest = np.full(len(self.files), Match.SIMILAR, np.uint8)
        closest[files[self.classes.copies[self.classes.of_file[files]] > 1]] = Match.SAME_TEXT
        closest[files[repeated(self.classes.same_bytes[files])]] = Match.IDENTICAL
        return closest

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
        return Relation(Match(match), distance, similarity, *shares(similarity, *sizes))

    def compare(self, files: FileIds, others: FileIds) -> Relations:
        """The two of a pair must be of one class or both have a fingerprint, as in a group."""
        classes, pairs = self.classes, self.pairs
        match = np.full(len(files), Match.IDENTICAL, np.uint8)
        match[classes.same_bytes[files] != classes.same_bytes[others]] = Match.SAME_TEXT
        distance, similarity = np.zeros(len(files), np.int16), np.full(len(files), 100, np.uint8)
        a, b = classes.of_file[files], classes.of_file[others]
        apart = np.flatnonzero(a != b)
        a, b = a[apart], b[apart]
        same_words = classes.texts["skeleton"][a] == classes.texts["skeleton"][b]
        other_numbers = classes.texts["numbers"][a] != classes.texts["numbers"][b]
        match[apart] = np.where(same_words & other_numbers, Match.NUMBERS_DIFFER, Match.SIMILAR)
        distance[apart] = distances(pairs.fingerprints, a, b)
        overlap = overlaps(pairs.signatures, pairs.slots[a], pairs.slots[b])
        similarity[apart] = np.minimum(np.rint(100 * overlap), 99)
        return Relations(match, distance, similarity)


def classify_files(files: Files, other_names: Array) -> Classes:
    contents = files.contents
    status = np.where(other_names, Status.LINK, contents["status"]).astype(np.uint8)
    rows = np.flatnonzero((status < Status.UNREADABLE) & (contents["digest"] != 0))
    of_row, first, counts = classify(contents["digest"][rows])

    # Under two names, the same bytes may be read in two ways. They go by the more specific one.
    merit = np.where(status[rows] == Status.TEXT, contents["format"][rows], 0).astype(np.int64)
    best = np.zeros(len(first), np.int64)
    np.maximum.at(best, of_row, sort_key((merit, 8), (rows, FILE_BITS)))
    # The bytes with the most copies lead their class, so that those show as identical.
    order = np.argsort(sort_key((MAX_FILES - counts, FILE_BITS), (first, FILE_BITS)))
    read = contents.take(best[order] % MAX_FILES)

    is_text = read["status"] == Status.TEXT
    keys = np.where(is_text, read["text"], read["digest"])
    usable = is_text & (read["shingles"] >= FEW_SHINGLES)
    of_bytes, leads, count = np.empty(len(order), np.int64), [], 0
    for some in (np.flatnonzero(usable), np.flatnonzero(~usable)):
        classes, lead, _ = classify(keys[some])
        of_bytes[order[some]] = classes + count
        leads.append(some[lead])
        count += len(lead)
    same_bytes, of_file = np.full((2, len(files)), -1)
    same_bytes[rows], of_file[rows] = of_row, of_bytes[of_row]
    lead = rows[first[order[np.concatenate(leads)]]]
    return Classes(
        status,
        same_bytes,
        Column(of_file),
        Column(lead),
        np.bincount(of_file[rows]),
        read.take(leads[0]),
    )


def match(
    classes: Classes,
    store: FingerprintStore,
    settings: ScanSettings,
    old: Pairs | None,
    threads: int,
    progress: Progress,
) -> Pairs:
    progress.begin(Stage.MATCHING)
    texts, slots = classes.texts["text"].copy(), classes.texts["slot"].astype(np.int64)
    fingerprints, limit = store.simhash.take(slots, 0), settings.fingerprint.max_threshold
    return find_pairs(texts, slots, fingerprints, store.minhash, limit, old, threads, progress)
