"""Applying "not duplicates" decisions: no group holds two files that the user has set apart."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, bounds_of, lookup
from ..indexes import ClassId, ClassIds, Column, FileId, FileIds, GroupIds
from ..records import Match
from ..relate.closeness import first_thresholds
from ..relate.groups import Groups
from ..relate.snapshot import Snapshot
from ..storage.journal import Decision

_REST = -1  # the side of the files that are still a group; one that is apart has its own


class Sides:
    """Which side of each decision the files of a snapshot are on.

    A file goes by its path and content. Failing that it goes by its content, so a decision follows
    a moved file and its copies, and last by its path, so it outlasts an edit.
    """

    def __init__(self, snapshot: Snapshot, decisions: Sequence[Decision]) -> None:
        self.of_file: dict[FileId, dict[int, int]] = {}  # file: decision: side
        self.held = np.zeros(len(snapshot.files), bool)  # is, or may be, a file that was set apart
        self._table = table = snapshot.files
        self._with_digest: dict[str, list[FileId]] = {}
        halves = {int(file.digest[16:], 16) for one in decisions for file in one.files}
        found = lookup(np.array([*halves], np.uint64), table.short_digests)
        files = FileIds(np.flatnonzero(found >= 0))
        for file, digest in zip(files.tolist(), table.digests(files), strict=True):
            self._with_digest.setdefault(digest, []).append(file)
        self._digests = {file: one for one, some in self._with_digest.items() for file in some}
        for decision in decisions:
            for file, (side, is_held) in self._place(decision).items():
                self.of_file.setdefault(file, {})[decision.id] = side
                self.held[file] |= is_held

    def _place(self, decision: Decision) -> dict[FileId, tuple[int, bool]]:
        exact, edited = {}, {}
        copies_side: dict[str, int] = {}
        missing: dict[str, list[int]] = {}
        for at, (path, digest, is_apart) in enumerate(decision.files):
            side, file = at if is_apart else _REST, self._table.find(path)
            copies_side[digest] = min(side, copies_side.get(digest, side))
            if file is not None and self._digests.get(file) == digest:
                exact[file] = side, is_apart
                continue
            if file is not None:
                edited[file] = side, is_apart
            if is_apart and (file is not None or not os.path.lexists(path)):
                missing.setdefault(digest, []).append(side)
        by_content = {}
        for digest, side in copies_side.items():
            others = (file for file in self._with_digest.get(digest, ()) if file not in exact)
            for at, other in enumerate(others):
                # Any of them may be the file that was set apart, and has moved since.
                sides = missing.get(digest)
                by_content[other] = (
                    (sides[min(at, len(sides) - 1)], True) if sides else (side, False)
                )
        return edited | by_content | exact


def split_groups(groups: Groups, sides: Sides) -> Groups:
    """A file that is left without a match is left out."""
    rows = groups.row_of_file[FileIds(np.array([*sides.of_file], np.int64))]
    is_split, pieces = np.zeros(len(groups), bool), []
    for group in np.unique(groups.group_of_row[rows[rows >= 0]]).tolist():
        parts = _parts(groups.snapshot, groups.files[groups.rows(group)], sides)
        if len(parts) > 1:
            is_split[group] = True
            pieces += [piece for part in parts for piece in _around_references(groups, part)]
    if not is_split.any():
        return groups
    whole = groups.take(GroupIds(np.flatnonzero(~is_split)))
    sizes = np.concatenate([whole.sizes, np.array([*map(len, pieces)], np.int64)])
    files, bounds = FileIds(np.concatenate([whole.files, *pieces])), bounds_of(sizes)
    references = files[bounds[:-1]]
    match, distance, similarity = groups.snapshot.compare(
        files, FileIds(np.repeat(references, sizes))
    )
    match[bounds[:-1]] = Match.REFERENCE
    joined = replace(
        groups,
        bounds=bounds,
        files=Column(files),
        match=match,
        distance=distance,
        similarity=similarity,
    )
    return joined.take(GroupIds(np.argsort(references)))


def _parts(snapshot: Snapshot, files: FileIds, sides: Sides) -> list[FileIds]:
    """One group's files, parted by the decisions that have more than one side among them."""
    of_file = [sides.of_file.get(file, {}) for file in files.tolist()]
    seen: dict[int, set[int]] = {}
    for decision, side in (pair for own in of_file for pair in own.items()):
        seen.setdefault(decision, set()).add(side)
    numbers: dict[frozenset[tuple[int, int]], int] = {frozenset(): 0}
    part = np.full(len(files), -1)
    for at, own in enumerate(of_file):
        if contested := [pair for pair in own.items() if len(seen[pair[0]]) > 1]:
            apart = frozenset(pair for pair in contested if pair[1] != _REST)
            part[at] = numbers.setdefault(apart, len(numbers))
    if len(numbers) == 1:
        return [files]
    # A newcomer joins the closest decided file. One file of each text is enough to ask.
    texts, decided = snapshot.classes.of_file[files], np.flatnonzero(part >= 0)
    decided = decided[np.argsort(part[decided], kind="stable")]
    decided = decided[np.sort(np.unique(texts[decided], return_index=True)[1])]
    for text in np.unique(texts[part < 0]).tolist():
        closest = decided[_distances(snapshot, texts[decided], text).argmin()]
        part[(part < 0) & (texts == text)] = part[closest]
    order = np.argsort(part, kind="stable")
    return [files[some] for some in np.split(order, np.flatnonzero(np.diff(part[order])) + 1)]


def _around_references(groups: Groups, files: FileIds) -> Iterator[FileIds]:
    """Groups of these files, each with a first file that all its others match."""
    while len(files) > 1:
        texts = groups.snapshot.classes.of_file[files]
        distance = _distances(groups.snapshot, texts, texts[0])
        near = np.flatnonzero(distance <= groups.threshold)
        if len(near) > 1:
            yield files[near[np.argsort(distance[near], kind="stable")]]
        files = files[distance > groups.threshold]


def _distances(snapshot: Snapshot, texts: ClassIds, text: ClassId) -> Array:
    """From which threshold one class of a group matches others. It is closest to itself."""
    found, others = np.full(len(texts), -1), np.flatnonzero(texts != text)
    found[others] = first_thresholds(
        snapshot.pairs.measures, texts[others], np.full(len(others), text)
    )
    return found
