"""What the shingles' weights depend on. For TF-IDF that is every file of the library."""

import functools

import numpy as np
import xxhash

from ..files import Files
from ..outcomes import Status
from ..runtime.progress import Progress, Stage
from ..runtime.workers import Workers
from ..settings import ScanSettings
from ..sketch.fingerprints import Fingerprinter
from ..sketch.weights import Frequencies
from .batching import in_batches
from .parsing import shingle_batch


class Weighting:
    """TF-IDF's counts are those of the last full listing. They are taken only when needed."""

    def __init__(self, settings: ScanSettings) -> None:
        self.corpus = 0  # names the files that are counted, if any are
        self._settings = settings.fingerprint
        self._by_rarity = self._settings.weights == "tfidf" and not settings.exact_only
        self._frequencies: Frequencies | None = None

    @property
    def needs_all_files(self) -> bool:
        return self._by_rarity and not self._frequencies

    def follow(self, everything: Files) -> bool:
        """Take these files for the corpus. Returns whether that outdates the earlier sketches."""
        if not self._by_rarity:
            return False
        items, earlier = everything.items, self.corpus
        keys = items["key"][items["status"] == Status.UNREAD]
        self.corpus = xxhash.xxh3_64_intdigest(keys.tobytes())
        if self.corpus != earlier:
            self._frequencies = None
        return self.corpus != earlier

    def fingerprinter(self, found: Files, workers: Workers, progress: Progress) -> Fingerprinter:
        if self.needs_all_files:
            rows = np.flatnonzero(found.items["status"] == Status.UNREAD)
            frequencies = Frequencies(int(found.items["size"][rows].sum()))
            step = functools.partial(shingle_batch, Fingerprinter(self._settings))
            known = np.empty(0, np.uint64)
            for batch in in_batches(found, rows, known, step, Stage.COUNTING, workers, progress):
                for shingles in batch.outcome:
                    frequencies.add(shingles)
            self._frequencies = frequencies
        return Fingerprinter(self._settings, self._frequencies)
