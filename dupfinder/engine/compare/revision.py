"""What changed from one version to another. Both are read afresh, in a worker."""

import re
from dataclasses import dataclass

from ..formats.extract import read_document
from ..runtime.progress import Progress
from .diff import Diff, diff_documents

_WORD = re.compile(r"\w+")
_ADDRESS = re.compile(r"\S*(?:@|://)\S*")
_REACH = 60  # characters to each side of a change, within which an address may begin and end
_LONGEST_BLANK = 120  # characters that fill one blank of a template
_ORDINARY_SHARE = 0.25  # for "her" in place of "his", and the like


@dataclass(frozen=True)
class Revision:
    author: str  # of the later one
    words_added: int
    words_removed: int
    is_cut: bool  # the texts were too long to compare whole
    differs_in_particulars: bool  # only in names and numbers, as two filled templates do


def revision_of(earlier: str | None, later: str) -> Revision:
    """Without an earlier version there is only the author to tell. Raises NoText."""
    document = read_document(later, None, Progress())
    author = " ".join(document.author.split())
    if earlier is None:
        return Revision(author, 0, 0, False, False)
    diff = diff_documents([read_document(earlier, None, Progress()), document], later)
    removed, added = diff.words_only
    return Revision(author, added, removed, diff.is_cut, _differs_in_particulars(diff))


def _differs_in_particulars(diff: Diff) -> bool:
    sides = [
        [_change(text, *span) for span in zip(*changes, strict=True)]
        for text, changes in zip(diff.texts, diff.changes, strict=True)
    ]
    # A script without capitals does not show its names, so there any short change may be one.
    if any(len(change) > _LONGEST_BLANK for side in sides for change in side):
        return False
    left, right = (_WORD.findall(" ".join(side)) for side in sides)
    shared = set(left) & set(right)
    words = [word for word in (*left, *right) if word not in shared]
    ordinary = sum(word.isalpha() and word.islower() for word in words)
    return bool(words) and ordinary <= _ORDINARY_SHARE * len(words)


def _change(text: str, start: int, stop: int) -> str:
    """A change, in capitals if it lies in a mail or web address."""
    around = _ADDRESS.finditer(
        text, max(start - _REACH, 0), min(stop, start + _LONGEST_BLANK) + _REACH
    )
    is_in_one = any(one.start() < stop and start < one.end() for one in around)
    return text[start:stop].upper() if is_in_one else text[start:stop]
