"""Which files stay, and which they make spare."""

import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, best_in, repeated
from ..indexes import FileId, FileIds, Rows
from ..layout.units import NO_UNIT
from ..records import Match
from ..relate.groups import Groups
from ..runtime.bits import sets_by
from .ranking import Merit, Ranking


class Reason(NamedTuple):
    merit: Merit
    named: str = ""

    def __str__(self) -> str:
        return self.merit.format(self.named)


@dataclass(frozen=True, eq=False)
class Keeper:
    """The ranking, with what the user has done. The arrays have a flag for each file."""

    ranking: Ranking
    marked: Array
    chosen: Array  # to stay
    held: Array  # set apart by a decision, and so never marked in bulk

    @property
    def protected(self) -> Array:
        return self.ranking.protected

    def best(self, files: FileIds, sets: Array) -> Array:
        """For each file, the place of the one to keep of its set."""
        return best_in(sets, (self._key(merit, files) for merit in self._merits))

    def is_needed(self, files: FileIds) -> Array:
        """Whether something needs them where they are, whatever copies there may be."""
        in_unit = self.ranking.snapshot.units.of_file[files] != NO_UNIT
        return np.asarray(in_unit | self.held[files] | self.ranking.keeps_a_folder_whole[files])

    def surplus(self, groups: Groups, loosest: Match, matching: Array) -> tuple[Rows, FileIds]:
        """The `matching` rows that a better copy makes spare, and those copies."""
        sets = copies_in(groups, loosest)
        rows = Rows(np.flatnonzero(repeated(sets)))
        own = groups.files[rows]
        keepers = own[self.best(own, sets[rows])]
        goes = matching[rows] & (own != keepers) & ~(self.is_needed(own) | self.chosen[own])
        return rows[goes], keepers[goes]

    def reasons(self, files: FileIds) -> tuple[Reason, ...]:
        """Why the best of them is. Each holds among the files that those before it leave."""
        keys = {merit: self._key(merit, files) for merit in self._merits}
        keys = {merit: key for merit, key in keys.items() if (key != key[0]).any()}
        one_set = np.zeros(len(files), np.int64)
        best = best_in(one_set, keys.values())[0]
        # Neither is a reason if the same file would be kept without it.
        for merit in (Merit.UNMARKED, Merit.TOGETHER):
            others = (key for one, key in keys.items() if one != merit)
            if merit in keys and best_in(one_set, others)[0] == best:
                del keys[merit]
        reasons, left = [], np.ones(len(files), bool)
        for merit, key in keys.items():
            if len(beaten := np.flatnonzero(left & (key != key[best]))):
                reasons.append(Reason(merit, self._named(merit, files[best], files[beaten[0]])))
                left[beaten] = False
        return tuple(reasons)

    @property
    def _merits(self) -> tuple[Merit, ...]:
        return tuple(
            dict.fromkeys(
                [Merit.CHOSEN, Merit.PROTECTED, Merit.UNMARKED, Merit.HELD, *self.ranking.merits]
            )
        )

    def _key(self, merit: Merit, files: FileIds) -> Array:
        if merit == Merit.UNMARKED:
            return np.asarray(self.marked[files])
        if merit in (Merit.CHOSEN, Merit.HELD):
            return np.asarray(~(self.chosen if merit == Merit.CHOSEN else self.held)[files])
        return self.ranking.key(merit, files)

    def _named(self, merit: Merit, kept: FileId, beaten: FileId) -> str:
        snapshot, places = self.ranking.snapshot, self.ranking.snapshot.places
        folders = places.tree.of_file[beaten], places.tree.of_file[kept]
        match merit:
            case Merit.FILED:
                return places.to_blame(places.passing, *folders)
            case Merit.LIVE:
                return places.to_blame(places.backups, *folders)
            case Merit.IN_UNIT:
                return str(snapshot.units.of(kept))
            case Merit.PLAIN_NAME:
                return os.path.basename(snapshot.files.paths[beaten])
        return ""


def copies_in(groups: Groups, loosest: Match = Match.SAME_TEXT) -> Array:
    """A number for each row, shared by those that are identical, or else provably the same."""
    snapshot = groups.snapshot
    alike = snapshot.classes.same_bytes if loosest == Match.IDENTICAL else snapshot.proofs.same
    # A decision can put equal files in separate groups.
    return sets_by(alike[groups.files], groups.group_of_row)
