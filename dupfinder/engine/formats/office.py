"""Office documents and e-books: finds out which kind one is, and hands it to that kind's reader."""

import contextlib
import functools
import io
import zipfile
from collections.abc import Callable
from typing import Literal

import anydoc
import office_oxide

from ..records import NoText, Status
from . import blocks, sheets
from .paragraphs import spaced

_FEW_WORDS = 20


def _microsoft(kind: Literal["doc", "docx", "ppt", "pptx"], data: bytes) -> str:
    # Unlike anydoc, office_oxide keeps headers, footers, comments and text boxes. Two invoices
    # may differ only there.
    return office_oxide.Document.from_bytes(data, kind).plain_text()


_READERS: dict[str | None, Callable[[bytes], str]] = {
    "doc": functools.partial(_microsoft, "doc"),
    "docx": functools.partial(_microsoft, "docx"),
    "ppt": functools.partial(_microsoft, "ppt"),
    "pptx": functools.partial(_microsoft, "pptx"),
    "odt": blocks.read,
    "odp": blocks.read,
    "rtf": blocks.read,
    "epub": blocks.read,
    "xlsx": sheets.read,  # anydoc says this of xls and xlsb too
    "ods": sheets.read,
    # anydoc does not know some old Word files.
    None: functools.partial(_microsoft, "doc"),
}


def read(data: bytes) -> str:
    try:
        text = _READERS[anydoc.format_from_bytes(data)](data)
    except Exception as error:
        if isinstance(error, anydoc.ResourceLimitError):
            raise NoText(Status.TOO_LARGE) from None
        if _is_encrypted(data, error):
            raise NoText(Status.PROTECTED) from None
        raise
    # A caption says nothing of the pictures that are the real content.
    if len(text) < 6 * _FEW_WORDS and _is_mostly_pictures(data):
        raise NoText(Status.NO_TEXT)
    return spaced(text)


def read_if_document(data: bytes) -> str:
    """For a container whose name promises nothing: installers and archives look the same."""
    try:
        return read(data)
    except NoText:
        raise
    except Exception:
        if anydoc.format_from_bytes(data):
            raise
        raise NoText(Status.BINARY) from None


def _is_encrypted(data: bytes, error: Exception) -> bool:
    if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
        return True
    try:
        anydoc.to_document(data)
    except anydoc.ConvertError as refusal:
        return isinstance(refusal, anydoc.EncryptedError)
    return False


def _is_mostly_pictures(data: bytes) -> bool:
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        folders = ("word/media/", "ppt/media/", "xl/media/", "Pictures/")
        pictures = [part for part in archive.infolist() if part.filename.startswith(folders)]
        return 2 * sum(part.compress_size for part in pictures) > len(data)
    return False
