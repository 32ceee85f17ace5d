"""All that the paths of a snapshot tell. It outlasts the snapshot if files are only edited."""

import functools
from dataclasses import dataclass

from .places import Places
from .tree import Tree
from .units import Units, find_units


@dataclass(frozen=True, eq=False)
class Layout:
    paths: list[str]
    roots: tuple[str, ...]

    @functools.cached_property
    def places(self) -> Places:
        return Places(Tree.of(self.paths), self.roots)

    @functools.cached_property
    def units(self) -> Units:
        return find_units(self.paths, self.places)
