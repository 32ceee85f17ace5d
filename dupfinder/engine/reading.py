"""Reading new and changed files on all cores: digest, extract, fingerprint."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Array, lookup
from .formats.document import Document
from .formats.extract import SMALL, Interrupted, begin_reading, examine
from .formats.table import Family, is_named_document
from .records import CONTENT, Files, NoText, Status, set_digests
from .runtime.parallel import batches, in_parallel
from .runtime.progress import Progress, Stage
from .runtime.workers import Workers
from .sketch.fingerprints import PIECE, TEXT_FIELDS, Fingerprinter, Fingerprints
from .sketch.store import FingerprintStore
from .sources.small_files import read_small

# Costs are in bytes of plain text.
_BATCH_COST = 1 << 20
_FILE_COST = 1500
_MOST_DOCUMENTS = 48  # in a batch
_MOST_COST = 64 << 20

_LOW_HALF = 2**64 - 1

# File times advance in ticks. A file read in the tick of its last change could change again
# and look the same.
_TICK_SECONDS = 0.02

# In the `page` column: an outcome that is not the file's fault, and must be tried again.
UNCERTAIN = -1


def content_keys(contents: Array) -> Array:
    """Equal for equal bytes that are read the same way."""
    return np.asarray(contents["digest"] ^ contents["format"])


@dataclass
class _Batch:
    rows: Array
    contents: Array
    fingerprinted: list[tuple[list[int], Fingerprints]]

    def fail(self, at: int, error: NoText | OSError) -> None:
        if isinstance(error, NoText):
            self.contents["status"][at] = error.status
            self.contents["page"][at] = UNCERTAIN if isinstance(error, Interrupted) else 0
        else:
            self.contents["status"][at] = Status.UNREADABLE
            self.contents["error"][at] = error.errno or 0


class Reader:
    """Fills in the UNREAD rows of a table. Bytes that `known` or another row has are not parsed."""

    def __init__(
        self, files: Files, known: Array, fingerprinter: Fingerprinter, progress: Progress
    ) -> None:
        self._files, self._fingerprinter, self._progress = files, fingerprinter, progress
        self._known = known.take(np.flatnonzero(_is_source(known)))
        self._claims = dict.fromkeys(content_keys(self._known).tolist(), "")
        self._workers = Workers()

    def read(self, store: FingerprintStore, threads: int) -> Iterator[Array]:
        """Yields rows as they are finished."""
        files, progress = self._files, self._progress
        rows = np.flatnonzero(files.contents["status"] == Status.UNREAD)
        costs = _costs(files, rows, threads)
        stage = Stage.COUNTING if self._fingerprinter.counting else Stage.READING
        progress.begin(stage, len(rows), costs[rows].sum())
        store.reserve(len(rows))
        age = time.time() - files.stats["changed"].max()
        time.sleep(_TICK_SECONDS - age if 0 <= age < _TICK_SECONDS else 0)
        with self._workers:
            for batch in in_parallel(
                self._read, batches(rows, costs, _BATCH_COST), threads, progress
            ):
                for places, prints in batch.fingerprinted:
                    for field in TEXT_FIELDS:
                        batch.contents[field][places] = prints.contents[field]
                    batch.contents["slot"][places] = store.add(prints.simhash, prints.minhash)
                files.contents[batch.rows] = batch.contents
                yield batch.rows[batch.contents["status"] != Status.UNREAD]
                progress.advance(len(batch.rows), costs[batch.rows].sum())
        yield self._fill_in_copies()

    def _read(self, rows: Array) -> _Batch:
        batch = _Batch(rows, np.zeros(len(rows), CONTENT), [])
        texts = self._extract(batch, self._examine(batch))
        if texts:
            # Each run of ASCII texts is converted in one step.
            places = sorted(texts, key=lambda at: texts[at].isascii())
            prints = self._fingerprinter.of_texts([texts[at] for at in places])
            batch.fingerprinted.append((places, prints))
        return batch

    def _examine(self, batch: _Batch) -> dict[int, Callable[[], Document]]:
        """Fill in the batch's formats and digests. Returns the files whose text is needed."""
        contents, progress, worker = batch.contents, self._progress, self._workers.own()
        contents["status"] = Status.UNREAD
        files, needed = self._files.take(batch.rows), {}
        digests, formats = [0] * len(files), [Family.BINARY] * len(files)
        sizes = files.stats["size"]
        small = read_small(files.paths, sizes, SMALL, progress)
        for at, (path, size) in enumerate(zip(files.paths, sizes.tolist(), strict=True)):
            try:
                source = examine(path, size, progress, small[at])
                digests[at], formats[at] = source.digest, source.family
                key = source.digest & _LOW_HALF ^ source.family
                if source.family == Family.BINARY:
                    contents["status"][at] = Status.BINARY
                # The first file with these bytes claims them, in one step since threads race.
                elif not source.digest or self._claims.setdefault(key, path) is path:
                    needed[at] = begin_reading(source, worker, progress)
            except (NoText, OSError) as error:
                batch.fail(at, error)
        contents["format"] = formats
        set_digests(contents, slice(None), digests)
        return needed

    def _extract(self, batch: _Batch, sources: dict[int, Callable[[], Document]]) -> dict[int, str]:
        """Fingerprint the long texts, and return the short ones."""
        progress, texts = self._progress, {}
        for at in list(sources):
            try:
                text = sources.pop(at)().text
                if isinstance(text, str) and len(text) <= PIECE:
                    texts[at] = text
                else:
                    parts = [text] if isinstance(text, str) else text
                    prints = self._fingerprinter.of_stream(parts, progress)
                    batch.fingerprinted.append(([at], prints))
            except (NoText, OSError) as error:
                batch.fail(at, error)
        return texts

    def _fill_in_copies(self) -> Array:
        contents = self._files.contents
        rows = np.flatnonzero(contents["status"] == Status.UNREAD)
        originals = np.concatenate(
            [self._known, contents.take(np.flatnonzero(_is_source(contents)))]
        )
        found = lookup(content_keys(originals), content_keys(contents.take(rows)))
        # The file that claimed these bytes changed or failed in mid-read. The next refresh retries.
        contents["status"][rows[found < 0]] = Status.UNREADABLE
        rows, found = rows[found >= 0], found[found >= 0]
        contents[rows] = originals.take(found)
        contents["page"][rows] = np.minimum(contents["page"][rows], 0)
        return rows


def _costs(files: Files, rows: Array, threads: int) -> Array:
    costs = files.stats["size"].clip(max=_MOST_COST) + _FILE_COST
    documents = [row for row in rows.tolist() if is_named_document(files.paths[row])]
    # A worker idles between batches, so they are long unless that would leave a core without any.
    together = min(max(len(documents) // (8 * threads), 1), _MOST_DOCUMENTS)
    costs[documents] = costs[documents] // 4 + _BATCH_COST // together
    return np.asarray(costs)


def _is_source(contents: Array) -> Array:
    return np.asarray((contents["digest"] != 0) & (contents["status"] < Status.UNREADABLE))
