"""The pipeline. A first scan, a rescan and a watcher's update are all `Library.refresh`."""

import os
from collections.abc import Iterable

import numpy as np
import xxhash

from .arrays import Array, lookup
from .formats.table import is_named_document
from .reading import UNCERTAIN, Reader
from .records import Files, Status
from .relate.snapshot import Snapshot, classify_files, match
from .runtime import kernels
from .runtime.bits import mix
from .runtime.parallel import cores
from .runtime.progress import Progress
from .settings import ScanSettings
from .sketch.fingerprints import Fingerprinter
from .sketch.store import FingerprintStore
from .sketch.weights import Frequencies
from .sources.same_size import digest_twins, identities, other_names
from .sources.scope import Scope
from .sources.walk import walk
from .storage.cache import Cache


class Library:
    """What is known of the files below some folders. Refresh it from one thread at a time."""

    def __init__(
        self,
        folders: Iterable[str | os.PathLike[str]],
        settings: ScanSettings | None = None,
        *,
        use_cache: bool = True,
        ignored: Iterable[str] = (),
        threads: int | None = None,
    ) -> None:
        self.settings = settings or ScanSettings()
        self.scope = Scope(map(os.path.realpath, folders), self.settings, ignored)
        self._use_cache, self._threads = use_cache, threads or cores()
        self._store = FingerprintStore(self.settings.fingerprint.bits)
        self._snapshot: Snapshot | None = None
        self._unfinished = True
        self._by_rarity = self.settings.fingerprint.weights == "tfidf"
        self._frequencies: Frequencies | None = None
        self._corpus = 0

    def refresh(
        self, paths: Iterable[str] | None = None, progress: Progress | None = None
    ) -> Snapshot:
        """Look again at these files and folders, or at everything, and return what is known.

        If nothing changed, that is the same snapshot as before. If `progress` is cancelled, this
        raises Cancelled, and the next refresh looks at everything and resumes from the cache.
        """
        progress = progress or Progress()
        resuming, self._unfinished = self._unfinished, True
        if resuming or (self._by_rarity and not self._frequencies):
            paths = None
        old = self._snapshot
        before = old.files if old else Files.joined([])
        found, covered = self._find(paths, before, progress)
        offline = self.scope.offline()
        kernels.load(progress)

        with Cache(self.settings, self._store, self._use_cache) as cache:
            previous = before.take(np.flatnonzero(covered))
            known = cache.load(self.scope.roots) if resuming and self._use_cache else previous
            if self._by_rarity and paths is None:
                self._count_phrases(found, known, progress)
            stale = self._reuse(known, found, offline)
            self._read(found, [before, known], cache, progress)
            cache.drop(known, stale)
            if not (old and found == previous and offline == old.offline):
                files = before.replacing(covered, found)
                others = other_names(files)
                cache.update(files, digest_twins(files, others, self._threads, progress))
                store = self._store.compacted(files.contents)
                same_weights = old and not (self._by_rarity and paths is None)
                pairs = old.pairs if old and same_weights else None
                classes = classify_files(files, others)
                pairs = match(classes, store, self.settings, pairs, self._threads, progress)
                self._store = store
                old = Snapshot(self.scope.roots, offline, self.settings, files, classes, pairs)
        self._snapshot, self._unfinished = old, False
        return old

    def _find(
        self, paths: Iterable[str] | None, before: Files, progress: Progress
    ) -> tuple[Files, Array]:
        """What is at these paths now, and which rows of `before` that replaces."""
        if paths is None:
            everything = self.scope.targets(self.scope.roots)
            return walk(everything, self.scope, progress), np.ones(len(before), bool)
        targets = self.scope.targets(paths)
        found, covered = walk(targets, self.scope, progress), before.within(targets)
        # A change through one hard link raises no event for the file's other names.
        touched = identities(np.concatenate([found.stats, before.stats[covered]]))
        linked = (lookup(touched, identities(before.stats)) >= 0) & (before.stats["inode"] != 0)
        if names := before.take(np.flatnonzero(linked & ~covered)).paths:
            targets = self.scope.targets([*targets, *names])
            return walk(targets, self.scope, progress), before.within(targets)
        return found, covered

    def _reuse(self, known: Files, found: Files, offline: tuple[str, ...]) -> Array:
        """Copy what is known of unchanged files into `found`. Returns the outdated rows."""
        rows = np.flatnonzero(found.contents["status"] == Status.UNREAD)
        usable = np.flatnonzero(self._is_usable(known.contents))
        same = lookup(_versions(known)[usable], _versions(found)[rows])
        reused = usable[same[same >= 0]]
        found.contents[rows[same >= 0]] = known.contents.take(reused)
        unused = np.ones(len(known), bool)
        unused[reused] = False
        # A page of the cache may also hold files of other folders.
        online = set(self.scope.roots) - set(offline)
        rows = np.flatnonzero(unused & (known.contents["page"] > 0))
        return rows[[self.scope.root_of(known.paths[row]) in online for row in rows.tolist()]]

    def _read(self, found: Files, sources: list[Files], cache: Cache, progress: Progress) -> None:
        unread = np.flatnonzero(found.contents["status"] == Status.UNREAD)
        if self.settings.exact_only:
            found.contents["status"][unread] = Status.BINARY
            return
        if len(unread):
            if not self._snapshot and any(map(is_named_document, found.take(unread).paths)):
                sources = [*sources, cache.load_documents()]
            known = [files.contents[self._is_usable(files.contents)] for files in sources]
            fingerprinter = Fingerprinter(self.settings.fingerprint, self._frequencies)
            reader = Reader(found, np.concatenate(known), fingerprinter, progress)
            for rows in reader.read(self._store, self._threads):
                found.contents["corpus"][rows] = self._corpus
                cache.save(found, rows)
        cache.save(found, np.arange(len(found)))

    def _count_phrases(self, found: Files, known: Files, progress: Progress) -> None:
        """Fix TF-IDF's document counts. Fingerprints made with other counts become unusable."""
        files = found.take(np.flatnonzero(found.contents["status"] == Status.UNREAD))
        corpus = xxhash.xxh3_64_intdigest(ascii(files.paths).encode() + _stamps(files).tobytes())
        if corpus != self._corpus:
            self._corpus, self._frequencies = corpus, None
        missing = lookup(_versions(known)[self._is_usable(known.contents)], _versions(files)) < 0
        if missing.any() and not self._frequencies and not self.settings.exact_only:
            frequencies = Frequencies(int(files.stats["size"].sum()))
            counter = Fingerprinter(self.settings.fingerprint, frequencies, counting=True)
            reader = Reader(files, files.contents[:0], counter, progress)
            for _ in reader.read(FingerprintStore(self.settings.fingerprint.bits), self._threads):
                pass
            self._frequencies = frequencies

    def _is_usable(self, contents: Array) -> Array:
        finished = (contents["status"] < Status.UNREADABLE) & (contents["page"] != UNCERTAIN)
        return np.asarray(finished & (contents["corpus"] == self._corpus))


def _stamps(files: Files) -> Array:
    """Changes whenever a file does. Not by device, whose number may change at each plugging in."""
    stamps = np.zeros(len(files), np.uint64)
    for field in ("size", "modified", "changed", "inode"):
        stamps = mix(stamps + files.stats[field].view(np.uint64))
    return stamps


def _versions(files: Files) -> Array:
    """Equal, within this process, for one path in one state."""
    names = np.fromiter(map(hash, files.paths), np.int64, len(files))
    return np.asarray(_stamps(files) + names.view(np.uint64))
