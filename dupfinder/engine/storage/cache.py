"""What earlier scans found out. It never holds text, and only ever saves time.

| Record              | Key           | A shelf for each                         |
| opening, comparison | path and stat | version of the readers                   |
| content, proof      | digest        | version of the readers and the parsers   |
| sketch              | digest        | such version, and fingerprint settings   |
"""

import contextlib
import functools
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import xxhash

from .. import locations
from ..arrays import Array, among, lookup
from ..files import Files
from ..formats.table import PARSERS, READERS_VERSION
from ..outcomes import Status
from ..records import COMPARISON, CONTENT, OPENING, PROOF, content_keys
from ..runtime.versions import installed
from ..settings import FingerprintSettings
from ..sketch.store import sketch_type
from ..sources.listing import Listing
from .pages import Page, Pages, Shelf

# Another layout gets another file name, so versions never read each other's.
_FILE = "fingerprints-2.sqlite"

# Each corpus of TF-IDF has sketches of its own, which must not push the others out.
_SKETCHES, _CORPUS_SKETCHES = "sketches", "sketches of a corpus"
_CONTENTS, _PROOFS = "contents", "proofs"

# Contents and sketches outlast their files until this share of the files is gone.
_SWEPT_AT = 1 / 16


def cache_file() -> Path:
    return locations.cache_folder() / _FILE


def cache_size() -> int:
    try:
        return cache_file().stat().st_size
    except OSError:
        return 0


def clear_cache() -> None:
    for path in cache_file().parent.glob("fingerprints-*"):
        path.unlink(missing_ok=True)


class Cache:
    """Open for one refresh, on its thread. `before` is asked first, and needs no file."""

    def __init__(
        self, listing: Listing, before: Files, settings: FingerprintSettings, corpus: int, on: bool
    ) -> None:
        if on and not cache_size():
            with contextlib.suppress(OSError):
                clear_cache()  # of another layout
        self._listing, self._before = listing, before
        self._pages = Pages(cache_file() if on else None)
        parsers = READERS_VERSION, installed(*PARSERS), sys.version_info[:2]
        sketching = parsers, unicodedata.unidata_version, settings, corpus
        self._openings = _shelf("openings", OPENING, READERS_VERSION)
        self._comparisons = _shelf("comparisons", COMPARISON, None)
        self._contents = _shelf(_CONTENTS, CONTENT, parsers)
        self._proofs = _shelf(_PROOFS, PROOF, parsers)
        kind = _CORPUS_SKETCHES if corpus else _SKETCHES
        self._sketches = _shelf(kind, sketch_type(settings.bits), sketching)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        if not kind:
            self._forget_vanished()
        self._pages.close()

    # By path and stat. These have a record for each listed file, which is blank if none is known.

    def openings(self) -> Array:
        return self._recall(self._openings, self._before.openings)

    def comparisons(self) -> Array:
        return self._recall(self._comparisons, self._before.comparisons)

    def save_openings(self, rows: Array, openings: Array) -> None:
        self._save(self._openings, self._listing.found, rows, openings)

    def save_comparisons(self, files: Files, earlier: Files) -> None:
        """Those that `files` has gained over `earlier`."""
        new, old = files.comparisons, earlier.comparisons
        rows = np.flatnonzero((new["ends"] != old["ends"]) | (new["digest"] != old["digest"]))
        self._save(self._comparisons, files, rows, new.take(rows))

    # By content key. These give places in `keys`, and their records.

    def contents(self, keys: Array) -> Iterator[tuple[Array, Array]]:
        return self._pages.get(self._contents, keys)

    def sketches(self, keys: Array) -> Iterator[tuple[Array, Array]]:
        return self._pages.get(self._sketches, keys)

    def proofs(self, keys: Array) -> Iterator[tuple[Array, Array]]:
        return self._pages.get(self._proofs, keys)

    @functools.cached_property
    def content_keys(self) -> Array:
        """Sorted."""
        return np.sort(self._pages.keys(self._contents))

    def save_contents(self, keys: Array, contents: Array) -> None:
        new = np.flatnonzero(~contents["is_passing"] & ~among(self.content_keys, keys))
        self._pages.put(self._contents, Page(keys, contents, []).take(new))

    def save_sketches(self, keys: Array, sketches: Array) -> None:
        self._pages.put(self._sketches, Page(keys, sketches, []))

    def save_proofs(self, keys: Array, proofs: Array) -> None:
        lasting = np.flatnonzero(proofs["is_passing"] == 0)
        self._pages.put(self._proofs, Page(keys, proofs, []).take(lasting))

    def _recall(self, shelf: Shelf, earlier: Array) -> Array:
        items = self._listing.found.items
        records, rows = (
            np.zeros(len(items), shelf.record),
            np.flatnonzero(items["status"] == Status.UNREAD),
        )
        at = lookup(self._before.items["key"], items["key"][rows])
        is_known = at >= 0
        is_known[is_known] = earlier["status"][at[is_known]] != Status.UNREADABLE
        records.put(rows[is_known], earlier.take(at[is_known]))
        rows = rows[~is_known]
        for places, found in self._pages.get(shelf, items["key"][rows], self._listing.region):
            records.put(rows[places], found)
        return records

    def _save(self, shelf: Shelf, files: Files, rows: Array, records: Array) -> None:
        readable = np.flatnonzero(records["status"] != Status.UNREADABLE)
        rows = rows[readable]
        page = Page(files.items["key"][rows], records.take(readable), files.paths_of(rows))
        self._pages.put(shelf, page)

    def _forget_vanished(self) -> None:
        region, unseen = self._listing.region, functools.cache(self._listing.unseen)
        keys = self._listing.found.items["key"]
        for shelf in (self._openings, self._comparisons):
            self._pages.drop_others(
                shelf, keys, region, lambda p: p in region and p not in unseen()
            )
        if self._pages.has_lost(self._openings, _SWEPT_AT):
            kinds = _CONTENTS, _PROOFS, _SKETCHES, _CORPUS_SKETCHES
            self._pages.sweep(self._openings, content_keys, kinds)


def _shelf(kind: str, record: np.dtype[Any], made_with: object) -> Shelf:
    name = xxhash.xxh3_64_hexdigest(ascii((kind, record.descr, made_with)).encode())
    return Shelf(name, kind, record)
