"""Units: files that work only together, so that none of them is spare by itself."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..indexes import FileId, FolderId
from ..paths import Region
from .places import Kind, Places
from .tree import TOP

NO_UNIT = -1


class UnitKind(StrEnum):
    PROJECT = "project"
    SITE = "web site"
    PROGRAM = "program"
    LIBRARY = "library"
    PACKAGE = "package"
    SAVED_PAGE = "saved page"
    SIDECARS = "file"


class Unit(NamedTuple):
    kind: UnitKind
    path: str  # of its folder, or of its main file
    folder_beside: str = ""  # of a saved page

    @property
    def is_folder(self) -> bool:
        return self.kind not in (UnitKind.SAVED_PAGE, UnitKind.SIDECARS)

    @property
    def anchor(self) -> str:
        """The folder from which its files' paths matter."""
        return self.path if self.is_folder else os.path.dirname(self.path)

    def __str__(self) -> str:
        name = os.path.basename(self.path) or self.path
        if self.kind == UnitKind.SIDECARS:
            return f"“{name}” and its sidecar files"
        return f"the {self.kind} “{name}”"


# The markers, in lower case. A folder is a unit if it holds an entry of such a name. Names with "+"
# between them must all be there. Folders that hold anything, such as Downloads, go by ".git" alone.
_VERSIONED = ".git .hg .svn .bzr"
_HOLDS = {
    UnitKind.PROJECT: f"""{_VERSIONED} pyproject.toml setup.py __init__.py package.json cargo.toml
        go.mod pom.xml build.gradle build.gradle.kts cmakelists.txt makefile meson.build gemfile
        composer.json pubspec.yaml dockerfile project.godot *.sln *.csproj *.xcodeproj *.rproj
        main.tex *.tex+*.bib *.tex+*.cls *.tex+*.sty *.tex+*.aux *.tex+figures *.tex+images
        *.indd *.prproj *.aep *.als *.aup *.rpp *.kdenlive *.qgz""",
    UnitKind.SITE: "index.html index.htm index.php *.html+*.css *.htm+*.css *.html+css *.html+*.js",
    UnitKind.PROGRAM: "*.dll",
    UnitKind.LIBRARY: """metadata.db zotero.sqlite .obsidian *.lrcat *.itl *.musiclibrary
        digikam4.db *.enl""",
}
# A folder with such an extension is one document or program.
_PACKAGES = """rtfd pages numbers key scriv textbundle app bundle framework plugin photoslibrary
    aplibrary lrlibrary lrdata fcpbundle imovielibrary logicx band sparsebundle gdb"""
# A sidecar is named as its file, with or without that one's extension...
_SIDECARS = "xmp aae thm pp3 dop srt vtt lrc cue nfo shx dbf prj cpg tfw jgw sig asc md5 sha256"
# ...and with one of these extensions, only with it.
_FULLY_NAMED_SIDECARS = "json xml yml yaml meta"
# A saved page's folder has its name and one word more, in the browser's language.
_PAGE_FOLDER = re.compile(r"(.+)[_.-][^\W\d_]+", re.DOTALL)
_PAGE_EXTENSIONS = ("html", "htm", "xhtml")

_MARKERS = [(kind, set(one.split("+"))) for kind, all in _HOLDS.items() for one in all.split()]
_MARKING = {name for _, names in _MARKERS for name in names}
_MARKING_EXTENSIONS = [name.removeprefix("*.") for name in _MARKING if name.startswith("*.")]
_TELLING = {
    f".{extension}"
    for extension in (
        *_MARKING_EXTENSIONS,
        *_PAGE_EXTENSIONS,
        *_SIDECARS.split(),
        *_FULLY_NAMED_SIDECARS.split(),
    )
}


@dataclass(frozen=True, eq=False)
class Units:
    """Of units within each other, the outermost counts."""

    units: list[Unit]
    of_file: Array  # a place in `units`, or NO_UNIT

    def of(self, file: FileId) -> Unit | None:
        return None if self.of_file[file] == NO_UNIT else self.units[self.of_file[file]]


def find_units(paths: list[str], places: Places, within: Iterable[str] | None = None) -> Units:
    """With `within`, only those that begin at or below one of these folders."""
    tree, entries = places.tree, _Entries(places)
    units: list[Unit] = []
    of_file = np.full(len(paths), NO_UNIT, np.int32)

    def add(unit: Unit, *members: slice | list[FileId]) -> None:
        for files in members:
            of_file[files] = len(units)
        units.append(unit)

    # The larger come later, and so take over.
    for file, sidecars in entries.sidecars().items():
        add(Unit(UnitKind.SIDECARS, paths[file]), [file, *sidecars])
    marked = {
        folder: Unit(kind, tree.path(folder)) for folder, kind in entries.marked_folders().items()
    }
    pages = {folder: file for file, folder in entries.saved_pages()}
    covered, region = 0, None if within is None else Region(within)
    for folder in sorted({*marked, *pages}):
        if tree.stops[folder] > covered and (region is None or tree.path(folder) in region):
            files = slice(tree.starts[folder], covered := tree.stops[folder])
            if folder in pages:
                add(
                    Unit(UnitKind.SAVED_PAGE, paths[pages[folder]], tree.path(folder)),
                    [pages[folder]],
                    files,
                )
            else:
                add(marked[folder], files)
    return Units(units, of_file)


