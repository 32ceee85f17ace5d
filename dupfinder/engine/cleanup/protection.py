"""Which files lie in a protected folder, by whatever path they are reached."""

import contextlib
import os
from collections.abc import Collection, Iterable

import numpy as np

from ..arrays import Array
from ..files import Files
from ..sources.identity import birth_of, folded, listed_spelling
from ..sources.mounts import Mounts


class Protection:
    """The protected folders at one moment. `remembered` is what their paths have named before."""

    def __init__(
        self, folders: Collection[str], remembered: Iterable[tuple[str, int, str]] = ()
    ) -> None:
        # Each of these leads to a protected folder, as the user gave it.
        self._by_spelling: dict[str, list[tuple[str, str]]] = {}
        self._by_stat: dict[tuple[int, int], str] = {}
        self._by_birth: dict[int, dict[str | None, str]] = {}
        self._answers: dict[str, str | None] = {}
        for folder, inode, birth in remembered:
            if folder in folders:
                self._by_birth.setdefault(inode, {})[birth] = folder
        mounts = Mounts() if folders else None
        for folder in folders:
            assert mounts
            for view in {folder, *mounts.views_of(listed_spelling(os.path.realpath(folder)))}:
                self._by_spelling.setdefault(folded(view), []).append((view, folder))
            with contextlib.suppress(OSError):
                if (info := os.stat(folder)).st_ino:
                    self._by_stat[info.st_dev, info.st_ino] = folder

    def covers(self, path: str) -> bool:
        return bool(self._by_spelling and self._protector(os.path.dirname(path)))

    def flags(self, files: Files) -> tuple[Array, frozenset[str]]:
        """Which files are protected, and the folders that protect some."""
        if not self._by_spelling:
            return np.zeros(len(files), bool), frozenset()
        folders = [path[: path.rfind(os.sep) + 1] for path in files.paths]
        protectors = {folder: self._protector(os.path.dirname(folder)) for folder in set(folders)}
        flags = np.fromiter(map(bool, map(protectors.__getitem__, folders)), bool, len(files))
        return flags, frozenset(filter(None, protectors.values()))

    def _protector(self, folder: str) -> str | None:
        unanswered = []
        while folder not in self._answers:
            unanswered.append(folder)
            if (parent := os.path.dirname(folder)) == folder:
                break
            folder = parent
        answer = self._answers.get(folder)
        for folder in reversed(unanswered):
            answer = self._answers[folder] = self._named_by(folder) or answer
        return answer

    def _named_by(self, path: str) -> str | None:
        """The protected folder that this very folder is."""
        # By spelling too, since some drives give a folder another inode under each of its names.
        for view, folder in self._by_spelling.get(folded(path), ()):
            if view == path or listed_spelling(view) == listed_spelling(path):
                return folder
        try:
            info = os.stat(path)
        except OSError:
            return None
        births = self._by_birth.get(info.st_ino)
        renamed = births.get(birth_of(path)) if births else None
        return self._by_stat.get((info.st_dev, info.st_ino), renamed)
