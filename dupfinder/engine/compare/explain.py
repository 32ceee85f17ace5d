"""Why two texts match: the shingles behind their fingerprints. Reads both files again."""

from dataclasses import dataclass

import numpy as np

from ..formats.extract import read_text
from ..formats.labels import unlabelled
from ..runtime.progress import Progress
from ..settings import FingerprintSettings
from ..sketch.fingerprints import Fingerprinter
from ..sketch.weights import UNIT

_LISTED = 12


@dataclass(frozen=True)
class Explanation:
    shingles: tuple[int, int]
    shared: int
    heaviest: list[tuple[str, float, int]]  # a shared shingle, its weight, and its count

    @property
    def overlap(self) -> float:
        return self.shared / max(1, sum(self.shingles) - self.shared)


def explain(left: str, right: str, settings: FingerprintSettings) -> Explanation:
    """Weights leave out the rarity factor of TF-IDF, which only a whole scan knows."""
    fingerprinter, progress = Fingerprinter(settings), Progress()
    sides = [
        fingerprinter.shingle_stream(
            map(unlabelled, read_text(path, None, progress)), progress, spell=True
        ).shingles
        for path in (left, right)
    ]
    _, *rows = np.intersect1d(sides[0].keys, sides[1].keys, True, return_indices=True)
    shared = [side.take(own) for side, own in zip(sides, rows, strict=True)]
    counts = np.minimum(shared[0].counts, shared[1].counts).astype(np.int64)
    weights = np.minimum(*map(fingerprinter.weights, shared)) / UNIT
    weights = weights if len(weights) else np.ones(len(counts))
    assert shared[0].spelled is not None
    heaviest = [
        (shared[0].spelled[at], float(weights[at]), int(counts[at]))
        for at in np.lexsort([rows[0], -counts, -weights])[:_LISTED]
    ]
    return Explanation((len(sides[0].keys), len(sides[1].keys)), len(counts), heaviest)
