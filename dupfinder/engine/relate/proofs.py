"""Which files with the same words are provably the same, and what tells the others apart."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..indexes import FileId
from ..outcomes import Extra, Status
from ..records import NAMED_PAGES

UNCHECKED = "not checked"
_UNNAMED = "formatting or other content"
_LISTED_PAGES = 3


@dataclass(frozen=True, eq=False)
class Proofs:
    """A file has a proof only if one with other bytes has its words and its format."""

    keys: Array
    records: Array
    # For each file that has a class:
    of_file: Array  # its row in the two above, or -1
    formats: Array  # the format that its bytes go by
    same: Array  # a number that only files which are provably the same share

    def differences(self, first: FileId, second: FileId) -> tuple[str, ...]:
        """Of two files that have the same words and format, and are not the same."""
        own, other = self.records[self.of_file[first]], self.records[self.of_file[second]]
        for record in (own, other):
            if record["status"] != Status.TEXT:
                return (f"{UNCHECKED} ({_why_not(record)})",)
        differing = (own["things"] != other["things"]).tolist()
        names = [extra.label for extra, differs in zip(Extra, differing, strict=True) if differs]
        pages = (np.flatnonzero(own["pages"] != other["pages"]) + 1).tolist()
        return (*names, *_pages(pages)) or (_UNNAMED,)

    def kinds_held(self, files: Array) -> Array:
        """How many kinds of things besides words each is known to hold."""
        rows, counts = self.of_file[files], np.zeros(len(files), np.int64)
        counts[rows >= 0] = np.count_nonzero(self.records["things"][rows[rows >= 0]], axis=1)
        return counts


def _why_not(record: np.void) -> str:
    if record["is_passing"] and record["status"] == Status.DAMAGED:
        return "the check did not finish"
    return Status(int(record["status"])).reason


def _pages(pages: list[int]) -> list[str]:
    if not pages:
        return []
    listed = [str(page) for page in pages[:_LISTED_PAGES] if page < NAMED_PAGES]
    if not listed:
        return [f"a page after {NAMED_PAGES - 1}"]
    more = " and more" * (len(listed) < len(pages))
    return [f"page{'s' * (len(pages) > 1)} {', '.join(listed)}{more}"]
