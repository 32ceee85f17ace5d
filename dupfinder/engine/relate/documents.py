"""Sorting a group's files into documents, and each document into versions.

Names and digests decide, and when they leave a doubt the files are separate documents: that is the
harmless error. A *wording* is the files of a group with the same words, or that differ only in a
stamp. A *title* is those with one name, once its marks are off, in places with one subject.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Array, any_in, best_in, classify, lookup, most_in, run_starts, varies
from ..formats.table import FORMATS, Family, Use
from ..indexes import FileIds, Rows
from ..layout.names import UNMARKED
from ..runtime.bits import sets_by
from .groups import Groups
from .snapshot import Snapshot
from .titles import Named, names_of, titles_of

# More files than this, told apart only by "(1)", "(2)" and so on, are a series.
_MOST_NUMBERED = 4
USES = np.array([row.use for row in FORMATS], np.int64)
# These are received rather than edited, so other numbers make another one.
_IS_ISSUED = np.array([row.use == Use.PRINT or row.family == Family.MAIL for row in FORMATS])


class Order(IntEnum):
    """What puts a version after the one before it."""

    NAME = 0
    OWN_DATE = 1
    PLACE = 2
    FILE_DATE = 3
    PATH = 4


class Documents(NamedTuple):
    """Columns, with an entry for each row. Documents are numbered from 0 as they first appear."""

    document: Array
    version: Array  # from 1, the oldest
    order: Array


def documents_of(groups: Groups) -> Documents:
    snapshot, files, group = groups.snapshot, FileIds(groups.files), groups.group_of_row
    first_row, version = groups.bounds[group], np.ones(len(files), np.int64)
    order = np.full(len(files), Order.PATH, np.uint8)
    rows = Rows(np.flatnonzero(varies(group, snapshot.proofs.same[files])))
    if len(rows):
        files, named = files[rows], names_of(snapshot, files[rows], group[rows])
        title = titles_of(snapshot, files, sets_by(group[rows], named.title))
        wording = _wordings(snapshot, files, group[rows], title)
        document, first, _ = classify(_best_titles(snapshot, files, wording, title, named))
        first_row[rows] = rows[first[document]]
        wording = _with_exports(snapshot, files, document, wording, named)
        version[rows], order[rows] = _versions(snapshot, files, document, wording, named)
    is_first = first_row == np.arange(len(first_row))
    return Documents((np.cumsum(is_first) - 1)[first_row], version, order)


def _wordings(snapshot: Snapshot, files: FileIds, group: Array, title: Array) -> Array:
    words, bodies = (
        sets_by(group, snapshot.classes.of_file[files]),
        snapshot.files.contents["body"][files],
    )
    if not bodies.any():
        return words
    # A header may hold a letter's address, so there the titles must agree too.
    is_header = USES[snapshot.proofs.formats[files]] != Use.PRINT
    keys = (sets_by(bodies, (title + 1) * is_header) + 1) * (bodies != 0)
    body = keys[best_in(words, [keys == 0, files])]
    return sets_by(group, body, words * (body == 0))


def _best_titles(
    snapshot: Snapshot, files: FileIds, wording: Array, title: Array, named: Named
) -> Array:
    """A wording goes with one title only, so a blank form does not tie the filled ones together."""
    title = sets_by(title, (wording + 1) * _are_a_series(snapshot, files, wording, title, named))
    earliest = -most_in(title, -files)
    return np.asarray(title[best_in(wording, [-_wordings_in(title, wording), earliest])])


def _are_a_series(
    snapshot: Snapshot, files: FileIds, wording: Array, title: Array, named: Named
) -> Array:
    """Whether a title stands for many documents, as "invoice", "invoice (1)" and so on do."""
    classes, mark = snapshot.classes, most_in(wording, named.version)
    slots = snapshot.files.slots[classes.read[classes.same_bytes[files]]]
    texts = snapshot.sketches["summary"][slots[best_in(wording, [files])]]
    is_issued = ~any_in(wording, ~_IS_ISSUED[snapshot.proofs.formats[files]])
    conflict = (wording + 1) * any_in(wording, named.is_conflict)
    alike = sets_by(title, mark, conflict, texts["skeleton"] * ~is_issued)
    is_numbered = named.is_numbered & (mark == 0)
    many = is_numbered & (_wordings_in(sets_by(title, is_numbered), wording) > _MOST_NUMBERED)
    return any_in(title, varies(alike, texts["numbers"]) | many)


def _wordings_in(sets: Array, wording: Array) -> Array:
    once = classify(sets_by(sets, wording))[1]
    return np.asarray(np.bincount(sets[once])[sets])


def _with_exports(
    snapshot: Snapshot, files: FileIds, document: Array, wording: Array, named: Named
) -> Array:
    """A PDF goes with the source that has its name, though page numbers add to its words."""
    is_source = any_in(wording, USES[snapshot.proofs.formats[files]] != Use.PRINT)
    if is_source.all():
        return wording
    marked_alike, texts = (
        sets_by(document, most_in(wording, named.version)),
        snapshot.classes.of_file[files],
    )
    source = best_in(marked_alike, [~is_source, -snapshot.files.items["modified"][files]])
    closest = lookup(texts, snapshot.nearest[texts])
    fits = (closest >= 0) & is_source[closest] & (marked_alike[closest] == marked_alike)
    source = np.where(fits, closest, source)[best_in(wording, [files])]
    return np.where(~is_source & is_source[source], wording[source], wording)


def _versions(
    snapshot: Snapshot, files: FileIds, document: Array, wording: Array, named: Named
) -> tuple[Array, Array]:
    # Equal words are two versions if the names say so and something else differs, as a redline's
    # tracked changes do.
    same, kin = (classify(one[files])[0] for one in (snapshot.proofs.same, snapshot.kin))
    own_mark, latest = most_in(same, named.version), most_in(wording, named.version)
    own_mark = np.where(own_mark > 0, own_mark, latest)
    mark = np.where(any_in(wording, varies(kin, own_mark)), own_mark, latest)
    version = sets_by(wording, mark)

    # A copy or an export is made later, so the earliest date is the version's.
    contents = snapshot.files.contents[files]
    own_dates = np.where(contents["edited"] != 0, contents["edited"], contents["created"])
    own_date = -most_in(version, -np.where(own_dates != 0, own_dates, np.inf))
    # What a program has put by is not the latest, whenever it did so.
    places, folders = snapshot.places, snapshot.places.tree.of_file[files]
    put_by = places.emptied[folders] + places.backups[folders] + named.is_conflict
    keys = [
        np.where(mark > 0, mark, UNMARKED),
        np.where(any_in(document, np.isinf(own_date)), 0, own_date),
        most_in(version, -put_by),
        -most_in(version, -snapshot.files.items["modified"][files]),
        -most_in(version, -(files + len(snapshot.files) * named.is_copy)),
    ]
    rows = np.lexsort([*keys[::-1], document])
    count = np.cumsum(run_starts(version[rows]))
    numbers, order = np.empty_like(count), np.empty_like(count)
    numbers[rows] = count - np.maximum.accumulate(count * run_starts(document[rows])) + 1
    order[rows] = np.argmax([run_starts(key[rows]) for key in keys], axis=0)
    return numbers, most_in(version, order)
