"""Deciding what a merge does with each file of its sources. Nothing is changed here."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ..cleanup.plan import Part, Plan, Removal
from ..cleanup.protection import Protection
from ..cleanup.safety import Copy
from ..errors import DupfinderError
from ..folders.archives import Archives
from ..folders.holdings import Holdings, Role
from ..folders.unit_copies import find_whole
from ..indexes import FileId, FolderId
from ..layout.names import read_name
from ..layout.units import NO_UNIT, Unit, find_units
from ..library import Library
from ..outcomes import Status
from ..paths import Region, is_within, telling_name
from ..runtime.progress import Progress, Stage
from ..settings import MERGE_EXCLUSIONS, ScanSettings
from ..sources.scope import resolve_folders
from ..storage.protected import remembered
from .placing import hollow_folders, place_folders
from .plan import Arrival, MergePlan
from .target import Held, Target


def plan_merge(
    sources: Iterable[str],
    target: str,
    protected: Sequence[str],
    progress: Progress,
    use_cache: bool = True,
) -> MergePlan:
    """The folders are scanned afresh, by their bytes, whatever the settings of other scans."""
    sources, (target,) = resolve_folders(sources), resolve_folders([target])
    for one, other in combinations([target, *sources], 2):
        if is_within(one, other) or is_within(other, one) or os.path.samefile(one, other):
            raise DupfinderError(f"cannot merge {other} and {one}: one is or lies in the other")
    settings = ScanSettings(exact_only=True, exclusions=MERGE_EXCLUSIONS)
    snapshot = Library([target, *sources], settings, use_cache=use_cache).refresh(None, progress)
    planner = _Planner(Holdings(snapshot, Archives()), target, Protection(protected, remembered()))
    progress.begin(Stage.PLANNING, len(sources))
    for source in sources:
        planner.take(
            source, telling_name(source, list(sources)).replace(os.sep, " ").strip(" :"), progress
        )
        progress.advance()
    planner.take_hollow_folders()
    leftovers = Plan(
        list(planner.removals()), planner.left, 0, sources, frozenset(protected), frozenset()
    )
    return MergePlan(target, planner.arrivals, leftovers)


class _Planner:
    def __init__(self, holdings: Holdings, top: str, protection: Protection) -> None:
        self.arrivals: list[Arrival] = []
        self.left: list[tuple[str, str]] = []
        self._holdings, self._protection, self._target = holdings, protection, Target(top)
        snapshot = holdings.snapshot
        self._table, self._tree, self._paths = snapshot.files, holdings.tree, snapshot.files.paths
        self._contents, self._roles = holdings.contents.tolist(), holdings.roles.tolist()
        self._sizes = holdings.sizes.tolist()
        # Each source is a unit only by what is in it, and the target was chosen to be added to.
        below = [
            self._tree.path(FolderId(at))
            for at, above in enumerate(self._tree.parents.tolist())
            if self._tree.path(above) == top
        ]
        self._units = find_units(
            self._paths, snapshot.places, [*below, *(one for one in snapshot.roots if one != top)]
        )
        self._had: list[tuple[str, bool, dict[int, Held]]] = []  # a file or folder, and its copies
        self._single: dict[str, tuple[int, Held, str]] = {}  # by path: its arrival and origin
        self._hollow: list[tuple[str, str]] = []  # a folder without files, and where it belongs
        self._source = self._origin = ""
        self._places: dict[str, str] = {}

        if (folder := self._tree.find(top)) is not None:
            # What lies in its recycle or cache folders will not last.
            emptied = snapshot.places.emptied
            lasts = emptied[self._tree.of_file] == emptied[folder]
            for file in self._files_below(top):
                if self._roles[file] == Role.COMPARED and lasts[file]:
                    self._target.add(Held(self._paths[file], file), self._contents[file])
        for unit in self._units.units:
            if unit.is_folder and is_within(unit.path, top):
                self._target.add_unit(unit.path)

    def take(self, source: str, origin: str, progress: Progress) -> None:
        self._source, self._origin = source, origin
        files, units = self._files_below(source), dict[int, list[int]]()
        loose: list[int] = []
        for file, unit in zip(
            files, self._units.of_file[files.start : files.stop].tolist(), strict=True
        ):
            (loose if unit == NO_UNIT else units.setdefault(unit, [])).append(file)
        own = [self._units.units[unit] for unit in units]
        whole = Region(
            filter(None, (one.path if one.is_folder else one.folder_beside for one in own))
        )
        self._places = place_folders(self._holdings, self._target, source, origin, whole)
        for unit, members in units.items():
            progress.check()
            self._take_unit(self._units.units[unit], members)
        # Of copies, the filed and plainly named one goes first, and so is the one that moves in.
        passing, names = (
            self._holdings.snapshot.places.passing[self._tree.of_file],
            self._tree.file_names,
        )
        for file in sorted(loose, key=lambda file: (passing[file], read_name(names[file]).is_copy)):
            progress.check()
            self._take_file(file)
        for folder, place in self._places.items() if source not in whole else ():
            self._hollow += [(path, place) for path in hollow_folders(self._holdings, folder)]

    def take_hollow_folders(self) -> None:
        """Last, so that nothing is put into one."""
        for path, folder in self._hollow:
            name, is_protected = (
                os.path.basename(path),
                self._protection.covers(os.path.join(path, "any")),
            )
            if not self._target.spelled(folder, name):
                self._bring(
                    path, self._target.claim(folder, name, True), [], True, False, is_protected
                )
            elif not is_protected:
                self._had.append((path, True, {}))

    def removals(self) -> Iterator[Removal]:
        for path, is_folder, copies in self._had:
            parts = []
            for file, held in copies.items():
                digest = self._holdings.digest(FileId(file))
                parts.append(Part(Copy(self._paths[file], digest), Copy(held.path, digest)))
            size = sum(self._sizes[file] for file in copies)
            if not is_folder:
                yield Removal.of_spare(*parts[0], size)
            elif parts:
                other = parts[0].kept.path.removesuffix(parts[0].item.path[len(path) :])
                yield Removal.of_folder(path, other, size, parts)
            else:
                yield Removal.of_folder(path, self._target.top, 0, [])

    def _take_file(self, file: int) -> None:
        path, content = self._paths[file], self._contents[file]
        if self._roles[file] != Role.COMPARED:
            self._leave_uncompared(file)
            return
        folder, name = self._places[os.path.dirname(path)], os.path.basename(path)
        there = self._target.spelled(folder, name)
        copy = self._target.at(there, content) if there else None
        # An empty file is nothing but its name.
        copies = [copy] if copy else self._target.copies(content) if self._sizes[file] else []
        if copies:
            self._discard(path, False, {file: copies[0]})
            return
        if there in self._single:
            self._rename(there)
        target = self._target.claim(folder, name, False, self._origin if there else "")
        held = self._bring(path, target, [file], False, bool(there))[0]
        if not there:
            self._single[target] = len(self.arrivals) - 1, held, self._origin

    def _rename(self, path: str) -> None:
        """Two sources have a file for this place, so each name is to say where it came from."""
        at, held, origin = self._single.pop(path)
        self._target.move(held, self._target.claim(*os.path.split(path), False, origin))
        self.arrivals[at] = replace(self.arrivals[at], target=held.path, clashes=True)

    def _take_unit(self, unit: Unit, members: list[int]) -> None:
        anchor = unit.anchor
        # What lies directly in the anchor moves as one thing, be it a file or a folder.
        pieces: dict[str, list[int]] = {}
        is_one_piece = unit.is_folder and anchor != self._source
        for file in members:
            name = self._paths[file][len(anchor) + 1 :].partition(os.sep)[0]
            pieces.setdefault(anchor if is_one_piece else os.path.join(anchor, name), []).append(
                file
            )
        if anchor == self._source and unit.is_folder:
            pieces |= {path: [] for path in hollow_folders(self._holdings, anchor)}
        compared = [file for file in members if self._roles[file] == Role.COMPARED]
        odd = next(
            (file for file in members if self._roles[file] in (Role.UNCOMPARED, Role.LITTER)), None
        )
        if (copies := self._copies_of_unit(anchor, compared)) is None:
            loose = (one for one in map(self._table.find, pieces) if one is not None)
            if (
                link := next((one for one in loose if self._roles[one] == Role.UNCOMPARED), None)
            ) is None:
                self._bring_unit(unit, pieces, is_one_piece)
            else:
                name = self._tree.file_names[link]
                self.left.append(
                    (unit.path, f"{unit} must stay whole, and “{name}” cannot be moved")
                )
        elif odd is not None:
            name = self._tree.file_names[odd]
            self.left.append(
                (unit.path, f"the target has {unit}, but “{name}” in it was not compared")
            )
        elif not any(map(self._is_protected, members)) and not any(
            self._is_one_file(*pair) for pair in copies.items()
        ):
            for path, files in pieces.items():
                own = {file: copies[file] for file in files if file in copies}
                if own or self._table.find(path) is None:
                    self._discard(path, self._table.find(path) is None, own)

    def _copies_of_unit(self, anchor: str, files: list[int]) -> dict[int, Held] | None:
        """Only if the target has all of it in one place, at the same paths."""
        if not files:
            return None
        rarest = min(files, key=lambda file: len(self._target.copies(self._contents[file])))
        copies = find_whole(
            {file: self._paths[file][len(anchor) :] for file in files},
            rarest,
            (held.path for held in self._target.copies(self._contents[rarest])),
            lambda path, file: self._target.at(path, self._contents[file]),
        )
        for held in copies.values() if copies else ():
            self._single.pop(held.path, None)  # its name now matters
        return copies

    def _bring_unit(self, unit: Unit, pieces: dict[str, list[int]], is_one_piece: bool) -> None:
        target, is_copy = (
            self._target,
            any(self._is_protected(f) for files in pieces.values() for f in files),
        )
        if is_one_piece:
            folder, name = self._places[os.path.dirname(unit.path)], os.path.basename(unit.path)
            clashes = bool(target.spelled(folder, name))
            target.add_unit(place := target.claim(folder, name, True, self._origin * clashes))
            self._bring(unit.path, place, pieces[unit.path], True, clashes, is_copy)
            return
        folder, had = self._places[unit.anchor], {}
        there = {path: target.spelled(folder, os.path.basename(path)) for path in pieces}
        for path in pieces:
            # A photo that the target has gets its sidecar.
            file = self._table.find(path)
            if held := file is not None and target.at(there[path] or "", self._contents[file]):
                had[path] = held
        # Its files find each other by their names, so these are kept, in a folder of its own.
        if clashes := unit.is_folder or any(there[path] for path in pieces if path not in had):
            name = (
                self._origin if unit.is_folder else os.path.basename(unit.path).rpartition(".")[0]
            )
            is_free = unit.is_folder and not target.spelled(folder, name)
            folder, had = target.claim(folder, name, True, self._origin * (not is_free)), {}
            target.add_unit(folder)
        for path, files in pieces.items():
            is_folder = self._table.find(path) is None
            if path in had:
                self._single.pop(had[path].path, None)
                self._discard(path, False, {files[0]: had[path]})
            elif is_folder or self._roles[files[0]] == Role.COMPARED:
                place = target.claim(folder, os.path.basename(path), is_folder)
                self._bring(path, place, files, is_folder, clashes, is_copy)
            else:
                self._leave_uncompared(files[0])

    def _bring(
        self,
        path: str,
        target: str,
        files: list[int],
        is_folder: bool,
        clashes: bool,
        is_copy: bool = False,
    ) -> list[Held]:
        files = [file for file in files if self._roles[file] == Role.COMPARED]
        size, count = sum(self._sizes[file] for file in files), len(files) if is_folder else None
        is_copy = is_copy or self._protection.covers(path)
        self.arrivals.append(Arrival(path, target, size, count, is_copy, clashes))
        arriving = [Held(target + self._paths[file][len(path) :], file) for file in files]
        for held in arriving:
            self._target.add(held, self._contents[held.entry])
        return arriving

    def _discard(self, path: str, is_folder: bool, copies: dict[int, Held]) -> None:
        if self._protection.covers(path):
            return
        if any(self._is_one_file(*pair) for pair in copies.items()):
            self.left.append((path, "it is another name of a file in the target"))
        else:
            self._had.append((path, is_folder, copies))

    def _leave_uncompared(self, file: int) -> None:
        if self._roles[file] != Role.SIDECAR:
            reason = Status(self._table.status[file]).reason
            self.left.append((self._paths[file], f"it was not compared ({reason})"))

    def _is_protected(self, file: int) -> bool:
        return self._protection.covers(self._paths[file])

    def _is_one_file(self, file: int, held: Held) -> bool:
        return self._holdings.are_one_file(file, held.entry)

    def _files_below(self, folder: str) -> range:
        return range(len(self._table))[self._table.below(folder)]
