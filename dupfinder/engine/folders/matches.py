"""Which folders and archives are the same, lie inside another, or overlap by half."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array, stretches
from ..indexes import FolderIds
from ..layout.units import NO_UNIT
from .holdings import NO_HOLDER, Holdings, Role
from .unit_copies import unit_copies

# Lazy, so that a first scan does not wait for its kernel to be compiled.
lazy from .partners import find_partners


class FolderRelation(StrEnum):
    SAME = "same"
    INSIDE = "inside"
    OVERLAPS = "overlaps"


_SAME, _INSIDE, _OVERLAPS = range(3)
_CLEARLY_MORE = 0.2
_RELATIONS = list(FolderRelation)


@dataclass(frozen=True, slots=True)
class FolderMatch:
    """One row of the report. An archive counts as a folder."""

    folder: str
    relation: FolderRelation
    other: str
    files: int  # in `folder`
    shared: int  # of those, how many `other` has
    size: int  # of those in `folder`


@dataclass(frozen=True, eq=False)
class Matches:
    """The topmost matches, the largest saving first. The first columns have an entry for each."""

    holdings: Holdings
    holders: Array
    others: Array
    relations: Array
    shared: Array
    savings: Array
    # For each holder:
    files: Array
    sizes: Array

    def __len__(self) -> int:
        return len(self.holders)

    def __getitem__(self, row: int) -> FolderMatch:
        holder, path = int(self.holders[row]), self.holdings.holder_path
        counts = int(self.files[holder]), int(self.shared[row]), int(self.sizes[holder])
        relation = _RELATIONS[self.relations[row]]
        return FolderMatch(path(holder), relation, path(int(self.others[row])), *counts)

    def records(self) -> list[FolderMatch]:
        return list(map(self.__getitem__, range(len(self))))


def find_matches(holdings: Holdings, is_kept: Array) -> Matches:
    """`is_kept` flags the best of each set of copies."""
    others, files, needed, distinct, ranks = find_partners(holdings, is_kept)
    shared, shared_bytes = _shared(holdings, others)
    is_inside = (others != NO_HOLDER) & (shared == needed)
    relations = np.where(
        is_inside, np.where(distinct == distinct[others], _SAME, _INSIDE), _OVERLAPS
    )
    holders = _topmost(holdings, others, is_inside, shared / files.clip(min=1), ranks)
    _heed_units(holdings, holders, others, relations)

    folders, savings = len(holdings.tree), shared_bytes.astype(np.int64)
    savings[folders:] = holdings.sizes[holdings.archive_files] * is_inside[folders:]
    holders = holders[np.argsort(-savings[holders], kind="stable")]
    columns = others[holders], relations[holders], shared[holders], savings[holders]
    sizes = holdings.totals(holdings.sizes * (holdings.roles == Role.COMPARED))
    return Matches(holdings, holders, *columns, files, sizes)


def _shared(holdings: Holdings, others: Array) -> tuple[Array, Array]:
    """For each holder, how many of its files its partner has, and their size."""
    holders, (copies, bounds) = np.flatnonzero(others != NO_HOLDER), holdings.copies
    with_copies = np.flatnonzero(np.diff(bounds)[holdings.contents] > 1)
    first, last = (
        with_copies.searchsorted(ends[holders]) for ends in (holdings.starts, holdings.stops)
    )
    entries, holders = with_copies[stretches(first, last - first)], np.repeat(holders, last - first)
    keys, asked = (
        holdings.contents[copies] * len(copies) + copies,
        holdings.contents[entries] * len(copies),
    )
    found = (
        keys[keys.searchsorted(asked + holdings.starts[others[holders]]).clip(max=len(keys) - 1)]
        - asked
    )
    is_there = (holdings.starts[others[holders]] <= found) & (
        found < holdings.stops[others[holders]]
    )
    holders, sizes = holders[is_there], holdings.sizes[entries[is_there]]
    return np.bincount(holders, minlength=len(holdings)), np.bincount(holders, sizes, len(holdings))


def _topmost(
    holdings: Holdings, others: Array, is_inside: Array, share: Array, ranks: Array
) -> Array:
    """Without the matches that one further up implies, or that are better put the other way."""
    own, folders, has_match = np.arange(len(holdings)), len(holdings.tree), others != NO_HOLDER
    # Of two that overlap, the row is for the clearly more covered, or else the worse to keep.
    is_clear = abs(share[others] - share) > _CLEARLY_MORE
    is_bettered = np.where(is_clear, share[others] > share, ranks[others] > ranks)
    is_mutual = others[others] == own
    is_shown = has_match & (is_inside | ~(is_mutual & (is_inside[others] | is_bettered)))
    # What was unpacked from an archive is no finding of its own.
    beyond = others[others]
    is_unpacked = (
        (others >= folders) & is_inside[others] & (holdings.starts[beyond] <= holdings.starts)
    )
    is_shown &= ~(is_unpacked & (holdings.stops <= holdings.stops[beyond]) & (own < folders))
    for near, far in ((own, others), (others, own)):
        holders = np.flatnonzero(is_shown & (near < folders) & ((near is own) | ~is_inside))
        for places, above in holdings.tree.upwards(FolderIds(near[holders])):
            below, beside = holders[places], others[above]
            follows = holdings.starts[beside] <= holdings.starts[far[below]]
            follows &= holdings.stops[far[below]] <= holdings.stops[beside]
            is_same_pair = (above == near[below]) & (beside == far[below])
            is_implied = has_match[above] & follows & (is_inside[above] | ~is_inside[below])
            if near is own:
                is_implied |= is_inside[above] & (beside < folders)
            is_shown[below[is_implied & ~is_same_pair]] = False
    return np.flatnonzero(is_shown)


def _heed_units(holdings: Holdings, holders: Array, others: Array, relations: Array) -> None:
    has_units = holdings.totals(holdings.units[1] != NO_UNIT) > 0
    asked = holders[
        (relations[holders] != _OVERLAPS) & (has_units[holders] | has_units[others[holders]])
    ]
    for holder, other in zip(asked.tolist(), others[asked].tolist(), strict=True):
        if unit_copies(holdings, holder, other) is None:
            relations[holder] = _OVERLAPS
        elif relations[holder] == _SAME and unit_copies(holdings, other, holder) is None:
            relations[holder] = _INSIDE
