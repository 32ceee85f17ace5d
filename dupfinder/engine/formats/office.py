"""Office documents and e-books. Each kind's text comes from the library that reads it best."""

import functools
from collections.abc import Callable
from dataclasses import replace

import anydoc
import office_oxide

from ..outcomes import NoText, Status
from . import blocks, package, sheets
from .document import Document
from .paragraphs import spaced

_FEW_WORDS = 20


def _read(text_of: Callable[[bytes], str], data: bytes) -> Document:
    try:
        text = text_of(data)
    except anydoc.ResourceLimitError:
        raise NoText(Status.TOO_LARGE) from None
    except Exception as error:
        if _is_encrypted(data, error):
            raise NoText(Status.PROTECTED) from None
        raise
    # A caption says nothing of the pictures that are the real content.
    if len(text) < 6 * _FEW_WORDS and package.is_mostly_pictures(data):
        raise NoText(Status.NO_TEXT)
    try:
        return replace(package.described(data), text=spaced(text))
    except Exception:
        # Damage to its properties does not cost a document its text.
        return Document(spaced(text))


def _is_encrypted(data: bytes, error: Exception) -> bool:
    if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
        return True
    try:
        anydoc.to_document(data)
    except anydoc.ConvertError as refusal:
        return isinstance(refusal, anydoc.EncryptedError)
    return False


# Unlike anydoc, office_oxide keeps headers, footers, comments and text boxes. Two invoices may
# differ only there.
_microsoft = office_oxide.Document.from_bytes

read_doc = functools.partial(_read, lambda data: _microsoft(data, "doc").plain_text())
read_docx = functools.partial(_read, lambda data: _microsoft(data, "docx").plain_text())
read_ppt = functools.partial(_read, lambda data: _microsoft(data, "ppt").plain_text())
read_pptx = functools.partial(_read, lambda data: _microsoft(data, "pptx").plain_text())
read_blocks = functools.partial(_read, blocks.text_of)
read_sheets = functools.partial(_read, sheets.text_of)
