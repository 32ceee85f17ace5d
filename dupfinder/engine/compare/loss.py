"""What would be lost if one file went and another stayed. Both are read afresh, in a worker."""

from collections import Counter
from dataclasses import dataclass

from ..formats.extract import open_source
from ..outcomes import Extra, NoText, Status
from ..proof.begin import begin_inventory
from ..runtime.progress import Progress
from .diff import diff_files

_EXCERPT = 160
# Wherever the words differ, so do these.
_FOLLOW_THE_WORDS = Extra.SPACING | Extra.CELLS


@dataclass(frozen=True)
class Loss:
    """What a file has that the other has not, as far as it can be named."""

    things: tuple[str, ...]  # besides words, such as "13 notes"
    words: int
    excerpt: str  # of the longest stretch
    is_cut: bool  # the texts were too long to compare whole
    unchecked: Status | None  # why `things` could not be looked for


def loss_of(path: str, kept: str) -> Loss:
    diff = diff_files(path, kept)
    stretches = [diff.texts[0][start:stop] for start, stop in zip(*diff.changes[0], strict=True)]
    longest = " ".join(max(stretches, key=len, default="")[: _EXCERPT + 1].split())
    excerpt = longest if len(longest) <= _EXCERPT else longest[:_EXCERPT] + "…"
    things, unchecked = [], None
    try:
        own, other = _things(path), _things(kept)
        for extra in Extra:
            lost = (Counter(own.get(extra, ())) - Counter(other.get(extra, ()))).total()
            is_implied = extra in _FOLLOW_THE_WORDS and (any(diff.words_only) or extra not in other)
            if lost and not is_implied:
                things.append(extra.counted(lost))
    except NoText as reason:
        unchecked = reason.status
    except OSError:
        unchecked = Status.UNREADABLE
    return Loss(tuple(things), diff.words_only[0], excerpt, diff.is_cut, unchecked)


def _things(path: str) -> dict[Extra, list[int]]:
    source = open_source(path, Progress())
    return begin_inventory(source, None, Progress(), with_pages=False)().things
