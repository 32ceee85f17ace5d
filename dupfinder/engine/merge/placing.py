"""Where in the target each folder of a source belongs, even if it has been renamed."""

import os

from ..folders.holdings import Holdings
from ..paths import Region
from .target import Target


def place_folders(
    holdings: Holdings, target: Target, source: str, origin: str, units: Region
) -> dict[str, str]:
    """For each of its folders that has files and is in no unit."""
    table, tree, claimed = holdings.snapshot.files, holdings.tree, set[str]()

    def likest(folder: str, least: int) -> str | None:
        files, depth = table.below(folder), os.path.join(folder, "").count(os.sep) - 1
        columns = (
            table.paths[files],
            holdings.contents[files].tolist(),
            holdings.sizes[files].tolist(),
        )
        depths = (
            (content, path.count(os.sep) - depth)
            for path, content, size in zip(*columns, strict=True)
            if size
        )
        return target.likest_folder(depths, claimed, least)

    if source in units:
        return {source: target.top}
    places = {source: likest(source, least=2) or target.top}
    for folder, names, _ in os.walk(source):
        inner = (os.path.join(folder, name) for name in sorted(names))
        by_name = {
            path: target.spelled(places[folder], os.path.basename(path))
            for path in inner
            if path not in units and tree.find(path) is not None
        }
        names[:] = map(os.path.basename, by_name)
        # A folder that has its match by name is no other one, renamed.
        claimed.update(filter(None, by_name.values()))
        for path, place in by_name.items():
            if not (place and target.is_open_folder(place)):
                name, clashes = os.path.basename(path), bool(place)
                place = likest(path, least=1) or target.claim(
                    places[folder], name, True, origin * clashes
                )
            places[path] = place
    return places


def hollow_folders(holdings: Holdings, folder: str) -> list[str]:
    """Those directly in it that hold no file at all, and so are not in a scan."""
    table, tree = holdings.snapshot.files, holdings.tree
    inner = (os.path.join(folder, name) for name in next(os.walk(folder), ("", [], []))[1])
    unlisted = (one for one in inner if table.find(one) is None and tree.find(one) is None)
    # Nor are dupfinder's own folders in a scan.
    return [one for one in unlisted if not any(files for _, _, files in os.walk(one))]
