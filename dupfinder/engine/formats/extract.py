"""From a file to its text. A scan, the diff and `dupfinder text` all read files through here."""

import functools
import os
import pkgutil
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import xxhash

from ..records import NoText, Status
from ..runtime.progress import Progress
from ..runtime.workers import Outcome, Ticket, Worker, WorkerFailed
from ..sources.digest import blocks, open_file
from ..sources.walk import status_of
from .plain import decode, decode_stream
from .table import BINARY, FORMATS, HEAD_BYTES, PLAIN, identify

MAX_PLAIN_BYTES = 2 << 30
MAX_DOCUMENT_BYTES = 1 << 30
MAX_DOCUMENT_CHARACTERS = 200_000_000
PARSE_SECONDS = 120.0

SMALL = 1 << 17  # read whole at once, whatever it turns out to be
_WHOLE = 1 << 25  # longer plain text is streamed
_STREAM_BLOCK = 1 << 22


class Interrupted(NoText):
    """The file may not be at fault, so this outcome is not remembered."""


@dataclass(slots=True)
class Source:
    """An open file. `digest` is 0 if it has not been read to its end."""

    path: str
    size: int
    format: int
    digest: int
    data: bytes | None

    def check_readable(self) -> None:
        if self.format == BINARY:
            raise NoText(Status.BINARY)
        if self.size > (MAX_PLAIN_BYTES if self.format == PLAIN else MAX_DOCUMENT_BYTES):
            raise NoText(Status.TOO_LARGE)

    @property
    def job(self) -> tuple[str, str, int]:
        return FORMATS[self.format].reader, self.path, self.digest


def examine(path: str, size: int, progress: Progress, whole: bytes | None = None) -> Source:
    """Find a file's format and, if it may hold text or is small, its digest.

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
        if kind == BINARY or source.size > MAX_PLAIN_BYTES:
            return source
        os.lseek(descriptor, 0, os.SEEK_SET)
        digest, held = xxhash.xxh3_128(), []
        hold = kind == PLAIN and source.size <= _WHOLE
        for block in blocks(descriptor, progress, source.size + 1 if hold else _STREAM_BLOCK):
            digest.update(block)
            if hold:
                held.append(block)
        source.digest, source.data = digest.intdigest(), b"".join(held) if hold else None
        return source
    finally:
        os.close(descriptor)


def begin_text(
    source: Source, worker: Worker | None, progress: Progress
) -> Callable[[], str | Iterator[str]]:
    """Set a reader to work, and return the call that gives the text, in parts if it is very long.

    Without a worker, parsers run in this process.
    """
    source.check_readable()
    if source.format == PLAIN:
        if source.data is not None:
            return functools.partial(decode, source.data)
        return lambda: decode_stream(_verified_blocks(source.path, source.digest, progress))
    if worker is None:
        return functools.partial(_parse, *source.job)
    ticket = worker.submit(_parse, *source.job, seconds=PARSE_SECONDS)
    return functools.partial(result_of, ticket, progress)


def read_text(path: str, worker: Worker | None, progress: Progress) -> Iterator[str]:
    """Any file's text in parts, with "\\n" for line ends. Raises NoText, with the reason."""
    try:
        path = os.path.realpath(path)
        info = os.lstat(path)
        status = Status.SPECIAL if stat.S_ISDIR(info.st_mode) else status_of(info)
        if status != Status.UNREAD or not info.st_size:
            raise NoText(Status.EMPTY if status == Status.UNREAD else status)
        text = begin_text(examine(path, info.st_size, progress), worker, progress)()
        if isinstance(text, str) and not text.strip():
            raise NoText(Status.NO_TEXT)
        yield from _with_newlines([text] if isinstance(text, str) else text)
    except OSError as error:
        raise NoText(Status.UNREADABLE, error.strerror or "") from None


def result_of(ticket: Ticket[Outcome], progress: Progress) -> Outcome:
    """The result of a call that reads files. Raises NoText if its worker failed."""
    try:
        return ticket.result(progress)
    except WorkerFailed as failure:
        raise Interrupted(Status.DAMAGED, f"its reader {failure}") from None


def _source_of(path: str, whole: bytes) -> Source:
    return Source(path, len(whole), identify(path, whole), xxhash.xxh3_128_intdigest(whole), whole)


def _with_newlines(parts: Iterable[str]) -> Iterator[str]:
    after_return = False
    for part in parts:
        text = part.removeprefix("\n") if after_return else part
        after_return = part.endswith("\r")
        yield text.replace("\r\n", "\n").replace("\r", "\n")


def _verified_blocks(path: str, expected: int, progress: Progress) -> Iterator[bytes]:
    """The file again. A text must never be filed under the digest of other bytes."""
    digest, descriptor = xxhash.xxh3_128(), open_file(path)
    try:
        for block in blocks(descriptor, progress, _STREAM_BLOCK):
            digest.update(block)
            yield block
    finally:
        os.close(descriptor)
    if digest.intdigest() != expected:
        raise Interrupted(Status.UNREADABLE, "it changed while it was read")


def _parse(reader: str, path: str, digest: int) -> str:
    try:
        read = pkgutil.resolve_name(reader if "." in reader else f"{__package__}.{reader}")
    except Exception:
        raise Interrupted(Status.DAMAGED, "its reader could not be loaded") from None
    try:
        text: str = _guarded(read, b"".join(_verified_blocks(path, digest, Progress())))
    except MemoryError:
        raise Interrupted(Status.TOO_LARGE) from None
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise NoText(Status.TOO_LARGE)
    return text


def _guarded(read: Callable[[bytes], Outcome], data: bytes) -> Outcome:
    try:
        return read(data)
    except (NoText, MemoryError):
        raise
    except ImportError:
        raise Interrupted(Status.DAMAGED, "its reader could not be loaded") from None
    except BaseException:  # a panic in a Rust parser is not an Exception
        raise NoText(Status.DAMAGED) from None
