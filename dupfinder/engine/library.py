"""The pipeline. A first scan, a rescan and a watcher's update are all `Library.refresh`."""

import os
from collections.abc import Iterable
from dataclasses import replace

from .files import Files
from .layout.layout import Layout
from .proving import prove
from .reading.files import read_files
from .reading.weighting import Weighting
from .relate.classes import classify_files
from .relate.pairs import find_pairs
from .relate.snapshot import Snapshot
from .runtime import kernels
from .runtime.parallel import cores
from .runtime.progress import Progress
from .runtime.workers import Workers
from .settings import ScanSettings
from .sketch.store import SketchStore
from .sources.listing import list_files
from .sources.same_size import compare_same_sizes, other_names
from .sources.scope import Scope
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
        self._store = SketchStore(self.settings.fingerprint.bits)
        self._weighting = Weighting(self.settings)
        self._snapshot: Snapshot | None = None
        self._unfinished = True

    def refresh(
        self, paths: Iterable[str] | None = None, progress: Progress | None = None
    ) -> Snapshot:
        """Look again at these files and folders, or at everything, and return what is known.

        If nothing changed, that is the same snapshot as before. If `progress` is cancelled, this
        raises Cancelled, and the next refresh looks at everything and resumes from the cache.
        """
        progress, threads, weighting = progress or Progress(), self._threads, self._weighting
        paths = None if self._unfinished or weighting.needs_all_files else paths
        self._unfinished = True

        listing = list_files(paths, self._files, self.scope, progress)
        if paths is None and weighting.follow(listing.found):
            self._snapshot = None
        old, before, store = self._snapshot, self._files, self._store
        fingerprint = self.settings.fingerprint
        kernels.load(progress)

        cache = Cache(listing, before, fingerprint, weighting.corpus, self._use_cache)
        with cache, Workers(threads) as workers:
            found = replace(listing.found, comparisons=cache.comparisons())
            if not self.settings.exact_only:
                found = read_files(found, before, cache, store, weighting, workers, progress)
            read = before.replacing(listing.replaced, found)
            others = other_names(read)
            files = compare_same_sizes(read, others, threads, progress)
            cache.save_comparisons(files, read)
            if not (old and old.is_final_for(files, listing.offline)):
                store, files = store.compacted(files)
                sketches = store.sketches
                classes = classify_files(files, others, sketches)
                earlier = old.proofs if old else None
                proofs = prove(files, classes, earlier, listing.region, cache, workers, progress)
                known = old.pairs if old else None
                pairs = find_pairs(sketches, classes.slots, fingerprint, known, threads, progress)
                layout = Layout(files.paths, self.scope.roots)
                if old and paths is not None and old.layout.paths == files.paths:
                    layout = old.layout
                asked = self.scope.roots, listing.offline, self.settings
                old = Snapshot(*asked, files, sketches, classes, proofs, pairs, layout)
        self._snapshot, self._store, self._unfinished = old, store, False
        return old

    @property
    def _files(self) -> Files:
        return self._snapshot.files if self._snapshot else Files.none()
