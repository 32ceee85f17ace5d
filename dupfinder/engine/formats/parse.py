"""The worker's side of reading: handing a file's bytes to its reader."""

import contextlib
import pkgutil
from collections.abc import Iterator
from typing import Any

from ..outcomes import Interrupted, NoText, Status
from ..runtime.progress import Progress
from ..sources.digest import verified_blocks
from .document import Document
from .table import DETECTORS, Family, Format

MAX_DOCUMENT_CHARACTERS = 200_000_000


def parse(path: str, digest: int, family: Family, formats: dict[int, Format]) -> Document:
    with passing_failures():
        document = document_in(b"".join(verified_blocks(path, digest, Progress())), family, formats)
    if sum(map(len, document.parts)) > MAX_DOCUMENT_CHARACTERS:
        raise NoText(Status.TOO_LARGE)
    return document


def document_in(data: bytes, family: Family, formats: dict[int, Format]) -> Document:
    name, at = None, min(formats)
    try:
        if len(formats) > 1:
            name = _named(DETECTORS[formats[at].family])(data)
            at = next((row for row in formats if formats[row].name == name), at)
        document: Document = _named(formats[at].reader)(data)
    except NoText, MemoryError, ImportError:
        raise
    except BaseException:  # a panic in a Rust parser is not an Exception
        is_other_thing = family == Family.CONTAINER and not name
        raise NoText(Status.BINARY if is_other_thing else Status.DAMAGED) from None
    return document._replace(format=at)


@contextlib.contextmanager
def passing_failures() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise Interrupted(Status.TOO_LARGE) from None
    except ImportError:
        raise Interrupted(Status.DAMAGED, "its reader could not be loaded") from None


def _named(name: str) -> Any:
    return pkgutil.resolve_name(name if "." in name else f"{__package__}.{name}")
