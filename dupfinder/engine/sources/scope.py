"""Which paths a scan covers: the chosen folders, less the exclusions."""

import fnmatch
import os
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import accumulate, compress

from .. import locations
from ..errors import DupfinderError
from ..paths import below
from ..runtime.atomic import OWN_SUFFIXES
from ..settings import ScanSettings
from .sidecars import SIDECAR_GLOB

_MARKER = "has:"


def resolve_folders(folders: Iterable[str | os.PathLike[str]]) -> tuple[str, ...]:
    """The folders' real paths. Raises unless each can be listed."""
    resolved = []
    for folder in folders:
        try:
            os.scandir(folder).close()
        except OSError as error:
            raise DupfinderError(f"cannot scan {folder}: {error.strerror}") from None
        resolved.append(os.path.realpath(folder))
    return tuple(dict.fromkeys(resolved))


def identity_of(folder: str) -> tuple[int, int] | None:
    """What tells a folder from another that takes its place, or None if it cannot be listed."""
    try:
        os.scandir(folder).close()
        info = os.stat(folder)
    except OSError:
        return None
    return info.st_dev, info.st_ino


class Scope:
    """`ignored` paths are dupfinder's own output. They are passed over without being counted."""

    def __init__(
        self, roots: Iterable[str], settings: ScanSettings, ignored: Iterable[str] = ()
    ) -> None:
        self.roots = tuple(sorted(set(roots)))
        self._roots = set(self.roots)
        own = locations.own_folders()
        self.ignored = {os.path.realpath(path) for path in (*own, *ignored)}
        self._places = {*self.ignored, os.path.realpath(locations.home_trash())}
        self._settings = settings
        self._types = tuple(f".{kind.lstrip('*.').lower()}" for kind in settings.types)
        self.filters_files = bool(self._types or settings.min_size or settings.max_size)

        globs = [glob.replace(os.sep, "/").rstrip("/") for glob in settings.exclusions]
        self.markers = {glob[len(_MARKER) :] for glob in globs if glob.startswith(_MARKER)}
        globs = [glob.removeprefix("./") for glob in globs if not glob.startswith(_MARKER)]
        tails = [glob if os.path.isabs(glob) else f"*/{glob}" for glob in globs if "/" in glob]
        names = [glob for glob in globs if "/" not in glob]
        self._path_matches = _matcher(tails).match
        self._name_matches = _matcher(
            [*names, SIDECAR_GLOB, *(f"*{end}" for end in OWN_SUFFIXES)]
        ).match

    def offline(self) -> tuple[str, ...]:
        """The chosen folders that cannot be listed now."""
        return tuple(root for root in self.roots if identity_of(root) is None)

    def is_root(self, path: str) -> bool:
        return path in self._roots

    def is_own(self, path: str) -> bool:
        return path in self.ignored or path.endswith(OWN_SUFFIXES)

    def is_noise(self, path: str) -> bool:
        """Whether a change here can change no group: it is excluded, or dupfinder's own."""
        if (root := self.root_of(path)) is None:
            return True
        names = [name for name in path[len(root) :].split(os.sep) if name]
        paths = list(accumulate(names, os.path.join, initial=root))[1:]
        return bool(self.left_out(paths, names))

    def left_out(self, paths: Collection[str], names: Iterable[str]) -> set[str]:
        """Which of these paths, with these names, are excluded or dupfinder's own."""
        # Many at once, so that the loops run within the interpreter's own C code.
        slashed = paths if os.sep == "/" else (path.replace(os.sep, "/") for path in paths)
        return {
            *compress(paths, map(self._name_matches, names)),
            *compress(paths, map(self._path_matches, slashed)),
            *self._places.intersection(paths),
        }

    def admits(self, name: str, size: int) -> bool:
        """Whether a file passes the type and size filters."""
        if self._types and not name.lower().endswith(self._types):
            return False
        return self._settings.min_size <= size <= (self._settings.max_size or size)

    def root_of(self, path: str) -> str | None:
        """The innermost chosen folder that holds the path."""
        while path not in self._roots:
            if (folder := os.path.dirname(path)) == path:
                return None
            path = folder
        return path

    def roots_within(self, path: str) -> list[str]:
        start, stop = (bisect_left(self.roots, end) for end in below(path))
        return [path] * (path in self._roots) + [r for r in self.roots[start:stop] if r != path]


def _matcher(globs: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)", re.IGNORECASE)
