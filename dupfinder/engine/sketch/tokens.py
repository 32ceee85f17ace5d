"""The units that shingles are made of: words or characters, after the user's word weights."""

import functools
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..arrays import Array, bounds_of
from ..settings import FingerprintSettings
from .words import Words, split_words


@dataclass(frozen=True)
class Tokens:
    hashes: Array
    bounds: Array
    emphasis: Array | None  # each token's word weight, if the user gave any
    spelled: list[str] | None

    def continuing(self, before: Tokens, count: int) -> Tokens:
        """One text's tokens, preceded by the last `count` of its previous piece."""
        tail = slice(max(0, len(before.hashes) - count), None)
        hashes = np.concatenate([before.hashes[tail], self.hashes])
        emphasis, spelled = self.emphasis, self.spelled
        if emphasis is not None and before.emphasis is not None:
            emphasis = np.concatenate([before.emphasis[tail], emphasis])
        if spelled is not None and before.spelled is not None:
            spelled = before.spelled[tail] + spelled
        return Tokens(hashes, bounds_of([len(hashes)]), emphasis, spelled)


def tokens_of(words: Words, settings: FingerprintSettings, spell: bool) -> Tokens:
    units = words if settings.shingle_unit == "word" else words.letters()
    spelled = units.spelled() if spell else None
    if not settings.word_weights:
        return Tokens(units.hashes, units.bounds, None, spelled)
    hashes, weights = _weighted_words(settings.word_weights)
    at = np.searchsorted(hashes, words.hashes)
    emphasis = np.where(hashes[at] == words.hashes, weights[at], 1.0)
    if units is not words:
        emphasis = emphasis[np.searchsorted(words.ends, units.ends)]
    kept = emphasis > 0
    if spelled is not None:
        spelled = list(compress(spelled, kept.tolist()))
    return Tokens(units.hashes[kept], bounds_of(kept)[units.bounds], emphasis[kept], spelled)


@functools.lru_cache(maxsize=1)
def _weighted_words(word_weights: tuple[tuple[str, float], ...]) -> tuple[Array, Array]:
    """Sorted word hashes and their weights, with a last entry that every search stops at."""
    words = split_words([word for word, _ in word_weights])
    each = np.repeat([weight for _, weight in word_weights], np.diff(words.bounds))
    table = dict(zip(words.hashes.tolist(), each.tolist(), strict=True)) | {2**64 - 1: 1.0}
    hashes = sorted(table)
    return np.array(hashes, np.uint64), np.array([table[key] for key in hashes], float)
