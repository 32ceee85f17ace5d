"""The record of a text's sketch, and the store of a library's sketches."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..files import NO_SLOT, Files
from ..indexes import Column, Slots
from .minhash import PERMUTATIONS

SUMMARY = np.dtype(
    [
        ("text", "u8"),  # equal for the same text
        ("skeleton", "u8"),  # equal for the same words, numbers aside
        ("numbers", "u8"),  # equal for the same numbers
        ("words", "u4"),
        ("shingles", "u4"),
    ]
)


def sketch_type(bits: int) -> np.dtype[Any]:
    """The record that sketch/fingerprints.py writes."""
    fields = ("minhash", "u2", (PERMUTATIONS,)), ("simhash", "u8", (bits // 64,))
    return np.dtype([*fields, ("summary", SUMMARY)])


def signatures_of(sketches: Array) -> Array:
    """The MinHashes for kernels, without a copy: each row goes on with the rest of its sketch."""
    return sketches.view(np.uint16).reshape(len(sketches), sketches.itemsize // 2)


class SketchStore:
    """Sketches are only ever added, so a snapshot can keep using the array that it was given."""

    def __init__(self, bits: int) -> None:
        self._bits, self._room, self._used = bits, np.empty(0, sketch_type(bits)), 0

    @property
    def sketches(self) -> Array:
        return self._room[: self._used]

    def reserve(self, count: int) -> None:
        if self._used + count > len(self._room):
            # Room that is never written takes no memory.
            room = np.empty((self._used + count) * 3 // 2, self._room.dtype)
            signatures_of(room)[: self._used] = signatures_of(self.sketches)
            self._room = room

    def add(self, sketches: Array) -> Slots:
        self.reserve(len(sketches))
        start, self._used = self._used, self._used + len(sketches)
        signatures_of(self._room)[start : self._used] = signatures_of(sketches)
        return Slots(np.arange(start, self._used))

    def compacted(self, files: Files) -> tuple[SketchStore, Files]:
        """If many others have piled up: a store of just these files' sketches, and their slots."""
        texts = files.slots != NO_SLOT
        if self._used <= np.count_nonzero(texts) * 5 // 4 + 256:
            return self, files
        store, slots = SketchStore(self._bits), files.slots.copy()
        kept, slots[texts] = np.unique(files.slots[texts], return_inverse=True)
        store.add(self.sketches.take(kept))
        return store, replace(files, slots=Column(slots))
