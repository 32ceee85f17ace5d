"""The target of a merge, as it will be once all that is planned so far has arrived."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from ..cleanup.names import tagged
from ..sources.identity import folded

_MOST_VOTES = 8  # copies of one content that are asked where a folder belongs


@dataclass(eq=False, slots=True)
class Held:
    """A file of the target, or one that is on its way. Its path may still change."""

    path: str
    entry: int


class Target:
    def __init__(self, top: str) -> None:
        self.top = top
        self._by_content: defaultdict[int, list[Held]] = defaultdict(list)
        self._by_path: dict[str, tuple[Held, int]] = {}
        self._files_below: Counter[str] = Counter()
        self._units: set[str] = set()
        # By folder: each name as any drive would take it, its spelling, and whether it is a folder.
        self._names: dict[str, dict[str, tuple[str, bool]]] = {}

    def add(self, held: Held, content: int) -> None:
        self._by_content[content].append(held)
        self._by_path[held.path] = held, content
        folder = held.path
        while folder != self.top:
            self._files_below[folder := os.path.dirname(folder)] += 1

    def move(self, held: Held, path: str) -> None:
        """To another name in its folder."""
        self._by_path[path] = self._by_path.pop(held.path)
        held.path = path

    def add_unit(self, folder: str) -> None:
        """Nothing is put into it."""
        self._units.add(folder)

    def copies(self, content: int) -> list[Held]:
        return self._by_content.get(content, [])

    def at(self, path: str, content: int) -> Held | None:
        held, its_content = self._by_path.get(path, (None, None))
        return held if its_content == content else None

    def spelled(self, folder: str, name: str) -> str | None:
        """The path of whatever has this name there, in any letter case."""
        found = self._listed(folder).get(folded(name))
        if not found:
            return None
        exact = os.path.join(folder, name)
        return exact if os.path.lexists(exact) else os.path.join(folder, found[0])

    def is_open_folder(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return path not in self._units and self._listed(folder)[folded(name)][1]

    def claim(self, folder: str, name: str, is_folder: bool, origin: str = "") -> str:
        """Take a name. With an `origin`, a free one that says where it comes from."""
        listed = self._listed(folder)
        tags = (f" ({origin}{f' {number}' * (number > 1)})" for number in count(1))
        names = (tagged(name, tag) for tag in tags)
        name = next(one for one in names if folded(one) not in listed) if origin else name
        listed[folded(name)] = name, is_folder
        return os.path.join(folder, name)

    def likest_folder(
        self, files: Iterable[tuple[int, int]], taken: set[str], least: int
    ) -> str | None:
        """The folder that these are, renamed: each file's content, and how deep in it that lies."""
        votes, total = Counter[str](), 0
        for total, (content, depth) in enumerate(files, 1):  # noqa: B007
            copies = self.copies(content)
            places = (held.path.rsplit(os.sep, depth)[0] for held in copies[:_MOST_VOTES])
            votes.update(set(places))
        for folder, shared in votes.most_common(_MOST_VOTES):
            there = self._files_below[folder]
            # One shared logo does not make two clients' folders one.
            is_like = (shared > 1 and 2 * shared >= total) or (
                2 * shared > there and 4 * shared >= total
            )
            if (
                there
                and is_like
                and shared >= least
                and folder not in taken
                and not self._is_in_unit(folder)
            ):
                return folder
        return None

    def _is_in_unit(self, folder: str) -> bool:
        while folder != self.top and folder not in self._units:
            folder = os.path.dirname(folder)
        return folder != self.top

    def _listed(self, folder: str) -> dict[str, tuple[str, bool]]:
        if folder not in self._names:
            try:
                with os.scandir(folder) as listing:
                    self._names[folder] = {
                        folded(one.name): (
                            one.name,
                            one.is_dir(follow_symlinks=False) and not one.is_junction(),
                        )
                        for one in listing
                    }
            except OSError:
                self._names[folder] = {}
        return self._names[folder]
