"""Which file of a group to keep, and which the bulk rules mark."""

import functools
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ..arrays import Array, classify, repeated, run_starts
from ..formats.table import FORMATS
from ..indexes import FileIds, GroupId, Row, Rows
from ..records import Match
from ..relate.groups import Groups
from ..runtime.bits import mix
from ..settings import KeepRule


class Merit(StrEnum):
    """Why one file is kept and not the next best."""

    PROTECTED = "it is in a protected folder"
    UNMARKED = "it is the best that is not marked"
    HELD = "you have set it apart from other files"
    PREFERRED = "it is in your preferred folder"
    EDITABLE = "it is the one that can be edited"
    FULLEST = "it holds the most besides its words"
    ORIGINAL = "its path shows the fewest signs of a copy"
    NEWEST = "it is the newest"
    OLDEST = "it is the oldest"
    MOST_WORDS = "it has the most words"
    SHORTEST_PATH = "it has the shortest path"
    FIRST = "it comes first by name"


_FIRST_MERIT = {
    KeepRule.BEST: Merit.EDITABLE,
    KeepRule.NEWEST: Merit.NEWEST,
    KeepRule.OLDEST: Merit.OLDEST,
    KeepRule.MOST_WORDS: Merit.MOST_WORDS,
    KeepRule.SHORTEST_PATH: Merit.SHORTEST_PATH,
    KeepRule.PREFERRED_FOLDER: Merit.PREFERRED,
}

_USUAL = (
    Merit.EDITABLE,
    Merit.FULLEST,
    Merit.ORIGINAL,
    Merit.NEWEST,
    Merit.SHORTEST_PATH,
    Merit.FIRST,
)
_USES = np.array([row.use for row in FORMATS], np.int64)

_COPY_WORDS = "back-?ups?|bak|cop(?:y|ies|ie|ia)|kopie|kopia|копия|duplicates?|old|orig|conflicted"
_SIGNS_OF_A_COPY = re.compile(rf"(?<![^\W\d_])(?:{_COPY_WORDS})(?![^\W\d_])|\(\d\d?\)|~$|副本")


@dataclass(frozen=True, eq=False)
class Keeper:
    """The keep rule. The arrays have a flag for each file of the snapshot."""

    rule: KeepRule
    preferred_folder: str
    protected: Array
    marked: Array
    held: Array  # set apart by a decision, and so never marked in bulk

    def suggest(self, groups: Groups, group: GroupId) -> tuple[Row, Merit]:
        """The row to keep, and why."""
        rows = groups.rows(group)
        merits = self._merits(groups, groups.files[rows])
        best = int(np.lexsort(list(merits.values())[::-1])[0])
        # That the others are marked is the reason only if there is no better one.
        unmarked = merits.pop(Merit.UNMARKED)
        first, second = np.lexsort(list(merits.values())[::-1])[:2].tolist()
        if unmarked[first] != unmarked[best]:
            return Row(rows.start + best), Merit.UNMARKED
        return Row(rows.start + best), next(
            m for m, keys in merits.items() if keys[best] != keys[second]
        )

    def surplus(self, groups: Groups, loosest: Match, matching: Array) -> tuple[Rows, FileIds]:
        """The `matching` rows that a better file makes surplus, and those files.

        With SAME_TEXT these are the spare ones, of which that file is provably the same.
        """
        snapshot, files = groups.snapshot, groups.files
        alike = {
            Match.IDENTICAL: snapshot.classes.same_bytes,
            Match.SAME_TEXT: snapshot.proofs.same,
        }
        # A decision can put equal files in separate groups.
        sets = alike.get(loosest, snapshot.classes.of_file)[files].astype(np.int64) * len(groups)
        sets += groups.group_of_row
        rows = Rows(np.flatnonzero(repeated(sets) | (loosest == Match.SIMILAR)))
        own = files[rows]
        ranks = list(self._merits(groups, own).values())[::-1]
        keepers = own[_best(sets[rows], ranks)]
        if loosest == Match.SIMILAR:
            # What the filter leaves out may be another document, so it stands in only for a copy.
            overall = files[_best(groups.group_of_row, [*ranks, ~matching])]
            # Two members may each be near the reference and yet far from each other.
            near = snapshot.compare(files, overall).distance <= groups.threshold
            keepers = FileIds(np.where(near & ~_differ_in_numbers(groups), overall, keepers))
        goes = matching[rows] & (own != keepers) & ~self.held[own]
        return rows[goes], keepers[goes]

    def _merits(self, groups: Groups, files: FileIds) -> dict[Merit, Array]:
        """Sort keys, the weightiest first. Lower is better."""
        snapshot, table = groups.snapshot, groups.snapshot.files
        paths, seconds = table.paths_of(files), table.items["modified"][files] // 1
        folder, texts = self.preferred_folder, snapshot.classes.of_file[files]
        formats = snapshot.proofs.formats[files]
        keys: dict[Merit, Callable[[], Array]] = {
            Merit.PROTECTED: lambda: ~self.protected[files],
            Merit.UNMARKED: lambda: self.marked[files],
            Merit.HELD: lambda: ~self.held[files],
            Merit.PREFERRED: lambda: ~table.within([folder] if folder else [])[files],
            Merit.EDITABLE: lambda: _is_outdone(texts, _USES[formats]),
            Merit.FULLEST: lambda: _is_outdone(
                snapshot.kin[files], snapshot.proofs.kinds_held(files)
            ),
            Merit.ORIGINAL: lambda: _signs_of_a_copy(paths),
            Merit.NEWEST: lambda: -seconds,
            Merit.OLDEST: lambda: seconds,
            Merit.MOST_WORDS: lambda: -snapshot.words(files),
            Merit.SHORTEST_PATH: lambda: np.fromiter(map(len, paths), np.int64, len(paths)),
            Merit.FIRST: lambda: files,
        }
        order = Merit.PROTECTED, Merit.UNMARKED, Merit.HELD, _FIRST_MERIT[self.rule], *_USUAL
        return {merit: keys[merit]() for merit in dict.fromkeys(order)}


