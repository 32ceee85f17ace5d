"""What is to become of each file of some groups, and why."""

import functools
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..arrays import Array, best_in, most_in
from ..indexes import FileIds, Row, Rows
from ..layout.units import NO_UNIT
from ..records import Match
from ..relate.documents import Documents, documents_of
from ..relate.groups import ADVICE, Groups
from ..runtime.bits import sets_by
from ..settings import KeepRule
from .keep import Keeper, copies_in
from .ranking import MERIT_OF_RULE, Ranking


class Verdict(IntEnum):
    """Of those that are true of a file, the first."""

    SPARE = 0
    KEEP = 1  # of its document
    ONLY_FILE = 2  # of its document
    PROTECTED = 3
    SET_APART = 4
    IN_UNIT = 5
    KEEPS_FOLDER_WHOLE = 6
    ALL_MARKED = 7  # it has copies, and none stays
    OLDER_VERSION = 8
    LATER_VERSION = 9
    OTHER_FORMAT = 10
    DIFFERS = 11  # from the file to keep of its version, in more than words


@dataclass(frozen=True, eq=False)
class Advice:
    """Columns with an entry for each row of `groups`, each worked out when it is first needed."""

    groups: Groups
    keeper: Keeper
    documents: Documents

    @functools.cached_property
    def kept(self) -> Array:
        """The file that makes it spare, or -1."""
        groups, keeper = self.groups, self.keeper
        rows, keepers = keeper.surplus(groups, Match.SAME_TEXT, np.ones(len(groups.files), bool))
        is_spare = ~(keeper.protected[groups.files[rows]] | keeper.marked[keepers])
        kept = np.full(len(groups.files), -1)
        kept[rows[is_spare]] = keepers[is_spare]
        return kept

    @functools.cached_property
    def best_of_version(self) -> Rows:
        versions = sets_by(self.documents.document, self.documents.version)
        return Rows(self.keeper.best(FileIds(self.groups.files), versions))

    @functools.cached_property
    def best_of_document(self) -> Rows:
        """The latest version's, unless the user or the keep rule says otherwise."""
        ranking, files = self.keeper.ranking, FileIds(self.groups.files)
        rule = (
            [ranking.key(MERIT_OF_RULE[ranking.rule], files)]
            if ranking.rule in MERIT_OF_RULE
            else []
        )
        keys = [
            ~self.keeper.chosen[files],
            self.keeper.marked[files],
            *rule,
            -self.documents.version,
        ]
        return self.best_of_version[best_in(self.documents.document, keys)]

    @functools.cached_property
    def versions(self) -> Array:
        """How many its document has."""
        return most_in(self.documents.document, self.documents.version)

    def rows_of_document(self, row: Row) -> Rows:
        group, document = self.groups.rows(self.groups.group_of_row[row]), self.documents.document
        return Rows(group.start + np.flatnonzero(document[group] == document[row]))

    def history(self, row: Row) -> Rows:
        """The best row of each version of its document, the oldest first."""
        rows = self.rows_of_document(row)
        rows = rows[self.best_of_version[rows] == rows]
        return Rows(rows[np.argsort(self.documents.version[rows])])

    @functools.cached_property
    def verdicts(self) -> Array:
        groups, keeper, (document, version, _) = self.groups, self.keeper, self.documents
        snapshot, files, best = groups.snapshot, groups.files, self.best_of_document
        is_best, is_alone = best == np.arange(len(files)), np.bincount(document)[document] == 1
        copies, formats = copies_in(groups), snapshot.proofs.formats[files]
        conditions = {
            Verdict.SPARE: self.kept >= 0,
            Verdict.KEEP: (is_best & ~is_alone & ~keeper.marked[files]) | keeper.chosen[files],
            Verdict.ONLY_FILE: is_alone,
            Verdict.PROTECTED: keeper.protected[files],
            Verdict.SET_APART: keeper.held[files],
            Verdict.IN_UNIT: snapshot.units.of_file[files] != NO_UNIT,
            Verdict.KEEPS_FOLDER_WHOLE: keeper.ranking.keeps_a_folder_whole[files],
            Verdict.ALL_MARKED: (copies == copies[best]) & keeper.marked[files],
            Verdict.OLDER_VERSION: version < version[best],
            Verdict.LATER_VERSION: version > version[best],
            Verdict.OTHER_FORMAT: formats != formats[best],
        }
        return np.select(list(conditions.values()), list(conditions), Verdict.DIFFERS)


def advised(groups: Groups, keeper: Keeper | None = None) -> Groups:
    """The groups, with the columns of advice for a report. By default nothing is protected."""
    nothing = np.zeros(len(groups.snapshot.files), bool)
    keeper = keeper or Keeper(
        Ranking(groups.snapshot, KeepRule.BEST, "", nothing), nothing, nothing, nothing
    )
    advice, columns = (
        Advice(groups, keeper, documents_of(groups)),
        np.empty(len(groups.files), ADVICE),
    )
    columns["kept"], columns["version"] = advice.kept, advice.documents.version
    columns["document"] = advice.documents.document + 1
    return replace(groups, advice=columns)
