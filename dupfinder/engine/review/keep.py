"""Which file of a group to keep, and which the bulk rules mark."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array, classify, run_starts
from ..indexes import FileIds, GroupId, Row, Rows
from ..paths import is_within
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
    ORIGINAL = "its path shows the fewest signs of a copy"
    NEWEST = "it is the newest"
    OLDEST = "it is the oldest"
    MOST_WORDS = "it has the most words"
    SHORTEST_PATH = "it has the shortest path"
    FIRST = "it comes first by name"


_FIRST_MERIT = {
    KeepRule.BEST: Merit.ORIGINAL,
    KeepRule.NEWEST: Merit.NEWEST,
    KeepRule.OLDEST: Merit.OLDEST,
    KeepRule.MOST_WORDS: Merit.MOST_WORDS,
    KeepRule.SHORTEST_PATH: Merit.SHORTEST_PATH,
    KeepRule.PREFERRED_FOLDER: Merit.PREFERRED,
}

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
        """The `matching` rows that a better file matches at least this closely, and those files."""
        snapshot, files = groups.snapshot, groups.files
        ranks = list(self._merits(groups, files).values())[::-1]
        alike = (
            snapshot.classes.same_bytes if loosest == Match.IDENTICAL else snapshot.classes.of_file
        )
        # A decision can put equal files in separate groups.
        keepers = files[_best(alike[files] * len(groups) + groups.group_of_row, ranks)]
        if loosest == Match.SIMILAR:
            # What the filter leaves out may be another document, so it stands in only for a copy.
            overall = files[_best(groups.group_of_row, [*ranks, ~matching])]
            # Two members may each be near the reference and yet far from each other.
            near = snapshot.compare(files, overall)[1] <= groups.threshold
            keepers = FileIds(np.where(near & ~_differ_in_numbers(groups), overall, keepers))
        is_close = snapshot.compare(files, keepers)[0] <= loosest
        rows = np.flatnonzero(matching & (files != keepers) & is_close & ~self.held[files])
        return Rows(rows), keepers[rows]

    def _merits(self, groups: Groups, files: FileIds) -> dict[Merit, Array]:
        """Sort keys, the weightiest first. Lower is better."""
        table = groups.snapshot.files
        paths = table.paths_of(files)
        folder = self.preferred_folder if self.rule == KeepRule.PREFERRED_FOLDER else ""
        seconds = table.items["modified"][files] // 1
        keys = {
            Merit.PROTECTED: ~self.protected[files],
            Merit.UNMARKED: self.marked[files],
            Merit.HELD: ~self.held[files],
            Merit.PREFERRED: np.array([bool(folder) and not is_within(p, folder) for p in paths]),
            Merit.ORIGINAL: np.array([len(_SIGNS_OF_A_COPY.findall(p.lower())) for p in paths]),
            Merit.NEWEST: -seconds,
            Merit.OLDEST: seconds,
            Merit.MOST_WORDS: -groups.snapshot.words(files),
            Merit.SHORTEST_PATH: np.array([len(path) for path in paths]),
            Merit.FIRST: files,
        }
        usual = Merit.ORIGINAL, Merit.NEWEST, Merit.SHORTEST_PATH, Merit.FIRST
        order = Merit.PROTECTED, Merit.UNMARKED, Merit.HELD, _FIRST_MERIT[self.rule], *usual
        return {merit: keys[merit] for merit in order}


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
