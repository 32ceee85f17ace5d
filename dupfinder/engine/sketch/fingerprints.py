"""From texts to everything that is remembered of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..records import CONTENT, Status
from ..runtime.bits import mix
from ..runtime.progress import Progress
from ..settings import FingerprintSettings
from .minhash import minhash
from .shingles import Shingles, merged, shingles_of
from .simhash import simhash
from .tokens import tokens_of
from .weights import Frequencies, weigh
from .words import CHARACTERS, LETTER_SUM, NUMBERS, SEQUENCE, SKELETON, new_digests, split_words

# Characters taken at once, and the most distinct shingles that stand for one text.
PIECE = 1 << 19

# The last white space, within a distance that no real word exceeds.
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_LONGEST_WORD = 4096

# glibc hands freed memory back to the system unless it has seen a larger block freed. This one
# keeps each batch from paying for its work space in page faults, which would double its time.
np.empty(31 << 20, np.uint8)

TEXT_FIELDS = ["text", "skeleton", "numbers", "words", "shingles", "status"]


@dataclass(frozen=True)
class Fingerprints:
    """One row for each text. Of `contents`, the TEXT_FIELDS are filled in."""

    contents: Array
    simhash: Array
    minhash: Array


@dataclass(frozen=True)
class Fingerprinter:
    """With `counting`, each text is also added to the document counts that TF-IDF needs."""

    settings: FingerprintSettings
    frequencies: Frequencies | None = None
    counting: bool = False

    def of_texts(self, texts: Sequence[str]) -> Fingerprints:
        """Fingerprint many texts, of at most PIECE characters each, in one go."""
        digests = new_digests(len(texts))
        words = split_words(texts, digests)
        tokens = tokens_of(words, self.settings, spell=self.settings.hash != "fast")
        return self._finish(shingles_of(tokens, self.settings), digests, np.diff(words.bounds))

    def of_stream(self, stream: Iterable[str], progress: Progress) -> Fingerprints:
        """Fingerprint one text of any length, in bounded memory."""
        return self._finish(*self.shingle_stream(stream, self.settings.hash != "fast", progress))

    def shingle_stream(
        self, stream: Iterable[str], spell: bool, progress: Progress
    ) -> tuple[Shingles, Array, Array]:
        """One text's shingles, digests and number of words."""
        digests, count, before = new_digests(1), 0, None
        parts: list[Shingles] = []
        ceiling = 2**64 - 1
        for piece in _pieces(stream):
            progress.check()
            words = split_words([piece], digests)
            count += len(words.hashes)
            tokens = tokens_of(words, self.settings, spell)
            if before:
                tokens = tokens.continuing(before, self.settings.shingle_size - 1)
            part, before = shingles_of(tokens, self.settings), tokens
            parts.append(part.take(np.flatnonzero(part.keys <= ceiling)))
            if sum(len(part.keys) for part in parts) > 2 * PIECE:
                parts = [merged(parts, PIECE)]
                ceiling = parts[0].keys.max() if len(parts[0].keys) == PIECE else ceiling
        return merged(parts, PIECE), digests, np.array([count])

    def weights(self, shingles: Shingles) -> Array:
        return weigh(shingles, self.settings.weights, None if self.counting else self.frequencies)

    def _finish(self, shingles: Shingles, digests: Array, words: Array) -> Fingerprints:
        if self.counting and self.frequencies:
            self.frequencies.add(shingles)
        contents = np.zeros(len(digests), CONTENT)
        spelling = mix(digests[:, CHARACTERS] + mix(digests[:, LETTER_SUM]))
        contents["text"] = spelling ^ digests[:, SEQUENCE]
        contents["skeleton"], contents["numbers"] = digests[:, SKELETON], digests[:, NUMBERS]
        contents["words"], contents["shingles"] = words, np.diff(shingles.bounds)
        contents["status"] = np.where(digests[:, LETTER_SUM] == 0, Status.NO_TEXT, Status.TEXT)
        fingerprints = simhash(shingles, self.weights(shingles), self.settings)
        return Fingerprints(contents, fingerprints, minhash(shingles))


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
