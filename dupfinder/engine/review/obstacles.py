"""Why a folder or archive must stay, though another has all its files."""

import functools
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array, most_in
from ..folders.holdings import Holdings, Role
from ..indexes import FileId, FolderId
from ..layout.units import NO_UNIT
from ..outcomes import Status
from .keep import Keeper


class Obstacle(StrEnum):
    PROTECTED = "It is or holds a protected folder"
    UNCOMPARED = "It holds files that were not compared"
    IN_ARCHIVE = "An archive is never the copy to keep"
    IN_UNIT = "It is part of a project or another unit"
    SCANNED_UNIT = "It is a unit, and a chosen folder"
    CHOSEN = "It holds files that you keep or have set apart"
    LINKS = "Its files are hard links"
    # These stop a bulk command, but not a tick:
    HOLDS_KEPT = "It holds the copies to keep"
    BETTER_PLACE = "The other is in a less lasting place"

    @property
    def stops_a_tick(self) -> bool:
        return self not in (Obstacle.HOLDS_KEPT, Obstacle.BETTER_PLACE)


@dataclass(frozen=True, eq=False)
class Obstacles:
    holdings: Holdings
    keeper: Keeper

    def of(self, holder: int, other: int) -> Obstacle | None:
        holdings, counts = self.holdings, self._counts
        places, units, archive = (
            holdings.snapshot.places,
            holdings.snapshot.units,
            holdings.archive(holder),
        )
        folder = FolderId(holder) if archive is None else holdings.tree.of_file[archive]
        for obstacle in (Obstacle.PROTECTED, Obstacle.UNCOMPARED):
            if counts[obstacle][holder]:
                return obstacle
        if holdings.archive(other) is not None:
            return Obstacle.IN_ARCHIVE
        unit = units.of(FileId(int(holdings.starts[holder])) if archive is None else archive)
        path = holdings.holder_path(holder)
        if counts[Obstacle.IN_UNIT][holder] or (
            unit and unit.is_folder and len(unit.path) < len(path)
        ):
            return Obstacle.IN_UNIT
        if unit and unit.path == path and path in holdings.snapshot.roots:
            return Obstacle.SCANNED_UNIT
        for obstacle in (Obstacle.CHOSEN, Obstacle.LINKS, Obstacle.HOLDS_KEPT):
            if counts[obstacle][holder]:
                return obstacle
        own, its = ((places.passing[one], places.backups[one]) for one in (folder, other))
        return Obstacle.BETTER_PLACE if own < its else None

    def prepare(self) -> None:
        _ = self._counts

    @functools.cached_property
    def _counts(self) -> dict[Obstacle, Array]:
        """For each holder, how many of its files stand in the way so."""
        holdings, keeper, tree = self.holdings, self.keeper, self.holdings.tree
        snapshot, archives = holdings.snapshot, holdings.archive_files

        def counted(flags: Array, counts_for_archives: bool = True) -> Array:
            of_archives = flags[archives] * counts_for_archives
            return np.concatenate([tree.totals(flags.astype(np.int64)), of_archives])

        in_unit = snapshot.units.of_file != NO_UNIT
        files = np.flatnonzero(in_unit)
        units = snapshot.units.of_file[files]
        ends = -most_in(units, -files), most_in(units, files)
        is_link = (snapshot.classes.status == Status.LINK) & (
            holdings.roles[: len(in_unit)] == Role.COMPARED
        )
        return {
            Obstacle.PROTECTED: counted(keeper.protected),
            Obstacle.UNCOMPARED: holdings.totals(
                np.isin(holdings.roles, [Role.UNCOMPARED, Role.LITTER])
            ),
            Obstacle.IN_UNIT: np.r_[tree.count_apart(files, *ends), in_unit[archives]],
            Obstacle.CHOSEN: counted(keeper.chosen | keeper.held),
            Obstacle.LINKS: counted(is_link),
            Obstacle.HOLDS_KEPT: counted(
                keeper.ranking.is_kept | keeper.ranking.keeps_a_folder_whole, False
            ),
        }
