"""Which paths a scan covers: the chosen folders, less the exclusions."""

import fnmatch
import os
import re
from collections.abc import Iterable
from pathlib import PurePath

from .. import locations
from ..errors import DupfinderError
from ..records import is_within
from ..runtime.atomic import OWN_SUFFIXES
from ..settings import ScanSettings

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
        own = locations.own_folders()
        self.ignored = {os.path.realpath(path) for path in (*own, *ignored)}
        self._trash = os.path.realpath(locations.home_trash())
        self._settings = settings
        self._types = tuple(f".{kind.lstrip('*.').lower()}" for kind in settings.types)
        self.filters_files = bool(self._types or settings.min_size or settings.max_size)

        globs = [glob.replace(os.sep, "/").rstrip("/") for glob in settings.exclusions]
        self.markers = {glob[len(_MARKER) :] for glob in globs if glob.startswith(_MARKER)}
        globs = [glob.removeprefix("./") for glob in globs if not glob.startswith(_MARKER)]
        tails = [glob if os.path.isabs(glob) else f"*/{glob}" for glob in globs if "/" in glob]
        self._path_matches = _matcher(tails).match
        self._name_matches = _matcher(glob for glob in globs if "/" not in glob).match
        # Most names can be passed with one test, of whether any glob could end like this.
        ends = [_last_part(glob) for glob in globs]
        names = [os.path.basename(path) for path in (*self.ignored, self._trash)]
        self.may_leave_out = _matcher([*ends, *(f"*{end}" for end in OWN_SUFFIXES)], names).match

    def offline(self) -> tuple[str, ...]:
        """The chosen folders that cannot be listed now."""
        return tuple(root for root in self.roots if identity_of(root) is None)

    def is_own(self, path: str) -> bool:
        return path in self.ignored or path.endswith(OWN_SUFFIXES)

    def is_noise(self, path: str) -> bool:
        """Whether a change here can change no group: it is excluded, or dupfinder's own."""
        root = self.root_of(path)
        while root and path != root:
            folder, name = os.path.split(path)
            if self.may_leave_out(name) and (self.is_own(path) or self.excludes(path, name)):
                return True
            path = folder
        return root is None

    def excludes(self, path: str, name: str) -> bool:
        return bool(
            self._name_matches(name)
            or self._path_matches(path.replace(os.sep, "/"))
            or path == self._trash
        )

    def admits(self, name: str, size: int) -> bool:
        """Whether a file passes the type and size filters."""
        if self._types and not name.lower().endswith(self._types):
            return False
        return self._settings.min_size <= size <= (self._settings.max_size or size)

    def root_of(self, path: str) -> str | None:
        """The innermost chosen folder that holds the path."""
        return next((root for root in reversed(self.roots) if is_within(path, root)), None)

    def targets(self, paths: Iterable[str]) -> list[str]:
        """The fewest paths to look at again so as to cover changes at these.

        A path that a walk would not reach is replaced by the folder or link where it would stop.
        """
        stops: dict[str, str | None] = {}
        wanted: set[str] = set()
        for path in map(os.path.abspath, paths):
            wanted.update(root for root in self.roots if is_within(root, path))
            if path in self.roots or not self.root_of(path):
                continue
            folder, name = os.path.split(path)
            if folder not in stops:
                stops[folder] = self._stop_above(folder)
            wanted.add(stops[folder] or (folder if name in self.markers else path))
        kept: list[str] = []
        for path in sorted(wanted, key=lambda path: path.split(os.sep)):
            if not self.is_own(path) and not (kept and is_within(path, kept[-1])):
                kept.append(path)
        return kept

    def _stop_above(self, folder: str) -> str | None:
        path = self.root_of(folder) or folder
        for name in PurePath(folder).relative_to(path).parts:
            path = os.path.join(path, name)
            if (
                self.is_own(path)
                or self.excludes(path, name)
                or os.path.islink(path)
                or not os.access(path, os.R_OK)
                or any(os.path.lexists(os.path.join(path, marker)) for marker in self.markers)
            ):
                return path
        return None


def _last_part(glob: str) -> str:
    # A * also matches separators, so only what follows the last one is sure to be in the name.
    last = glob.rpartition("/")[2]
    return "*" if "/" in glob and "*" in last else last


def _matcher(globs: Iterable[str], names: Iterable[str] = ()) -> re.Pattern[str]:
    patterns = [*map(fnmatch.translate, globs), *(re.escape(name) + "$" for name in names)]
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