def advised(groups: Groups, keeper: Keeper | None = None) -> Groups:
    """The groups, with the file that makes each row spare. By default nothing is protected."""
    nothing = np.zeros(len(groups.snapshot.files), bool)
    keeper = keeper or Keeper(KeepRule.BEST, "", nothing, nothing, nothing)
    rows, keepers = keeper.surplus(groups, Match.SAME_TEXT, np.ones(len(groups.files), bool))
    is_spare = ~(keeper.protected[groups.files[rows]] | keeper.marked[keepers])
    kept = np.full(len(groups.files), -1)
    kept[rows[is_spare]] = keepers[is_spare]
    return replace(groups, kept=kept)


def _signs_of_a_copy(paths: list[str]) -> Array:
    # Copies share their folders or their names, so each is searched once.
    signs = functools.cache(lambda part: len(_SIGNS_OF_A_COPY.findall(part.lower())))
    ends = (path.rpartition(os.sep) for path in paths)
    return np.array([signs(folder + os.sep) + signs(name) for folder, _, name in ends], np.int64)


def _is_outdone(sets: Array, values: Array) -> Array:
    """Whether another of its set has more of this."""
    alike, first, _ = classify(sets)
    most = np.zeros(len(first), np.int64)
    np.maximum.at(most, alike, values)
    return np.asarray(values < most[alike])


def _best(sets: Array, ranks: list[Array]) -> Rows:
    """For each row, the best row of its set."""
    order = np.lexsort([*ranks, sets])
    opens = run_starts(sets[order])
    best = np.empty(len(sets), np.int64)
    best[order] = order[opens][np.cumsum(opens) - 1]
    return Rows(best)


def _differ_in_numbers(groups: Groups) -> Array:
    """Which rows have the words of some other member of their group, around other numbers."""
    classes = groups.snapshot.classes
    of_row = classes.of_file[groups.files]
    rows = Rows(np.flatnonzero(of_row < len(classes.texts)))
    texts = classes.texts.take(of_row[rows])
    words = mix(texts["skeleton"]) + groups.group_of_row[rows].astype(np.uint64)
    alike, first, _ = classify(words)
    varied = np.bincount(alike, texts["numbers"] != texts["numbers"][first[alike]]) > 0
    differ = np.zeros(len(of_row), bool)
    differ[rows] = varied[alike]
    return differ
