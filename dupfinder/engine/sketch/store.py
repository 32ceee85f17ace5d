"""The fingerprints of a library's texts."""

import numpy as np

from ..arrays import Array
from ..records import Status
from .minhash import PERMUTATIONS


class FingerprintStore:
    """Rows are only ever added, so a snapshot can keep using the arrays that it was given."""

    def __init__(self, bits: int) -> None:
        self.simhash = np.empty((0, bits // 64), np.uint64)
        self.minhash = np.empty((0, PERMUTATIONS), np.uint16)
        self.used = 0

    def reserve(self, rows: int) -> None:
        if self.used + rows > len(self.simhash):
            # Room that is never written takes no memory.
            room = (self.used + rows) * 3 // 2
            simhash = np.empty((room, self.simhash.shape[1]), np.uint64)
            minhash = np.empty((room, PERMUTATIONS), np.uint16)
            simhash[: self.used] = self.simhash[: self.used]
            minhash[: self.used] = self.minhash[: self.used]
            self.simhash, self.minhash = simhash, minhash

    def add(self, simhash: Array, minhash: Array) -> Array:
        """Store the rows and return their slots."""
        self.reserve(len(simhash))
        start, self.used = self.used, self.used + len(simhash)
        self.simhash[start : self.used], self.minhash[start : self.used] = simhash, minhash
        return np.arange(start, self.used)

    def compacted(self, contents: Array) -> "FingerprintStore":
        """A store of just these files' rows, if many others have piled up. Updates their slots."""
        texts = np.flatnonzero(contents["status"] == Status.TEXT)
        if self.used <= len(texts) * 5 // 4 + 256:
            return self
        slots, contents["slot"][texts] = np.unique(contents["slot"][texts], return_inverse=True)
        store = FingerprintStore(self.simhash.shape[1] * 64)
        store.add(self.simhash[slots], self.minhash[slots])
        return store
