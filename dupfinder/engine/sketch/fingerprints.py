"""From texts to their sketches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..runtime.bits import mix
from ..runtime.progress import Progress
from ..settings import FingerprintSettings
from .minhash import minhash
from .shingles import Shingles, merged, shingles_of
from .simhash import simhash
from .store import sketch_type
from .tokens import tokens_of
from .weights import Frequencies, weigh
from .words import CHARACTERS, LETTER_SUM, NUMBERS, SEQUENCE, SKELETON, new_digests, split_words

# Characters taken at once, and the most distinct shingles that stand for one text.
PIECE = 1 << 19

# The last white space, within a distance that no real word exceeds.
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_LONGEST_WORD = 4096


class Shingled(NamedTuple):
    """Some texts, on their way to being sketched or counted."""

    shingles: Shingles
    digests: Array
    words: Array

    @property
    def are_blank(self) -> Array:
        return np.asarray(self.digests[:, LETTER_SUM] == 0)


@dataclass(frozen=True)
class Fingerprinter:
    settings: FingerprintSettings
    frequencies: Frequencies | None = None

    def shingle_texts(self, texts: Sequence[str]) -> Shingled:
        """Many texts, of at most PIECE characters each, in one go."""
        digests = new_digests(len(texts))
        words = split_words(texts, digests)
        tokens = tokens_of(words, self.settings, spell=self.settings.hash != "fast")
        return Shingled(shingles_of(tokens, self.settings), digests, np.diff(words.bounds))

    def shingle_stream(
        self, stream: Iterable[str], progress: Progress, spell: bool = False
    ) -> Shingled:
        """One text of any length, in bounded memory."""
        digests, count, before = new_digests(1), 0, None
        parts: list[Shingles] = []
        ceiling = 2**64 - 1
        for piece in _pieces(stream):
            progress.check()
            words = split_words([piece], digests)
            count += len(words.hashes)
            tokens = tokens_of(words, self.settings, spell or self.settings.hash != "fast")
            if before:
                tokens = tokens.continuing(before, self.settings.shingle_size - 1)
            part, before = shingles_of(tokens, self.settings), tokens
            parts.append(part.take(np.flatnonzero(part.keys <= ceiling)))
            if sum(len(part.keys) for part in parts) > 2 * PIECE:
                parts = [merged(parts, PIECE)]
                ceiling = parts[0].keys.max() if len(parts[0].keys) == PIECE else ceiling
        return Shingled(merged(parts, PIECE), digests, np.array([count]))

    def weights(self, shingles: Shingles) -> Array:
        return weigh(shingles, self.settings.weights, self.frequencies)

    def sketch(self, texts: Shingled) -> Array:
        shingles, digests, words = texts
        sketches = np.zeros(len(digests), sketch_type(self.settings.bits))
        sketches["minhash"] = minhash(shingles)
        sketches["simhash"] = simhash(shingles, self.weights(shingles), self.settings)
        summary = sketches["summary"]
        spelling = mix(digests[:, CHARACTERS] + mix(digests[:, LETTER_SUM]))
        summary["text"] = spelling ^ digests[:, SEQUENCE]
        summary["skeleton"], summary["numbers"] = digests[:, SKELETON], digests[:, NUMBERS]
        summary["words"], summary["shingles"] = words, np.diff(shingles.bounds)
        return sketches


def _pieces(stream: Iterable[str]) -> Iterator[str]:
    """The text again, in at least one piece, cut between words."""
    rest = ""
    for chunk in stream:
        text, start = rest + chunk, 0
        while len(text) - start > PIECE:
            stop = start + PIECE
            if space := _LAST_SPACE.match(text, stop - min(_LONGEST_WORD, PIECE), stop):
                stop = space.end()
            yield text[start:stop]
            start = stop
        rest = text[start:]
    yield rest
