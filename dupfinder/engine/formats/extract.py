"""From a file to its document. Scans, diffs and `dupfinder text` all read through here."""

import contextlib
import functools
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import xxhash

from ..outcomes import Interrupted, NoText, Status
from ..runtime.progress import Progress
from ..runtime.workers import Ticket, Worker, WorkerFailed
from ..sources.digest import STREAM_BLOCK, blocks, open_file, verified_blocks
from ..sources.walk import status_of
from .document import Document
from .parse import parse
from .plain import decode, decode_stream, tabulated
from .table import HEAD_BYTES, UNPARSED, Family, formats_of, identify

MAX_PLAIN_BYTES = 2 << 30
MAX_DOCUMENT_BYTES = 1 << 30
PARSE_SECONDS = 120.0

SMALL = 1 << 17  # read whole at once, whatever it turns out to be
_HELD = 1 << 21  # plain text up to here is kept for its reader, and not read twice
_WHOLE = 1 << 25  # longer plain text is streamed


@dataclass(slots=True)
class Source:
    """An open file. `digest` is 0 if it has not been read to its end."""

    path: str
    size: int
    family: Family
    digest: int
    data: bytes | None

    def obstacle(self) -> Status | None:
        """Why it is not to be read as a document."""
        if self.family == Family.BINARY:
            return Status.BINARY
        limit = MAX_PLAIN_BYTES if self.family in UNPARSED else MAX_DOCUMENT_BYTES
        return Status.TOO_LARGE if self.size > limit else None


def examine(path: str, size: int, progress: Progress, whole: bytes | None = None) -> Source:
    """Find a file's family and, if it may hold text or is small, its digest.

    `whole` is its bytes, if they were read already.
    """
    if whole:
        return _source_of(path, whole)
    descriptor = open_file(path)
    try:
        wanted = size + 1 if size <= SMALL else HEAD_BYTES
        data = os.read(descriptor, wanted)
        if len(data) == size < wanted:
            return _source_of(path, data)
        kind = identify(path, data)
        source = Source(path, max(size, os.fstat(descriptor).st_size), kind, 0, None)
        if kind == Family.BINARY or source.size > MAX_PLAIN_BYTES:
            return source
        os.lseek(descriptor, 0, os.SEEK_SET)
        digest, held = xxhash.xxh3_128(), []
        hold = kind in UNPARSED and source.size <= _HELD
        for block in blocks(descriptor, progress, source.size + 1 if hold else STREAM_BLOCK):
            digest.update(block)
            if hold:
                held.append(block)
        source.digest, source.data = digest.intdigest(), b"".join(held) if hold else None
        return source
    finally:
        os.close(descriptor)


def begin_reading(
    source: Source, worker: Worker | None, progress: Progress
) -> Callable[[], Document]:
    """Set a reader to work, and return the call that gives its document.

    Without a worker, parsers run in this process.
    """
    if source.family in UNPARSED:
        return functools.partial(_read_plain, source, progress)
    job = source.path, source.digest, source.family, formats_of(source.family)
    if worker is None:
        return functools.partial(parse, *job)
    return functools.partial(result_of, worker.submit(parse, *job, seconds=PARSE_SECONDS), progress)


def read_text(path: str, worker: Worker | None, progress: Progress) -> Iterator[str]:
    """Any file's text in parts, with "\\n" for line ends. Raises NoText, with the reason."""
    yield from text_parts(read_document(path, worker, progress))


def read_document(path: str, worker: Worker | None, progress: Progress) -> Document:
    with _naming_errors():
        document = begin_reading(open_source(path, progress), worker, progress)()
    if isinstance(document.text, str) and not document.text.strip():
        raise NoText(Status.NO_TEXT)
    return document


def text_parts(document: Document) -> Iterator[str]:
    with _naming_errors():
        yield from with_newlines(document.parts)


def open_source(path: str, progress: Progress) -> Source:
    """Any file that may hold text. Raises NoText for the others."""
    with _naming_errors():
        path = os.path.realpath(path)
        info = os.lstat(path)
        status = Status.SPECIAL if stat.S_ISDIR(info.st_mode) else status_of(info)
        if status != Status.UNREAD or not info.st_size:
            raise NoText(Status.EMPTY if status == Status.UNREAD else status)
        source = examine(path, info.st_size, progress)
    if obstacle := source.obstacle():
        raise NoText(obstacle)
    return source


def result_of[Outcome](ticket: Ticket[Outcome], progress: Progress) -> Outcome:
    """The result of a call that reads files. Raises NoText if its worker failed."""
    try:
        return ticket.result(progress)
    except WorkerFailed as failure:
        raise Interrupted(Status.DAMAGED, f"its reader {failure}") from None


@contextlib.contextmanager
def _naming_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoText(Status.UNREADABLE, error.strerror or "") from None


def _source_of(path: str, whole: bytes) -> Source:
    return Source(path, len(whole), identify(path, whole), xxhash.xxh3_128_intdigest(whole), whole)


def with_newlines(parts: Iterable[str]) -> Iterator[str]:
    after_return = False
    for part in parts:
        text = part.removeprefix("\n") if after_return else part
        after_return = part.endswith("\r")
        yield text.replace("\r\n", "\n").replace("\r", "\n")


def decoded(source: Source, progress: Progress) -> str | Iterator[str]:
    """The text of a file that needs no parser, in parts if it is very long."""
    if source.data is not None:
        return decode(source.data)
    again = verified_blocks(source.path, source.digest, progress, STREAM_BLOCK)
    return decode(b"".join(again)) if source.size <= _WHOLE else decode_stream(again)


def _read_plain(source: Source, progress: Progress) -> Document:
    text = decoded(source, progress)
    if source.family == Family.TABLE and isinstance(text, str):
        text = tabulated(text)
    return Document(text, format=UNPARSED[source.family])
