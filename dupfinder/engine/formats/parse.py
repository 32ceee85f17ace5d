"""The worker's side of reading: handing a file's bytes to its reader."""

import pkgutil

lazy import anydoc

from ..outcomes import Interrupted, NoText, Status
from ..runtime.progress import Progress
from ..sources.digest import verified_blocks
from .document import Document
from .table import Family, Format

MAX_DOCUMENT_CHARACTERS = 200_000_000


def parse(path: str, digest: int, family: Family, formats: tuple[Format, ...]) -> Document:
    try:
        data = b"".join(verified_blocks(path, digest, Progress()))
        document = _document_in(data, family, formats)
    except MemoryError:
        raise Interrupted(Status.TOO_LARGE) from None
    except ImportError:
        raise Interrupted(Status.DAMAGED, "its reader could not be loaded") from None
    if sum(map(len, document.parts)) > MAX_DOCUMENT_CHARACTERS:
        raise NoText(Status.TOO_LARGE)
    return document


def _document_in(data: bytes, family: Family, formats: tuple[Format, ...]) -> Document:
    detected = None
    try:
        if len(formats) > 1:
            detected = anydoc.format_from_bytes(data)
            formats = tuple(row for row in formats if detected in row.detected)
        name = formats[0].reader
        reader = pkgutil.resolve_name(name if "." in name else f"{__package__}.{name}")
        document: Document = reader(data)
    except NoText, MemoryError, ImportError:
        raise
    except BaseException:  # a panic in a Rust parser is not an Exception
        is_other_thing = family == Family.CONTAINER and not detected
        raise NoText(Status.BINARY if is_other_thing else Status.DAMAGED) from None
    return document
