"""What kind of place a folder is, by its name."""

import functools
import os
import re
import tempfile
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from .. import locations
from ..arrays import Array
from ..indexes import FolderId
from .names import read_name
from .tree import TOP, Tree


class Kind(Enum):
    OWN = auto()  # its name says what its files are about
    GENERAL = auto()  # it holds anything
    VERSIONS = auto()  # "Drafts", "v2", "Sent"
    BACKUP = auto()
    HIDDEN = auto()
    INBOX = auto()  # where files arrive
    EMPTIED = auto()  # sooner or later, by a program


_EMPTIED = "cache|trash|recycle|snapshot|versions|te?mp"
_BACKUP = "(?<![a-z])(?:back-?ups?|bak|sicherung|sauvegarde)(?![a-z])|备份|バックアップ"
_NAMES = {
    # Programs set their folders apart with a sign, whatever they call them.
    Kind.EMPTIED: rf"[.#@$~].*(?:{_EMPTIED}).*|(?:{_EMPTIED})s?|temporary.*|recycle.bin|recycler"
    "|deleted items|papierkorb|corbeille|papelera|корзина",
    Kind.INBOX: r"downloads?(?: ?\(?\d+\)?)?|mail downloads|téléchargements|descargas|scaricati"
    "|загрузки|下载|ダウンロード|다운로드",
    Kind.HIDDEN: r"\..*",
    Kind.BACKUP: f".*(?:{_BACKUP}).*|copies|duplicates",
    Kind.VERSIONS: r"(?:old |older |previous )?(?:drafts|versions|revisions)|archived?|current|sent"
    "|received|exports?|pdfs?",
    Kind.GENERAL: "(?:my )?(?:documents|pictures|music|videos)|desktop|movies|dropbox|onedrive",
}
_kind = re.compile("|".join(f"(?P<{k.name}>{name})" for k, name in _NAMES.items()), re.DOTALL)

# One place that a program empties outweighs any number of the others.
_PASSING = {Kind.HIDDEN: 1, Kind.INBOX: 1, Kind.EMPTIED: 1000}


@dataclass(frozen=True, eq=False)
class Places:
    """The lists and arrays have an entry for each folder."""

    tree: Tree
    roots: tuple[str, ...]

    @functools.cached_property
    def kinds(self) -> list[Kind]:
        kinds = list(map(_kind_of, self.tree.names))
        for path, kind in _folders_of_the_system().items():
            if (folder := self.tree.find(path)) is not None:
                kinds[folder] = kind
        return kinds

    @functools.cached_property
    def passing(self) -> Array:
        """How unlikely it is that its files are meant to stay there."""
        return self.tree.inherited(np.array([_PASSING.get(kind, 0) for kind in self.kinds]))

    @functools.cached_property
    def emptied(self) -> Array:
        """In how many folders it lies that a program empties."""
        return self.passing // _PASSING[Kind.EMPTIED]

    @functools.cached_property
    def backups(self) -> Array:
        """In how many backups it lies."""
        return self.tree.inherited(np.array([int(kind == Kind.BACKUP) for kind in self.kinds]))

    def to_blame(self, weights: Array, folder: FolderId, other: FolderId) -> str:
        """The name of the folder, at or above this one, that most makes it outweigh the other."""
        tree, added = self.tree, {}
        while not tree.paths[other].startswith(tree.paths[folder]):
            added[folder] = weights[folder] - weights[tree.parents[folder]]
            folder = tree.parents[folder]
        return tree.names[max(added, key=added.__getitem__)]

    @functools.cached_property
    def subjects(self) -> list[tuple[str, ...]]:
        """The names on its path that say what its files are about, from its scanned folder on."""
        tree = self.tree
        roots = {tree.find(root) for root in self.roots}
        subjects: list[tuple[str, ...]] = [()]
        is_scanned = [False]
        for folder, parent in enumerate(tree.parents.tolist()[1:], TOP + 1):
            is_scanned.append(is_scanned[parent] or folder in roots)
            title = _subject_of(tree.names[folder], self.kinds[folder]) if is_scanned[-1] else ""
            subjects.append((*subjects[parent], title) if title else subjects[parent])
        return subjects


@functools.lru_cache(maxsize=1 << 15)
def _kind_of(name: str) -> Kind:
    if found := _kind.fullmatch(unicodedata.normalize("NFC", name).casefold()):
        return Kind[str(found.lastgroup)]
    if read_name(name, False).is_copy:
        return Kind.BACKUP
    return Kind.OWN if name else Kind.GENERAL


def _subject_of(name: str, kind: Kind) -> str:
    if kind == Kind.BACKUP:
        # "Acme backup" is about Acme, and "Backup 2019" about nothing.
        name = re.sub(rf"(?:{_BACKUP})(?: of\b)?", " ", name.casefold())
        rest = _kind_of(re.sub(r"[\W\d_]+", " ", name).strip())
        kind = Kind.OWN if rest == Kind.BACKUP else rest
    return read_name(name, False).title if kind == Kind.OWN else ""


def _folders_of_the_system() -> dict[str, Kind]:
    kinds = dict.fromkeys(locations.personal_folders(), Kind.GENERAL)
    passing = {
        locations.downloads_folder(): Kind.INBOX,
        os.path.realpath(tempfile.gettempdir()): Kind.EMPTIED,
    }
    # A system without a folder for downloads names the home.
    return kinds | passing | {locations.personal_folders()[0]: Kind.GENERAL}
