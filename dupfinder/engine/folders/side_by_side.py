"""Two folders or archives, file by file."""

import os
from collections import Counter
from enum import Enum
from typing import NamedTuple

from .holdings import Holdings, Role


class Presence(Enum):
    ONLY_HERE = "only here"
    ONLY_THERE = "only there"
    CHANGED = "changed"
    UNCOMPARED = "not compared"
    BOTH = "in both"


class Beside(NamedTuple):
    """The paths go on from the two folders, and are empty on a side that lacks the file."""

    presence: Presence
    here: str
    there: str
    place: str  # where it stands in the tree: its path here, or where that would be
    size: int


def side_by_side(holdings: Holdings, holder: int, other: int) -> list[Beside]:
    (here, odd_here), (there, odd_there) = (_files(holdings, one) for one in (holder, other))
    content, size = holdings.contents.tolist(), holdings.sizes.tolist()
    paths_there = {content[entry]: path for path, entry in reversed(there.items())}
    contents_here = {content[entry] for entry in here.values()}

    # Equal files tell which folder there is which folder here, whatever their names.
    twins = {
        path: path
        if path in there and content[there[path]] == content[entry]
        else paths_there[content[entry]]
        for path, entry in here.items()
        if content[entry] in paths_there
    }
    votes = Counter((os.path.dirname(own), os.path.dirname(twin)) for own, twin in twins.items())
    folder_there = {own: twin for (own, twin), _ in reversed(votes.most_common())}
    folder_here = {twin: own for (own, twin), _ in reversed(votes.most_common())}

    lines, shown = [], set(twins.values())
    for path, entry in here.items():
        presence, twin = Presence.BOTH, twins.get(path, "")
        if not twin:
            places = path, _moved(path, folder_there)
            twin = next((one for one in places if one in there and one not in shown), "")
            presence = Presence.CHANGED if twin else Presence.ONLY_HERE
            shown.add(twin)
        lines.append(Beside(presence, path, twin, path, size[entry]))
    for path, entry in there.items():
        if path not in shown and content[entry] not in contents_here:
            lines.append(
                Beside(Presence.ONLY_THERE, "", path, _moved(path, folder_here), size[entry])
            )
    for path in sorted(odd_here | odd_there):
        sides = (path * (path in odd) for odd in (odd_here, odd_there))
        lines.append(Beside(Presence.UNCOMPARED, next(sides), next(sides), path, 0))
    return lines


def _files(holdings: Holdings, holder: int) -> tuple[dict[str, int], set[str]]:
    """The compared entries by their paths, and the paths of the others."""
    entries, top = holdings.entries(holder), len(os.path.join(holdings.holder_path(holder), ""))
    compared, others = {}, set()
    for entry, role in zip(
        entries, holdings.roles[entries.start : entries.stop].tolist(), strict=True
    ):
        if role == Role.COMPARED:
            compared[holdings.path(entry)[top:]] = entry
        elif role != Role.SIDECAR:
            others.add(holdings.path(entry)[top:])
    return compared, others


def _moved(path: str, folders: dict[str, str]) -> str:
    folder, rest = os.path.split(path)
    while folder and folder not in folders:
        folder, name = os.path.split(folder)
        rest = os.path.join(name, rest)
    return os.path.join(folders.get(folder, ""), rest)
