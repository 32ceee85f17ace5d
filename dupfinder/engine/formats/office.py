"""Office documents and e-books. Each kind has a reader, and a second for what that one refuses."""

import contextlib
import functools
from collections.abc import Callable, Sequence

import anydoc

from ..outcomes import NoText, Status
from . import blocks, microsoft, opendocument, package, rtf, sheets
from .containers import OLE, open_zip
from .document import Document
from .paragraphs import spaced
from .stamps import digest_within_margins

_FEW_WORDS = 20
_ENCRYPTED, _OUTLOOK = (name.encode("utf-16-le") for name in ("EncryptedPackage", "__substg1.0_"))


def detect(data: bytes) -> str | None:
    """The name of its row in the table of formats."""
    found: str | None = anydoc.format_from_bytes(data)
    if data.startswith(OLE):
        # Of the encrypted files, only a workbook may open without a password.
        if not found and _ENCRYPTED in data:
            return "xlsx"
        return "xls" if found == "xlsx" else found or ("msg" if _OUTLOOK in data else None)
    if found == "xlsx":
        with contextlib.suppress(Exception), open_zip(data) as archive:
            return "xlsb" if "xl/workbook.bin" in archive.namelist() else found
    return found


def _read(readers: Sequence[Callable[[bytes], str]], data: bytes) -> Document:
    text = _text(readers, data)
    # A caption says nothing of the pictures that are the real content.
    if len(text) < 6 * _FEW_WORDS and package.is_mostly_pictures(data):
        raise NoText(Status.NO_TEXT)
    try:
        described = package.described(data)
    except Exception:
        # Damage to its properties does not cost a document its text.
        described = Document()
    return described._replace(text=spaced(text), body=digest_within_margins(text))


def _text(readers: Sequence[Callable[[bytes], str]], data: bytes) -> str:
    refusals = []
    for reader in readers:
        try:
            return reader(data)
        except NoText, MemoryError, ImportError, KeyboardInterrupt:
            raise
        except anydoc.ResourceLimitError:
            raise NoText(Status.TOO_LARGE) from None
        except BaseException as refusal:  # a panic in a Rust parser is not an Exception
            refusals.append(refusal)
    if _ENCRYPTED in data or any(map(_says_encrypted, refusals)):
        raise NoText(Status.PROTECTED)
    raise refusals[0]


def _says_encrypted(refusal: BaseException) -> bool:
    return isinstance(refusal, anydoc.EncryptedError) or "encrypted" in str(refusal)


def _reader(*readers: Callable[[bytes], str]) -> Callable[[bytes], Document]:
    return functools.partial(_read, (*readers, blocks.text_of))


read_doc = _reader(microsoft.doc_text)
read_docx = _reader(microsoft.docx_text)
read_ppt = _reader(microsoft.ppt_text)
read_pptx = _reader(microsoft.pptx_text)
read_odt = _reader(opendocument.odt_text)
read_odp = _reader(opendocument.odp_text)
read_rtf = _reader(rtf.text_of)
read_epub = _reader()
read_sheets = _reader(sheets.text_of, sheets.unlocked_text_of, sheets.other_text_of)
