"""Finding a unit elsewhere. It is there only if each of its files is, at the same path."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..layout.units import NO_UNIT
from .holdings import Holdings, Role

_MOST_TRIES = 64  # places for one unit


def unit_copies(
    holdings: Holdings, holder: int, other: int, may_serve: Callable[[int], bool] = lambda _: True
) -> dict[int, int] | None:
    """For each entry of the holder's units, its copy in the other. None if a unit is not there."""
    copies: dict[int, int] = {}
    for members in _units_in(holdings, holder):
        found = next(_places_of(holdings, members, holdings.entries(other), may_serve), None)
        if found is None:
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


def _places_of(
    holdings: Holdings, members: dict[int, str], within: range, may_serve: Callable[[int], bool]
) -> Iterator[dict[int, int]]:
    contents, (_, bounds) = holdings.contents, holdings.copies
    rarest = min(members, key=lambda entry: bounds[contents[entry] + 1] - bounds[contents[entry]])
    paths = map(holdings.path, holdings.copies_of(rarest, within.start, within.stop).tolist())
    anchors = [
        path.removesuffix(members[rarest]) for path in paths if path.endswith(members[rarest])
    ]
    for anchor in anchors[:_MOST_TRIES]:
        found = {}
        for entry, path in members.items():
            copy = holdings.entry_at(anchor + path)
            if copy is None or contents[copy] != contents[entry] or not may_serve(copy):
                break
            found[entry] = copy
        else:
            yield found
