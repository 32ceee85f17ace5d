"""Which paths lie in which folders, by their spelling alone."""

import os
from bisect import bisect_right
from collections.abc import Iterable


def below(folder: str) -> tuple[str, str]:
    """The range, in sorted order, of the paths inside a folder."""
    prefix = os.path.join(folder, "")
    return prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def telling_name(path: str, others: list[str]) -> str:
    """Its name, and before it as many folders as no other of these paths ends in."""
    parts = path.split(os.sep)
    for count in range(1, len(parts)):
        ending = os.sep + os.sep.join(parts[-count:])
        others = [other for other in others if other != path and other.endswith(ending)]
        if not others:
            return ending[1:]
    return path


class Region:
    """Any number of paths, and all that lies below them."""

    def __init__(self, paths: Iterable[str]) -> None:
        # Starts and stops of ranges in sorted order, taking turns.
        self._edges: list[str] = []
        ranges = [one for path in paths for one in ((path, path + "\0"), below(path))]
        for start, stop in sorted(ranges):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], stop)
            else:
                self._edges += (start, stop)

    def __contains__(self, path: str) -> bool:
        return bisect_right(self._edges, path) % 2 == 1

    def touches(self, first: str, last: str) -> bool:
        """Whether any path from `first` to `last` can be in it."""
        return first in self or bisect_right(self._edges, first) < bisect_right(self._edges, last)
