"""Which files are equal: in their bytes, or in their text."""

import functools
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, classify, sort_key
from ..files import Files
from ..indexes import ClassId, Column, FileId, FileIds, Slot
from ..outcomes import Status
from ..records import FILE_BITS, MAX_FILES, are_skipped

# With fewer distinct shingles a fingerprint is noise, so such a text matches only its equals.
FEW_SHINGLES = 8


@dataclass(frozen=True, eq=False)
class Classes:
    """Files with the same bytes or the same text are one class.

    The first classes are the texts that have a usable fingerprint, in the order of `Pairs.texts`.
    """

    status: Array  # of each file, with further hard links set aside
    same_bytes: Array  # for each file, a number that only files with its bytes share; -1 as below
    read: FileIds  # for each of those numbers, the file by whose reading its bytes go
    of_file: Column[FileId, ClassId]  # -1 for a file that was skipped, or that no other can equal
    lead: Column[ClassId, FileId]  # the file that stands for each class
    copies: Array  # the number of its files
    # For each class that has a fingerprint:
    slots: Column[ClassId, Slot]
    texts: Array  # its sketch's summary

    @functools.cached_property
    def ranks(self) -> Array:
        """Of the texts that are as good a reference, that with the highest is taken."""
        texts = slice(len(self.texts))
        copies, earliness = self.copies[texts], MAX_FILES - 1 - self.lead[texts]
        return sort_key((copies, 4), (self.texts["words"], 16), (earliness, FILE_BITS))

    @functools.cached_property
    def comparable(self) -> FileIds:
        return FileIds(np.flatnonzero(self.of_file >= 0))


def classify_files(files: Files, other_names: Array, sketches: Array) -> Classes:
    status = np.where(other_names, Status.LINK, files.status).astype(np.uint8)
    rows = np.flatnonzero(~are_skipped(status) & (files.short_digests != 0))
    of_row, first, counts = classify(files.short_digests[rows])

    # Under two names, the same bytes may be read in two ways. They go by the more specific one.
    merit = np.where(status[rows] == Status.TEXT, files.openings["family"][rows], 0)
    best = np.zeros(len(first), np.int64)
    np.maximum.at(best, of_row, sort_key((merit, 8), (rows, FILE_BITS)))
    # The bytes with the most copies lead their class, so that those show as identical.
    order = np.argsort(sort_key((MAX_FILES - counts, FILE_BITS), (first, FILE_BITS)))
    read = FileIds(best[order] % MAX_FILES)

    is_text, summaries = status[read] == Status.TEXT, sketches["summary"]
    slots = files.slots[read].astype(np.int64)
    keys, usable = files.short_digests[read], is_text.copy()
    keys[is_text] = summaries["text"][slots[is_text]]
    usable[is_text] = summaries["shingles"][slots[is_text]] >= FEW_SHINGLES
    of_bytes, leads, count = np.empty(len(order), np.int64), [], 0
    for some in (np.flatnonzero(usable), np.flatnonzero(~usable)):
        classes, lead, _ = classify(keys[some])
        of_bytes[order[some]] = classes + count
        leads.append(some[lead])
        count += len(lead)
    same_bytes, of_file = np.full((2, len(files)), -1)
    same_bytes[rows], of_file[rows] = of_row, of_bytes[of_row]
    return Classes(
        status=status,
        same_bytes=same_bytes,
        read=FileIds(best % MAX_FILES),
        of_file=Column(of_file),
        lead=Column(rows[first[order[np.concatenate(leads)]]]),
        copies=np.bincount(of_file[rows]),
        slots=Column(slots[leads[0]]),
        texts=summaries[slots[leads[0]]],
    )
