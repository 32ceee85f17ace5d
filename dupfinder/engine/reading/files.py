"""The reading stage as a whole."""

import functools
from dataclasses import replace

import numpy as np

from ..arrays import Array, lookup
from ..files import Files
from ..indexes import Column
from ..outcomes import Status
from ..records import content_keys
from ..runtime.progress import Progress, Stage
from ..runtime.workers import Workers
from ..sketch.store import SketchStore
from ..storage.cache import Cache
from .batching import in_batches
from .known import Known
from .parsing import sketch_batch
from .weighting import Weighting


def read_files(
    found: Files,
    before: Files,
    cache: Cache,
    store: SketchStore,
    weighting: Weighting,
    workers: Workers,
    progress: Progress,
) -> Files:
    """The listed files with their openings, contents and slots. New sketches go into `store`."""
    openings, known = cache.openings(), Known(before, store, cache)
    is_listed = found.items["status"] == Status.UNREAD
    # The second round is for the few whose content was counted on, and then could not be had.
    for is_first in (True, False):
        is_new = is_listed & (openings["status"] == Status.UNREAD) & (openings["digest"] == 0)
        keys, rows = content_keys(openings), _with_content(openings)
        missed = known.recall(keys[rows])
        rows = np.sort(np.append(np.flatnonzero(is_new), rows[lookup(missed, keys[rows]) >= 0]))
        if not len(rows):
            break
        skipped = known.likely_recalled(missed) if is_first else missed[:0]
        step = functools.partial(sketch_batch, weighting.fingerprinter(found, workers, progress))
        store.reserve(len(rows))
        for batch in in_batches(found, rows, skipped, step, Stage.READING, workers, progress):
            new = np.flatnonzero(is_new[batch.rows])
            cache.save_openings(batch.rows[new], batch.openings.take(new))
            openings.put(batch.rows, batch.openings)
            known.add(batch.keys, batch.outcome)
    contents, slots = known.columns(openings, _with_content(openings))
    return replace(found, openings=openings, contents=contents, slots=Column(slots))


def _with_content(openings: Array) -> Array:
    """The rows of the files that were opened, and may hold text."""
    return np.flatnonzero((openings["status"] == Status.UNREAD) & (openings["digest"] != 0))
