"""What is said of a group and of a file, in the window and by the command."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..indexes import GroupId, Row, Rows
from ..layout.units import Unit
from ..paths import telling_name
from ..records import File, Match
from ..relate.documents import Order
from ..wording import printable
from .advice import Advice, Verdict
from .keep import Reason
from .ranking import Merit

_VERDICTS = {
    Verdict.SPARE: "Spare",
    Verdict.KEEP: "Keep",
    Verdict.ONLY_FILE: "A document of its own",
    Verdict.PROTECTED: "Protected",
    Verdict.SET_APART: "Set apart by you",
    Verdict.IN_UNIT: "Part of {}",
    Verdict.KEEPS_FOLDER_WHOLE: "Keeps its folder whole",
    Verdict.ALL_MARKED: "No copy of it stays",
    Verdict.OLDER_VERSION: "An older version",
    Verdict.LATER_VERSION: "A later version",
    Verdict.OTHER_FORMAT: "Another format",
    Verdict.DIFFERS: "Not proved the same",
}
_ORDERS = {
    Order.NAME: "by its name",
    Order.OWN_DATE: "by its own date",
    Order.PLACE: "as the one before was put by",
    Order.FILE_DATE: "by the file's date",
    Order.PATH: "by its path alone",
}


class Standing(NamedTuple):
    """A file's place among the documents of its group."""

    document: int  # from 1 in each group
    version: int
    versions: int
    verdict: Verdict
    unit: Unit | None

    @property
    def advice(self) -> str:
        """Whether it is spare, and if it is not, why."""
        return printable(_VERDICTS[self.verdict].format(self.unit))


@dataclass(frozen=True, slots=True)
class FileLine:
    """One row. From `match` to `differs`, it goes by its closest relation."""

    file: File
    group: GroupId
    closest: File
    match: Match
    distance: int
    similarity: int
    has_same_words: bool
    differs: tuple[str, ...]
    standing: Standing
    kept: str  # the path of the file that makes it spare
    is_marked: bool
    is_protected: bool
    is_matching: bool  # or else it is shown only to compare


class Choice(NamedTuple):
    """The file to keep of one document."""

    path: str
    name: str  # with as many of its folders as tell it from the document's other files
    reasons: tuple[Reason, ...]
    versions: int
    latest_by: Order | None  # if it is the latest of several
    not_spare: int  # of the other files of its version

    def __str__(self) -> str:
        why = ", and of those ".join(map(str, self.reasons))
        if self.latest_by is not None:
            text = (
                f"{self.versions:,} versions. The latest, {_ORDERS[self.latest_by]}, is {self.name}"
            )
            return printable(f"{text}. This copy stays: {why}" if why else text)
        text = f"{self.versions:,} versions. " * (self.versions > 1) + f"Keep {self.name}"
        text += f": {why}" if why else ""
        others = f"{self.not_spare:,} others are" if self.not_spare > 1 else "1 other is"
        return printable(f"{text}. {others} not spare" if self.not_spare else text)


@dataclass(frozen=True, slots=True)
class GroupLine:
    title: str  # a path
    files: int
    size: int
    documents: int
    keep: Choice | None  # never one of several documents

    @property
    def advice(self) -> str:
        return str(self.keep) if self.keep else documents_text(self.documents)


class BriefLine(NamedTuple):
    """As much of a row as can be had quickly for all of them. It goes by its reference."""

    group: GroupId
    path: str
    size: int
    match: Match
    similarity: int
    is_protected: bool
    differs: tuple[str, ...]
    standing: Standing


def standings(advice: Advice, rows: Rows) -> Iterator[Standing]:
    groups, (document, version, _) = advice.groups, advice.documents
    number = document[rows] - document[groups.bounds[groups.group_of_row[rows]]] + 1
    units = groups.snapshot.units
    return map(
        Standing,
        number.tolist(),
        version[rows].tolist(),
        advice.versions[rows].tolist(),
        map(list(Verdict).__getitem__, advice.verdicts[rows].tolist()),
        map(units.of, groups.files[rows].tolist()),
        strict=True,
    )


def choice_in(advice: Advice, row: Row) -> Choice:
    groups, version = advice.groups, advice.documents.version
    rows, best = advice.rows_of_document(row), advice.best_of_document[row]
    beside, versions = rows[version[rows] == version[best]], int(advice.versions[row])
    reasons = advice.keeper.reasons(groups.files[beside])
    is_latest = versions > 1 and version[best] == versions
    if versions > 1 and not is_latest:
        later = groups.files[rows[version[rows] > version[best]]]
        if advice.keeper.chosen[groups.files[best]]:
            reasons = (Reason(Merit.CHOSEN),)
        elif advice.keeper.marked[later].all():
            reasons = (Reason(Merit.LATEST_UNMARKED),)
        else:
            reasons = (Reason(Merit.RULE),)
    path = groups.path(best)
    return Choice(
        path,
        telling_name(path, groups.snapshot.files.paths_of(groups.files[rows])),
        reasons,
        versions,
        Order(advice.documents.order[best]) if is_latest else None,
        int((advice.kept[beside] < 0).sum()) - 1,
    )


def documents_text(count: int) -> str:
    return f"{count:,} documents{', perhaps' * (count == 2)} from one template"
