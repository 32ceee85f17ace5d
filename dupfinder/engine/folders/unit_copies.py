"""Finding a unit elsewhere. It is there only if each of its files is, at the same path."""

from collections.abc import Callable, Iterable

import numpy as np

from ..layout.units import NO_UNIT
from .holdings import Holdings, Role

_MOST_TRIES = 64  # places for one unit


def unit_copies(
    holdings: Holdings, holder: int, other: int, may_serve: Callable[[int], bool] = lambda _: True
) -> dict[int, int] | None:
    """For each entry of the holder's units, its copy in the other. None if a unit is not there."""
    contents, within = holdings.contents, holdings.entries(other)

    def count_of(entry: int) -> int:
        _, bounds = holdings.copies
        return int(bounds[contents[entry] + 1] - bounds[contents[entry]])

    def copy_at(path: str, entry: int) -> int | None:
        copy = holdings.entry_at(path)
        serves = copy is not None and contents[copy] == contents[entry] and may_serve(copy)
        return copy if serves else None

    copies: dict[int, int] = {}
    for members in _units_in(holdings, holder):
        rarest = min(members, key=count_of)
        paths = map(holdings.path, holdings.copies_of(rarest, within.start, within.stop).tolist())
        if (found := find_whole(members, rarest, paths, copy_at)) is None:
            return None
        copies |= found
    return copies


def _units_in(holdings: Holdings, holder: int) -> Iterable[dict[int, str]]:
    """Of each unit, or the part of it that is in there: its entries and their paths within it."""
    (units, of_entry), entries = holdings.units, holdings.entries(holder)
    own = slice(entries.start, entries.stop)
    members = entries.start + np.flatnonzero(
        (of_entry[own] != NO_UNIT) & (holdings.roles[own] == Role.COMPARED)
    )
    top, found = len(holdings.holder_path(holder)), dict[int, dict[int, str]]()
    for entry, unit in zip(members.tolist(), of_entry[members].tolist(), strict=True):
        found.setdefault(unit, {})[entry] = holdings.path(entry)[
            max(top, len(units[unit].anchor)) :
        ]
    return found.values()


def find_whole[Found](
    members: dict[int, str],
    rarest: int,
    paths_of_rarest: Iterable[str],
    copy_at: Callable[[str, int], Found | None],
) -> dict[int, Found] | None:
    """Each member's copy, from the first place that has them all at their paths within the unit."""
    ending = members[rarest]
    anchors = [path.removesuffix(ending) for path in paths_of_rarest if path.endswith(ending)]
    for anchor in anchors[:_MOST_TRIES]:
        found = {}
        for member, path in members.items():
            if (copy := copy_at(anchor + path, member)) is None:
                break
            found[member] = copy
        else:
            return found
    return None
