"""The contents that one refresh knows, by key, each with the slot of its sketch."""

import numpy as np

from ..arrays import Array, joined, lookup, run_starts
from ..files import NO_SLOT, Files
from ..outcomes import Status
from ..records import CONTENT, content_keys
from ..sketch.store import SketchStore
from ..storage.cache import Cache
from .parsing import Parsed


class Known:
    def __init__(self, before: Files, store: SketchStore, cache: Cache) -> None:
        self._before, self._store, self._cache = before, store, cache
        is_read = before.contents["status"] != Status.UNREAD
        self._earlier = np.flatnonzero(is_read & ~before.contents["is_passing"])
        self._earlier_keys = content_keys(before.openings)[self._earlier]
        self._keys: list[Array] = []
        self._contents: list[Array] = []
        self._slots: list[Array] = []

    def recall(self, keys: Array) -> Array:
        """Fetch these from the earlier snapshot or the cache. Returns the keys that neither has."""
        keys = np.sort(keys[self._places(keys) < 0])
        keys = keys[run_starts(keys)]
        at = lookup(self._earlier_keys, keys)
        files = self._earlier[at[at >= 0]]
        self._note(keys[at >= 0], self._before.contents.take(files), self._before.slots.take(files))

        keys = keys[at < 0]
        contents, slots = np.zeros(len(keys), CONTENT), np.full(len(keys), NO_SLOT)
        for places, found in self._cache.contents(keys):
            contents.put(places, found)
        is_text = contents["status"] == Status.TEXT
        texts = np.flatnonzero(is_text)
        self._store.reserve(len(texts))
        for places, found in self._cache.sketches(keys[texts]):
            slots[texts[places]] = self._store.add(found)
        is_whole = np.where(is_text, slots != NO_SLOT, contents["status"] != Status.UNREAD)
        self._note(keys[is_whole], contents.compress(is_whole), slots[is_whole])
        return keys.compress(~is_whole)

    def likely_recalled(self, missed: Array) -> Array:
        """The sorted keys that `recall` should find, as it has not `missed` them already."""
        keys = np.concatenate([self._earlier_keys, self._cache.content_keys])
        return np.sort(keys[lookup(missed, keys) < 0])

    def add(self, keys: Array, parsed: Parsed) -> None:
        slots = np.full(len(keys), NO_SLOT)
        slots[parsed.texts] = self._store.add(parsed.sketches)
        # That one file could not be read to its end says nothing of its copies.
        read = np.flatnonzero(parsed.contents["status"] != Status.UNREADABLE)
        self._note(keys[read], parsed.contents.take(read), slots[read])
        self._cache.save_contents(keys, parsed.contents)
        self._cache.save_sketches(keys[parsed.texts], parsed.sketches)

    def columns(self, openings: Array, rows: Array) -> tuple[Array, Array]:
        """A content and a slot for each opening. Only `rows` get any, if only a failure."""
        contents = np.zeros(len(openings), CONTENT)
        slots = np.full(len(openings), NO_SLOT, np.int32)
        at = self._places(content_keys(openings)[rows])
        contents.put(rows[at >= 0], joined(self._contents, CONTENT).take(at[at >= 0]))
        slots[rows[at >= 0]] = joined(self._slots, slots.dtype)[at[at >= 0]]
        contents["status"][rows[at < 0]] = Status.UNREADABLE
        contents["is_passing"][rows[at < 0]] = True
        return contents, slots

    def _places(self, keys: Array) -> Array:
        return lookup(joined(self._keys, keys.dtype), keys)

    def _note(self, keys: Array, contents: Array, slots: Array) -> None:
        self._keys.append(keys)
        self._contents.append(contents)
        self._slots.append(slots.astype(np.int32))
