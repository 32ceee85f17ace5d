"""The second step for a batch of files: read their documents, and sketch or count their texts.

It takes values and returns values, so any thread or process can run it.
"""

import contextlib
import datetime
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, joined
from ..formats.document import Document
from ..formats.extract import Source, begin_reading
from ..formats.labels import unlabelled
from ..formats.table import UNPARSED, Family
from ..outcomes import Interrupted, NoText, Status
from ..records import CONTENT
from ..runtime.progress import Progress
from ..runtime.workers import Worker
from ..sketch.fingerprints import PIECE, Fingerprinter, Shingled
from ..sketch.shingles import Shingles
from ..sketch.store import sketch_type


class Parsed(NamedTuple):
    contents: Array  # one for each source
    texts: Array  # the places of those that have text
    sketches: Array  # one for each of these


def sketch_batch(
    fingerprinter: Fingerprinter, sources: list[Source], worker: Worker | None, progress: Progress
) -> Parsed:
    contents, places, parts = _read(fingerprinter, fingerprinter.sketch, sources, worker, progress)
    sketches = joined(parts, sketch_type(fingerprinter.settings.bits))
    has_text = np.flatnonzero(contents["status"][places] == Status.TEXT)
    return Parsed(contents, places[has_text], sketches.take(has_text))


def shingle_batch(
    fingerprinter: Fingerprinter, sources: list[Source], worker: Worker | None, progress: Progress
) -> list[Shingles]:
    return _read(fingerprinter, lambda texts: texts.shingles, sources, worker, progress)[2]


def _read[Outcome](
    fingerprinter: Fingerprinter,
    finish: Callable[[Shingled], Outcome],
    sources: list[Source],
    worker: Worker | None,
    progress: Progress,
) -> tuple[Array, Array, list[Outcome]]:
    """The contents, the places of the texts that were finished, and what came of those."""
    contents, short = np.zeros(len(sources), CONTENT), {}
    # A document of one word is a title or a caption, and what it is about is not in its text.
    is_parsed = np.array([source.family not in UNPARSED for source in sources], bool)
    places: list[int] = []
    outcomes: list[Outcome] = []

    def take(own: list[int], texts: Shingled) -> None:
        contents["status"][own] = np.where(
            texts.are_blank | (is_parsed[own] & (texts.words < 2)), Status.NO_TEXT, Status.TEXT
        )
        places.extend(own)
        outcomes.append(finish(texts))

    # All are begun first, so that the worker need not wait for this thread.
    readings = {at: begin_reading(source, worker, progress) for at, source in enumerate(sources)}
    for at, source in enumerate(sources):
        try:
            document = readings.pop(at)()
            if source.family != Family.PLAIN:
                _describe(contents[at], document)
            if source.family not in UNPARSED:
                document = document._replace(text=unlabelled("".join(document.parts)))
            if isinstance(document.text, str) and len(document.text) <= PIECE:
                short[at] = document.text
            else:
                take([at], fingerprinter.shingle_stream(document.parts, progress))
        except NoText as reason:
            contents["status"][at] = reason.status
            contents["is_passing"][at] = isinstance(reason, Interrupted)
        except OSError:
            contents["status"][at], contents["is_passing"][at] = Status.UNREADABLE, True
    if short:
        # Each run of ASCII texts is converted in one step.
        own = sorted(short, key=lambda at: short[at].isascii())
        take(own, fingerprinter.shingle_texts([short[at] for at in own]))
    return contents, np.array(places, np.int64), outcomes


def _describe(content: np.void, document: Document) -> None:
    content["created"], content["edited"] = _seconds(document.created), _seconds(document.edited)
    content["extras"], content["members"] = document.extras, min(len(document.members), 0xFFFF)
    content["format"], content["body"] = document.format, document.body


def _seconds(moment: datetime.datetime | None) -> float:
    # A date without a zone is local, and the system may have no zone for it.
    with contextlib.suppress(OSError, OverflowError, ValueError):
        return moment.timestamp() if moment else 0
    return 0
