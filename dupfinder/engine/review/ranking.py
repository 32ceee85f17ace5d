"""Which of some copies a careful person would keep. Marks and decisions play no part here."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, takewhile

import numpy as np

from ..arrays import Array, best_in, classify, most_in
from ..indexes import FileIds
from ..layout.names import UNMARKED, affixes, read_name, stem_of
from ..layout.units import NO_UNIT
from ..relate.documents import USES
from ..relate.snapshot import Snapshot
from ..settings import KeepRule
from .neighbours import folder_ranks, needed_to_stay_whole


class Merit(StrEnum):
    """Why one file is kept and not another. Some name a folder, a unit or that other file."""

    PROTECTED = "it is in a protected folder"
    CHOSEN = "you have chosen it"
    UNMARKED = "it is not marked"
    HELD = "you have set it apart from other files"
    PREFERRED = "it is in your preferred folder"
    EDITABLE = "it is in the format that is best to edit"
    FULLEST = "it holds the most besides its words"
    FILED = "it is not in “{}”"
    IN_UNIT = "it belongs to {}"
    LIVE = "it is not in the backup “{}”"
    PLAIN_NAME = "it is not named like a copy, as “{}” is"
    LATER_NAME = "its name gives the latest version"
    TOGETHER = "copies are kept folder by folder, and its folder comes first"
    LATEST_UNMARKED = "it is the latest that is not marked"
    RULE = "your keep rule picks its version"
    NEWEST = "it is the newest"
    OLDEST = "it is the oldest"
    MOST_WORDS = "it has the most words"
    SHORTEST_PATH = "it has the shortest path"
    FIRST = "its path comes first in the alphabet"


MERIT_OF_RULE = {
    KeepRule.NEWEST: Merit.NEWEST,
    KeepRule.OLDEST: Merit.OLDEST,
    KeepRule.MOST_WORDS: Merit.MOST_WORDS,
    KeepRule.SHORTEST_PATH: Merit.SHORTEST_PATH,
    KeepRule.PREFERRED_FOLDER: Merit.PREFERRED,
}

# A unit in a recycle folder comes after a filed copy, and then both stay. The oldest is kept, since
# a later date on equal bytes only says which is the copy.
_USUAL = (
    *(Merit.EDITABLE, Merit.FULLEST, Merit.FILED, Merit.IN_UNIT, Merit.LIVE, Merit.PLAIN_NAME),
    *(Merit.LATER_NAME, Merit.TOGETHER, Merit.OLDEST, Merit.SHORTEST_PATH, Merit.FIRST),
)


@dataclass(frozen=True, eq=False)
class Ranking:
    snapshot: Snapshot
    rule: KeepRule
    preferred_folder: str
    protected: Array  # a flag for each file

    @property
    def merits(self) -> tuple[Merit, ...]:
        """The weightiest first."""
        chosen = [MERIT_OF_RULE[self.rule]] if self.rule in MERIT_OF_RULE else []
        return tuple(dict.fromkeys([Merit.PROTECTED, *chosen, *_USUAL]))

    def key(self, merit: Merit, files: FileIds) -> Array:
        """Lower is better."""
        snapshot, table, places = self.snapshot, self.snapshot.files, self.snapshot.places
        keys: dict[Merit, Callable[[], Array]] = {
            Merit.PROTECTED: lambda: ~self.protected[files],
            Merit.PREFERRED: lambda: ~self._preferred[files],
            Merit.EDITABLE: lambda: -USES[snapshot.proofs.formats[files]],
            Merit.FULLEST: lambda: self._holds_less(files),
            Merit.FILED: lambda: places.passing[places.tree.of_file[files]],
            Merit.IN_UNIT: lambda: snapshot.units.of_file[files] == NO_UNIT,
            Merit.LIVE: lambda: places.backups[places.tree.of_file[files]],
            Merit.PLAIN_NAME: lambda: self._by_name[0][files],
            Merit.LATER_NAME: lambda: -self._by_name[1][files],
            Merit.TOGETHER: lambda: self._folder_ranks[places.tree.of_file[files]],
            Merit.NEWEST: lambda: -(table.items["modified"][files] // 1),
            Merit.OLDEST: lambda: table.items["modified"][files] // 1,
            Merit.MOST_WORDS: lambda: -snapshot.words(files),
            Merit.SHORTEST_PATH: lambda: self._lengths[files],
            Merit.FIRST: lambda: files,
        }
        return keys[merit]()

    @functools.cached_property
    def is_kept(self) -> Array:
        """For each file, whether it is the best of some copies."""
        flags = np.zeros(len(self.snapshot.files), bool)
        flags[self._kept] = True
        return flags

    @functools.cached_property
    def _kept(self) -> FileIds:
        files, sets = self._copies
        return files[best_in(sets, self._keys(self.merits, files))]

    @functools.cached_property
    def keeps_a_folder_whole(self) -> Array:
        """For each file, whether it stays so that one of some equal folders does."""
        (files, _), kept = self._copies, self._kept
        goes = (files != kept) & ~self.protected[files]
        goes &= self.snapshot.units.of_file[files] == NO_UNIT
        return needed_to_stay_whole(self.snapshot, files[goes], kept[goes], self._folder_ranks)

    def _keys(self, merits: Iterable[Merit], files: FileIds) -> Iterable[Array]:
        return (self.key(merit, files) for merit in merits)

    @functools.cached_property
    def _copies(self) -> tuple[FileIds, Array]:
        """The files that another provably equals, and the set of each."""
        files = self.snapshot.classes.comparable
        same = self.snapshot.proofs.same[files]
        has_copy = np.bincount(same)[same] > 1
        return files[has_copy], same[has_copy]

    @functools.cached_property
    def _folder_ranks(self) -> Array:
        files, sets = self._copies
        keys = list(self._keys(takewhile(Merit.TOGETHER.__ne__, self.merits), files))
        best = best_in(sets, keys)
        is_tied = np.all([key == key[best] for key in keys], axis=0)
        files, sets = files[is_tied], sets[is_tied]
        by_itself = files[best_in(sets, self._keys([Merit.OLDEST, Merit.SHORTEST_PATH], files))]
        return folder_ranks(self.snapshot, files, sets, by_itself)

    @functools.cached_property
    def _preferred(self) -> Array:
        return self.snapshot.files.within([self.preferred_folder] if self.preferred_folder else [])

    @functools.cached_property
    def _lengths(self) -> Array:
        return np.fromiter(map(len, self.snapshot.files.paths), np.int64)

    def _holds_less(self, files: FileIds) -> Array:
        held = self.snapshot.proofs.kinds_held(files)
        return np.asarray(held < most_in(classify(self.snapshot.kin[files])[0], held))

    @functools.cached_property
    def _by_name(self) -> tuple[Array, Array]:
        """For each file: how much its name is that of a copy, and the version that it gives."""
        classes, table, tree = self.snapshot.classes, self.snapshot.files, self.snapshot.places.tree
        signs, versions = np.zeros(len(table), np.int64), np.full(len(table), UNMARKED)
        files = classes.comparable
        files = files[classes.copies[classes.of_file[files]] > 1]
        files = files[tree.names_vary(files, classes.of_file[files])]
        files = files[np.argsort(classes.of_file[files], kind="stable")]
        names, texts = tree.names_of(files), classes.of_file[files].tolist()
        found_signs, found_versions = [], []
        for _, places in groupby(range(len(files)), texts.__getitem__):
            own = [names[at] for at in places]
            stems = list(map(stem_of, own))
            others = set(stems)
            for name, stem in zip(map(read_name, own), stems, strict=True):
                # A mark of a copy counts for more than any other affix.
                found_signs.append(len(own) * name.is_copy + affixes(stem, others))
                found_versions.append(name.version or UNMARKED)
        signs[files], versions[files] = found_signs, found_versions
        return signs, versions