class _Entries:
    """The names in each folder, in lower case."""

    def __init__(self, places: Places) -> None:
        self._places, self._tree = places, places.tree
        self._names = list(map(str.lower, self._tree.file_names))
        self._by_extension: dict[str, list[FileId]] = {}
        extensions = [name[name.rfind(".") :] for name in self._names]
        for file in compress(range(len(extensions)), map(_TELLING.__contains__, extensions)):
            self._by_extension.setdefault(extensions[file][1:], []).append(FileId(file))
        self._folders = self._tree.of_file.tolist()

    def marked_folders(self) -> dict[FolderId, UnitKind]:
        tree, kinds, packages = self._tree, self._places.kinds, set(_PACKAGES.split())
        held: dict[FolderId, set[str]] = {}
        for folder, name in self._possible_markers():
            if found := _MARKING & {name, f"*{os.path.splitext(name)[1]}"}:
                held.setdefault(folder, set()).update(found)
        marked = {}
        for folder, names in held.items():
            if kinds[folder] in (Kind.GENERAL, Kind.INBOX, Kind.EMPTIED):
                names &= set(_VERSIONED.split())
            if kind := next((kind for kind, needed in _MARKERS if needed <= names), None):
                marked[folder] = kind
        for at, name in enumerate(tree.names):
            if os.path.splitext(name)[1][1:].lower() in packages:
                marked[FolderId(at)] = UnitKind.PACKAGE
        # Some people keep their home's settings in git.
        marked.pop(tree.find(os.path.realpath(os.path.expanduser("~"))) or TOP, None)
        return marked

    def _possible_markers(self) -> Iterator[tuple[FolderId, str]]:
        tree = self._tree
        by_extension = self._with(*_MARKING_EXTENSIONS)
        by_name = compress(range(len(self._names)), map(_MARKING.__contains__, self._names))
        yield from ((self._folders[file], self._names[file]) for file in (*by_extension, *by_name))
        yield from zip(tree.parents.tolist(), map(str.lower, tree.names), strict=True)
        # A scanned folder may lie within a unit, whose marker the scan has not come by.
        above = set()
        for root in self._places.roots:
            folder = tree.find(root)
            while folder and (folder := tree.parents[folder]) and folder not in above:
                above.add(folder)
                with contextlib.suppress(OSError):
                    yield from [(folder, name.lower()) for name in os.listdir(tree.paths[folder])]

    def saved_pages(self) -> Iterator[tuple[FileId, FolderId]]:
        pages = {self._stem(file): file for file in self._with(*_PAGE_EXTENSIONS)}
        for folder, name in enumerate(self._tree.names if pages else ()):
            found = _PAGE_FOLDER.fullmatch(name.lower())
            beside = self._tree.parents[FolderId(folder)]
            if found and (page := pages.get((beside, found[1]))) is not None:
                yield page, FolderId(folder)

    def sidecars(self) -> dict[FileId, list[FileId]]:
        short = set(self._with(*_SIDECARS.split()))
        full = [
            file
            for file in self._with(*_FULLY_NAMED_SIDECARS.split())
            if "." in self._stem(file)[1]
        ]
        candidates = {*short, *full}
        folders = {self._folders[file] for file in candidates}
        by_name: dict[tuple[FolderId, str], list[FileId]] = {}
        by_stem: dict[tuple[FolderId, str], list[FileId]] = {}
        beside = compress(range(len(self._names)), map(folders.__contains__, self._folders))
        for file in map(FileId, beside if folders else ()):
            if file not in candidates:
                by_name.setdefault((self._folders[file], self._names[file]), []).append(file)
                by_stem.setdefault(self._stem(file), []).append(file)
        found: dict[FileId, list[FileId]] = {}
        for file in sorted(candidates):
            folder, stem = self._stem(file)
            # One more word may follow the file's name, such as a subtitle's language.
            keys = (folder, stem), (folder, stem.rpartition(".")[0])
            tables = (by_name, by_stem) if file in short else (by_name,)
            if owners := next((own[key] for key in keys for own in tables if key in own), None):
                found.setdefault(owners[0], []).extend([*owners[1:], file])
        return found

    def _with(self, *extensions: str) -> list[FileId]:
        return [file for one in extensions for file in self._by_extension.get(one, ())]

    def _stem(self, file: FileId) -> tuple[FolderId, str]:
        return self._folders[file], self._names[file].rpartition(".")[0]
